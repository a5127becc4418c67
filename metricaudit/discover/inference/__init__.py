"""What one file holds, by its names and values: the truth, the predictions and the task."""
