"""Rules on whether the test set had a part in making the model."""

from metricaudit.checks.leakage import (
    history,
    shared_rows,
    thresholds,
    time_order,
    unrealistic_results,
)

RULES = (
    thresholds.tuned_on_test,
    thresholds.suspicious_threshold,
    thresholds.threshold_disagrees,
    shared_rows.split_overlap,
    shared_rows.duplicate_examples,
    time_order.time_leak,
    unrealistic_results.resampled_test_set,
    unrealistic_results.too_good,
    history.test_set_reused,
    history.primary_metric_changed,
)
