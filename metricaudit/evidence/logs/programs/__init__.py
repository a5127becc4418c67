"""The logs that well-known programs write. None of those programs is imported."""
