"""One claim against the values that it may stand for."""
