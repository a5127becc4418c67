"""`check --fix`: what to change in a report, and how it is written."""
