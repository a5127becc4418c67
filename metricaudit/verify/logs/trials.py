"""Find each claim's logged number. Neighbours settle which run or epoch is meant."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.evidence.logs.model import Entry, Log
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.logs.agreement import agrees, are_near, chance
from metricaudit.verify.logs.index import Index
from metricaudit.verify.logs.names import Name
from metricaudit.verify.logs.options import Option, Wording
from metricaudit.verify.logs.series import Series

_UNLIKELY = 0.1  # the chance of a match below which one proves something by itself
_LIKELY = 0.5  # and above which it proves nothing


class Run(NamedTuple):
    """Numbers of one model at one epoch share this."""

    log: Log
    names: tuple[Name, ...]
    time: tuple[float | None, int | None]


class Pairing(NamedTuple):
    """A logged number that a claim may be."""

    option: Option
    entry: Entry

    @property
    def run(self) -> Run:
        series = self.option.series
        return Run(series.log, series.names, (self.entry.epoch, self.entry.step))


class Trial:
    def __init__(self, claim: Claim, index: Index) -> None:
        self.claim, self.wording = claim, Wording(claim)
        shortlist = index.shortlist(self.wording)
        self.options = self.wording.options(shortlist.series)
        values = [option.series.values for option in self.options]
        self.chance = chance(claim, np.concatenate([shortlist.values_left_out, *values]))
        tried = self.meant if claim.relation in ("<", ">") else self._near(values)
        self.matches = [
            pairing
            for pairing in tried
            if agrees(claim, pairing.entry, pairing.option.series.decimals)
        ]

    def _near(self, values: Sequence[NDArray[np.float64]]) -> Iterator[Pairing]:
        starts = [0, *accumulate(map(len, values))]
        for place in np.flatnonzero(are_near(self.claim, np.concatenate([[], *values]))).tolist():
            turn = bisect_right(starts, place) - 1
            option = self.options[turn]
            yield Pairing(option, option.series.entries[place - starts[turn]])

    def in_runs(self, runs: Sequence[Run]) -> Iterator[Pairing]:
        for option in self.options:
            series = option.series
            for run in runs:
                if run.log is series.log and run.names == series.names:
                    yield from (Pairing(option, one) for one in series.by_time.get(run.time, ()))

    @cached_property
    def meant(self) -> list[Pairing]:
        """Those that the words fit best."""
        best = [option for option in self.options if option.rank[:4] == self.options[0].rank[:4]]
        return [
            Pairing(option, entry)
            for option in best
            if option.is_same
            for entry in self.wording.meant_entries(option.series)
        ]

    @property
    def agrees_with_meant(self) -> bool:
        """That may be chance, but it is no difference."""
        return any(pairing in self.meant for pairing in self.matches)

    @property
    def is_telling(self) -> bool:
        """Whether a match proves something by itself."""
        return self.claim.number.digits >= TELLING_DIGITS and self.chance < _UNLIKELY

    @property
    def votes(self) -> dict[Run, int]:
        """For the runs that it agrees with. It takes two to settle one."""
        return {
            pairing.run: 2 if self.is_telling and not self.is_other_epoch(pairing) else 1
            for pairing in self.matches
            if not self.is_rivals(pairing)
        }

    def is_other_epoch(self, pairing: Pairing) -> bool:
        """A row or a line gives its epoch exactly. A sentence may mention one in passing."""
        series = pairing.option.series
        is_dated = self.wording.steps and not isinstance(self.claim.group, Sentence)
        if not (is_dated and series.is_history and self.meant):
            return False
        return not self.wording.allows_time(series, pairing.entry)

    def is_unasked_fold(self, pairing: Pairing) -> bool:
        return bool(pairing.option.series.reading.fold) and not self.claim.reading.fold

    def is_rivals(self, pairing: Pairing) -> bool:
        """Whether the words name another row or run than this one, in the same place."""
        series = pairing.option.series
        return self.names_another(pairing) and series.is_sibling(self.options[0].series)

    def names_another(self, pairing: Pairing) -> bool:
        option, best = pairing.option, self.options[0]
        series = option.series
        # A file that names nothing, as the final model's may not, is nobody's in particular.
        is_named = series.log is best.series.log or bool(series.pieces - best.series.pieces)
        return option.named < best.named and is_named


def favourite_runs(trials: Sequence[Trial]) -> dict[Hashable, list[Run]]:
    """For each row, list or sentence, the runs that most of its numbers agree with."""
    favourites = {}
    for group, together in grouped(trials, lambda trial: trial.claim.group).items():
        votes: Counter[Run] = Counter()
        for trial in together:
            if trial.claim.relation not in ("<", ">"):
                votes.update(trial.votes)
        most = max(votes.values(), default=0)
        favourites[group] = [run for run, count in votes.items() if count == most > 1]
    return favourites


def settle(
    trial: Trial, runs: Sequence[Run], owners: Mapping[Series, list[Trial]]
) -> Pairing | None:
    """The logged number that a claim is accepted as. `owners` are the claims that name each."""
    is_telling = trial.is_telling
    matches = [
        pairing
        for pairing in trial.matches
        if is_telling or not (trial.is_rivals(pairing) or trial.is_unasked_fold(pairing))
        if not (pairing.option.series in owners and trial.names_another(pairing))
    ]
    matches.sort(key=lambda pairing: (pairing.option.is_validation, pairing not in trial.meant))
    if with_neighbours := [pairing for pairing in matches if pairing.run in runs]:
        return with_neighbours[0]
    matches = [pairing for pairing in matches if not trial.is_other_epoch(pairing)]
    if not matches or is_telling:
        return matches[0] if matches else None
    if matches[0] in trial.meant and chance(trial.claim, _values(trial.meant)) < _LIKELY:
        return matches[0]
    is_outvoted = any(pairing.option.is_same for pairing in trial.in_runs(runs))
    is_named = matches[0].option.is_same and not trial.wording.steps
    return matches[0] if is_named and not is_outvoted and trial.chance < _LIKELY else None


def _values(pairings: Sequence[Pairing]) -> list[float]:
    return [pairing.entry.value for pairing in pairings]
