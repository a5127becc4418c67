"""Search for a binary confusion matrix that gives a set of rounded metrics.

Every metric moves one way as true positives rise, and the other way as false positives do. So over
a range of TP each rounded value bounds FP to an interval, which bisection finds. Ranges whose
intervals do not meet are dropped, and the others are split until each holds a single TP.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metricaudit.metrics.estimators.from_labels import OVERALL, PROPORTIONS, averaged, per_class
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.tallies import Counts, binary_counts
from metricaudit.predictions.columns import Array

SEARCHABLE = (*PROPORTIONS, *OVERALL, "f1")

Over = int | str | None  # a class's position, an average, or None for a metric of the whole

_MOST_RANGES = 2048


class Constraint(NamedTuple):
    metric: str
    over: Over
    low: float
    high: float


class Region(NamedTuple):
    """Ranges of the first class's TP and FP, ends included, that hold every matrix that fits."""

    least_tp: Array
    most_tp: Array
    least_fp: Array
    most_fp: Array

    @property
    def is_empty(self) -> bool:
        return not len(self.least_tp)


def value_of(metric: str, over: Over, counts: Counts) -> Array:
    if over is None:
        values = OVERALL[metric](counts)
    elif isinstance(over, str):
        values = averaged(metric, counts, over)
    else:
        values = per_class(metric, counts.pick(over))
    return np.asarray(np.nan_to_num(values))


def fitting_region(constraints: Sequence[Constraint], sizes: tuple[int, int]) -> Region:
    """Exact, unless so many ranges fit that splitting them further could hardly empty it."""
    region = Region(*(np.array([end]) for end in (0, sizes[0], 0, sizes[1])))
    while True:
        region = _split(region)
        for constraint in constraints:
            region = _narrowed(region, constraint, sizes)
        is_single = np.array_equal(region.least_tp, region.most_tp)
        if is_single or 2 * len(region.least_tp) > _MOST_RANGES:
            return region


def reach(region: Region, metric: str, over: Over, sizes: tuple[int, int]) -> tuple[float, float]:
    """The least and the greatest value of a metric in a region."""
    corners = ((region.least_tp, region.most_fp), (region.most_tp, region.least_fp))
    values = [value_of(metric, over, binary_counts(tp, fp, *sizes)) for tp, fp in corners]
    return float(np.min(values)), float(np.max(values))


def _split(region: Region) -> Region:
    widths = region.most_tp - region.least_tp + 1
    pieces = min(_MOST_RANGES // len(widths), int(widths.max()))
    edges = region.least_tp[:, None] + widths[:, None] * np.arange(pieces + 1) // pieces
    starts, ends = edges[:, :-1].ravel(), edges[:, 1:].ravel() - 1
    parts = starts, ends, region.least_fp.repeat(pieces), region.most_fp.repeat(pieces)
    return Region(*(part[starts <= ends] for part in parts))


def _narrowed(region: Region, constraint: Constraint, sizes: tuple[int, int]) -> Region:
    metric, over, low, high = constraint
    # Error rates are negated, so that every value falls as FP rises.
    sign = 1 if METRICS[metric].higher_is_better else -1
    low, high = sorted((sign * low, sign * high))

    def first_fp_under(limit: float, tp: Array) -> Array:
        start, end = region.least_fp, region.most_fp + 1
        while (is_open := start < end).any():
            middle = np.minimum((start + end) // 2, sizes[1])
            is_under = sign * value_of(metric, over, binary_counts(tp, middle, *sizes)) < limit
            start = np.where(is_open & ~is_under, middle + 1, start)
            end = np.where(is_open & is_under, middle, end)
        return start

    least, most = first_fp_under(high, region.least_tp), first_fp_under(low, region.most_tp) - 1
    return Region(*(part[least <= most] for part in (*region[:2], least, most)))
