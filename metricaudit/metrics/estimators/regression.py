"""Metrics of predicted numbers."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, Undefined, dot, mean_of, ratio, regroup
from metricaudit.predictions.columns import Array


def _mean_error(scored: Scored, loss: Callable[[Array, Array], Array]) -> Estimator:
    truth, prediction = scored.data.truth, scored.decisions()
    return Estimator(scored.rows, mean_of(lambda rows: loss(truth[rows], prediction[rows])))


def mae(scored: Scored, reading: Reading) -> Estimator:
    return _mean_error(scored, lambda truth, prediction: np.abs(truth - prediction))


def mse(scored: Scored, reading: Reading) -> Estimator:
    return _mean_error(scored, lambda truth, prediction: (truth - prediction) ** 2)


def rmse(scored: Scored, reading: Reading) -> Estimator:
    return mse(scored, reading).then(np.sqrt)


def mape(scored: Scored, reading: Reading) -> Estimator:
    if not scored.data.truth.all():
        raise Undefined("a true value is 0")
    return _mean_error(scored, lambda truth, prediction: np.abs((truth - prediction) / truth))


def smape(scored: Scored, reading: Reading) -> Estimator:
    def loss(truth: Array, prediction: Array) -> Array:
        sizes = np.abs(truth) + np.abs(prediction)
        return np.nan_to_num(ratio(2 * np.abs(truth - prediction), sizes))

    return _mean_error(scored, loss)


def wape(scored: Scored, reading: Reading) -> Estimator:
    errors = mae(scored, reading).formula
    sizes = _mean_error(scored, lambda truth, _: np.abs(truth)).formula
    return Estimator(scored.rows, lambda weights: ratio(errors(weights), sizes(weights)))


def msle(scored: Scored, reading: Reading) -> Estimator:
    if min(scored.data.truth.min(), scored.decisions().min()) <= -1:
        raise Undefined("a value is −1 or less")
    return _mean_error(scored, lambda truth, said: (np.log1p(truth) - np.log1p(said)) ** 2)


def rmsle(scored: Scored, reading: Reading) -> Estimator:
    return msle(scored, reading).then(np.sqrt)


def r2(scored: Scored, reading: Reading) -> Estimator:
    truth, errors = scored.data.truth, mse(scored, reading).formula
    _require_spread(truth, "true values")
    spread = _covariance(truth, truth)
    return Estimator(scored.rows, lambda weights: 1 - ratio(errors(weights), spread(weights)))


def correlation(scored: Scored, reading: Reading) -> Estimator:
    truth, prediction = scored.data.truth, scored.decisions()
    _require_spread(truth, "true values")
    _require_spread(prediction, "predictions")
    if reading.metric == "pearson":
        return Estimator(scored.rows, _pearson(truth, prediction))
    levels = [np.unique(values, return_inverse=True)[1] for values in (truth, prediction)]

    def spearman(weights: Array) -> Array:
        centred = []
        for level in levels:
            at_level = regroup(weights, level, int(level.max()) + 1)
            ranks = np.cumsum(at_level, axis=-1) - at_level / 2
            centred.append(ranks[..., level] - weights.sum(-1, keepdims=True) / 2)
        x, y = centred
        spreads = dot(weights * x, x) * dot(weights * y, y)
        return ratio(dot(weights * x, y), np.sqrt(spreads))

    return Estimator(scored.rows, spearman)


def _require_spread(values: Array, what: str) -> None:
    if values.min() == values.max():
        raise Undefined(f"the {what} are all the same")


def _covariance(x: Array, y: Array) -> Callable[[Array], Array]:
    # Centring first keeps the digits of values that are large and close together.
    x_centre, y_centre = x.mean(), y.mean()
    product = mean_of(lambda rows: (x[rows] - x_centre) * (y[rows] - y_centre))
    x_shift = mean_of(lambda rows: x[rows] - x_centre)
    y_shift = mean_of(lambda rows: y[rows] - y_centre)
    return lambda weights: product(weights) - x_shift(weights) * y_shift(weights)


def _pearson(x: Array, y: Array) -> Callable[[Array], Array]:
    together, *apart = _covariance(x, y), _covariance(x, x), _covariance(y, y)

    def pearson(weights: Array) -> Array:
        x_spread, y_spread = (np.sqrt(np.maximum(variance(weights), 0)) for variance in apart)
        return ratio(together(weights), x_spread * y_spread)

    return pearson
