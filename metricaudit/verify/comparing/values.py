"""The verdict on a metric's value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, median
from typing import NamedTuple

from metricaudit.claims.statements import Claim, Doubt, Grade
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import Undefined
from metricaudit.verify.binding.candidates import Candidate, candidates
from metricaudit.verify.comparing.judging import TELLING_DIGITS, Outcome, judge, outcome_of
from metricaudit.verify.comparing.matching import Match
from metricaudit.verify.comparing.repeats import series
from metricaudit.verify.comparing.units import weigh_protocol
from metricaudit.verify.explaining.near_misses import excuses
from metricaudit.verify.verdicts import Cause, Verdict

_POOLED = "pooled", "the value pooled over the folds, not their mean"
_FOLD_MEAN = "fold-mean", "the mean over the folds, not the pooled value"
_NO_FOLDS = "it may be a mean over folds, and the predictions have no `fold` column"
_ONE_RUN = "it may be a mean over folds or runs, and the predictions hold one run"


class Setting(NamedTuple):
    """What the report says beyond the claim's own words."""

    spread: Claim | None
    has_repeats: bool  # it speaks of folds or runs


def verify_value(claim: Claim, evaluations: Sequence[Results], setting: Setting) -> Verdict:
    options = candidates(claim, evaluations)
    verdict = judge(claim, options, partial(_outcomes, claim, setting))
    if verdict.status != "mismatch" and not verdict.is_doubtful:
        return verdict
    # Only a number that is about to be accused is worth the search for an excuse.
    if claim.relation in ("=", "~"):
        named = [own for own in options if not own.is_unnamed]
        if (excused := judge(claim, named, partial(excuses, claim))).is_accepted:
            return excused
    if len({own.results for own in options}) > 1 and claim.cues & {"mean", "overall", "median"}:
        verdict.withdraw("it may be an average over several evaluations")
    elif claim.relation in ("<", ">") and claim.context and verdict.status == "mismatch":
        verdict.withdraw("a bound among words that we don't know may be about other results", True)
    else:
        weigh_protocol(verdict)
    return verdict


def _outcomes(claim: Claim, setting: Setting, candidate: Candidate) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    try:
        whole = outcome_of(claim, candidate, results.value(reading))
    except Undefined as why:
        if claim.number.value != 0:
            raise Undefined(f"{results.title(reading)} is undefined: {why}") from None
        yield Outcome(candidate, 0, match=Match("close", f"it is undefined: {why}"))
        return
    repeated = series(results, reading)
    if not repeated:
        yield replace(whole, doubt=_one_run_doubt(claim, setting, whole))
        return
    means = [outcome_of(claim, candidate, fmean(values)) for values in repeated]
    is_mean = setting.spread is not None or "mean" in claim.cues
    if results.each_run(reading) or not (is_mean or "overall" in claim.cues):
        yield from (whole, *means)
    elif is_mean:
        yield from (*means, _by_convention(whole, means[0], *_POOLED))
    else:
        yield from (whole, _by_convention(means[0], whole, *_FOLD_MEAN))
    if "median" in claim.cues:
        yield outcome_of(claim, candidate, median(repeated[0]))
    elif not is_mean:
        yield from _single_repeats(claim, candidate, repeated[0])


def _single_repeats(claim: Claim, candidate: Candidate, values: list[float]) -> Iterator[Outcome]:
    """A number may be of one fold or run. With few digits, only the best or worst is tried."""
    extremes = min(values), max(values)
    for reading in candidate.results.repeats(candidate.reading):
        value = candidate.results.value_or_none(reading)
        if value is not None and (claim.number.digits >= TELLING_DIGITS or value in extremes):
            own = replace(candidate, reading=reading, is_extra=True, is_unnamed=True)
            yield outcome_of(claim, own, value)


def _by_convention(other: Outcome, meant: Outcome, name: str, description: str) -> Outcome:
    if other.match is None:
        return meant
    cause = Cause(name, description, other.value, is_convention=True)
    return replace(meant, match=Match("close", f"it is {description}"), cause=cause)


def _one_run_doubt(claim: Claim, setting: Setting, outcome: Outcome) -> Doubt:
    reading, spread = outcome.candidate.reading, setting.spread
    if reading.fold is not None or reading.param("run") is not None:
        return Doubt()
    if reading.split == "cv" and "overall" not in claim.cues:
        return Doubt(Grade.OPEN, _NO_FOLDS)
    if spread and not claim.cues & {"interval", "bootstrap"}:
        gap = abs(outcome.value * outcome.scale - float(claim.number.value))
        return Doubt(Grade.OPEN if gap <= 3 * spread.number.value else Grade.LOOSE, _ONE_RUN)
    is_over_classes = reading.variant not in (None, "binary") or reading.metric == "map"
    is_over_queries = outcome.candidate.results.task == "ranking"
    if setting.has_repeats and claim.cues & {"mean", "median"}:
        return Doubt() if is_over_classes or is_over_queries else Doubt(Grade.LOOSE, _ONE_RUN)
    return Doubt()
