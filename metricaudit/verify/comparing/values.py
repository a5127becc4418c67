"""A metric's value, against each way to take it over folds, runs, groups and evaluations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, median

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import listed
from metricaudit.core.reading import OTHER
from metricaudit.evidence.interface import Cause, Evidence, Series
from metricaudit.metrics.registry import metric_of, title
from metricaudit.metrics.tallies import Undefined
from metricaudit.verify.binding.candidates import Candidate, Standing, candidates
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.comparing.judging import (
    TELLING_DIGITS,
    Outcome,
    Trial,
    outcome_of,
    try_claim,
)
from metricaudit.verify.comparing.matching import Match

_POOLED = "pooled", "the value pooled over the folds, not their mean"
_FOLD_MEAN = "fold-mean", "the mean over the folds, not the pooled value"


def try_value(claim: Claim, evaluations: Sequence[Evidence], report: Overview) -> Trial:
    doubt = report.doubt_of(claim)
    if evaluations and not _is_recomputed(claim, evaluations):
        name = claim.name.words if claim.name and claim.reading.metric == OTHER else None
        subject = f"`{name}`" if name else title(claim.reading)
        return Trial(claim, doubt, (), lacks=[f"{subject} cannot be recomputed from predictions"])
    options = candidates(claim, evaluations, report)
    return try_claim(claim, doubt, options, partial(outcomes_of, claim, report))


def _is_recomputed(claim: Claim, evaluations: Sequence[Evidence]) -> bool:
    return metric_of(claim.reading).needs is not None or any(
        evidence.traits.has_metric(claim.reading.metric) for evidence in evaluations
    )


def outcomes_of(claim: Claim, report: Overview, candidate: Candidate) -> Iterator[Outcome]:
    evidence, reading = candidate.evidence, candidate.reading
    if candidate.parts:
        names = listed(str(part.reading.evaluation) for part in candidate.parts)
        yield outcome_of(claim, candidate, candidate.value(), f"the mean over {names}")
        return
    try:
        whole = outcome_of(claim, candidate, evidence.value(reading))
    except Undefined as why:
        if claim.number.value != 0:
            raise Undefined(f"{evidence.title(reading)} is undefined: {why}") from None
        yield Outcome(candidate, 0, match=Match("close", f"it is undefined: {why}"))
        return
    is_mean = not claim.cues.isdisjoint({"mean", "has_spread"})
    yield from _single_examples(claim, candidate)
    if repeated := evidence.series(reading):
        yield from _over_repeats(claim, whole, repeated, is_mean)
        if "median" in claim.cues:
            yield outcome_of(claim, candidate, median(repeated[0].values), "the median")
        elif not is_mean:
            yield from _single_repeats(claim, candidate, repeated[0].values, report)
    else:
        yield replace(whole, doubt=_one_run_doubt(claim, report, candidate))
    if is_mean and (value := evidence.group_mean(reading)) is not None:
        yield outcome_of(claim, candidate.at_most(Standing.ALLOWED), value, "the mean over groups")


def _single_examples(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    """The median example's score or, where the words speak of extremes, an extreme one."""
    if claim.cues.isdisjoint({"median", "best", "worst", "range"}):
        return
    for rank, value in candidate.evidence.ranked(candidate.reading).items():
        outcome = outcome_of(claim, candidate, value, f"the {rank} example")
        is_telling = max(claim.number.digits, claim.number.decimals) >= TELLING_DIGITS
        if "median" in claim.cues if rank == "median" else outcome.is_exact and is_telling:
            yield outcome


def _over_repeats(
    claim: Claim, whole: Outcome, repeated: list[Series], is_mean: bool
) -> list[Outcome]:
    candidate = whole.candidate
    means = [
        outcome_of(claim, candidate, fmean(values), f"the mean over {over}")
        for values, over in repeated
    ]
    if candidate.evidence.runs(candidate.reading):
        return means
    pooled = replace(whole, basis="pooled over the folds")
    if is_mean:
        return [*means, _by_convention(pooled, means[0], *_POOLED)]
    if "overall" in claim.cues:
        return [pooled, _by_convention(means[0], pooled, *_FOLD_MEAN)]
    return [pooled, *means]


def _single_repeats(
    claim: Claim, candidate: Candidate, values: list[float], report: Overview
) -> Iterator[Outcome]:
    """A number may be of one fold or run. With few digits, only the best or worst is tried."""
    extremes = min(values), max(values)
    is_open = not report.gives_means or not claim.cues.isdisjoint({"best", "worst", "range"})
    standing = Standing.UNNAMED if is_open else Standing.RULED_OUT
    evidence = candidate.evidence
    for reading in evidence.runs(candidate.reading) or evidence.folds(candidate.reading):
        value = evidence.value_or_none(reading)
        if value is not None and (claim.number.digits >= TELLING_DIGITS or value in extremes):
            yield outcome_of(claim, replace(candidate, reading=reading).at_most(standing), value)


def _by_convention(other: Outcome, meant: Outcome, name: str, description: str) -> Outcome:
    if other.match is None:
        return meant
    cause = Cause(name, description, other.value, is_convention=True)
    return replace(meant, match=Match("close", f"it is {description}"), cause=cause)


def _one_run_doubt(claim: Claim, report: Overview, candidate: Candidate) -> Doubt:
    reading = candidate.reading
    if reading.fold is not None or reading.param("run") is not None:
        return SURE
    if candidate.evidence.traits.has_stored_scores and not report.gives_means:
        return SURE  # a mean and a spread are over the examples
    if reading.split == "cv" and "overall" not in claim.cues:
        return doubts.ONE_RUN
    if "has_spread" in claim.cues and claim.cues.isdisjoint({"interval", "bootstrap"}):
        return doubts.ONE_RUN
    is_over_classes = reading.variant not in (None, "binary") or reading.metric == "map"
    if is_over_classes or candidate.evidence.traits.has_queries:
        return SURE
    has_parts = report.gives_means or candidate.evidence.layout.has_groups
    return doubts.ONE_RUN if has_parts and claim.cues & {"mean", "median"} else SURE
