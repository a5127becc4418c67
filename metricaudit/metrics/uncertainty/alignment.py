"""Line up two models' rows, so that they can be compared example by example."""

from __future__ import annotations

import numpy as np

from metricaudit.metrics.registry import SINGLE_LABEL
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.sets import PredictionSet


class Unpaired(NoValue):
    """Two models were not scored on the same examples."""


def aligned(first: Scored, second: Scored) -> Scored:
    """The second set in the order of the first. They must hold the same examples and truth."""
    a, b = first.data, second.data
    if a.truth is b.truth:
        return second
    if a.size != b.size:
        raise Unpaired(f"{a.model} was scored on {a.size:,} examples and {b.model} on {b.size:,}")
    if a.count is not None or b.count is not None:
        if a.path != b.path or a.rows != b.rows:
            raise NoValue("rows with a `count` can be paired only within one file")
    elif a.ids is not None and b.ids is not None and a.task != "detection":
        order = _order_like(a.ids, b.ids)
        if order is None:
            raise Unpaired(f"{a.model} and {b.model} were scored on examples with different ids")
        if (order != np.arange(a.rows)).any():
            second = Scored(b := b.subset(order))
    own, theirs = _comparable_truth(a, a), _comparable_truth(b, a)
    if own.shape != theirs.shape:
        raise Unpaired(f"{a.model} and {b.model} were scored on different labels")
    # Truth that went through single precision or a rounded export is still the same truth.
    differs = ~np.isclose(own, theirs, 1e-4, 1e-4) if a.task == "regression" else own != theirs
    if differs.any():
        if (a.ids is None or b.ids is None) and np.allclose(np.sort(own, 0), np.sort(theirs, 0)):
            raise NoValue(
                "the files list the examples in different orders, and have no `id` column"
            )
        rows = int(differs.reshape(a.rows, -1).any(axis=1).sum())
        raise Unpaired(
            f"{a.model} and {b.model} have different truth in {rows:,} of {a.rows:,} rows"
        )
    return second


def _order_like(wanted: Labels, given: Labels) -> Array | None:
    codes = given.codes_in(wanted)
    own_order, their_order = (
        np.argsort(wanted.codes, kind="stable"),
        np.argsort(codes, kind="stable"),
    )
    if (wanted.codes[own_order] != codes[their_order]).any():
        return None
    order = np.empty(len(codes), np.int64)
    order[own_order] = their_order
    return order


def _comparable_truth(data: PredictionSet, like: PredictionSet) -> Array:
    if data.classes == like.classes or data.task not in SINGLE_LABEL:
        return data.truth
    position = {label_key(label): index for index, label in enumerate(like.classes)}
    return np.array([position.get(label_key(label), -1) for label in data.classes])[data.truth]
