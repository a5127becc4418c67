"""Metrics of the top of a list: of one scored list, or the mean over queries."""

from __future__ import annotations

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.ordered_lists import OrderedLists, ordered_lists
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Curve, Estimator, NoValue, dot, ratio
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
        form = reading.param("form")
        lists = ordered_lists(scored, form)
        places = top(k, lists.sizes)
        hits, relevant = _hits(lists, places), lists.relevant
        if form == "capped":
            places, relevant = np.minimum(places, lists.sizes), np.minimum(places, relevant)
        elif form == "pooled":
            relevant = np.full(lists.queries, relevant.mean())
        return lists.mean(_from_hits(metric, hits, places, relevant, lists.sizes), form)

    def formula(curve: Curve) -> Array:
        size = curve.all_positives + curve.all_negatives
        places, level = top(k, size), curve.positives + curve.tied
        before = curve.tp + curve.fp - level
        inside = np.clip((places[..., None] - before) / np.maximum(level, 1), 0, 1)
        return _from_hits(metric, dot(inside, curve.positives), places, curve.all_positives, size)

    return Estimator(scored.curve(scored.position(reading.label)), formula)


def r_precision(scored: Scored, reading: Reading) -> Estimator:
    form = reading.param("form")
    lists = ordered_lists(scored, form)
    return lists.mean(ratio(_hits(lists, lists.relevant), lists.relevant), form)


def ndcg(scored: Scored, reading: Reading) -> Estimator:
    lists, places, form = _cut(scored, reading)

    def dcg(query: Array, rank: Array, gains: Array, depth: Array) -> Array:
        log = np.log2(np.maximum(rank + 1, 2) if form == "late_discount" else rank + 2)
        return np.bincount(query, gains * (rank < depth[query]) / log, lists.queries)

    gains, best = lists.relevance, lists.ideal_relevance
    if form == "exponential":
        gains, best = 2**gains - 1, 2**best - 1
    found = dcg(lists.query, lists.rank, lists.shared(gains), places)
    if form == "top_only":  # the ideal list is the first places, sorted
        gains = gains * (lists.rank < places[lists.query])
        ideal = dcg(lists.query, lists.rank, gains[np.lexsort((-gains, lists.query))], places)
    else:
        depth = lists.relevant if form == "uncut_ideal" else places
        ideal = dcg(lists.ideal_query, lists.ideal_rank, best, depth)
    return lists.mean(ratio(found, ideal), form)


def average_precision(scored: Scored, reading: Reading) -> Estimator:
    """Within a tie it is the mean over every order, by McSherry and Najork's formula."""
    lists, places, form = _cut(scored, reading)
    is_relevant = (lists.relevance > 0).astype(float)
    before = np.cumsum(is_relevant) - is_relevant
    tie_start = np.searchsorted(lists.tie, lists.tie)
    above_tie = before[tie_start] - before[np.searchsorted(lists.query, lists.query)]
    tied, share = np.bincount(lists.tie)[lists.tie], lists.shared(is_relevant)
    if form == "ties_last":  # as in scikit-learn, a tie is one step
        precision = (above_tie + share * tied) / (lists.rank[tie_start] + tied)
    else:
        others = (share * tied - 1) / np.maximum(tied - 1, 1)
        hits = above_tie + (lists.rank - lists.rank[tie_start]) * others + 1
        precision = hits / (lists.rank + 1)
    divisor = {
        "capped": np.minimum(lists.relevant, places),
        "top_only": _hits(lists, places),
        "over_k": places,
    }.get(str(form), lists.relevant)
    total = lists.total(share * precision * (lists.rank < places[lists.query]))
    return lists.mean(ratio(total, divisor), form)


def first_hit(scored: Scored, reading: Reading) -> Estimator:
    """MRR and the hit rate, which look only at the first relevant item."""
    if reading.metric == "hits_at_k" and reading.param("k") is None:
        raise NoValue("this metric needs its k")
    lists, places, form = _cut(scored, reading)
    relevant = np.bincount(lists.tie, lists.relevance > 0)
    tie_sizes = np.bincount(lists.tie)
    hits = np.flatnonzero(lists.relevance > 0)
    values = np.zeros(lists.queries)
    for query, first in zip(*np.unique(lists.query[hits], return_index=True), strict=True):
        tie = lists.tie[hits[first]]
        step = np.arange(tie_sizes[tie] - relevant[tie] + 1)
        chance = relevant[tie] / (tie_sizes[tie] - step)
        none_earlier = np.cumprod(np.append(1, 1 - chance[:-1]))
        ranks = lists.rank[np.searchsorted(lists.tie, tie)] + 1 + step
        worth = 1 / ranks if reading.metric == "mrr" else 1
        values[query] = (chance * none_earlier * (ranks <= places[query]) * worth).sum()
    return lists.mean(values, form)


def _cut(scored: Scored, reading: Reading) -> tuple[OrderedLists, Array, object]:
    """The lists, how many places of each count, and the reading's form."""
    k, form = reading.param("k"), reading.param("form")
    lists = ordered_lists(scored, form)
    whole = np.maximum(lists.sizes, lists.relevant)
    return lists, whole if k is None else top(k, lists.sizes), form


def _hits(lists: OrderedLists, places: Array) -> Array:
    return lists.total(lists.shared(lists.relevance > 0) * (lists.rank < places[lists.query]))
