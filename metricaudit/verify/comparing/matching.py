"""Whether a printed number agrees with a value."""

from __future__ import annotations

import math
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from metricaudit.claims.statements import Claim
from metricaudit.core.printed import Printed, Span
from metricaudit.core.reading import MEAN_SCORE
from metricaudit.metrics.registry import METRICS

TRUNCATED = "it is truncated, not rounded"
MULTIPLES = {"k": 10**3, "thousand": 10**3, "lakh": 10**5, "m": 10**6, "million": 10**6}
_SINGLE_PRECISION = 2e-6
_WIDEST_LEEWAY = 0.06


class Match(NamedTuple):
    status: str  # verified or close
    reason: str | None = None


FROM_ROUNDED = Match("close", "it was worked from rounded values")
RESAMPLED = Match("close", "it is within the noise of resampling")


def exacting(claim: Claim) -> Printed:
    """The claim's number. A share given as a bare 0 or 1 is not every value that rounds to it."""
    number, metric = claim.number, METRICS.get(claim.reading.metric)
    if metric and metric.is_share and number.is_whole and number.value in (0, 1):
        return replace(number, value=number.value.quantize(Decimal("0.01")))
    return number


def scales(number: Printed, metric: str) -> tuple[int, ...]:
    """What a value may have been multiplied by before it was printed."""
    traits = METRICS.get(metric)
    if number.percent:
        # An error of 2.8% may be in a target that is itself a percentage.
        return (100, 1) if traits and (not traits.is_share or metric == MEAN_SCORE) else (100,)
    if metric == "mape" or (traits and traits.is_out_of_100 and traits.high > 1):
        return (100, 1) if number.value > 1 else (1, 100)
    if metric == "brier" and number.value > 2:
        return (100,)
    is_over = traits and traits.is_share and (number.value > 1 or number.value < traits.low)
    return (100,) if is_over else (1,)


@lru_cache(maxsize=4096)  # values of one reading are compared pair by pair
def span_of(claim: Claim) -> Span:
    number = exacting(claim)
    return number.span(scales(number, (claim.of or claim).reading.metric)[0])


def match(number: Printed, relation: str, actual: float) -> Match | None:
    """`actual` is on the number's own scale."""
    gap = abs(actual - float(number.value))
    # Most values that are tried are far off, and exact arithmetic is slow.
    is_far = gap > max(10.0**-number.decimals * 2, abs(actual) * _WIDEST_LEEWAY * 2)
    if not math.isfinite(actual) or (is_far and relation in ("=", "~")):
        return None
    if number.rounds_from(actual):
        return Match("verified")
    if relation in ("<", ">"):
        return Match("verified") if (actual > number.value) == (relation == ">") else None
    if number.truncates_from(actual):
        return Match("close", TRUNCATED)
    if gap <= abs(actual) * _SINGLE_PRECISION:
        return Match("close", "it differs as single-precision arithmetic does")
    if relation == "~" and gap <= _leeway(number):
        return Match("close", "it is given as approximate")
    if _is_round(number) and replace(number, value=number.value.normalize()).rounds_from(actual):
        return Match("close", "it is a round figure")
    twice_rounded = Decimal(f"{actual:.{max(number.decimals, 0) + 1}f}")
    if number.decimals > 0 and number.rounds_from(float(twice_rounded)):
        return Match("close", "it was rounded twice")
    return None


def match_claim(claim: Claim, value: float, metric: str) -> tuple[Match, float] | None:
    """The best match, and the scale on which it holds."""
    number, multiple = exacting(claim), MULTIPLES.get((claim.unit or "").lower())
    tried = (*scales(number, metric), *([1 / multiple] if multiple else []))
    matches = ((match(number, claim.relation, value * scale), scale) for scale in tried)
    found = [(matched, scale) for matched, scale in matches if matched]
    return max(found, key=lambda pair: pair[0].status == "verified", default=None)


def _is_round(number: Printed) -> bool:
    """As in `an MAE of 18,400`, where the zeros only fill the places."""
    kept = len(number.value.normalize().as_tuple().digits)
    return number.is_whole and number.value >= 1000 and kept >= 2


def _leeway(number: Printed) -> float:
    """`about 80%` allows more than `about 85%`, and that more than `about 81%`."""
    _, digits, exponent = number.value.normalize().as_tuple()
    step = 10.0 ** int(exponent) * (5 if digits[-1] == 5 else 1)
    return max(float(number.unit), min(step / 2, abs(float(number.value)) * _WIDEST_LEEWAY))
