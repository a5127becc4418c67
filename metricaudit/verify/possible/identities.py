"""Identities that bind a few numbers, whatever the predictions. Means obey only the weaker ones."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metricaudit.claims.statements import Claim
from metricaudit.verify.matching import scales
from metricaudit.verify.possible.sets import Conflict, Together, bounds


def harmonic(precision: float, recall: float) -> float:
    precision, recall = (min(max(value, 0), 1) for value in (precision, recall))
    return 2 * precision * recall / (precision + recall) if precision + recall else 0


def outside(claim: Claim, low: float, high: float) -> bool:
    own_low, own_high = bounds(claim)
    return own_high < low or own_low > high


def like(claim: Claim, value: float, extra_digits: int = 0) -> str:
    return claim.number.like(value * scales(claim.number, claim.reading.metric)[0], extra_digits)


def centre(claim: Claim) -> float:
    return float(claim.number.value) / scales(claim.number, claim.reading.metric)[0]


def f1_conflicts(together: Together) -> Iterator[Conflict]:
    for (metric, variant, label), f1 in together.claims.items():
        if metric != "f1":
            continue
        precision, recall = (together.get(own, variant, label) for own in ("precision", "recall"))
        if not precision or not recall:
            continue
        (p_low, p_high), (r_low, r_high) = bounds(precision), bounds(recall)
        is_one_class = together.is_exact and (label is not None or variant in ("binary", "micro"))
        low = harmonic(p_low, r_low) if is_one_class else p_low + r_low - 1
        if outside(f1, low, harmonic(p_high, r_high)):
            value = like(f1, harmonic(centre(precision), centre(recall)))
            limit = (
                f"of {value}"
                if is_one_class
                else f"of at most {value}"
                if centre(f1) > low
                else f"of at least {like(f1, centre(precision) + centre(recall) - 1)}"
            )
            yield Conflict(
                [f1, precision, recall],
                f"precision {precision.number.text} and recall {recall.number.text} give "
                f"an F1 {limit}",
            )


def rate_conflicts(together: Together) -> Iterator[Conflict]:
    balanced, recall, specificity = map(
        together.get, ("balanced_accuracy", "recall", "specificity")
    )
    if balanced and recall and specificity:
        low, high = ((a + b) / 2 for a, b in zip(bounds(recall), bounds(specificity), strict=True))
        # With several classes, balanced accuracy is the macro recall itself.
        if outside(balanced, low, high) and outside(balanced, *bounds(recall)):
            mean = like(balanced, (centre(recall) + centre(specificity)) / 2, 1)
            yield Conflict(
                [balanced, recall, specificity],
                f"it is the mean of sensitivity {recall.number.text} and specificity "
                f"{specificity.number.text}, which is {mean}",
            )
    for (metric, variant, label), rate in together.claims.items():
        name = {"error_rate": "accuracy", "fpr": "specificity", "fnr": "recall"}.get(metric)
        other = name and together.get(name, variant, label)
        is_scaled_alike = other and (rate.number.percent or scales(other.number, "recall") == (1,))
        if other and is_scaled_alike and outside(rate, 1 - bounds(other)[1], 1 - bounds(other)[0]):
            yield Conflict(
                [rate, other],
                f"it is 1 − {name} {other.number.text}, which is {like(rate, 1 - centre(other))}",
            )


def error_conflicts(together: Together) -> Iterator[Conflict]:
    mae, mse, rmse = (
        own if own and own.number.value >= 0 and not own.number.percent else None
        for own in map(together.get, ("mae", "mse", "rmse"))
    )
    if mse and rmse and not mse.unit and rmse.unit not in ("k", "M", "m", "million", "thousand"):
        low, high = (max(end, 0) ** 2 for end in bounds(rmse))
        if outside(mse, low, high if together.is_exact else math.inf):
            yield Conflict(
                [mse, rmse], f"RMSE {rmse.number.text} squared is {like(mse, centre(rmse) ** 2)}"
            )
    if mse and mae and not mse.unit and outside(mse, max(bounds(mae)[0], 0) ** 2, math.inf):
        yield Conflict(
            [mse, mae],
            f"it cannot be under MAE {mae.number.text} squared, which is "
            f"{like(mse, centre(mae) ** 2)}",
        )
    if rmse and mae and rmse.unit == mae.unit and outside(rmse, bounds(mae)[0], math.inf):
        yield Conflict([rmse, mae], f"it cannot be under MAE {mae.number.text}")


def share_conflicts(together: Together) -> Iterator[Conflict]:
    """A recall or an accuracy is a whole number of examples over its support."""
    if not together.is_exact:
        return
    sizes = {
        claim.number.value: claim for claim in together.nearby if claim.reading.metric == "examples"
    }
    for (metric, variant, label), share in together.claims.items():
        count = None
        if metric == "recall" and variant in (None, "binary"):
            count = together.get("support", None, label)
        elif metric in ("accuracy", "error_rate") and label is None and variant is None:
            count = together.get("examples") or (
                next(iter(sizes.values())) if len(sizes) == 1 else None
            )
        if count is None or (size := int(count.number.value)) < 1 or not 0 <= centre(share) <= 1:
            continue
        low, high = bounds(share)
        if math.ceil(low * size) > high * size:
            below = math.floor(centre(share) * size)
            choices = " or ".join(like(share, hits / size) for hits in (below, below + 1))
            yield Conflict(
                [share, count],
                f"with {size:,} examples, {metric.replace('_', ' ')} can be {choices}",
            )
