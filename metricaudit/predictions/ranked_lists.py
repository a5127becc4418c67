"""A run's documents, with what the judgements say of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from metricaudit.predictions.columns import Array, Labels


@dataclass(frozen=True, eq=False)
class Documents:
    """Documents of several queries, which are numbered from 0."""

    query: Array
    ids: Labels
    relevance: Array  # NaN for a document that was not judged

    def of_queries(self, queries: Array) -> tuple[Documents, Array]:
        """Those of the given queries, which are numbered anew, and their old positions."""
        order = np.argsort(self.query, kind="stable")
        first, end = (np.searchsorted(self.query[order], queries, s) for s in ("left", "right"))
        query = np.repeat(np.arange(len(queries)), end - first)
        kept = order[first[query] + np.arange(len(query)) - np.searchsorted(query, query)]
        return Documents(query, self.ids[kept], self.relevance[kept]), kept


@dataclass(frozen=True, eq=False)
class RankedLists:
    """One list for each row of a PredictionSet."""

    retrieved: Documents
    score: Array
    rank: Array  # as the run states it, or else the place in the file
    relevant: Documents  # whether they were retrieved or not
    unanswered: int = 0  # judged queries that the run lacks
    unjudged: int = 0  # queries of the run that have no judgement

    def __getitem__(self, rows: Array) -> RankedLists:
        retrieved, kept = self.retrieved.of_queries(rows)
        relevant, _ = self.relevant.of_queries(rows)
        return RankedLists(retrieved, self.score[kept], self.rank[kept], relevant)

    def equals(self, other: RankedLists) -> bool:
        same_grades = np.array_equal(self.retrieved.relevance, other.retrieved.relevance, True)
        return same_grades and np.array_equal(self.score, other.score)

    def in_random_order(self) -> RankedLists:
        """Every document tied with every other, and no id to tell them apart."""
        ids = Labels(np.zeros(len(self.score), np.int8), [""])
        level = np.zeros(len(self.score))
        return replace(self, retrieved=replace(self.retrieved, ids=ids), score=level, rank=level)
