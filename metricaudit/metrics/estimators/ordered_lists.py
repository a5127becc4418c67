"""Items sorted by query, and within one from the first place down."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, mean_of, ratio
from metricaudit.predictions.columns import Array
from metricaudit.predictions.ranked_lists import RankedLists

# The forms that change the lists themselves, and not the formula.
_LIST_FORMS = (
    *("stated_ranks", "ties_in_file_order", "ties_shared", "judged_only", "without_self"),
    *("level_2", "binary_gains", "retrieved_only"),
)
_FILLS = {"skip_empty": np.nan, "empty_as_one": 1.0}


class OrderedLists:
    """In a table, tied items share their places. In a run, the later id goes first."""

    def __init__(self, scored: Scored, form: object) -> None:
        data = self._data = scored.data
        if data.count is not None:
            raise NoValue("this metric needs one row per item, not a `count` column")
        self._scored = scored
        if data.lists is None:
            codes = np.zeros(data.rows, int) if data.query is None else data.query.codes
            query = self._query_of_row = np.unique(codes, return_inverse=True)[1]
            self.queries = int(query.max()) + 1
            relevance = data.truth if data.traits.has_queries else scored.is_class(data.positive)
            keys = [-scored.scores()]
            keys += [np.arange(data.rows)] if form == "ties_in_file_order" else []
            ideal = query, relevance
        else:
            self.queries = data.rows
            query, relevance, keys = self._of_run(data.lists, form)
            ideal = data.lists.relevant.query, data.lists.relevant.relevance
            ideal = (query, relevance) if form == "retrieved_only" else ideal
        order = np.lexsort((*keys[::-1], query))
        self.query, self.relevance = query[order], _gains(relevance[order], form)
        self.rank = _ranks(self.query)
        self.sizes = self.total(np.ones(len(order)))
        changes = np.any([key[order][1:] != key[order][:-1] for key in (*keys, query)], axis=0)
        self.tie = np.cumsum(np.append(0, changes))[: len(order)]

        # Every relevant item, in the best order.
        gains = _gains(ideal[1], form)
        best = np.lexsort((-gains, ideal[0]))
        best = best[gains[best] > 0]
        self.ideal_query, self.ideal_relevance = ideal[0][best], gains[best]
        self.ideal_rank = _ranks(self.ideal_query)
        self.relevant = np.bincount(self.ideal_query, minlength=self.queries).astype(float)

    def _of_run(self, lists: RankedLists, form: object) -> tuple[Array, Array, list[Array]]:
        """Each document's query and relevance, and the keys that put them in order."""
        found = lists.retrieved
        later_first = -np.argsort(np.argsort(np.array(found.ids.names)))[found.ids.codes]
        # trec_eval holds scores in single precision, where close ones tie.
        with np.errstate(over="ignore"):
            keys: list[Array] = [-lists.score.astype(np.float32), later_first]
        if form == "stated_ranks":
            keys = [lists.rank, np.arange(len(lists.rank))]
        elif form == "ties_in_file_order":
            keys = [-lists.score, np.arange(len(lists.rank))]
        elif form == "ties_shared":
            keys = [-lists.score]
        is_kept = np.ones(len(lists.score), bool)
        if form == "judged_only":
            is_kept = found.relevance >= 0
        elif form == "without_self" and self._data.query is not None:
            is_kept = self._data.query.codes_in(found.ids)[found.query] != found.ids.codes
        return found.query[is_kept], found.relevance[is_kept], [key[is_kept] for key in keys]

    def total(self, values: Array) -> Array:
        return np.bincount(self.query, values, self.queries)

    def shared(self, values: Array) -> Array:
        return np.asarray((np.bincount(self.tie, values) / np.bincount(self.tie))[self.tie])

    def mean(self, per_query: Array, form: object = None) -> Estimator:
        """The mean over queries, in which one with nothing relevant counts as 0."""
        fill = _FILLS.get(str(form), 0.0)
        per_query = np.where(self.relevant > 0, np.nan_to_num(per_query), fill)
        if self._data.lists is not None:
            return self._scored.mean(per_query)
        share = (~np.isnan(per_query) / self.sizes)[self._query_of_row]
        values = np.nan_to_num(per_query)[self._query_of_row] * share
        total, queries = mean_of(lambda rows: values[rows]), mean_of(lambda rows: share[rows])
        return Estimator(self._scored.rows, lambda weights: ratio(total(weights), queries(weights)))


def ordered_lists(scored: Scored, form: object = None) -> OrderedLists:
    return _ordered_lists(scored, form if form in _LIST_FORMS else None)


_ordered_lists = lru_cache(maxsize=len(_LIST_FORMS) + 2)(OrderedLists)


def _gains(relevance: Array, form: object) -> Array:
    """A document that was not judged, or is marked below 0, is not relevant."""
    gains = np.fmax(relevance.astype(float), 0)
    if form == "level_2":
        return np.where(gains >= 2, gains, 0)
    return np.asarray(np.sign(gains)) if form == "binary_gains" else gains


def _ranks(query: Array) -> Array:
    return np.asarray(np.arange(len(query)) - np.searchsorted(query, query))
