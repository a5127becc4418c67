"""Files that hold a score for each example, and no truth to compare with."""
