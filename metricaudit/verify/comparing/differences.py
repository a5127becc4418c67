"""The verdict on a stated difference or p-value between two models."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.core.reading import Reading
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.paired import paired_test, rival
from metricaudit.verify.binding.candidates import Candidate, candidates, models_named
from metricaudit.verify.comparing.judging import Outcome, judge
from metricaudit.verify.comparing.matching import FROM_ROUNDED, match
from metricaudit.verify.comparing.repeats import series
from metricaudit.verify.verdicts import Verdict

_DETERMINISTIC = {"mcnemar": "accuracy", "delong": "roc_auc", "welch_t": None, "corrected_t": None}
_NO_METRIC = Doubt(Grade.OPEN, "the words do not say which metric it is of")
_NO_PAIR = Doubt(Grade.OPEN, "the words do not say which two results it is between")
_NO_TEST = Doubt(Grade.OPEN, "the report names no deterministic test")
_MOST_RIVALS = 12


def named_test(cues: frozenset[str]) -> str | None:
    return next((test for test in (*_DETERMINISTIC, "bootstrap") if test in cues), None)


def verify_difference(
    claim: Claim, evaluations: Sequence[Results], decimals: Collection[int]
) -> Verdict:
    """`decimals` are those to which the report prints the metric, as a fraction."""
    own = _with_metric(claim, evaluations)
    verdict = judge(own, candidates(own, evaluations), partial(_differences, own, decimals))
    return replace(verdict, claim=claim)


def verify_p_value(claim: Claim, evaluations: Sequence[Results]) -> Verdict:
    own = _with_metric(claim, evaluations)
    if "mcnemar" in claim.cues:
        own = replace(own, reading=own.reading.of("accuracy"), alternatives=(), doubt=claim.doubt)
    verdict = judge(own, candidates(own, evaluations), partial(_p_values, own))
    return replace(verdict, claim=claim)


def _with_metric(claim: Claim, evaluations: Sequence[Results]) -> Claim:
    """A claim that names no metric is about its test's metric, or else perhaps the primary one."""
    if claim.reading.metric or not evaluations:
        return claim
    if tested := _DETERMINISTIC.get(named_test(claim.cues) or ""):
        return replace(claim, reading=claim.reading.but(metric=tested), alternatives=())
    leading = leading_reading(evaluations[0])
    primary = claim.reading.but(
        metric=leading.metric, variant=leading.variant, label=leading.label, params=leading.params
    )
    others = [claim.reading.but(metric="accuracy")] if evaluations[0].traits.has_classes else []
    doubt = gravest(claim.doubt, _NO_METRIC)
    return replace(claim, reading=primary, alternatives=tuple(others), doubt=doubt)


def _rivals(claim: Claim, candidate: Candidate) -> list[tuple[str, Doubt]]:
    results = candidate.results
    if claim.against is not None:
        found = models_named(claim.against, results)[:_MOST_RIVALS]
    elif claim.kind == "p_value" and len(results.models) == 2:
        found = [(results.models[1], Doubt())]
    else:
        models = (*results.models[:_MOST_RIVALS], results.trivial_baseline)
        found = [(model, _NO_PAIR) for model in models]
    others = [own for own in found if own[0] not in (candidate.reading.model, ALWAYS_POSITIVE)]
    if not others:
        raise NoValue(_NO_PAIR.reason)
    return others


def _differences(
    claim: Claim, decimals: Collection[int], candidate: Candidate
) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    number = replace(claim.number, value=abs(claim.number.value))
    if reading.metric not in METRICS:
        raise NoValue(_NO_METRIC.reason)
    is_share = METRICS[reading.metric].is_share
    for against, doubt in _rivals(claim, candidate):
        outcome = partial(Outcome, candidate, against=against, doubt=doubt)
        for own, other in _pairs(results, reading, rival(results, reading, against)):
            for value, scale in _forms(claim, own, other, is_share):
                yield outcome(value, scale, match(number, claim.relation, value * scale))
            for digits in sorted(decimals):
                rounded = _forms(claim, round(own, digits), round(other, digits), is_share)
                if any(number.rounds_from(value * scale) for value, scale in rounded):
                    yield outcome(*_forms(claim, own, other, is_share)[0], FROM_ROUNDED)


def _pairs(results: Results, reading: Reading, other: Reading) -> list[tuple[float, float]]:
    """The two values, then their means over folds."""
    repeated = zip(series(results, reading), series(results, other), strict=False)
    means = [(fmean(own), fmean(theirs)) for own, theirs in repeated]
    return [(results.value(reading), results.value(other)), *means]


def _forms(claim: Claim, own: float, other: float, is_share: bool) -> list[tuple[float, float]]:
    """Each value that the difference may be given as, with its scale, the likeliest first."""
    gap, number = abs(own - other), claim.number
    if claim.unit == "×" and min(own, other) > 0:
        return [(max(own, other) / min(own, other), 1)]
    if not number.percent and is_share:
        if abs(number.value) >= 1:
            return [(gap, 100)]
        return [(gap, 100), (gap, 1)] if "points" in claim.cues else [(gap, 1), (gap, 100)]
    if not number.percent:
        return [(gap, 1)]
    # In points, relative to either value, or as a share of the rival's errors.
    bases = [1, other, own, 1 - other] if is_share else [other, own]
    return [(gap / abs(base), 100) for base in bases if base] or [(gap, 100)]


def _p_values(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    test = named_test(claim.cues)
    is_other_test = "other_test" in claim.cues and test not in _DETERMINISTIC
    if is_other_test or "adjusted" in claim.cues or candidate.reading.metric not in METRICS:
        raise NoValue("it is from a test or an adjustment that is not recomputed")
    if candidate.is_unnamed:
        return
    by_method = Doubt() if test in _DETERMINISTIC else _NO_TEST
    for against, by_rival in _rivals(claim, candidate)[:2]:
        result = paired_test(candidate.results, candidate.reading, against, test)
        doubt = gravest(by_rival, by_method)
        for p in (result.p_value, *result.other_p_values):
            found = match(claim.number, claim.relation, p)
            yield Outcome(candidate, p, match=found, against=against, doubt=doubt)
