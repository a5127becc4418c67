"""A per-class table whose averages, supports or implied predicted totals do not add up."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metricaudit.claims.statements import Claim
from metricaudit.verify.possible.identities import centre, like, outside
from metricaudit.verify.possible.sets import Conflict, Together, bounds


def table_conflicts(together: Together) -> Iterator[Conflict]:
    if not all("per_class" in claim.cues for claim in together.claims.values()):
        return
    supports = {c.reading.label: c for c in together.of("support") if c.reading.label}
    total = together.get("examples")
    counted = sum(int(claim.number.value) for claim in supports.values())
    averages = list(_average_conflicts(together, supports))
    if total and supports and counted != total.number.value:
        # Too few examples may only mean that some classes are left out, unless the averages say
        # not.
        has_averages = any(
            claim.reading.variant == "macro" and claim.number.digits > 1
            for claim in together.values
        )
        if counted > total.number.value or (has_averages and not averages and len(supports) <= 10):
            yield Conflict([total, *supports.values()], f"the supports add up to {counted:,}")
    elif not any(claim.cues & {"partial", "best", "worst"} for claim in together.values):
        yield from averages
        if total and together.is_exact and together.get("accuracy"):
            yield from _predicted_totals(together, supports, counted)


def _average_conflicts(together: Together, supports: dict[str, Claim]) -> Iterator[Conflict]:
    accuracy = together.get("accuracy")
    for average in together.values:
        metric, variant = average.reading.metric, average.reading.variant
        if average is accuracy:
            metric, variant = "recall", "weighted"
        parts = [claim for claim in together.of(metric) if claim.reading.label]
        is_weighed = together.is_exact and {part.reading.label for part in parts} == set(supports)
        if (
            len(parts) < 2
            or variant not in ("macro", "weighted")
            or (variant == "weighted" and not is_weighed)
        ):
            continue
        forms = {"macro": [1.0] * len(parts)}
        if is_weighed and any(own.number.value for own in supports.values()):
            forms["weighted"] = [
                float(supports[str(part.reading.label)].number.value) for part in parts
            ]
        # Early versions of seqeval printed the weighted average as `macro avg`.
        allowed = (
            [forms[variant]]
            if variant in forms and (accuracy or variant == "weighted")
            else list(forms.values())
        )
        if all(
            outside(average, *np.average(list(map(bounds, parts)), 0, weights))
            for weights in allowed
        ):
            if metric == "f1" and _is_f1_of_averages(average, together):
                continue
            mean = float(np.average(list(map(centre, parts)), 0, allowed[0]))
            yield Conflict(
                [average, *parts],
                f"the {variant} average of the classes' {metric} is {like(average, mean)}",
            )


def _is_f1_of_averages(f1: Claim, together: Together) -> bool:
    precision, recall = (
        together.get(metric, f1.reading.variant) for metric in ("precision", "recall")
    )
    if not precision or not recall:
        return False
    ends = [
        2 * p * r / (p + r) if p + r > 0 else 0
        for p, r in zip(bounds(precision), bounds(recall), strict=True)
    ]
    return not outside(f1, *ends)


def _predicted_totals(
    together: Together, supports: dict[str, Claim], total: int
) -> Iterator[Conflict]:
    """Each example is predicted once, so TP / precision over the classes must come to the total."""
    least = most = 0.0
    precisions = []
    for label, support in supports.items():
        precision, recall = (
            together.get("precision", None, label),
            together.get("recall", None, label),
        )
        if not precision or not recall or not centre(recall):
            return
        (p_low, p_high), (r_low, r_high), size = (
            bounds(precision),
            bounds(recall),
            int(support.number.value),
        )
        least += math.ceil(r_low * size) / min(p_high, 1)
        most += math.floor(min(r_high, 1) * size) / p_low if p_low > 0 else math.inf
        precisions.append(precision)
    if precisions and least <= most and not least - 1e-6 <= total <= most + 1e-6:
        implied = (
            f"at least {math.ceil(least):,}" if least > total else f"at most {math.floor(most):,}"
        )
        yield Conflict(
            precisions,
            f"the precisions and recalls imply {implied} predictions for {total:,} examples",
        )
