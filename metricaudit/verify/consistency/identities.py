"""Identities that bind a few numbers, whatever the predictions. Means obey only the weaker ones."""

from __future__ import annotations

import math
from collections.abc import Iterator

from metricaudit.claims.statements import Claim
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.comparing.matching import MULTIPLES
from metricaudit.verify.consistency.bounds import bounds, centre, like, outside
from metricaudit.verify.consistency.sets import Conflict, Together

_PICKED = ("median", "best", "worst")
_UNTOLD_RUNS = 0.0005  # by which a mean over like runs falls short of the F1 of its mean P and R


def harmonic(precision: float, recall: float) -> float:
    precision, recall = (min(max(value, 0), 1) for value in (precision, recall))
    return 2 * precision * recall / (precision + recall) if precision + recall else 0


def f1_conflicts(together: Together) -> Iterator[Conflict]:
    """A mean of F1 values lies between P + R - 1 and the harmonic mean of the mean P and R."""
    if together.says("median", "worst"):
        return
    for (metric, variant, label), f1 in together.claims.items():
        precision, recall = (together.get(name, variant, label) for name in ("precision", "recall"))
        if metric != "f1" or not precision or not recall:
            continue
        (p_low, p_high), (r_low, r_high) = bounds(precision), bounds(recall)
        is_one_class = together.is_exact and (label is not None or variant in ("binary", "micro"))
        least = 0 if together.says("best") else p_low + r_low - 1
        low = harmonic(p_low, r_low) - _UNTOLD_RUNS if is_one_class else least
        if not outside(f1, low, harmonic(p_high, r_high)):
            continue
        limit = like(f1, harmonic(centre(precision), centre(recall)))
        if not is_one_class and centre(f1) > low:
            limit = f"at most {limit}"
        elif not is_one_class:
            limit = f"at least {like(f1, centre(precision) + centre(recall) - 1)}"
        given = f"precision {precision.number.text} and recall {recall.number.text}"
        yield Conflict([f1, precision, recall], f"{given} give an F1 of {limit}")


def rate_conflicts(together: Together) -> Iterator[Conflict]:
    """Accuracy and balanced accuracy are both means of sensitivity and specificity."""
    recall, specificity = (
        together.get(metric) or together.get(metric, "binary")
        for metric in ("recall", "specificity")
    )
    if not recall or not specificity or together.says(*_PICKED):
        return
    lows, highs = zip(bounds(recall), bounds(specificity), strict=True)
    rates = f"sensitivity {recall.number.text} and specificity {specificity.number.text}"
    balanced, accuracy = together.get("balanced_accuracy"), together.get("accuracy")
    # With several classes, balanced accuracy is the macro recall itself.
    if balanced and outside(balanced, sum(lows) / 2, sum(highs) / 2):
        mean = like(balanced, (centre(recall) + centre(specificity)) / 2, 1)
        if outside(balanced, *bounds(recall)):
            arithmetic = f"it is the mean of {rates}, which is {mean}"
            yield Conflict([balanced, recall, specificity], arithmetic)
    is_one_matrix = together.is_exact and together.is_binary
    if accuracy and is_one_matrix and outside(accuracy, min(lows), max(highs)):
        yield Conflict([accuracy, recall, specificity], f"it must lie between {rates}")


def complement_conflicts(together: Together) -> Iterator[Conflict]:
    if together.says(*_PICKED):
        return
    for (_, variant, label), rate in together.claims.items():
        name = metric_of(rate.reading).complement or ""
        if not (other := together.get(name, variant, label)):
            continue
        low, high = bounds(other)
        # Beside an accuracy of 99.2, an error rate of 0.8 is a percentage too.
        is_scale_open = not rate.number.percent and other.number.value > 1
        if not is_scale_open and outside(rate, 1 - high, 1 - low):
            rest = like(rate, 1 - centre(other))
            yield Conflict([rate, other], f"it is 1 − {name} {other.number.text}, which is {rest}")


def error_conflicts(together: Together) -> Iterator[Conflict]:
    mae, mse, rmse = map(together.get, ("mae", "mse", "rmse"))
    if mse and rmse and _share_a_scale(mse, rmse):
        low, high = (max(end, 0) ** 2 for end in bounds(rmse))
        if outside(mse, low, high if together.is_exact else math.inf):
            square = like(mse, centre(rmse) ** 2)
            yield Conflict([mse, rmse], f"RMSE {rmse.number.text} squared is {square}")
    if mse and mae and _share_a_scale(mse, mae):
        square = like(mse, centre(mae) ** 2)
        if outside(mse, max(bounds(mae)[0], 0) ** 2, math.inf):
            arithmetic = f"it cannot be under MAE {mae.number.text} squared, which is {square}"
            yield Conflict([mse, mae], arithmetic)
    if rmse and mae and _share_a_scale(rmse, mae) and outside(rmse, bounds(mae)[0], math.inf):
        yield Conflict([rmse, mae], f"it cannot be under MAE {mae.number.text}")


def _share_a_scale(derived: Claim, plain: Claim) -> bool:
    pair = derived, plain
    if any(claim.number.value < 0 or claim.number.percent for claim in pair):
        return False
    is_squared = derived.reading.metric == "mse"
    if is_squared:
        has_one_unit = not derived.unit and (plain.unit or "").lower() not in MULTIPLES
    else:
        has_one_unit = derived.unit == plain.unit
    # A tiny error beside a large one is that of a scaled or logged target.
    root = centre(derived) ** (0.5 if is_squared else 1)
    is_rescaled = root < 1 < centre(plain) and centre(plain) > 10 * root
    return has_one_unit and not is_rescaled and ("unit" in derived.cues) == ("unit" in plain.cues)
