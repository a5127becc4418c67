"""Where a model does worst: its weakest class and its worst rows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.from_labels import per_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet


class Mistake(NamedTuple):
    row: int
    name: str  # its id, or its place among the rows
    truth: str
    prediction: str
    size: float | None  # the error, or the score behind a wrong label


def weakest_class(results: Results, subject: Reading) -> Reading:
    """The class with the lowest F1, among those that have examples."""
    scored = results.scored(subject)
    counts = scored.counts().observed
    scores = np.where(counts.support > 0, per_class("f1", counts), np.inf)
    return results.complete(subject.of("f1").but(label=scored.data.classes[int(scores.argmin())]))


def worst_mistakes(results: Results, subject: Reading, most: int) -> list[Mistake]:
    return results.traits.worst_mistakes(results, results.scored(subject), most)


def worst_rows(is_wrong: Array, badness: Array | None, most: int) -> list[int]:
    """The wrong rows from the worst down or, with nothing to rank them by, the first ones."""
    rows = np.flatnonzero(is_wrong)
    if badness is not None:
        if len(rows) > most:  # spares a sort of them all
            rows = np.sort(rows[np.argpartition(-badness[rows], most)[:most]])
        rows = rows[np.argsort(-badness[rows], kind="stable")]
    return [int(row) for row in rows[:most]]


def wrong_labels(
    results: Results,
    scored: Scored,
    most: int,
    scores: Array | None = None,
    badness: Array | None = None,
) -> list[Mistake]:
    """A classifier's mistakes. `badness` is how far each row's score is on the wrong side."""
    data, predicted = scored.data, scored.decisions()

    def named(answer: Array) -> str:
        positions = np.flatnonzero(answer) if data.traits.has_label_sets else [answer]
        return ", ".join(results.class_name(data.classes[at]) for at in positions) or "none"

    return [
        Mistake(
            row,
            example_name(data, row),
            named(data.truth[row]),
            named(predicted[row]),
            None if scores is None else float(scores[row]),
        )
        for row in worst_rows(~scored.is_right(), badness, most)
    ]


def example_name(data: PredictionSet, row: int) -> str:
    return data.row_name(row) if data.ids is None else f"id {data.ids.at(row)}"
