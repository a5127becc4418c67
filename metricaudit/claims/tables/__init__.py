"""The claims that a table makes."""
