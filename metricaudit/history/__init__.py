"""Earlier manifests and predictions, read from git. We keep no state of our own."""
