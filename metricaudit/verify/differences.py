"""The verdict on a stated difference or p-value between two models."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.paired import paired_test, rival
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding import Candidate, candidates, models_named
from metricaudit.verify.judging import Outcome, judge
from metricaudit.verify.matching import Match, match
from metricaudit.verify.verdicts import Verdict

_DETERMINISTIC = {"mcnemar": "accuracy", "delong": "roc_auc", "welch_t": None, "corrected_t": None}
_NO_METRIC = Doubt(Grade.OPEN, "the words do not say which metric it is of")
_MOST_RIVALS = 12


def named_test(cues: frozenset[str]) -> str | None:
    return next((test for test in (*_DETERMINISTIC, "bootstrap") if test in cues), None)


def with_metric(claim: Claim, evaluations: Sequence[Results]) -> Claim:
    """A claim that names no metric is about its test's metric, or else perhaps the primary one."""
    if claim.reading.metric or not evaluations:
        return claim
    tested = _DETERMINISTIC.get(named_test(claim.cues) or "")
    leading = leading_reading(evaluations[0])
    own = (
        claim.reading.but(metric=tested)
        if tested
        else claim.reading.but(
            metric=leading.metric,
            variant=leading.variant,
            label=leading.label,
            params=leading.params,
        )
    )
    others = (
        ()
        if tested or evaluations[0].task == "regression"
        else (claim.reading.but(metric="accuracy"),)
    )
    return replace(
        claim,
        reading=own,
        alternatives=others,
        doubt=claim.doubt if tested else gravest(claim.doubt, _NO_METRIC),
    )


def verify_difference(
    claim: Claim, evaluations: Sequence[Results], decimals: Sequence[int]
) -> Verdict:
    """`decimals` are those to which the report prints the metric, as a fraction."""
    own = with_metric(claim, evaluations)
    verdict = judge(own, candidates(own, evaluations), partial(_differences, own, decimals))
    verdict.claim = claim
    return verdict


def verify_p_value(claim: Claim, evaluations: Sequence[Results]) -> Verdict:
    own = with_metric(claim, evaluations)
    if "mcnemar" in claim.cues:
        own = replace(own, reading=own.reading.of("accuracy"), alternatives=())
    verdict = judge(own, candidates(own, evaluations), partial(_p_values, own))
    verdict.claim = claim
    return verdict


def _rivals(claim: Claim, candidate: Candidate) -> list[tuple[str, Doubt]]:
    results = candidate.results
    if claim.against is None:
        unnamed = Doubt(Grade.OPEN, "the words do not say which two results it is between")
        found = [
            (model, unnamed) for model in (*results.models[:_MOST_RIVALS], results.trivial_baseline)
        ]
        found = (
            [(results.models[1], Doubt())]
            if claim.kind == "p_value" and len(results.models) == 2
            else found
        )
    else:
        found = models_named(claim.against, results)[:1]
    if not (others := [own for own in found if own[0] != candidate.reading.model]):
        raise NoValue("the words do not say which two results it is between")
    return others


def _differences(claim: Claim, decimals: Sequence[int], candidate: Candidate) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    number = replace(claim.number, value=abs(claim.number.value))
    is_share = METRICS[reading.metric].is_share
    for against, doubt in _rivals(claim, candidate):
        own, other = results.value(reading), results.value(rival(results, reading, against))
        for digits in (None, *decimals):
            first, second = (
                (own, other) if digits is None else (round(own, digits), round(other, digits))
            )
            gap = abs(first - second)
            absolute = [
                (gap, scale)
                for scale in ((100, 1) if is_share else (1,))
                if scale == 100 or not number.percent
            ]
            absolute.sort(
                key=lambda form: (
                    (form[1] == 100)
                    != (number.percent or "points" in claim.cues or number.value >= 1)
                )
            )
            relative = [
                (gap / abs(base), 100) for base in (second, first) if base and number.percent
            ]
            relative += (
                [(gap / (1 - second), 100)] if number.percent and is_share and second < 1 else []
            )
            ratios = (
                [(max(first, second) / min(first, second), 1)]
                if claim.unit == "×" and min(first, second) > 0
                else []
            )
            for value, scale in (*ratios, *absolute, *relative):
                found = match(number, claim.relation, value * scale)
                if digits is None:
                    yield Outcome(candidate, value, scale, found, against=against, doubt=doubt)
                elif found:
                    yield Outcome(
                        candidate,
                        value,
                        scale,
                        Match("close", "it was worked from rounded values"),
                        against=against,
                        doubt=doubt,
                    )


def _p_values(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    test = named_test(claim.cues)
    if (
        claim.cues & {"adjusted", "other_test"} and test not in ("welch_t", "corrected_t")
    ) or "adjusted" in claim.cues:
        raise NoValue("it is from a test or an adjustment that is not recomputed")
    method = (
        Doubt()
        if test in _DETERMINISTIC
        else Doubt(Grade.OPEN, "the report names no deterministic test")
    )
    for against, doubt in _rivals(claim, candidate)[:2]:
        result = paired_test(candidate.results, candidate.reading, against, test)
        for p in (result.p_value, *result.other_p_values):
            yield Outcome(
                candidate,
                p,
                match=match(claim.number, claim.relation, p),
                against=against,
                doubt=gravest(doubt, method),
            )
