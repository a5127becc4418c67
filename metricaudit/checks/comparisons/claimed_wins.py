"""Sentences that compare, bound to two models and to the metrics that they may mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from metricaudit.checks.case import Case
from metricaudit.checks.comparisons.gaps import advantage
from metricaudit.checks.findings import Finding
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Comparison
from metricaudit.core.reading import Reading
from metricaudit.evidence.recomputed.evidence import Recomputed, predictions_of
from metricaudit.metrics.registry import metric_of, metrics_with
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.verify.binding.candidates import bind
from metricaudit.verify.binding.models import models_named
from metricaudit.verify.comparing.differences import named_test


@dataclass(frozen=True)
class ClaimedWin:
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


def claimed_wins(case: Case) -> Iterator[ClaimedWin]:
    results = case.predictions()
    case.report()
    for comparison in case.statements.comparisons:
        named = comparison.reading.evaluation
        is_ours = named == results.evaluation.name or not (named or case.has_siblings)
        is_firm = comparison.doubt.grade == Grade.FIRM
        if is_ours and is_firm and (win := _as_win(case, comparison)):
            yield win


def why_unbound(case: Case) -> str | None:
    """Why a comparison could not be tested on this evaluation, if one could not."""
    if case.has_siblings:
        for said in case.statements.comparisons:
            if said.reading.evaluation is None and said.doubt.grade == Grade.FIRM:
                return (
                    f"the comparison at {said.location} does not say which evaluation it is about"
                )
    return None


def _as_win(case: Case, comparison: Comparison) -> ClaimedWin | None:
    results, cues = case.predictions(), comparison.cues
    stated = comparison.reading.but(metric=_metric_meant(comparison))
    names_metric = bool(stated.metric)
    if not names_metric:
        stated = stated.over(case.leading.but(model=None, threshold=None))
    winner, loser = comparison.winner, comparison.loser
    if not metric_of(stated).has_direction and cues.isdisjoint({"higher", "lower", "undirected"}):
        return None
    # The model with the higher error is the loser.
    if cues & {"higher", "lower"} and ("higher" in cues) != metric_of(stated).higher_is_better:
        if loser is None:
            return None
        winner, loser = loser, winner
    readings = _readings_meant(case, stated.but(model=winner), names_metric)
    closest = _closest_rival(results, readings[0], loser) if readings else None
    if closest is None:
        return None
    # "A and B differ significantly" is tested as a win of whichever is ahead.
    if "undirected" in cues and (advantage(results, readings[0], closest) or 0) < 0:
        mirrored = [rival(results, reading, closest) for reading in readings]
        return ClaimedWin(comparison, mirrored, str(readings[0].model))
    return ClaimedWin(comparison, readings, closest)


def _metric_meant(comparison: Comparison) -> str:
    """The one that is named, or the one that the named test is made for."""
    test = named_test(comparison.cues)
    tested = metrics_with(paired_test=test) if test else ()
    return comparison.reading.metric or next(iter(tested), "")


def _readings_meant(case: Case, stated: Reading, names_metric: bool) -> list[Reading]:
    results = case.predictions()
    readings = [
        candidate.reading
        for candidate in bind([stated], frozenset(), [Recomputed(results)])
        if not (candidate.doubt.grade or candidate.standing)
    ]
    if readings and not names_metric and case.primary is None:
        readings = _given_for_several_models(case, readings[0]) or readings
    return [reading for reading in readings if results.value_or_none(reading) is not None]


def _given_for_several_models(case: Case, subject: Reading) -> list[Reading]:
    """With no primary metric, "better" is about the metrics that the report sets side by side."""
    results = case.predictions()
    accepted = dict.fromkeys(
        verdict.reading
        for verdict in case.reported
        if verdict.is_accepted
        and predictions_of(verdict.evidence) is results
        and verdict.reading.split == subject.split
    )
    of_others = [reading for reading in accepted if reading.model != subject.model]
    shared = {rival(results, reading, str(subject.model)) for reading in of_others}
    return [reading for reading in accepted if reading in shared and reading.slice == subject.slice]


def _closest_rival(results: Results, reading: Reading, loser: str | None) -> str | None:
    """The model that is named or, where one is called the best, the best of the others."""
    names = results.models
    if loser is not None:
        names = [
            name for name, doubt in models_named(loser, Recomputed(results)) if not doubt.grade
        ][:1]
    leads = {}
    for name in names:
        lead = None if name == reading.model else advantage(results, reading, name)
        if lead is not None:
            leads[name] = lead
    return min(leads, key=lambda name: leads[name], default=None)
