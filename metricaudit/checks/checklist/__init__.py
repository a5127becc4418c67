"""The seven things that every report of results needs."""

from metricaudit.checks.checklist import held_out, primary_metric, score_context, variants

RULES = (
    held_out.not_test_set,
    variants.unnamed_variant,
    score_context.missing_baseline,
    score_context.missing_class_distribution,
    score_context.missing_threshold,
    primary_metric.missing_primary_metric,
    primary_metric.missing_spread,
)
