"""A per-class table whose averages, supports or implied predicted totals do not add up."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metricaudit.claims.statements import Claim
from metricaudit.metrics.registry import METRICS
from metricaudit.verify.consistency.bounds import bounds, centre, like, outside
from metricaudit.verify.consistency.identities import harmonic
from metricaudit.verify.consistency.sets import Conflict, Together

_FEW_CLASSES = 10


def table_conflicts(together: Together) -> Iterator[Conflict]:
    if not all("per_class" in claim.cues for claim in together.claims.values()):
        return
    supports = {
        claim.reading.label: claim for claim in together.of("support") if claim.reading.label
    }
    counted = sum(int(claim.number.value) for claim in supports.values())
    averages = list(_average_conflicts(together, supports))
    total = together.get("examples") if supports else None
    if total and counted != total.number.value:
        # Too few examples may only mean that classes are left out, unless the averages fit.
        has_macro = any(claim.reading.variant == "macro" for claim in together.values)
        is_complete = has_macro and not averages and len(supports) <= _FEW_CLASSES
        if is_complete or (counted > total.number.value and _overall_accuracy(together)):
            yield Conflict([total, *supports.values()], f"the supports add up to {counted:,}")
    elif total or not _may_be_partial(together):
        yield from averages
        if total and together.is_exact and _overall_accuracy(together):
            yield from _predicted_totals(together, supports, counted)


def _may_be_partial(together: Together) -> bool:
    """A table on a page may have begun on the one before."""
    is_paged = together.values[0].location.page is not None
    return is_paged or together.says("partial", "best", "worst")


def _overall_accuracy(together: Together) -> Claim | None:
    """A micro row means entities or several labels, whose accuracy counts something else."""
    has_micro = any(claim.reading.variant in ("micro", "samples") for claim in together.values)
    return None if has_micro else together.get("accuracy")


def _average_conflicts(together: Together, supports: dict[str, Claim]) -> Iterator[Conflict]:
    accuracy = _overall_accuracy(together)
    for average in together.values:
        metric, variant = average.reading.metric, average.reading.variant
        if average is accuracy:
            metric, variant = "recall", "weighted"
        parts = {claim.reading.label: claim for claim in together.of(metric) if claim.reading.label}
        forms = {"macro": [1.0] * len(parts)}
        sizes = {label: float(claim.number.value) for label, claim in supports.items()}
        if together.is_exact and parts.keys() == sizes.keys() and any(sizes.values()):
            forms["weighted"] = [sizes[label] for label in parts]
        if len(parts) < max(len(supports), 2) or variant not in forms:
            continue
        # Early versions of seqeval printed the weighted average as `macro avg`.
        allowed = forms.values() if variant == "macro" and not accuracy else [forms[variant]]
        ends = [bounds(part) for part in parts.values()]
        if all(outside(average, *np.average(ends, 0, weights)) for weights in allowed):
            mean = np.average([centre(part) for part in parts.values()], 0, forms[variant])
            name = f"the {variant} average of the classes' {METRICS[metric].title}"
            if not _is_f1_of_averages(average, together):
                arithmetic = f"{name} is {like(average, float(mean))}"
                yield Conflict([average, *parts.values()], arithmetic)


def _is_f1_of_averages(average: Claim, together: Together) -> bool:
    precision, recall = (
        together.get(metric, average.reading.variant) for metric in ("precision", "recall")
    )
    if average.reading.metric != "f1" or not precision or not recall:
        return False
    return not outside(average, *map(harmonic, bounds(precision), bounds(recall)))


def _predicted_totals(
    together: Together, supports: dict[str, Claim], total: int
) -> Iterator[Conflict]:
    """Each example is predicted once, so TP / precision over the classes must come to the total."""
    least = most = 0.0
    precisions = []
    for label, support in supports.items():
        precision, recall = (together.get(name, None, label) for name in ("precision", "recall"))
        if not precision or not recall or min(centre(precision), centre(recall)) <= 0:
            return
        (p_low, p_high), (r_low, r_high) = bounds(precision), bounds(recall)
        size = int(support.number.value)
        least += math.ceil(r_low * size) / min(p_high, 1)
        most += math.floor(min(r_high, 1) * size) / p_low
        precisions.append(precision)
    if least <= most and not least - 1e-6 <= total <= most + 1e-6:
        implied = f"at least {math.ceil(least):,}" if least > total else f"at most {int(most):,}"
        arithmetic = (
            f"the precisions and recalls imply {implied} predictions for {total:,} examples"
        )
        yield Conflict(precisions, arithmetic)
