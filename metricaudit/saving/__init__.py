"""`metricaudit.save`: a model's answers to a file that declares what it holds."""
