"""Rules on whether the metrics suit the task and the predictions."""

from metricaudit.checks.choice import behaviour, counterparts, fitness

RULES = (
    fitness.accuracy_on_imbalanced,
    fitness.roc_auc_on_imbalanced,
    fitness.majority_dominated_average,
    fitness.metric_ignores_cost,
    counterparts.one_sided_metric,
    counterparts.required_metrics,
    counterparts.missing_per_class_table,
    counterparts.incomplete_regression_metrics,
    behaviour.outlier_errors,
    behaviour.miscalibrated,
    counterparts.missing_ranking_metric,
    counterparts.incomplete_detection_metrics,
    behaviour.undefined_metric,
)
