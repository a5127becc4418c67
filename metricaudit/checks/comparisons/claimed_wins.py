"""Sentences that compare, bound to two models and to the metrics that they may mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from metricaudit.checks.case import Case
from metricaudit.checks.comparisons.gaps import advantage
from metricaudit.checks.findings import Finding
from metricaudit.claims.statements import Comparison, Grade
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.verify.binding.candidates import bind, models_named
from metricaudit.verify.comparing.differences import named_test

_METRIC_OF_TEST = {"mcnemar": "accuracy", "delong": "roc_auc"}


@dataclass(frozen=True)
class Contest:
    comparison: Comparison
    readings: list[Reading]  # of the winner; the words may leave several open
    loser: str

    @property
    def winner(self) -> str:
        return str(self.readings[0].model)

    @property
    def cues(self) -> frozenset[str]:
        return self.comparison.cues

    def finding(self, message: str, help: str) -> Finding:
        said = self.comparison
        return Finding(message, said.location, help, position=said.position, cause=message)


def contests(case: Case) -> Iterator[Contest]:
    results = case.predictions()
    case.report()
    for comparison in case.statements.comparisons:
        named = comparison.reading.evaluation
        is_ours = named == results.evaluation.name or not (named or case.has_siblings)
        if is_ours and comparison.doubt.grade == Grade.FIRM:
            yield from filter(None, [_bound(case, comparison)])


def unplaced(case: Case) -> str | None:
    """Why a comparison could not be held against this evaluation, if one could not."""
    for own in case.statements.comparisons if case.has_siblings else ():
        if own.reading.evaluation is None and own.doubt.grade == Grade.FIRM:
            return f"the comparison at {own.location} does not say which evaluation it is about"
    return None


def _bound(case: Case, comparison: Comparison) -> Contest | None:
    results, stated, cues = case.predictions(), comparison.reading, comparison.cues
    stated = stated.but(metric=stated.metric or _METRIC_OF_TEST.get(named_test(cues) or "", ""))
    is_open = not stated.metric
    if is_open:
        stated = stated.over(case.leading.but(model=None, threshold=None))
    winner, loser = comparison.winner, comparison.loser
    if cues & {"higher", "lower"} and ("higher" in cues) != METRICS[stated.metric].higher_is_better:
        if loser is None:
            return None
        winner, loser = loser, winner
    readings = [
        own.reading
        for own in bind([stated.but(model=winner)], frozenset(), [results])
        if not (own.doubt.grade or own.is_extra)
    ]
    if readings and is_open and case.primary is None:
        readings = _tabled(case, readings[0]) or readings
    readings = [own for own in readings if results.value_or_none(own) is not None]
    closest = _closest_rival(results, readings[0], loser) if readings else None
    if closest is None:
        return None
    # "A and B differ significantly" is held against whichever of them is ahead.
    if "undirected" in cues and (advantage(results, readings[0], closest) or 0) < 0:
        mirrored = [rival(results, own, closest) for own in readings]
        return Contest(comparison, mirrored, str(readings[0].model))
    return Contest(comparison, readings, closest)


def _tabled(case: Case, subject: Reading) -> list[Reading]:
    """With no primary metric, `better` speaks of those that the report gives for several models."""
    results = case.predictions()
    accepted = dict.fromkeys(
        own.reading
        for own in case.reported
        if own.is_accepted and own.results is results and own.reading.split == subject.split
    )
    others = {
        rival(results, own, str(subject.model)) for own in accepted if own.model != subject.model
    }
    return [own for own in accepted if own in others and own.slice == subject.slice]


def _closest_rival(results: Results, reading: Reading, loser: str | None) -> str | None:
    """The model that is named or, where one is called the best, the best of the others."""
    names = [name for name, doubt in models_named(loser, results) if not doubt.grade]
    if loser is None:
        names = results.models
    leads = {
        name: lead
        for name in (names[:1] if loser else names)
        if name != reading.model and (lead := advantage(results, reading, name)) is not None
    }
    return min(leads, key=leads.__getitem__, default=None)
