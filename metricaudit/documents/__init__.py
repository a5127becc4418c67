"""One reader per report format, all to the same Document."""
