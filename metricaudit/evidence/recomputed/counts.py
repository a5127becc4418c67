"""Sizes, supports, class shares, right and wrong answers, and confusion matrices."""

from __future__ import annotations

import numpy as np

from metricaudit.core.reading import ANSWERS, CELLS, Reading
from metricaudit.evidence.interface import Matrix
from metricaudit.metrics.registry import estimator
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue


def counts(scored: Scored, reading: Reading) -> list[float]:
    data, metric = scored.data, reading.metric
    if data.traits.counts:
        return data.traits.counts(scored, reading)
    if data.boxes is not None:
        if metric != "examples":
            raise NoValue("counts of detections are not recomputed")
        return [len(data.boxes.truth["images"]), len(data.boxes.truth["annotations"])]
    if metric == "examples" or (metric == "support" and reading.label is None):
        return _sizes(scored, metric)
    if not data.traits.has_classes:
        raise NoValue(f"a {data.task} task has no classes")
    if metric in ANSWERS:
        correct = round(data.size * estimator(scored, reading.of("accuracy")).value())
        return [correct if metric == "correct" else data.size - correct]
    if metric in CELLS:
        cells = getattr(scored.counts(scored.cut(reading)).observed, metric)
        either = cells.tolist() if reading.label is None and data.positive_is_guessed else []
        return [float(cells[scored.position(reading.label)]), *either]
    support = float(scored.support[scored.position(reading.label)])
    return [support / data.size if metric == "share" else support]


def matrices(results: Results, reading: Reading) -> list[Matrix]:
    if not results.traits.is_single_label:
        raise NoValue(f"a {results.task} task has no single confusion matrix")
    found = []
    for scored in results.runs(reading):
        classes = scored.data.classes
        cells = scored.confusion(scored.cut(reading)).matrix(len(classes))
        in_use = np.flatnonzero((cells.sum(0) + cells.sum(1)) * scored.real_classes)
        found.append(Matrix(cells, classes, in_use))
    return found


def _sizes(scored: Scored, metric: str) -> list[float]:
    data = scored.data
    sizes = [data.size]
    sizes += [len(column.present()) for column in (data.group, data.query) if column is not None]
    if data.traits.has_label_sets:
        sizes.append(scored.support.sum())
    if data.traits.has_positive_class and metric == "support":
        sizes.append(scored.support[data.positive])
    return [float(size) for size in sizes]
