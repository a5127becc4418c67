"""The numbers of a report that a file gives. They guide guesses, and verify nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from math import isclose
from typing import NamedTuple

from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import SCORING, Params, Reading
from metricaudit.discover.draft import EntryDraft, first_held_out
from metricaudit.discover.inference.threshold_range import USUAL_THRESHOLD
from metricaudit.manifest.model import Evaluation, Split
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.screening import rough_range
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks.load import results_of

TELLING_DIGITS = 3  # fewer match by chance
_MOST_CLASSES_TRIED = 12
_NEAR = 0.25


class Reproduced(NamedTuple):
    claim: Claim
    label: str | None  # the class whose value it is


def is_telling(claim: Claim) -> bool:
    """A perfect score tells nothing, since any number of models may have it."""
    number = claim.number
    is_exact = claim.relation == "=" and claim.doubt.grade < Grade.FOREIGN
    return is_exact and number.digits >= TELLING_DIGITS and number.value not in (1, 100)


def distinct(claims: Iterable[Claim]) -> int:
    """How many results these are, if one that is repeated counts once."""
    return len({(claim.reading.metric, claim.number.value) for claim in claims})


def are_beyond_chance(claims: Sequence[Claim]) -> bool:
    """Two matches of three digits, or one of more."""
    return distinct(claims) > 1 or any(claim.number.digits > TELLING_DIGITS for claim in claims)


def reproduced_by(
    entry: EntryDraft, claims: Sequence[Claim], threshold: float | None, tries_variants: bool = True
) -> list[Reproduced]:
    """Whatever model and split the words name."""
    telling = list(filter(is_telling, claims))
    found = _matching(_values(entry, telling, threshold))
    return _under_a_variant(entry, telling) if tries_variants and not found else found


def _matching(values: Iterable[tuple[Reproduced, float]]) -> list[Reproduced]:
    return [found for found, value in values if found.claim.number.rounds_from(value)]


def _under_a_variant(entry: EntryDraft, claims: Sequence[Claim]) -> list[Reproduced]:
    """Those of the first usual variant that gives more than chance would."""
    data, tables = first_held_out(entry.sets), entry.traits.variants
    for table, alike in grouped(claims, lambda claim: tables.get(claim.reading.metric, ())).items():
        # Each metric takes a pass over the rows, so one of them decides which variant to try.
        first = [claim for claim in alike if claim.reading.metric == alike[0].reading.metric]
        for variant in (variant for variant in table[1:] if variant.is_usual_for(data)):
            if _matching(_values(entry, first, None, variant.name)):
                found = _matching(_values(entry, alike, None, variant.name))
                if are_beyond_chance([match.claim for match in found]):
                    return found
    return []


def near_to(entry: EntryDraft, claims: Sequence[Claim]) -> list[Claim]:
    """The numbers that another run of this model could give."""
    values = _values(entry, claims, None)
    return [
        found.claim
        for found, value in values
        if isclose(value, found.claim.number.value, rel_tol=_NEAR)
    ]


def _values(
    entry: EntryDraft, claims: Iterable[Claim], threshold: float | None, variant: str | None = None
) -> Iterator[tuple[Reproduced, float]]:
    """Each value that a number could be, on the number's scale."""
    data = first_held_out(entry.sets)
    results = results_for(entry)
    if data.prediction is None and entry.traits.has_threshold and threshold is None:
        threshold = USUAL_THRESHOLD
    usual_cut = threshold if data.prediction is None else None
    value_of = cache(results.value_or_none)

    @cache
    def readings_of(
        metric: str, average: str | None, label: str | None, params: Params, cut: float | None
    ) -> list[Reading]:
        return [
            results.complete(reading.but(threshold=cut).with_params(**{SCORING: variant}))
            for reading in _readings(Reading(metric, average, label, params), results)
        ]

    for claim in claims:
        said = claim.reading
        cut = said.threshold or usual_cut
        for reading in readings_of(said.metric, said.variant, said.label, said.params, cut):
            is_far = variant and _is_far(claim, reading, results)
            if not is_far and (value := value_of(reading)) is not None:
                for scale in _scales(claim):
                    yield Reproduced(claim, reading.label), value * scale


def results_for(entry: EntryDraft) -> Results:
    return _results(entry.task, tuple(entry.sets))


@lru_cache(maxsize=1)
def _results(task: str, sets: tuple[PredictionSet, ...]) -> Results:
    return results_of(Evaluation(task, {}, split=Split(first_held_out(sets).split)), sets)


def _is_far(claim: Claim, reading: Reading, results: Results) -> bool:
    with suppress(NoValue):
        if ends := rough_range(results, reading):
            return not any(
                ends[0] * scale <= claim.number.value <= ends[1] * scale for scale in _scales(claim)
            )
    return False


def _readings(stated: Reading, results: Results) -> Iterator[Reading]:
    if not results.traits.has_metric(stated.metric):
        return
    reading = Reading(stated.metric, params=stated.params).with_params(run=None)
    if results.traits.has_stored_scores:
        labels = [stated.label] if stated.label else [None, *results.classes]
        yield from (reading.but(label=label) for label in labels)
    elif not metric_of(stated).has_variants:
        yield reading
    elif stated.label is not None:
        label = results.class_label(stated.label)
        labels = [label] if label else results.classes[:_MOST_CLASSES_TRIED]
        yield from (reading.but(label=label) for label in labels)
    elif stated.variant:
        yield reading.but(variant=stated.variant)
    else:
        yield from (reading.but(variant=variant) for variant in (None, "macro", "weighted"))


def _scales(claim: Claim) -> tuple[int, ...]:
    return (1, 100) if claim.number.percent or not metric_of(claim.reading).unit_power else (1,)
