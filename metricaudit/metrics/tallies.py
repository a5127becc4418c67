"""Rows reduced to cells of alike examples, and the statistics that metrics are written on.

Every statistic may carry a leading axis of resamples, so one formula serves one value or a thousand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from metricaudit.predictions.columns import Array

S = TypeVar("S")

_BLOCK = 2**20


class NoValue(Exception):
    """A number cannot be given. The message says why."""


class Undefined(NoValue):
    """The predictions are at hand, and the metric has no value on them."""


@dataclass(frozen=True, eq=False)
class Tally(Generic[S]):
    weights: Array  # examples per cell
    summarise: Callable[[Array], S]
    cell_of_row: Callable[[], Array] | None = None  # None when each row is its own cell

    @cached_property
    def observed(self) -> S:
        return self.summarise(self.weights)

    @cached_property
    def cells(self) -> Array:
        """Each row's cell."""
        return self.cell_of_row() if self.cell_of_row else np.arange(len(self.weights))


@dataclass(frozen=True)
class Estimator:
    tally: Tally[Any]
    formula: Callable[[Any], Array]

    def value(self) -> float:
        return float(self.formula(self.tally.observed))

    def then(self, step: Callable[[Array], Array]) -> Estimator:
        return Estimator(self.tally, lambda statistic: step(self.formula(statistic)))


@dataclass(frozen=True)
class Counts:
    """Each class against the rest, along the last axis."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array

    @property
    def support(self) -> Array:
        return np.asarray(self.tp + self.fn)

    @property
    def predicted(self) -> Array:
        return np.asarray(self.tp + self.fp)

    @property
    def total(self) -> Array:
        return np.asarray(self.tp[..., 0] + self.fp[..., 0] + self.fn[..., 0] + self.tn[..., 0])

    def pick(self, classes: int | Array) -> Counts:
        return Counts(*(cell[..., classes] for cell in (self.tp, self.fp, self.fn, self.tn)))

    def pooled(self) -> Counts:
        return Counts(*(cell.sum(-1) for cell in (self.tp, self.fp, self.fn, self.tn)))


@dataclass(frozen=True)
class Curve:
    """Examples around each distinct score of a positive, from the highest score down.

    Negatives between two such scores are merged: no rank metric can tell them apart.
    """

    positives: Array  # at each level
    tied: Array  # negatives at each level
    above: Array  # negatives just above each level, and last those below them all

    @cached_property
    def tp(self) -> Array:
        return np.cumsum(self.positives, axis=-1)

    @cached_property
    def fp(self) -> Array:
        return np.cumsum(self.above[..., :-1] + self.tied, axis=-1)

    @cached_property
    def all_positives(self) -> Array:
        return np.asarray(self.positives.sum(-1))

    @cached_property
    def all_negatives(self) -> Array:
        return np.asarray(self.above.sum(-1) + self.tied.sum(-1))


def binary_counts(tp: Array, fp: Array, first: int, second: int) -> Counts:
    """Both classes' counts, where `tp` and `fp` are those of the first, which has `first` examples."""
    fn, tn = first - tp, second - fp
    return Counts(
        *(
            np.stack(pair, axis=-1).astype(float)
            for pair in ((tp, tn), (fp, fn), (fn, fp), (tn, tp))
        )
    )


def ratio(numerator: Array | float, denominator: Array | float) -> Array:
    """A quotient that is NaN, which means undefined, where the denominator is 0."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(np.equal(denominator, 0), np.nan, np.divide(numerator, denominator))


def regroup(weights: Array, cell: Array, size: int) -> Array:
    """Add up weights by cell, along the last axis."""
    if weights.ndim == 1:
        return np.bincount(cell, weights, size)
    flat = (np.arange(len(weights))[:, None] * size + cell).ravel()
    return np.bincount(flat, weights.ravel(), len(weights) * size).reshape(-1, size)


def blocks(size: int) -> Iterator[slice]:
    """Slices of a long column, so that temporary arrays stay small."""
    return (slice(start, start + _BLOCK) for start in range(0, size, _BLOCK))


def mean_of(per_row: Callable[[slice], Array]) -> Callable[[Array], Array]:
    def mean(weights: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            total = sum(weights[..., rows] @ per_row(rows) for rows in blocks(weights.shape[-1]))
        return ratio(total, weights.sum(-1))

    return mean


def count_cells(
    cell_of: Callable[[slice], Array], rows: int, count: Array | None, size: int
) -> Array:
    totals = np.zeros(size)
    for block in blocks(rows):
        totals += np.bincount(cell_of(block), None if count is None else count[block], size)
    return totals


@dataclass(frozen=True)
class Confusion:
    """The cells of a confusion matrix that are not empty."""

    true: Array
    predicted: Array
    tally: Tally[Counts]

    def matrix(self, classes: int) -> Array:
        dense = np.zeros((classes, classes), np.int64)
        dense[self.true, self.predicted] = self.tally.weights
        return dense


def tally_confusion(
    truth: Array, prediction: Array, count: Array | None, classes: int
) -> Confusion:
    def pair(rows: slice) -> Array:
        return np.asarray(truth[rows].astype(np.int64) * classes + prediction[rows])

    if classes**2 <= max(len(truth), 2**16):
        rows = count_cells(pair, len(truth), None, classes**2)
        pairs = np.flatnonzero(rows)
        weights = (rows if count is None else count_cells(pair, len(truth), count, classes**2))[
            pairs
        ]
    else:
        pairs, cells = np.unique(pair(slice(None)), return_inverse=True)
        weights = np.bincount(cells, count).astype(float)
    true, predicted = np.divmod(pairs, classes)

    def summarise(weights: Array) -> Counts:
        tp = regroup(weights * (true == predicted), true, classes)
        fn = regroup(weights, true, classes) - tp
        fp = regroup(weights, predicted, classes) - tp
        return Counts(tp, fp, fn, weights.sum(-1, keepdims=True) - tp - fp - fn)

    def cell_of_row() -> Array:
        return np.searchsorted(pairs, pair(slice(None)))

    return Confusion(true, predicted, Tally(weights, summarise, cell_of_row))


def tally_labels(truth: Array, prediction: Array, weights: Array) -> Tally[Counts]:
    cells = (truth & prediction, ~truth & prediction, truth & ~prediction, ~truth & ~prediction)
    return Tally(weights, lambda w: Counts(*(w @ cell for cell in cells)))


def tally_curve(is_positive: Array, score: Array, count: Array | None) -> Tally[Curve]:
    ascending, at_level = np.unique(score[is_positive], return_counts=True)
    levels = len(ascending)

    def cell_of_row() -> Array:
        lower = np.searchsorted(ascending, score, "left")
        is_tied = np.append(ascending, np.nan)[lower] == score
        level = levels - 1 - lower
        return np.where(
            is_positive, level, np.where(is_tied, levels + level, 2 * levels + level + 1)
        )

    if count is None:
        negatives = score[~is_positive]
        negatives.sort()
        start = np.searchsorted(negatives, ascending, "left")
        end = np.searchsorted(negatives, ascending, "right")
        between = np.append(start, len(negatives)) - np.append(0, end)
        del negatives
        weights = np.concatenate([at_level[::-1], (end - start)[::-1], between[::-1]], dtype=float)
    else:
        weights = np.bincount(cell_of_row(), count, 3 * levels + 1)

    def summarise(w: Array) -> Curve:
        return Curve(w[..., :levels], w[..., levels : 2 * levels], w[..., 2 * levels :])

    return Tally(weights, summarise, cell_of_row)
