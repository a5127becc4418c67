"""From a claim's words to the predictions that it may be about."""
