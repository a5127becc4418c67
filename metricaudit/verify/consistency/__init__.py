"""Whether the numbers that a report prints can all be true, whatever the predictions."""
