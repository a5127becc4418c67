"""Whether a claim and a logged number agree, and how much that proves."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metricaudit.claims.statements import Claim
from metricaudit.core.printed import Printed
from metricaudit.evidence.logs.model import Entry
from metricaudit.metrics.registry import METRICS
from metricaudit.verify.comparing.matching import exacting, match

_FEWEST_DECIMALS = 2  # a logged 0.9 is 0.90, not a rounding to one decimal
_NEAR = 0.05
_SURE_DIGITS = 4


def scaled(claim: Claim, value: float) -> float:
    """A logged value on the scale that is nearest to the claim. Logs mix 0.85 and 85."""
    number = float(claim.number.value)
    is_fraction = abs(value) <= 1 and (claim.of or claim).reading.metric in METRICS
    scales = (scale for scale in _scales(claim) if not (is_fraction and scale == 0.01))
    return min((value * scale for scale in scales), key=lambda one: _ratio(one, number))


def agrees(claim: Claim, entry: Entry, decimals: int) -> bool:
    """At the coarser of the claim's precision and the `decimals` that the log keeps."""
    number, value = exacting(claim), scaled(claim, entry.value)
    if match(number, claim.relation, value):
        return True
    is_near = abs(value - float(number.value)) <= abs(value) * _NEAR
    if not is_near or not entry.value or (logged := Printed.parse(entry.text)) is None:
        return False
    scale = value / entry.value
    fewest = _FEWEST_DECIMALS if abs(entry.value) < 10 else 0
    decimals = min(max(logged.decimals, decimals, fewest), 12)
    padded = logged.value.quantize(Decimal(1).scaleb(-decimals))
    return replace(logged, value=padded).rounds_from(float(number.value) / scale)


def is_stored_form(entry: Entry, value: float) -> bool:
    """Whether a logged number is this value, to more digits than chance would give."""
    logged = Printed.parse(entry.text)
    if logged is None or logged.digits < _SURE_DIGITS:
        return False
    leeway = max(float(logged.unit), abs(entry.value) * 1e-6)
    return any(abs(value * scale - entry.value) <= leeway for scale in (1, 100))


def gap(claim: Claim, entry: Entry) -> float:
    """As a share of the larger of the two."""
    value, number = scaled(claim, entry.value), float(claim.number.value)
    return abs(value - number) / (max(abs(value), abs(number)) or 1)


def are_near(claim: Claim, values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """A quick test that leaves out most values, and none that would agree."""
    number = float(claim.number.value)
    leeway = float(claim.number.unit) if claim.relation == "=" else _reach(claim)
    # A log may keep fewer digits than the claim.
    leeways = np.where(values == values.round(4), _reach(claim), leeway)
    is_near = np.zeros(len(values), bool)
    for scale in _scales(claim):
        is_near |= abs(values * scale - number) <= leeways
    return is_near


def chance(claim: Claim, values: ArrayLike) -> float:
    """The share of the numbers like this one, a little higher or lower, that would match too."""
    unit, reach = float(claim.number.unit), _reach(claim)
    gaps = np.multiply.outer(_scales(claim), values) - float(claim.number.value)
    return len(set((gaps[abs(gaps) <= reach] / unit).round().tolist())) * unit / reach / 2


def _reach(claim: Claim) -> float:
    return max(abs(float(claim.number.value)) * _NEAR, 3 * float(claim.number.unit))


def _scales(claim: Claim) -> tuple[float, ...]:
    metric = METRICS.get((claim.of or claim).reading.metric)
    if metric is None or metric.is_share or claim.number.percent:
        return 1, 100, 0.01
    return (1,) if metric.higher_is_better else (1, -1)  # scikit-learn negates errors


def _ratio(value: float, number: float) -> float:
    if value * number <= 0:
        return float("inf") if value or number else 1
    return max(value / number, number / value)
