"""PDF: pages to lines, lines to rows, and rows to tables or paragraphs."""
