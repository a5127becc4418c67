"""Line up two models' rows, so that they can be compared example by example."""

from __future__ import annotations

from itertools import chain

import numpy as np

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
    if a.traits.has_texts and a.count is None and np.array_equal(a.truth, b.truth):
        return second  # the same references in the same order, however they are numbered
    if a.size != b.size:
        raise Unpaired(f"{a.model} was scored on {a.size:,} examples and {b.model} on {b.size:,}")
    if a.count is not None or b.count is not None:
        if a.path != b.path or a.rows != b.rows:
            raise NoValue("rows with a `count` can be paired only within one file")
    elif a.ids is not None and b.ids is not None:
        order = _order_like(a.ids, b.ids)
        if order is None:
            raise Unpaired(f"{a.model} and {b.model} were scored on examples with different ids")
        if (order != np.arange(a.rows)).any():
            second = Scored(b.subset(order))
    _require_same_truth(a, second.data)
    return second


def _require_same_truth(a: PredictionSet, b: PredictionSet) -> None:
    truth, other = a.truth, _comparable_truth(b, a)
    if not a.has_sentences and list(chain(*truth)) == list(chain(*other)):
        return  # each model's runs end where its own spans do
    if truth.shape != other.shape:
        raise Unpaired(f"{a.model} and {b.model} were scored on different labels")

    def differs(first: Array, second: Array) -> Array:
        # An amount that went through single precision or a rounded export is still the same.
        return ~np.isclose(first, second, 1e-4, 1e-4) if a.traits.has_unit else first != second

    rows = int(differs(truth, other).reshape(a.rows, -1).any(axis=1).sum())
    if not rows:
        return
    lacks_ids = a.ids is None or b.ids is None
    if lacks_ids and not differs(np.sort(truth, 0), np.sort(other, 0)).any():
        raise NoValue("the files list the examples in different orders, and have no `id` column")
    raise Unpaired(f"{a.model} and {b.model} have different truth in {rows:,} of {a.rows:,} rows")


def _order_like(wanted: Labels, given: Labels) -> Array | None:
    codes = given.codes_in(wanted)
    wanted_order = np.argsort(wanted.codes, kind="stable")
    given_order = np.argsort(codes, kind="stable")
    if (wanted.codes[wanted_order] != codes[given_order]).any():
        return None
    order = np.empty(len(codes), np.int64)
    order[wanted_order] = given_order
    return order


def _comparable_truth(data: PredictionSet, like: PredictionSet) -> Array:
    if data.classes == like.classes or not data.traits.is_single_label:
        return data.truth
    position = {label_key(label): index for index, label in enumerate(like.classes)}
    return np.array([position.get(label_key(label), -1) for label in data.classes])[data.truth]
