"""What the words of a report show about its evaluation, with no manifest to say it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from metricaudit.claims.context.scope import BASELINE
from metricaudit.claims.statements import Claim, Grade, Statements
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.registry import METRICS

ANY_CLASSES = "classification"  # binary or multiclass

_TRIVIAL = re.compile(r"dummy|majority|baseline|constant|trivial|always|zero.?r\b", re.IGNORECASE)


def task(reported: Sequence[Claim], statements: Statements) -> str | None:
    tasks = [METRICS[claim.reading.metric].tasks for claim in reported]
    if ("detection",) in tasks:
        return "detection"
    if tasks.count(("regression",)) * 2 > len(tasks):
        return "regression"
    if not any("binary" in own for own in tasks):
        return None
    if len({claim.reading.label for claim in statements.claims} - {None}) > 2:
        return "multiclass"
    counts = [claim for claim in statements.claims if claim.kind == "count"]
    sizes = supports(claim for claim in counts if claim.reading.metric == "support")
    signs = (
        len(sizes) == 2 or {claim.reading.label for claim in counts} >= {"positive", "negative"},
        any(claim.reading.metric == "tn" for claim in counts),
        any(own.reading.metric == "specificity" and not own.reading.variant for own in reported),
    )
    # A report on two classes may mention many in passing, and the reverse.
    binary, many = (len(statements.stating(fact)) for fact in ("binary", "multiclass"))
    return "binary" if binary + 2 * sum(signs) > many else ANY_CLASSES


def supports(counts: Iterable[Claim]) -> dict[str, float]:
    """The test classes' sizes, if the report gives one size for each of two classes or more."""
    firm = [own for own in counts if own.reading.label and own.doubt.grade == Grade.FIRM]
    tested = [own for own in firm if own.reading.split in ("test", "held-out")]
    pairs = {
        (str(own.reading.label), float(own.number.value))
        for own in tested or (own for own in firm if own.reading.split is None)
        if own.number.value > 0
    }
    return dict(sorted(pairs)) if len(dict(pairs)) == len(pairs) > 1 else {}


def unread_metrics(statements: Statements) -> set[str]:
    """Metrics that stand beside a number somewhere, and of which no value was read."""
    named = {own.metric for fact in statements.stating("metric_valued") for own in fact.metrics}
    read = {
        own.metric
        for claim in statements.claims
        if claim.kind == "metric"
        for own in claim.readings
    }
    return named - read


def is_baselines(claim: Claim) -> bool:
    return claim.reading.model in (BASELINE, *TRIVIAL_BASELINES) or "baseline" in claim.cues


def is_trivial(model: str) -> bool:
    """Whether a model's name says that it is there to be beaten."""
    return bool(_TRIVIAL.search(model))
