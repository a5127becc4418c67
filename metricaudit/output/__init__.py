"""An audit as text, JSON, SARIF, annotations, review pages, a write-up or fixes."""
