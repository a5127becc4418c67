"""One registry of metrics, computed from tallies, with intervals and paired tests."""
