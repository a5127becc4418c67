"""One score's values for each question, however many times it was asked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metricaudit.predictions.columns import Array, Labels


class Coverage(NamedTuple):
    """How many questions a harness's log states, beside those that its samples hold."""

    path: str
    held: int
    scored: int
    in_benchmark: int
    absent_subtasks: int = 0  # of the group that the samples are part of


@dataclass(frozen=True, eq=False)
class Tries:
    name: str  # as the report would give it
    values: Array  # a row per question, with its scores first and NaN after them
    blanks: Array  # per question, the tries that have no score
    are_parts: bool = False  # each is a part of one answer, as IFEval's instructions are
    k: int = 0  # where its name says pass@k
    filter: str | None = None  # how the answer was taken out of the model's output
    is_left_out: bool = False  # by the manifest's `where`
    is_repeat: bool = False  # the same scores, or another filter's, stand under the plain name
    answers: Labels | None = None  # per question, that of its first try
    unanswered: Array | None = None  # per question, the tries whose answer is empty or unparsed

    def __getitem__(self, rows: Array) -> Tries:
        names = ("values", "blanks", "answers", "unanswered")
        columns = {name: getattr(self, name) for name in names}
        return replace(self, **{name: of[rows] for name, of in columns.items() if of is not None})

    @cached_property
    def counts(self) -> Array:
        return np.asarray(np.isfinite(self.values).sum(axis=1))

    @cached_property
    def totals(self) -> Array:
        return np.asarray(np.nansum(self.values, axis=1))

    @cached_property
    def means(self) -> Array:
        return np.asarray(self.totals / np.where(self.counts, self.counts, np.nan))

    @cached_property
    def scored(self) -> Array:
        """Every score, whichever question it is of."""
        return np.asarray(self.values[np.isfinite(self.values)])

    @property
    def has_several(self) -> bool:
        return bool(self.values.shape[1] > 1)

    @cached_property
    def _distinct(self) -> Array:
        return np.unique(self.scored)

    def takes_only(self, *values: float) -> bool:
        return len(self._distinct) <= len(values) and set(self._distinct.tolist()) <= set(values)


def by_question(question: Array, values: Array, questions: int) -> Array:
    """The scores of each question in a row of their own, in the order that they came in."""
    kept = np.flatnonzero(np.isfinite(values))
    kept = kept[np.argsort(question[kept], kind="stable")]
    counts = np.bincount(question[kept], minlength=questions)
    table = np.full((questions, max(counts.max(), 1)), np.nan)
    turn = np.arange(len(kept)) - np.repeat(np.cumsum(counts) - counts, counts)
    table[question[kept], turn] = values[kept]
    return table
