"""Documents to statements. This stage knows the words, not the predictions."""
