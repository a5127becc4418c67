"""Counts that are stated to be the sum of others."""
