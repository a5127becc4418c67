"""Tables that are only lines of aligned text: printouts, tabbed paragraphs and PDF pages."""
