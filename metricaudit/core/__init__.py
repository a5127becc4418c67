"""Types and plumbing that every stage shares."""
