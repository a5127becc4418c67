"""Bind each claim to predictions, compare, and explain. Without predictions, test what is possible."""
