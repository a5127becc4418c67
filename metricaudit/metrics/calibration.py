"""Metrics of probabilities."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, blocks, mean_of, ratio
from metricaudit.predictions.columns import Array

_EPSILON = np.finfo(float).eps


@dataclass(frozen=True)
class Reliability:
    """Per bin: examples, and the sums of their probabilities, outcomes and variances."""

    examples: Array
    expected: Array
    observed: Array
    variance: Array

    @property
    def error(self) -> float:
        return float(np.abs(self.observed - self.expected).sum() / self.examples.sum())


def _outcomes(scored: Scored, rows: slice) -> Array:
    data = scored.data
    if data.task == "multiclass":
        return np.asarray(data.truth[rows, None] == np.arange(scored.probabilities.shape[1]))
    return data.truth[rows] if data.task == "multilabel" else data.truth[rows] == data.positive


def brier(scored: Scored, reading: Reading) -> Estimator:
    probabilities = scored.probabilities
    over_classes = np.sum if scored.data.task == "multiclass" else np.mean

    def loss(rows: slice) -> Array:
        squared = (probabilities[rows] - _outcomes(scored, rows)) ** 2
        return np.asarray(squared if squared.ndim == 1 else over_classes(squared, axis=1))

    return Estimator(scored.rows, mean_of(loss))


def log_loss(scored: Scored, reading: Reading) -> Estimator:
    probabilities = scored.probabilities

    def loss(rows: slice) -> Array:
        given, outcomes = probabilities[rows], _outcomes(scored, rows)
        right = (
            given[outcomes]
            if scored.data.task == "multiclass"
            else np.where(outcomes, given, 1 - given)
        )
        losses = -np.log(np.clip(right, _EPSILON, 1 - _EPSILON))
        return np.asarray(losses if losses.ndim == 1 else losses.mean(axis=1))

    return Estimator(scored.rows, mean_of(loss))


def reliability(scored: Scored, bins: int = 10, form: object = None) -> Reliability:
    """Bins of the positive class's probability or, for multiclass, of the top label's."""

    def binned(rows: slice) -> tuple[Array, Array]:
        given, outcomes = scored.probabilities[rows], _outcomes(scored, rows)
        if scored.data.task == "multiclass":
            return given.max(axis=1), outcomes[np.arange(len(given)), given.argmax(axis=1)]
        if form == "top_label":
            return np.maximum(given, 1 - given), outcomes == (given >= 0.5)
        return given, outcomes

    edges = np.linspace(0, 1, bins + 1)[1:-1]
    if form == "equal_mass":
        if scored.data.count is not None:
            raise NoValue("bins of equal mass need one row per example")
        edges = np.quantile(binned(slice(None))[0], edges)
    sums = np.zeros((4, bins))
    for rows in blocks(scored.data.rows):
        given, outcomes = binned(rows)
        cell = np.searchsorted(edges, given)
        for total, values in zip(sums, (None, given, outcomes, given * (1 - given)), strict=True):
            if scored.data.count is not None:
                values = scored.data.count[rows] * (1 if values is None else values)
            total += np.bincount(cell, values, bins)
    return Reliability(*sums)


def ece(scored: Scored, reading: Reading) -> Estimator:
    error = reliability(scored, int(reading.param("bins") or 10), reading.param("form")).error
    return Estimator(scored.rows, lambda _: ratio(error, 1))
