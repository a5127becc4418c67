"""Metrics of the top of a list: of one scored list, or the mean over queries.

Tied scores share their places equally, so the order of rows never matters.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Curve, Estimator, NoValue, dot, mean_of, ratio
from metricaudit.predictions.columns import Array


def top(k: object, size: Array) -> Array:
    """How many places `k` means: a count, or a share such as `10%`."""
    if isinstance(k, str) and k.endswith("%"):
        return np.maximum(np.floor(size * float(k[:-1]) / 100 + 1e-9), 1)
    if isinstance(k, int):
        return np.full(np.shape(size), float(k))
    raise NoValue("this metric needs its k")


def _from_hits(metric: str, hits: Array, places: Array, relevant: Array, size: Array) -> Array:
    if metric == "precision_at_k":
        return ratio(hits, places)
    if metric == "lift":
        return ratio(hits * size, np.minimum(places, size) * relevant)
    return ratio(hits, relevant)


def at_k(scored: Scored, reading: Reading) -> Estimator:
    metric, k = reading.metric, reading.param("k")
    if scored.data.query is not None:
        lists = _lists(scored)
        places = top(k, lists.sizes)
        is_relevant = (lists.relevance > 0).astype(float)
        hits = lists.total(lists.shared(is_relevant) * (lists.rank < places[lists.query]))
        return lists.mean(_from_hits(metric, hits, places, lists.total(is_relevant), lists.sizes))

    def formula(curve: Curve) -> Array:
        size = curve.all_positives + curve.all_negatives
        places, level = top(k, size), curve.positives + curve.tied
        before = curve.tp + curve.fp - level
        inside = np.clip((places[..., None] - before) / np.maximum(level, 1), 0, 1)
        return _from_hits(metric, dot(inside, curve.positives), places, curve.all_positives, size)

    return Estimator(scored.curve(scored.position(reading.label)), formula)


def ndcg(scored: Scored, reading: Reading) -> Estimator:
    lists, k = _lists(scored), reading.param("k")
    places = lists.sizes if k is None else top(k, lists.sizes)
    discount = (lists.rank < places[lists.query]) / np.log2(lists.rank + 2)
    gains = 2**lists.relevance - 1 if reading.param("form") == "exponential" else lists.relevance
    best = gains[np.lexsort((-gains, lists.query))]
    return lists.mean(
        ratio(lists.total(lists.shared(gains) * discount), lists.total(best * discount))
    )


def mrr(scored: Scored, reading: Reading) -> Estimator:
    lists, k = _lists(scored), reading.param("k")
    places = lists.sizes if k is None else top(k, lists.sizes)
    relevant = np.bincount(lists.tie, lists.relevance > 0)
    tie_sizes = np.bincount(lists.tie)
    hits = np.flatnonzero(lists.relevance > 0)
    values = np.zeros(len(lists.sizes))
    for query, first in zip(*np.unique(lists.query[hits], return_index=True), strict=True):
        tie = lists.tie[hits[first]]
        step = np.arange(tie_sizes[tie] - relevant[tie] + 1)
        chance = relevant[tie] / (tie_sizes[tie] - step)
        none_earlier = np.cumprod(np.append(1, 1 - chance[:-1]))
        ranks = lists.rank[np.searchsorted(lists.tie, tie)] + 1 + step
        values[query] = (chance * none_earlier * (ranks <= places[query]) / ranks).sum()
    return lists.mean(values)


class _Lists:
    """The rows sorted by query, and within one from the highest score down."""

    def __init__(self, scored: Scored) -> None:
        data = scored.data
        if data.count is not None:
            raise NoValue("this metric needs one row per item, not a `count` column")
        self._rows = scored.rows
        codes = np.zeros(data.rows, int) if data.query is None else data.query.codes
        self._query_of_row = np.unique(codes, return_inverse=True)[1]
        order = np.lexsort((-scored.scores(), self._query_of_row))
        relevance = data.truth if data.traits.has_queries else scored.is_class(data.positive)
        self.relevance = relevance[order].astype(float)
        self.query = self._query_of_row[order]
        self.sizes = np.bincount(self.query).astype(float)
        self.rank = np.arange(data.rows) - np.searchsorted(self.query, self.query)
        changes = (np.diff(self.query) != 0) | (np.diff(scored.scores()[order]) != 0)
        self.tie = np.cumsum(np.append(0, changes))

    def total(self, values: Array) -> Array:
        return np.bincount(self.query, values)

    def shared(self, values: Array) -> Array:
        return np.asarray((np.bincount(self.tie, values) / np.bincount(self.tie))[self.tie])

    def mean(self, per_query: Array) -> Estimator:
        """The mean over queries, in which one with nothing relevant counts as 0."""
        share = (1 / self.sizes)[self._query_of_row]
        values = np.nan_to_num(per_query)[self._query_of_row] * share
        total, queries = mean_of(lambda rows: values[rows]), mean_of(lambda rows: share[rows])
        return Estimator(self._rows, lambda weights: ratio(total(weights), queries(weights)))


_lists = lru_cache(maxsize=2)(_Lists)
