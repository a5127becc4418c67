"""The predictions of a model that ignores its input."""

from __future__ import annotations

import numpy as np

from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

ALWAYS_POSITIVE = "always positive"


def trivial_set(name: str, scored: Scored, train_truth: Array | None = None) -> PredictionSet:
    """The baseline on the same rows. A mean or median is that of the training rows, if known."""
    data = scored.data
    if (data.task == "regression") != (name in ("mean", "median")) or data.task == "detection":
        raise NoValue(f"a {data.task} task has no `{name}` baseline")
    trivial = data.but(model=name, is_trivial=True, score=None, score_kind="probability")
    if data.task == "ranking":
        return trivial.but(score=np.broadcast_to(0.0, data.rows))
    if data.task == "regression":
        values, weights = (data.truth, data.count) if train_truth is None else (train_truth, None)
        centre = np.average(values, weights=weights) if name == "mean" else _median(values, weights)
        return trivial.but(prediction=np.broadcast_to(centre, data.rows))
    shares = (scored.support / data.size)[scored.real_classes]
    if data.task == "multilabel":
        answer = shares > 0.5
    else:
        answer = np.asarray(
            data.positive if name == ALWAYS_POSITIVE else shares.argmax(), data.truth.dtype
        )
    score = shares[data.positive] if data.task == "binary" else shares
    return trivial.but(
        prediction=np.broadcast_to(answer, data.truth.shape),
        score=np.broadcast_to(score, (data.rows, *score.shape)),
    )


def _median(values: Array, weights: Array | None) -> float:
    if weights is None:
        return float(np.median(values))
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    middle = [np.searchsorted(reached, reached[-1] / 2, side) for side in ("left", "right")]
    return float(values[order][middle].mean())
