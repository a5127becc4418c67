"""The few of a project's logged series that are worth holding a claim against."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metricaudit.verify.logs.agreement import are_near
from metricaudit.verify.logs.names import spellings
from metricaudit.verify.logs.options import Wording, names_of_metric
from metricaudit.verify.logs.series import Series

_MOST_TRIED = 24  # by their words, and as many again by their values
_TITLE_WEIGHT, _FOLDER_WEIGHT = 0.25, 2

Places = NDArray[np.intp]


class Shortlist(NamedTuple):
    series: list[Series]
    values_left_out: NDArray[np.float64]  # they add to the chance of a match


class Index:
    """A leaderboard has thousands of numbers and of series, too many to try each pair."""

    def __init__(self, held: Sequence[Series]) -> None:
        self._held = held
        self._by_metric = _places([series.reading.metric] for series in held)
        self._by_key = _places(spellings(series.names) for series in held)
        self._by_word = _places(spellings((*one.names, *one.run_names)) for one in held)
        self._by_folder = _places(series.folders for series in held)
        self._name_sizes = np.array([sum(map(len, series.names)) for series in held])
        self._values = np.concatenate([[], *(series.values for series in held)])
        self._owners = np.repeat(np.arange(len(held)), [len(series.values) for series in held])

    def shortlist(self, wording: Wording) -> Shortlist:
        is_possible = self._possible(wording)
        places = np.flatnonzero(is_possible)
        if len(places) <= 2 * _MOST_TRIED:
            return Shortlist(self._at(places), np.zeros(0))
        fit = self._fit(wording.own) + _TITLE_WEIGHT * self._fit(wording.titles)
        fit[self._by_folder.get(wording.folder, [])] += _FOLDER_WEIGHT
        places = places[np.lexsort((self._name_sizes[places], -fit[places]))]
        is_tried = is_possible[self._owners]
        owners, values = self._owners[is_tried], self._values[is_tried]
        near = places[np.isin(places, owners[are_near(wording.claim, values)])]
        kept = np.union1d(places[:_MOST_TRIED], near[:_MOST_TRIED])
        return Shortlist(self._at(kept), values[~np.isin(owners, kept)])

    def _at(self, places: Places) -> list[Series]:
        return [self._held[place] for place in places.tolist()]

    def _possible(self, wording: Wording) -> NDArray[np.bool_]:
        is_possible = np.zeros(len(self._held), bool)
        if len(self._held) <= 2 * _MOST_TRIED:
            return ~is_possible
        for reading in wording.claim.readings:
            for metric in ("", *names_of_metric(reading.metric)):
                is_possible[self._by_metric.get(metric, [])] = True
        for word in spellings([wording.measure]):
            is_possible[self._by_key.get(word, [])] = True
        return is_possible

    def _fit(self, words: Iterable[str]) -> NDArray[np.float64]:
        """A word counts for more, the fewer series have it."""
        fit = np.zeros(len(self._held))
        for word in sorted(words):
            if (places := self._by_word.get(word)) is not None:
                fit[places] += np.log(len(fit) / len(places))
        return fit


def _places(keys: Iterable[Iterable[Hashable]]) -> dict[Hashable, Places]:
    found = defaultdict(list)
    for place, own in enumerate(keys):
        for key in own:
            found[key].append(place)
    return {key: np.array(places) for key, places in found.items()}
