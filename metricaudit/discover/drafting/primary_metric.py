"""The primary metric: the one that the report or the user names, or else a mere suggestion."""

from __future__ import annotations

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.discover.draft import Ask, EvaluationDraft, first_held_out
from metricaudit.discover.drafting.reports import Reports
from metricaudit.metrics.registry import METRICS

# The same line as `accuracy-on-imbalanced` draws.
_IMBALANCE = 4


def suggestion(evaluation: EvaluationDraft) -> tuple[Reading, str]:
    """A primary metric, and the reason for it."""
    task = evaluation.traits
    if not task.is_single_label or not evaluation.sets:
        return task.usual_primary, task.why_primary
    data = first_held_out(evaluation.sets)
    counts = np.bincount(data.truth, data.count)
    counts = counts[counts > 0]
    balance = f"the largest class is {counts.max() / counts.sum():.0%} of the data"
    if counts.max() < _IMBALANCE * counts.min():
        return Reading("accuracy"), f"no class is rare, and {balance}"
    is_ranked = task.has_positive_class and data.score is not None
    reading = Reading("pr_auc") if is_ranked else Reading("f1", "macro")
    return reading, f"{balance}, so accuracy flatters"


def set_primary(evaluation: EvaluationDraft, reports: Reports, ask: Ask) -> None:
    evaluation.primary = evaluation.primary or _named_in_report(evaluation, reports)
    if not evaluation.primary:
        _ask_primary(evaluation, ask)


def _named_in_report(evaluation: EvaluationDraft, reports: Reports) -> dict[str, str]:
    """Only one that the report names fully and gives a reason for, so that no key stays blank."""
    rejected = {fact.location for fact in reports.stating("rejected_metric")}
    facts = [fact for fact in reports.stating("named_primary") if fact.location not in rejected]
    named = {name for fact in facts for name in fact.metrics}
    if len(named) != 1 or not reports.stating("metric_reason"):
        return {}
    reading, task = named.pop(), evaluation.traits
    is_reported = any(claim.reading.metric == reading.metric for claim in reports.claims)
    if reading.metric not in task.metrics or reading.params or not is_reported:
        return {}
    metric = METRICS[reading.metric]
    variants = [variant for variant in reports.variants_beside(facts[0]) if variant]
    if metric.has_variants and len(variants) == 1:
        return {"metric": reading.metric, "variant": variants[0]}
    needs_variant = metric.has_variants and (metric.is_f_score or task.has_many_classes)
    return {} if needs_variant else {"metric": reading.metric}


def _ask_primary(evaluation: EvaluationDraft, ask: Ask) -> None:
    """Only what the user types is declared, so the suggestion is no default."""
    task, (suggested, why) = evaluation.traits, suggestion(evaluation)
    work = f"the work on {evaluation.name}" if evaluation.name else "the work"
    if names := evaluation.score_names:
        name = ask(f"Which score is {work} judged by?", names) if names[1:] else None
        evaluation.primary = {"metric": name} if name else {}
        return
    key = ask(
        f"Which metric is {work} judged by? Consider {suggested.metric}: {why}.", task.metrics
    )
    if key is None:
        return
    evaluation.primary = {"metric": key}
    metric = METRICS[key]
    if metric.has_variants and (metric.is_often_averaged or not task.has_positive_class):
        averages = ["macro", "micro", "weighted"]
        variants = ["binary", *averages] if task.has_positive_class else averages
        if variant := ask(f"Which variant of {key}?", variants):
            evaluation.primary["variant"] = variant
    if reason := ask("Why that metric? One sentence."):
        evaluation.primary["reason"] = reason
