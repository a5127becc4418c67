"""What a loop over batches makes of a metric, when it is written in one of the usual wrong ways."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.evidence.recomputed.explanation import Question
from metricaudit.metrics.registry import estimator
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array

_SIZES = (32, 64, 128, 16, 256, 8, 100, 512, 1024, 50, 20, 10, 4)  # the usual ones first
_MOST_ROWS = 200_000
_MOST_CELLS = 1_000_000  # batches times the cells of a tally


def may_be_batched(question: Question) -> bool:
    data, runs = question.data, question.results.runs(question.reading)
    is_of_examples = data.traits.has_classes or data.traits.has_unit
    has_plain_rows = is_of_examples and data.count is None and not data.is_trivial
    return has_plain_rows and data.rows <= _MOST_ROWS and not runs[1:]


def sizes(question: Question) -> list[int]:
    return [size for size in _SIZES if size < question.data.rows]


def uneven_sizes(question: Question) -> list[int]:
    """Those that leave a partial batch, and of several that leave the same one, the first."""
    by_rest: dict[int, int] = {}
    for size in sizes(question):
        by_rest.setdefault(question.data.rows % size, size)
    return [size for rest, size in by_rest.items() if rest]


def without_last(question: Question) -> float:
    kept = question.data.rows - question.data.rows % question.setting
    return question.on(lambda run: run.data.subset(np.arange(kept)))


def only_last(question: Question) -> float:
    rows = question.data.rows
    start = (rows - 1) // question.setting * question.setting
    return question.on(lambda run: run.data.subset(np.arange(start, rows)))


def padded(question: Question) -> float:
    """A distributed sampler fills the last batch with the first rows."""
    rows = question.data.rows
    filled = np.arange(rows + -rows % question.setting) % rows
    return question.on(lambda run: run.data.subset(filled))


def over_full_batches(question: Question) -> float:
    """A sum over the rows, divided as if the last batch were full."""
    rows = question.data.rows
    return question.value * rows / (rows + -rows % int(question.setting))


def mean(question: Question, empty: float = 0) -> float:
    """`empty` is the value of a batch that has none. NaN leaves such a batch out."""
    values = _by_batch(question.scored, question.reading, question.setting)
    values = np.nan_to_num(values, nan=empty)
    return float(np.nansum(values) / np.count_nonzero(~np.isnan(values)))


def mean_over_own_classes(question: Question) -> float:
    """scikit-learn averages over the classes that each batch happens to hold."""
    reading = question.reading.with_params(form="seen_classes")
    return float(np.nan_to_num(_by_batch(question.scored, reading, question.setting)).mean())


def over_last_index(question: Question) -> float:
    """The batches' sum, divided by the index that `enumerate` ended on."""
    batches = -(-question.data.rows // question.setting)
    return float(mean(question) * batches / (batches - 1))


@lru_cache(maxsize=2 * len(_SIZES))
def _by_batch(scored: Scored, reading: Reading, size: int) -> Array:
    """Each batch is one row of weights, as a resample is."""
    whole, rows = estimator(scored, reading), scored.data.rows
    batches, cells = -(-rows // size), len(whole.tally.weights)
    if batches * cells > _MOST_CELLS:
        raise NoValue
    places = np.arange(rows) // size * cells + whole.tally.cells
    weights = np.bincount(places, minlength=batches * cells).reshape(batches, cells)
    return whole.formula(whole.tally.summarise(weights.astype(float)))
