"""Rules on whether one model is really better than another."""

from metricaudit.checks.comparisons import fairness, significance

RULES = (
    fairness.no_better_than_baseline,
    significance.false_significance,
    significance.unsupported_comparison,
    fairness.unpaired_comparison,
    fairness.best_run_reported,
)
