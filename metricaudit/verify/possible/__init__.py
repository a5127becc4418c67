"""Whether any predictions at all could give the numbers that a report prints together."""
