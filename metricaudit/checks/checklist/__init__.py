"""The seven things that every report of results needs."""

from metricaudit.checks.checklist import context, held_out, primary, variants

RULES = (
    held_out.not_test_set,
    variants.unnamed_variant,
    context.missing_baseline,
    context.missing_class_distribution,
    context.missing_threshold,
    primary.missing_primary_metric,
    primary.missing_spread,
)
