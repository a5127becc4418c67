"""The logged numbers that a claim's words allow. No value is looked at here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import HELD_OUT
from metricaudit.claims.lexing.tokens import Token, has
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.core.resources import vocabulary
from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.words import is_one_of
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.logs.names import Name, lexed, name_of, said, spellings
from metricaudit.verify.logs.series import Series

_SPLITS = {HELD_OUT: ("test", "validation", "cv"), "cv": ("validation",), "validation": ("cv",)}
_UNDER_ONE_NAME = ({"loss", "log_loss"}, {"pr_auc", "map", "map_at_k"})
_EPOCH_LEEWAY = 0.0051  # a card prints a fractional epoch to two decimals


@dataclass(frozen=True, eq=False)
class Option:
    series: Series
    rank: tuple[object, ...]  # the greatest fits the words best
    named: frozenset[str]  # the pieces of its names that the claim's own words say
    is_same: bool  # its metric and split are the claim's, so it can tell against the claim
    is_validation: bool  # it is a validation figure, and the claim is of the test set


class Wording:
    """What a claim's words say that it is about."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.own_names = [name_of(layer) for layer in claim.words]
        self.title_names = [name_of(layer) for layer in claim.titles]
        models = {reading.model for reading in claim.readings}
        model = name_of(lexed(claim.reading.model or "")) if len(models) == 1 else ()
        if not claim.spot:  # it stands in the manifest
            self.own_names = [model, name_of(lexed(claim.reading.label or ""))]
        if claim.doubt == doubts.STARTING_VALUE:
            self.own_names.append(tuple(vocabulary("logs")["first"]))
        document = claim.position.document
        self.folder = document.source.path.parent if document else None
        self.own = spellings(self.own_names)
        # Of the models in its sentence, its own goes first.
        self._layers = [spellings([model]) & self.own, *(spellings([n]) for n in self.own_names)]
        self._titles = [spellings([name]) for name in self.title_names]
        self.titles = frozenset[str]().union(*self._titles)
        self._everything = self.own | self.titles

    @cached_property
    def steps(self) -> list[Token]:
        """The epoch or the step that the claim's own words give."""
        near = [*self.claim.words, *(self.claim.titles if "log" in self.claim.cues else ())]
        layers = ([token for token in layer if token.sets("step")] for layer in near)
        return next(filter(None, layers), [])

    @cached_property
    def measure(self) -> Name:
        """What the report calls a metric that we do not know."""
        is_other = self.claim.reading.metric == "other" and self.claim.name
        return name_of(lexed(self.claim.name.words)) if is_other and self.claim.name else ()

    @cached_property
    def _announced(self) -> str | None:
        """The metric of a table whose columns are named otherwise, as by data sets."""
        named = (token for title in self.claim.titles for token in title if token.kind == "metric")
        return next((token.value.metric for token in named), None) if self.measure else None

    @cached_property
    def _is_of_any_split(self) -> bool:
        """A line of a training log mixes the splits, whatever the text above it says."""
        names_split = any(has(layer, "split") for layer in self.claim.words)
        return self.claim.doubt == doubts.TRAINING_LOG and not names_split

    def options(self, held: Sequence[Series]) -> list[Option]:
        """The likeliest first."""
        found = (self._option(series) for series in held)
        return sorted(filter(None, found), key=lambda option: option.rank, reverse=True)

    def _option(self, series: Series) -> Option | None:
        logged, readings = series.reading, self.claim.readings
        evaluations = {reading.evaluation for reading in readings}
        if series.evaluation and evaluations.isdisjoint({None, series.evaluation}):
            return None
        readings = tuple(reading for reading in readings if self._may_be(reading, series))
        splits = {reading.split for reading in readings}
        fits_split = any(_is_split(stated, logged.split) for stated in splits)
        fits_split |= bool(splits) and self._is_of_any_split
        is_validation = splits == {"test"} and logged.split == "validation"
        if not fits_split and not is_validation:
            return None
        names = (*series.names, *series.run_names)
        by_layer = [_said(names, layer) for layer in self._layers]
        is_same = fits_split and self._is_same_metric(series)
        is_same = is_same and (logged.split == "train") == (readings[0].split == "train")
        unsaid = {piece for name in series.names for piece in name} - _said(names, self._everything)
        said_whole = [sum(len(said(n, title)) == len(n) for n in names) for title in self._titles]
        rank = (
            is_same,
            [len(pieces) for pieces in by_layer],
            [self.folder in series.folders, logged.metric == self._announced, *said_whole],
            logged.variant is not None and logged.variant == readings[0].variant,
            -len(unsaid),
            logged.split == (readings[0].split or "test"),
            series.is_history == bool(self.steps),
        )
        return Option(series, rank, frozenset().union(*by_layer), is_same, is_validation)

    def _may_be(self, stated: Reading, series: Series) -> bool:
        logged = series.reading
        if stated.metric == "other":
            return bool(said(self.measure, spellings(series.names)))
        if not logged.metric:  # as `best_score`, or the name of a model or a class
            return said(series.own_name, self._everything) == set(series.own_name)
        if logged.metric not in names_of_metric(stated.metric):
            return False
        params = ((value, logged.param(name)) for name, value in stated.params)
        both = [(stated.variant, logged.variant), (stated.fold, logged.fold), *params]
        return all(None in pair or str(pair[0]) == str(pair[1]) for pair in both)

    def _is_same_metric(self, series: Series) -> bool:
        if self.claim.reading.variant == "macro" and series.is_per_class:
            return False
        if self.claim.reading.metric != "other":
            return series.reading.metric == self.claim.reading.metric
        # `KS statistic` is `val_ks`, and `arc` is `arc_challenge`.
        own = set(series.own_name)
        is_shorter = bool(own) and said(series.own_name, spellings([self.measure])) == own
        return is_shorter or said(self.measure, spellings(series.names)) == set(self.measure)

    def meant_entries(self, series: Series) -> Sequence[Entry]:
        """Those of the stated epoch or moment. With none stated, the last and the best."""
        entries = series.entries
        is_best = "best" in self.own or "best" in self.claim.cues
        if not series.is_history and (not self.steps or is_best):
            return entries
        if self.steps:
            return next(filter(None, _at_steps(self.steps, series)), [])
        if any(is_one_of(piece, "first") for piece in self.own):
            return entries[:1]
        is_highest = metric_of(series.reading).higher_is_better
        best = np.argmax(series.values if is_highest else -series.values)
        return [entries[-1], entries[int(best)]]

    def allows_time(self, series: Series, entry: Entry) -> bool:
        return any(entry in entries for entries in _at_steps(self.steps, series))


def names_of_metric(metric: str) -> set[str]:
    return next((names for names in _UNDER_ONE_NAME if metric in names), {metric})


def _said(names: Sequence[Name], known: frozenset[str]) -> frozenset[str]:
    return frozenset().union(*(said(name, known) for name in names)) if known else frozenset()


def _is_split(stated: str | None, logged: str | None) -> bool:
    if None in (stated, logged) or stated == logged:
        return True
    return logged in _SPLITS.get(str(stated), ()) or stated in _SPLITS.get(str(logged), ())


def _at_steps(steps: Sequence[Token], series: Series) -> Iterator[list[Entry]]:
    """A step is more exact than an epoch, and a log that counts from 0 may be one behind."""
    for token in sorted(steps, key=lambda token: token.key.startswith("epoch")):
        number = float(token.value[1])
        if not token.key.startswith("epoch"):
            yield [entry for entry in series.entries if entry.step == number]
        for epoch in (number - 1, number) if series.log.first_epoch == 0 else (number,):
            dated = (entry for entry in series.entries if entry.epoch is not None)
            yield [entry for entry in dated if abs((entry.epoch or 0) - epoch) < _EPOCH_LEEWAY]
