"""Rules on whether the test set had a part in making the model."""

from metricaudit.checks.leakage import history, rows, symptoms, thresholds, times

RULES = (
    thresholds.tuned_on_test,
    thresholds.suspicious_threshold,
    thresholds.threshold_disagrees,
    rows.split_overlap,
    rows.duplicate_examples,
    times.time_leak,
    symptoms.resampled_test_set,
    symptoms.too_good,
    history.test_set_reused,
    history.primary_metric_changed,
)
