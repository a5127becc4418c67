"""LaTeX: source to tokens, macros expanded, then tokens to blocks."""
