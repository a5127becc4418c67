"""Guessing a project whose files hold per-example scores."""
