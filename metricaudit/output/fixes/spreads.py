"""The spread or interval beside a value that is replaced, which no audit checks until then."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import stdev

from metricaudit.claims import doubts
from metricaudit.claims.statements import Claim
from metricaudit.verify.comparing.uncertainty import verify_uncertainty
from metricaudit.verify.verdicts import Verdict


def right_spread(claim: Claim, owner: Verdict, verdicts: Sequence[Verdict]) -> str | None:
    mended = replace(owner, status="verified", reason=None, doubt=doubts.SURE, causes=())
    if claim.kind == "spread":
        # None is negative, so the old digits cannot match some other kind of spread by chance.
        claim = replace(claim, number=replace(claim.number, value=-1 - claim.number.value))
    verdict = verify_uncertainty(claim, mended)
    if verdict.recomputed is None:
        return None
    factor = _usual_factor(verdict, verdicts) if claim.kind == "spread" else None
    value = verdict.recomputed if factor is None else factor * _deviation(verdict)
    return claim.number.like(value * verdict.scale)


def _usual_factor(verdict: Verdict, verdicts: Sequence[Verdict]) -> float | None:
    """The passage's right spreads, as a multiple of the standard deviation.

    It tells a divisor of n from n − 1, and a standard error that is not named.
    """
    right = [
        (other, deviation)
        for other in verdicts
        if other.claim.kind == "spread" and other.status == "verified"
        if other.claim.position == verdict.claim.position and (deviation := _deviation(other))
    ]

    def explained(factor: float) -> int:
        return sum(
            other.claim.number.rounds_from(factor * deviation * other.scale)
            for other, deviation in right
        )

    factors = sorted({(other.recomputed or 0) / deviation for other, deviation in right})
    return max(reversed(factors), key=explained, default=None) if _deviation(verdict) else None


def _deviation(verdict: Verdict) -> float:
    series = verdict.evidence.series(verdict.reading) if verdict.evidence else []
    return stdev(series[0].values) if series else 0
