"""Rules on whether the metrics suit the task and the predictions."""

from metricaudit.checks.choice import hidden_problems, misleading_metrics, missing_metrics

RULES = (
    misleading_metrics.accuracy_on_imbalanced,
    misleading_metrics.roc_auc_on_imbalanced,
    misleading_metrics.majority_dominated_average,
    misleading_metrics.metric_ignores_cost,
    missing_metrics.one_sided_metric,
    missing_metrics.required_metrics,
    missing_metrics.missing_per_class_table,
    missing_metrics.incomplete_regression_metrics,
    hidden_problems.outlier_errors,
    hidden_problems.miscalibrated,
    missing_metrics.missing_ranking_metric,
    missing_metrics.incomplete_detection_metrics,
    hidden_problems.undefined_metric,
)
