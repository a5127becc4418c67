"""Metrics of generated text. The truth of a row is a tuple of references."""
