"""Rules on whether one model is really better than another."""

from metricaudit.checks.comparisons import fairness, sentences

RULES = (
    fairness.no_better_than_baseline,
    sentences.false_significance,
    sentences.unsupported_comparison,
    fairness.unpaired_comparison,
    fairness.best_run_reported,
)
