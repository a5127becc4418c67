"""Text to sentences of tokens: words, names from the vocabulary, settings and figures."""
