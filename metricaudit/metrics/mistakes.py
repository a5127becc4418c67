"""Where a model does worst: its weakest class and its worst rows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.from_labels import per_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.columns import Array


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
    scored = results.scored(subject)
    data, answers = scored.data, scored.decisions()
    if data.task == "regression":
        sizes = badness = np.abs(data.truth - answers)
        wrong = np.flatnonzero(sizes)
    else:
        wrong = np.flatnonzero((answers != data.truth).reshape(data.rows, -1).any(axis=1))
        sizes, badness = _confidence(scored, answers)
    if badness is not None:
        if len(wrong) > most:
            wrong = np.sort(wrong[np.argpartition(-badness[wrong], most)[:most]])
        wrong = wrong[np.argsort(-badness[wrong], kind="stable")]

    def shown(values: Array, row: int) -> str:
        if data.task == "regression":
            return f"{values[row]:,.6g}"
        labels = np.flatnonzero(values[row]) if data.task == "multilabel" else [values[row]]
        return ", ".join(results.class_name(data.classes[own]) for own in labels) or "none"

    return [
        Mistake(
            row,
            f"row {row + 1:,}" if data.ids is None else f"id {data.ids.at(row)}",
            shown(data.truth, row),
            shown(answers, row),
            None if sizes is None else float(sizes[row]),
        )
        for row in wrong[:most].tolist()
    ]


def _confidence(scored: Scored, answers: Array) -> tuple[Array, Array] | tuple[None, None]:
    """Each row's score, and how far it is on the wrong side."""
    data = scored.data
    if data.score is None:
        return None, None
    scores = scored.scores() if data.score_kind == "raw" else scored.probabilities
    if data.task == "multiclass":
        return scores.max(axis=1), scores.max(axis=1)
    if data.task == "binary":
        return scores, np.where(data.truth == data.positive, 1 - scores, scores)
    badness = np.where(answers != data.truth, np.abs(scores - data.truth), 0)
    return np.take_along_axis(scores, badness.argmax(axis=1)[:, None], 1)[:, 0], badness.max(axis=1)
