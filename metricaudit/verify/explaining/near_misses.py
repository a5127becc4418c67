"""The ways in which a number that differs from ours may still be right."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims.statements import Claim
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import interval
from metricaudit.verify.binding.candidates import Candidate
from metricaudit.verify.comparing.judging import Outcome, outcome_of
from metricaudit.verify.comparing.matching import FROM_ROUNDED, RESAMPLED, Match
from metricaudit.verify.explaining.conventions import conventions
from metricaudit.verify.explaining.rounded_inputs import from_rounded_inputs
from metricaudit.verify.explaining.rounding import within_rounding

# The mean of the resamples lies within this share of the interval's width from the value.
_RESAMPLING_BIAS = 0.05


def excuses(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    """The first that holds, if any does."""
    results, reading = candidate.results, candidate.reading
    meant = outcome_of(claim, candidate, results.value(reading))

    def fits(value: float) -> bool:
        return outcome_of(claim, candidate, value).match == Match("verified")

    if cause := next((own for own in conventions(results, reading) if fits(own.value)), None):
        yield replace(meant, match=Match("close", f"it is {cause.description}"), cause=cause)
    elif any(map(fits, from_rounded_inputs(results, reading))):
        yield replace(meant, match=FROM_ROUNDED)
    elif reason := within_rounding(claim, results, reading):
        yield replace(meant, match=Match("close", reason))
    elif "bootstrap" in claim.cues and _is_mean_of_resamples(claim, meant):
        yield replace(meant, match=RESAMPLED)


def _is_mean_of_resamples(claim: Claim, meant: Outcome) -> bool:
    try:
        ends = interval(meant.candidate.results, meant.candidate.reading)
    except NoValue:
        return False
    gap = abs(float(claim.number.value) - meant.value * meant.scale) - claim.number.unit / 2
    return gap / meant.scale <= _RESAMPLING_BIAS * (ends.high - ends.low)
