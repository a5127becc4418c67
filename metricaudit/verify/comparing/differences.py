"""The verdict on a stated difference or p-value between two models."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import RIVAL
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Evidence
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding.candidates import Candidate, Standing, candidates
from metricaudit.verify.binding.models import models_named
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.comparing.judging import Outcome, judge, try_claim
from metricaudit.verify.comparing.matching import FROM_ROUNDED, match
from metricaudit.verify.verdicts import Verdict

_DETERMINISTIC = {"mcnemar": "accuracy", "delong": "roc_auc", "welch_t": None, "corrected_t": None}
_MOST_RIVALS = 12


def named_test(cues: frozenset[str]) -> str | None:
    return next((test for test in (*_DETERMINISTIC, "bootstrap") if test in cues), None)


def verify_difference(claim: Claim, evaluations: Sequence[Evidence], report: Overview) -> Verdict:
    read = _with_metric(claim, evaluations, report)
    compare = partial(_differences, read, report.decimals.get(read.reading.metric, {2, 3}))
    trial = try_claim(read, report.doubt_of(read), candidates(read, evaluations, report), compare)
    return replace(judge(trial), claim=claim)


def verify_p_value(claim: Claim, evaluations: Sequence[Evidence], report: Overview) -> Verdict:
    read = _with_metric(claim, evaluations, report)
    if "mcnemar" in claim.cues:
        read = replace(
            read, reading=read.reading.of("accuracy"), alternatives=(), doubt=claim.doubt
        )
    options = candidates(read, evaluations, report)
    trial = try_claim(read, report.doubt_of(read), options, partial(_p_values, read))
    return replace(judge(trial), claim=claim)


def _with_metric(claim: Claim, evaluations: Sequence[Evidence], report: Overview) -> Claim:
    """A claim that names no metric is about its test's, or one that the report gives values of."""
    if claim.reading.metric or not evaluations:
        return claim
    if tested := _DETERMINISTIC.get(named_test(claim.cues) or ""):
        return replace(claim, reading=claim.reading.but(metric=tested), alternatives=())
    leading = evaluations[0].leading()
    primary = claim.reading.but(
        metric=leading.metric, variant=leading.variant, label=leading.label, params=leading.params
    )
    metrics = [*report.decimals] or (["accuracy"] if evaluations[0].traits.has_classes else [])
    others = [claim.reading.but(metric=metric) for metric in metrics]
    is_only_metric = list(report.decimals) == [leading.metric]
    doubt = claim.doubt if is_only_metric else gravest(claim.doubt, doubts.NO_METRIC)
    return replace(claim, reading=primary, alternatives=tuple(others), doubt=doubt)


def _rivals(claim: Claim, candidate: Candidate) -> list[tuple[str, Doubt]]:
    evidence = candidate.evidence
    if claim.against is not None:
        found = models_named(claim.against, evidence)[:_MOST_RIVALS]
    elif claim.kind == "p_value" and len(evidence.models) == 2:
        found = [(evidence.models[1], SURE)]
    else:
        found = [
            (model, doubts.NO_PAIR) for model, _ in models_named(RIVAL, evidence)[:_MOST_RIVALS]
        ]
        found = [pair for pair in found if pair[0] in (*evidence.models, evidence.trivial_baseline)]
    others = [
        (model, doubt)
        for model, doubt in found
        if model not in (candidate.reading.model, ALWAYS_POSITIVE)
    ]
    if not others:
        raise NoValue(doubts.NO_PAIR.reason)
    return others


def _differences(
    claim: Claim, decimals: Collection[int], candidate: Candidate
) -> Iterator[Outcome]:
    evidence, reading = candidate.evidence, candidate.reading
    number = replace(claim.number, value=abs(claim.number.value))
    if reading.metric not in METRICS:
        raise NoValue(doubts.NO_METRIC.reason)
    is_share = METRICS[reading.metric].is_share
    if candidate.standing >= Standing.UNNAMED and claim.against in (None, RIVAL):
        return  # some pair of models differs by almost any number
    for against, doubt in _rivals(claim, candidate):
        outcome = partial(Outcome, candidate, against=against, doubt=doubt)
        for ours, other in _pairs(candidate, evidence.rival(reading, against)):
            forms = _forms(claim, ours, other, is_share)
            for value, scale, basis in forms:
                yield outcome(value, scale, match(number, claim.relation, value * scale), basis)
            for digits in sorted(decimals):
                rounded = _forms(claim, round(ours, digits), round(other, digits), is_share)
                if any(number.rounds_from(value * scale) for value, scale, _ in rounded):
                    yield outcome(*forms[0][:2], FROM_ROUNDED)


def _pairs(candidate: Candidate, other: Reading) -> list[tuple[float, float]]:
    """The two values, then their means over folds."""
    evidence, values = candidate.evidence, (candidate.value(), candidate.value(other))
    if candidate.parts:
        return [values]
    repeated = zip(evidence.series(candidate.reading), evidence.series(other), strict=False)
    return [values, *((fmean(ours.values), fmean(theirs.values)) for ours, theirs in repeated)]


def _forms(
    claim: Claim, ours: float, other: float, is_share: bool
) -> list[tuple[float, float, str | None]]:
    """Each form of the difference, with its scale and name, the likeliest first."""
    gap, number = abs(ours - other), claim.number
    as_points, as_is = (gap, 100, "in points"), (gap, 1, None)
    if claim.unit == "×" and min(ours, other) > 0:
        return [(max(ours, other) / min(ours, other), 1, "as a ratio")]
    if not number.percent and is_share:
        if abs(number.value) >= 1 or "beside_percentages" in claim.cues:
            return [as_points]
        return [as_points, as_is] if "points" in claim.cues else [as_is, as_points]
    if not number.percent:
        return [as_is]
    bases = [(other, "relative to the rival's value"), (ours, "relative to its own value")]
    if is_share:
        bases = [(1, "in points"), *bases, (1 - other, "as a share of the rival's errors")]
    return [(gap / abs(base), 100, name) for base, name in bases if base] or [as_points]


def _p_values(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    test = named_test(claim.cues)
    is_other_test = "other_test" in claim.cues and test not in _DETERMINISTIC
    if is_other_test or "adjusted" in claim.cues or candidate.reading.metric not in METRICS:
        raise NoValue("it is from a test or an adjustment that is not recomputed")
    if test is None:
        raise NoValue("the report does not name the test")
    if candidate.standing >= Standing.UNNAMED:
        return
    by_method = SURE if test in _DETERMINISTIC else doubts.NO_METHOD
    for against, by_rival in _rivals(claim, candidate)[:2]:
        result = candidate.evidence.paired_test(candidate.reading, against, test)
        doubt = gravest(by_rival, by_method)
        for p in (result.p_value, *result.other_p_values):
            found = match(claim.number, claim.relation, p)
            yield Outcome(candidate, p, match=found, against=against, doubt=doubt)
