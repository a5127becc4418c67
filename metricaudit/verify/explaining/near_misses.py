"""The ways in which a number that differs from ours may still be right."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.statements import Claim
from metricaudit.evidence.interface import Cause
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding.candidates import Candidate, Standing
from metricaudit.verify.comparing.judging import Outcome, Trial, judge, outcome_of
from metricaudit.verify.comparing.matching import FROM_ROUNDED, RESAMPLED, Match, span_of
from metricaudit.verify.comparing.units import unit_doubt
from metricaudit.verify.verdicts import Verdict

# The mean of the resamples lies within this share of the interval's width from the value.
_RESAMPLING_BIAS = 0.05
_FAR = 0.15


def judge_with_near_misses(trial: Trial) -> Verdict:
    """Only a number that is about to be questioned is worth the search."""
    claim, verdict = trial.claim, judge(trial)
    if not verdict.differs:
        return verdict
    if claim.relation in ("<", ">"):
        doubt = doubts.QUALIFIER.about(min(claim.context)) if claim.context else unit_doubt(verdict)
        return verdict.failing(gravest(verdict.doubt, doubt))
    doubt = gravest(verdict.doubt, unit_doubt(verdict), _misread_doubt(verdict))
    for candidate in dict.fromkeys(outcome.candidate for outcome in trial.outcomes):
        if candidate.standing < Standing.UNNAMED:
            with suppress(NoValue):
                for near in (_near_means if candidate.parts else _near_misses)(claim, candidate):
                    if not (near.cause and near.cause.may_be_chance):
                        return judge(replace(trial, outcomes=[*trial.outcomes, near]))
                    reason = f"it may be {near.cause.description}"
                    doubt = gravest(doubt, doubts.OTHER_DEFINITION.about(reason))
    return verdict.failing(doubt)


def _misread_doubt(verdict: Verdict) -> Doubt:
    """A number far better than predictions that know nothing says that we misread those."""
    evidence, value = verdict.evidence, verdict.recomputed
    if evidence is None or value is None or verdict.is_over_evaluations:
        return SURE
    stated, metric = float(verdict.claim.number.value) / verdict.scale, metric_of(verdict.reading)
    lead = stated - value if metric.higher_is_better else value - stated
    is_far = lead > _FAR * (1 if metric.is_share else abs(value))
    reason = evidence.implausibility(verdict.reading) if is_far else None
    return doubts.MISREAD.about(reason) if reason else SURE


def _near_means(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    """A mean over evaluations may be of rounded values, or be weighted by their sizes."""
    meant = outcome_of(claim, candidate, candidate.value())
    values = [part.value() for part in candidate.parts]
    sizes = [part.evidence.counts(part.reading.of("examples"))[0][0] for part in candidate.parts]
    rounded = fmean(round(value * meant.scale, claim.number.decimals) for value in values)
    if claim.number.rounds_from(rounded):
        yield replace(meant, match=FROM_ROUNDED)
    elif outcome_of(claim, candidate, weighted := fmean(values, sizes)).is_exact:
        cause = Cause("pooled", "the mean weighted by the data sets' sizes", weighted, None, True)
        yield replace(meant, match=Match("close", f"it is {cause.description}"), cause=cause)


def _near_misses(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    """Those that hold, the likeliest first."""
    evidence, reading = candidate.evidence, candidate.reading
    meant = outcome_of(claim, candidate, evidence.value(reading))

    def fits(value: float) -> bool:
        return outcome_of(claim, candidate, value).match == Match("verified")

    is_error = not metric_of(reading).higher_is_better
    if is_error and claim.number.value < 0 and fits(-meant.value):
        yield replace(meant, match=Match("close", "it is negated, as scikit-learn's scores are"))
    # A name such as `subset accuracy` leaves no other definition open.
    for cause in (
        () if "exact" in claim.cues else evidence.conventions(reading, claim.number.digits)
    ):
        if fits(cause.value):
            yield replace(meant, match=Match("close", f"it is {cause.description}"), cause=cause)
    if any(map(fits, evidence.from_rounded_inputs(reading))):
        yield replace(meant, match=FROM_ROUNDED)
    elif reason := evidence.within_rounding(reading, span_of(claim)):
        yield replace(meant, match=Match("close", reason))
    elif "bootstrap" in claim.cues and _is_mean_of_resamples(claim, meant):
        yield replace(meant, match=RESAMPLED)


def _is_mean_of_resamples(claim: Claim, meant: Outcome) -> bool:
    intervals = meant.candidate.evidence.intervals(meant.candidate.reading, 0.95, resample=True)
    gap = abs(float(claim.number.value) - meant.value * meant.scale) - claim.number.unit / 2
    widths = (high - low for low, high, method in intervals if method == "bootstrap")
    return any(gap / meant.scale <= _RESAMPLING_BIAS * width for width in widths)
