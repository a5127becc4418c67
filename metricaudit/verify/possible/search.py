"""Search for a binary confusion matrix that gives a set of rounded metrics.

For a fixed number of true positives, every metric moves one way as false positives rise. So each
rounded value bounds the false positives to an interval, which bisection finds.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metricaudit.metrics.from_labels import OVERALL, PROPORTIONS, averaged, per_class
from metricaudit.metrics.tallies import Counts, binary_counts
from metricaudit.predictions.columns import Array

SEARCHABLE = (*PROPORTIONS, *OVERALL, "f1")


class Constraint(NamedTuple):
    metric: str
    over: int | str | None  # a class's position, an average, or None for a metric of the whole
    low: float
    high: float


def value_of(metric: str, over: int | str | None, counts: Counts) -> Array:
    if over is None:
        values = OVERALL[metric](counts)
    elif isinstance(over, str):
        values = averaged(metric, counts, over)
    else:
        values = per_class(metric, counts.pick(over))
    return np.asarray(np.nan_to_num(values))


def fitting_matrices(
    constraints: Sequence[Constraint], first: int, second: int
) -> tuple[Array, Array, Array]:
    """Each possible TP of the first class, with the least and the most FP that fit it."""
    tp = np.arange(first + 1)
    least, most = np.zeros_like(tp), np.full_like(tp, second)
    for constraint in sorted(constraints, key=lambda own: own.metric != "recall"):
        metric, _, low, high = constraint
        # Error rates rise with FP, and all else falls.
        sign = -1 if metric in ("error_rate", "fpr", "fnr") else 1
        upper, lower = (high, low) if sign == 1 else (-low, -high)

        def first_under(
            limit: float,
            start: Array,
            end: Array,
            own: Constraint = constraint,
            sign: int = sign,
            tp: Array = tp,
        ) -> Array:
            start, end = start.copy(), end + 1
            while (is_open := start < end).any():
                middle = np.minimum((start + end) // 2, second)
                is_under = (
                    sign * value_of(own.metric, own.over, binary_counts(tp, middle, first, second))
                    < limit
                )
                start, end = (
                    np.where(is_open & ~is_under, middle + 1, start),
                    np.where(is_open & is_under, middle, end),
                )
            return start

        least, most = first_under(upper, least, most), first_under(lower, least, most) - 1
        fits = least <= most
        tp, least, most = tp[fits], least[fits], most[fits]
    return tp, least, most
