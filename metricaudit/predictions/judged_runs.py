"""Join a run with its judgements, as trec_eval does. Neither file need cover the other."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed, plural, shortened
from metricaudit.manifest.model import Columns, Entry
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.ranked_lists import Documents, RankedLists
from metricaudit.predictions.readers.trec import RetrievalTable
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import ABSENT, Rows
from metricaudit.predictions.sets import PredictionSet

_IDS_SHOWN = 3


def is_run(run: Rows, judgements: Rows, columns: Columns, entry: Entry) -> bool:
    """Whether both files name a query and a document, and are not one table cut in two."""
    keys = column_names(columns, "query", "id")
    if len(keys) != 2 or "query" not in columns or "count" in columns:
        return False
    if not all(rows.has(key) for rows in (run, judgements) for key in keys):
        return False
    if any(isinstance(rows.tables[0], RetrievalTable) for rows in (run, judgements)):
        return True
    ids, true_ids = (rows.keys(keys[1:]) for rows in (run, judgements))
    matches = ids.codes_in(true_ids)
    if np.array_equal(matches, true_ids.codes):
        return False
    names_each_row = np.bincount(true_ids.codes).max() == 1 and matches.min() >= 0
    return not (names_each_row and (len(ids) == len(true_ids) or entry.missing == "drop"))


def judged_run(examples: Examples, relevance: Array) -> PredictionSet:
    """Each query is a row, whose truth is its number of relevant documents."""
    run, judgements = examples.rows, examples.truth_rows
    queries, ids = _keys(examples, run)
    true_queries, true_ids = _keys(examples, judgements)
    retrieved = _without_repeats(queries, ids, "the run", examples)
    judged = _without_repeats(true_queries, true_ids, "the judgements", examples)
    query, document = queries.codes_in(true_queries), ids.codes_in(true_ids)
    is_judged_query = np.isin(query, true_queries.codes)
    _require_overlap("query", queries, true_queries, is_judged_query, examples)
    _require_overlap("document", ids, true_ids, document >= 0, examples)
    retrieved = retrieved[is_judged_query[retrieved]]

    pairs = _pairs(true_queries.codes, true_ids.codes, true_ids)[judged]
    found = _positions(_pairs(query, document, true_ids)[retrieved], pairs)
    grades = np.where(found == ABSENT, np.nan, relevance[judged][found])

    every_query, first_judged = np.unique(true_queries.codes, return_index=True)
    is_kept = np.isin(every_query, query) | (examples.entry.missing == "wrong")
    kept = every_query[is_kept]
    relevant = judged[(relevance[judged] > 0) & np.isin(true_queries.codes[judged], kept)]
    score, rank = _scores_and_ranks(examples)
    lists = RankedLists(
        Documents(np.searchsorted(kept, query[retrieved]), ids[retrieved], grades),
        score[retrieved],
        rank[retrieved],
        Documents(
            np.searchsorted(kept, true_queries.codes[relevant]),
            true_ids[relevant],
            relevance[relevant],
        ),
        unanswered=int(np.count_nonzero(~is_kept)),
        unjudged=len(np.unique(queries.codes[~is_judged_query])),
    )
    _note_left_out(lists, examples)
    first_retrieved = _positions(kept, query)
    per_query = replace(
        examples,
        columns={**examples.columns, "id": examples.columns["query"]},
        rows=run.take(first_retrieved),
        truth_rows=judgements.take(first_judged[is_kept]),
        file_folds=examples.file_folds and examples.file_folds[first_retrieved],
        count=None,
    )
    truth = np.bincount(lists.relevant.query, minlength=len(kept)).astype(float)
    return per_query.as_set(truth=truth, lists=lists)


def _keys(examples: Examples, rows: Rows) -> tuple[Labels, Labels]:
    query, document = (rows.keys([str(examples.columns[role])]) for role in ("query", "id"))
    return query, document


def _pairs(query: Array, document: Array, ids: Labels) -> Array:
    """One number for each query and document. A document may be -1, for an unknown one."""
    return query.astype(np.int64) * (len(ids.names) + 1) + document + 1


def _positions(wanted: Array, among: Array) -> Array:
    """Where each value first stands, or ABSENT."""
    values, first = np.unique(among, return_index=True)
    near = np.searchsorted(values, wanted).clip(max=len(values) - 1)
    return np.where(values[near] == wanted, first[near], ABSENT)


def _without_repeats(queries: Labels, ids: Labels, what: str, examples: Examples) -> Array:
    """The rows to keep. Like a dictionary of documents, they hold the last of any repeats."""
    pairs = _pairs(queries.codes, ids.codes, ids)
    kept = np.sort(len(pairs) - 1 - np.unique(pairs[::-1], return_index=True)[1])
    if repeats := len(pairs) - len(kept):
        examples.notify(
            f"left out {plural(repeats, 'line')} of {what} whose query and document come again"
        )
    return kept


def _require_overlap(
    noun: str, given: Labels, judged: Labels, is_shared: Array, examples: Examples
) -> None:
    if not is_shared.any():
        ours, theirs = (
            listed(f"`{shortened(name)}`" for name in ids.present()[:_IDS_SHOWN])
            for ids in (given, judged)
        )
        raise AuditError(
            f"no {noun} of this run is in {examples.truth_rows.name}",
            examples.rows.place(0),
            f"Ids must be written alike. Here they are like {ours}, and there like {theirs}.",
        )


def _scores_and_ranks(examples: Examples) -> tuple[Array, Array]:
    rows, (name, *_) = examples.rows, examples.score_names
    values = rows.numbers(name)
    rows.refuse(np.isnan(values), f"`{name}` is blank or not a number", "Fill it in.")
    if rows.has("rank") and rows.tables[0].position("rank") == rows.tables[0].position(name):
        return -values, values
    return values, rows.numbers("rank") if rows.has("rank") else np.arange(len(values))


def _note_left_out(lists: RankedLists, examples: Examples) -> None:
    if lists.unjudged:
        examples.notify(f"left out {plural(lists.unjudged, 'query')} with no judgement")
    if lists.unanswered and examples.entry.missing is None:
        examples.notify(
            f"left out {plural(lists.unanswered, 'judged query')} that the run "
            "lacks; `missing: wrong` counts those as 0"
        )
