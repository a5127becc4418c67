"""The claims and comparisons that a sentence makes."""
