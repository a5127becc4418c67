"""Bind each claim to predictions, compare and explain. Without any, test what is possible."""
