"""Rows reduced to cells of alike examples, and the statistics that metrics are written on.

Every statistic may carry a leading axis of resamples, so one formula serves one value or many.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from metricaudit.predictions.columns import Array

S = TypeVar("S")
Mask = Callable[[slice], Array]  # asked for a block at a time, so that it is never kept whole

ALL_ROWS = slice(None)

_BLOCK = 2**16  # values, so that temporary arrays stay in the processor's cache
_MOST_SORTED_WHOLE = 2**24  # scores
_BANDS = 5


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

    def reweighted(self, row_weights: Array) -> S:
        """The statistic if each row stood for this many examples."""
        return self.summarise(regroup(row_weights, self.cells, len(self.weights)))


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

    def against_rest(self, position: int) -> Counts:
        """Two classes: this one, and all the others as one."""
        one = self.pick(position)
        pairs = ((one.tp, one.tn), (one.fp, one.fn), (one.fn, one.fp), (one.tn, one.tp))
        return Counts(*(np.stack(pair, axis=-1) for pair in pairs))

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
        added = self.above[..., :-1] + self.tied
        return np.cumsum(added, axis=-1, out=added)

    @cached_property
    def all_positives(self) -> Array:
        return np.asarray(self.positives.sum(-1))

    @cached_property
    def all_negatives(self) -> Array:
        return np.asarray(self.above.sum(-1) + self.tied.sum(-1))


def binary_counts(tp: Array, fp: Array, first: int, second: int) -> Counts:
    """Both classes' counts from those of the first. `first` and `second` are their sizes."""
    cells = (tp, fp, first - tp, second - fp)
    return Counts(*(np.asarray(cell, float)[..., None] for cell in cells)).against_rest(0)


def ratio(numerator: Array | float, denominator: Array | float) -> Array:
    """A quotient that is NaN, which means undefined, where the denominator is 0."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(np.equal(denominator, 0), np.nan, np.divide(numerator, denominator))


def dot(first: Array, second: Array) -> Array:
    """Along the last axis. `@` would start threads, which stall one another on a busy machine."""
    return np.asarray(np.einsum("...i,...i->...", first, second))


def regroup(weights: Array, cell: Array, size: int) -> Array:
    """Add up weights by cell, along the last axis."""
    if weights.ndim == 1:
        return np.bincount(cell, weights, size)
    flat = (np.arange(len(weights))[:, None] * size + cell).ravel()
    return np.bincount(flat, weights.ravel(), len(weights) * size).reshape(-1, size)


def blocks(rows: int, width: int = 1, least: int = 1) -> Iterator[slice]:
    """Slices of a long table, so that temporary arrays stay small."""
    step = max(_BLOCK // width, least)
    return (slice(start, start + step) for start in range(0, rows, step))


def mean_of(per_row: Callable[[slice], Array], width: int = 1) -> Callable[[Array], Array]:
    """The weighted mean of a value that is worked out from `width` columns of each row."""

    @cache
    def column(rows: int) -> Array:
        return np.concatenate([per_row(block) for block in blocks(rows, width)], dtype=float)

    def mean(weights: Array) -> Array:
        rows = weights.shape[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            if weights.ndim > 1:
                total = dot(weights, column(rows))
            else:
                parts = [(weights[block] * per_row(block)).sum() for block in blocks(rows, width)]
                total = np.sum(parts)
        return ratio(total, weights.sum(-1))

    return mean


def count_cells(
    cell_of: Callable[[slice], Array], rows: int, count: Array | None, size: int
) -> Array:
    totals = np.zeros(size)
    for block in blocks(rows, least=size):
        cells = cell_of(block)
        if count is None and size <= 4:  # ten times as fast as bincount
            totals += [np.count_nonzero(cells == cell) for cell in range(size)]
        else:
            totals += np.bincount(cells, None if count is None else count[block], size)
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
    code = np.int8 if classes**2 < 2**7 else np.int64

    def pair(rows: slice) -> Array:
        return np.asarray(truth[rows].astype(code) * classes + prediction[rows].astype(code))

    if classes**2 <= max(len(truth), 2**16):
        weights = count_cells(pair, len(truth), None, classes**2)
        pairs = np.flatnonzero(weights)
        if count is not None:
            weights = count_cells(pair, len(truth), count, classes**2)
        weights = weights[pairs]
    else:
        pairs, cells = np.unique(pair(ALL_ROWS), return_inverse=True)
        weights = np.bincount(cells, count).astype(float)
    true, predicted = np.divmod(pairs, classes)

    def summarise(weights: Array) -> Counts:
        tp = regroup(weights * (true == predicted), true, classes)
        fn = regroup(weights, true, classes) - tp
        fp = regroup(weights, predicted, classes) - tp
        return Counts(tp, fp, fn, weights.sum(-1, keepdims=True) - tp - fp - fn)

    def cell_of_row() -> Array:
        return np.searchsorted(pairs, pair(ALL_ROWS))

    return Confusion(true, predicted, Tally(weights, summarise, cell_of_row))


def label_cells(truth: Array, prediction: Array) -> tuple[Array, ...]:
    """Where a multilabel prediction is a true positive, a false positive, and so on."""
    return truth & prediction, ~truth & prediction, truth & ~prediction, ~truth & ~prediction


def tally_labels(truth: Array, prediction: Array, weights: Array) -> Tally[Counts]:
    def summarise(weights: Array) -> Counts:
        totals = np.zeros((4, *weights.shape[:-1], truth.shape[1]))
        for rows in blocks(*truth.shape):
            for total, cell in zip(totals, label_cells(truth[rows], prediction[rows]), strict=True):
                total += dot(weights[..., None, rows], np.array(cell.T, float, order="C"))
        return Counts(*totals)

    return Tally(weights, summarise)


def tally_curve(is_positive: Mask, score: Array, count: Array | None) -> Tally[Curve]:
    is_constant = score.strides == (0,)  # a baseline's one score, which needs no sorting
    ascending, at_level = _levels_of_positives(is_positive, score, is_constant)
    levels = len(ascending)

    def cell_of_row() -> Array:
        lower = np.searchsorted(ascending, score, "left")
        is_tied = np.append(ascending, np.nan)[lower] == score
        level = levels - 1 - lower
        return np.where(
            is_positive(ALL_ROWS), level, np.where(is_tied, levels + level, 2 * levels + level + 1)
        )

    def summarise(weights: Array) -> Curve:
        return Curve(*np.split(weights, [levels, 2 * levels], axis=-1))

    if count is not None:
        return Tally(np.bincount(cell_of_row(), count, 3 * levels + 1), summarise, cell_of_row)
    weights = np.empty(3 * levels + 1)
    curve = summarise(weights)
    curve.positives[::-1] = at_level
    del at_level
    if is_constant:
        curve.above[:] = 0
        (curve.tied if levels else curve.above)[0] = len(score) - curve.positives.sum()
    else:
        _place_negatives(score, ascending, curve)
    return Tally(weights, summarise, cell_of_row)


def _levels_of_positives(is_positive: Mask, score: Array, is_constant: bool) -> tuple[Array, Array]:
    """The distinct scores of the positives in ascending order, and how many have each."""
    if is_constant:
        size = sum(np.count_nonzero(is_positive(rows)) for rows in blocks(len(score)))
        ascending = score[:1] if size else score[:0]
        return ascending, np.full(len(ascending), size)
    positives = _sorted_where(score, is_positive)
    is_edge = np.ones(len(positives) + 1, bool)
    is_edge[1:-1] = positives[1:] != positives[:-1]
    positives = positives[is_edge[:-1]]
    return positives, np.diff(np.flatnonzero(is_edge))


def _sorted_where(values: Array, is_wanted: Mask) -> Array:
    # Room that is never written to costs no memory.
    room, end = np.empty(len(values), values.dtype), 0
    for rows in blocks(len(values)):
        part = values[rows].compress(is_wanted(rows))
        room[end : end + len(part)] = part
        end += len(part)
    room[:end].sort()
    return room[:end]


def _place_negatives(score: Array, ascending: Array, curve: Curve) -> None:
    """Count the negatives at and between the levels, into a curve that has its positives."""
    positives, tied, below = curve.positives[::-1], curve.tied[::-1], curve.above[:0:-1]
    placed = 0
    for levels, start, end in _ranks(score, ascending):
        tied[levels] = end - start - positives[levels]
        below[levels] = start - np.append(placed, end[:-1])
        placed = end[-1]
    curve.above[0] = len(score) - placed


def _ranks(score: Array, ascending: Array) -> Iterator[tuple[slice, Array, Array]]:
    """For a block of levels at a time, how many scores are below each, and how many up to it."""
    for first, stop in _bands(score, ascending):
        lower, band = _sorted_band(score, ascending[first], ascending[stop - 1])
        for at in range(first, stop, _BLOCK):
            levels = slice(at, min(at + _BLOCK, stop))
            wanted = ascending[levels]
            # Searching only the stretch that these levels span keeps the search in the cache.
            skipped = np.searchsorted(band, wanted[0])
            stretch = band[skipped : np.searchsorted(band, wanted[-1], "right")]
            start = np.searchsorted(stretch, wanted)
            end = start + 1
            is_repeated = stretch.take(end, mode="clip") == wanted
            end[is_repeated] = np.searchsorted(stretch, wanted[is_repeated], "right")
            yield levels, lower + skipped + start, lower + skipped + end
        del band, stretch  # before the next band is made


def _bands(score: Array, ascending: Array) -> Iterator[tuple[int, int]]:
    """Runs of levels that each span a share of the scores, so that a huge column is not copied."""
    cuts = []
    if len(score) > _MOST_SORTED_WHOLE:
        sample = np.sort(score[:: len(score) // _BLOCK + 1])
        cuts = np.searchsorted(ascending, sample[:: len(sample) // _BANDS + 1]).tolist()
    return pairwise(sorted({0, *cuts, len(ascending)}))


def _sorted_band(score: Array, low: float, high: float) -> tuple[int, Array]:
    """The scores from `low` to `high` at least, and how many lower ones were left out."""
    if len(score) <= _MOST_SORTED_WHOLE:
        return 0, np.sort(score)
    lower = sum(np.count_nonzero(score[rows] < low) for rows in blocks(len(score)))
    band = _sorted_where(score, lambda rows: (score[rows] >= low) & (score[rows] <= high))
    return int(lower), band
