"""One reader per file format. Each gives a `Table`, or the boxes of a detector."""
