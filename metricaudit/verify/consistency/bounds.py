"""The values that a printed number may stand for, as floats on the metric's own scale."""

from __future__ import annotations

from dataclasses import replace

from metricaudit.claims.statements import Claim
from metricaudit.verify.comparing.matching import scales, span_of


def bounds(claim: Claim) -> tuple[float, float]:
    """The least and the greatest value, the latter a hair inside the open end."""
    span = span_of(_without_padding(claim))
    hair = float(span.high - span.low) * 1e-6
    return float(span.low) - hair / 100, float(span.high) - hair


def centre(claim: Claim) -> float:
    return float(claim.number.value) / _scale(claim)


def outside(claim: Claim, low: float, high: float) -> bool:
    least, most = bounds(claim)
    return most < low or least > high


def like(claim: Claim, value: float, extra_digits: int = 0) -> str:
    """A value, written the way the claim is."""
    return claim.number.like(value * _scale(claim), extra_digits)


def _scale(claim: Claim) -> float:
    return scales(claim.number, claim.reading.metric)[0]


def _without_padding(claim: Claim) -> Claim:
    """`57.00%` and `0.5700` are often a 0.57 that was copied into a wider column."""
    number, kept = claim.number, 0 if _scale(claim) == 100 else 2
    if number.decimals < kept + 2 or abs(number.value) > 100:
        return claim
    short = round(number.value, kept)
    return replace(claim, number=replace(number, value=short)) if short == number.value else claim
