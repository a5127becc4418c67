"""What to audit: the manifest for a path, or one guessed from the files in a folder."""
