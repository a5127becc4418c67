"""Hold the claims that predictions do not settle against logged metrics."""
