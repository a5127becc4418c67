"""A results section, drafted from the predictions."""
