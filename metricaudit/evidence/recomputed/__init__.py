"""Evidence that is recomputed from the rows of predictions."""
