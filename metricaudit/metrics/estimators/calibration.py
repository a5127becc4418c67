"""Metrics of probabilities."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, blocks, mean_of, ratio
from metricaudit.predictions.columns import Array

BINS = 10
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


@dataclass(frozen=True)
class _Forecasts:
    """Probabilities and what came about: of every class, or of one against the rest."""

    scored: Scored
    label: str | None

    @property
    def is_categorical(self) -> bool:
        """Whether each row is a distribution over the classes, of which one is true."""
        return self.scored.data.traits.picks_top_class and self.label is None

    @property
    def width(self) -> int:
        return math.prod(self.scored.probabilities.shape[1:])

    def __getitem__(self, rows: slice) -> tuple[Array, Array]:
        data, given = self.scored.data, self.scored.probabilities[rows]
        truth = data.truth[rows]
        if data.traits.has_positive_class:
            return given, truth == data.positive
        outcomes = truth if truth.ndim > 1 else truth[:, None] == np.arange(self.width)
        if self.label is None:
            return given, outcomes
        position = self.scored.position(self.label)
        return given[:, position], outcomes[:, position]


def brier(scored: Scored, reading: Reading) -> Estimator:
    forecasts = _Forecasts(scored, reading.label)
    over_classes = np.sum if forecasts.is_categorical else np.mean

    def loss(rows: slice) -> Array:
        squared = np.subtract(*forecasts[rows]) ** 2
        return np.asarray(squared if squared.ndim == 1 else over_classes(squared, axis=1))

    return Estimator(scored.rows, mean_of(loss, forecasts.width))


def log_loss(scored: Scored, reading: Reading) -> Estimator:
    forecasts = _Forecasts(scored, reading.label)

    def loss(rows: slice) -> Array:
        given, outcomes = forecasts[rows]
        right = given[outcomes] if forecasts.is_categorical else np.abs(~outcomes - given)
        losses = -np.log(np.clip(right, _EPSILON, 1 - _EPSILON))
        return np.asarray(losses if losses.ndim == 1 else losses.mean(axis=1))

    return Estimator(scored.rows, mean_of(loss, forecasts.width))


def reliability(
    scored: Scored, bins: int = BINS, form: object = None, label: str | None = None
) -> Reliability:
    """Bins of one class's probability or, for multiclass as a whole, of the top label's."""
    forecasts, count = _Forecasts(scored, label), scored.data.count

    def binned(rows: slice) -> tuple[Array, Array]:
        given, outcomes = forecasts[rows]
        if forecasts.is_categorical:
            return given.max(axis=1), outcomes[np.arange(len(given)), given.argmax(axis=1)]
        if form == "top_label":
            return np.maximum(given, 1 - given), outcomes == (given >= 0.5)
        return given, outcomes

    edges = np.linspace(0, 1, bins + 1)[1:-1]
    if form == "equal_mass":
        if count is not None:
            raise NoValue("bins of equal mass need one row per example")
        edges = np.quantile(binned(slice(None))[0], edges)
    sums = np.zeros((4, bins))
    for rows in blocks(scored.data.rows, forecasts.width):
        given, outcomes = binned(rows)
        cell = _bin_of(given, edges)
        for total, values in zip(sums, (None, given, outcomes, given * (1 - given)), strict=True):
            if count is not None:
                values = count[rows] * (1 if values is None else values)
            total += np.bincount(cell, values, bins)
    return Reliability(*sums)


def _bin_of(given: Array, edges: Array) -> Array:
    """A value on an edge is in the lower bin, as in scikit-learn's `calibration_curve`."""
    if len(edges) > 30:
        return np.searchsorted(edges, given)
    # With few edges, comparing against each is several times as fast as a binary search.
    cell = np.zeros(len(given), np.int8)
    for edge in edges:
        cell += given > edge
    return cell.astype(np.intp)


def ece(scored: Scored, reading: Reading) -> Estimator:
    bins = int(reading.param("bins") or BINS)
    error = reliability(scored, bins, reading.param("form"), reading.label).error
    return Estimator(scored.rows, lambda _: ratio(error, 1))
