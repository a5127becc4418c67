"""`metricaudit.lock`: what the predictions gave, for where they are absent or have changed."""
