"""The rows that a manifest's `where` keeps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed, shortened
from metricaudit.manifest.model import Entry
from metricaudit.predictions.columns import Array
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.rows import Rows

Conditions = Mapping[str, Sequence[str]]


def before_join(entry: Entry, rows: Rows, truth: Rows) -> tuple[Rows, Rows, Conditions]:
    """Each file with its own conditions applied, and the conditions that wait for the join."""
    if truth is rows:
        kept = rows_where(rows, entry.where, entry)
        return kept, kept, {}
    now, later = {}, {}
    for column, values in entry.where.items():
        if truth.has(column) and not rows.has(column):
            later[column] = values
        elif truth.has(column):
            now[column], truth = values, rows_where(truth, {column: values}, entry)
        elif _matching(rows, {column: values}, entry).sum() < len(truth) == len(rows):
            later[column] = values  # part of the examples, and not one of several answers to each
        else:
            now[column] = values
    return rows_where(rows, now, entry), truth, later


def positions_after_join(entry: Entry, rows: Rows, truth: Rows, later: Conditions) -> Array:
    kept = np.ones(len(rows), bool)
    for column, values in later.items():
        kept &= _matching(truth if truth.has(column) else rows, {column: values}, entry)
    return np.flatnonzero(_required(kept, rows, entry))


def each_by_itself(entry: Entry, rows: Rows, truth: Rows, later: Conditions) -> tuple[Rows, Rows]:
    """For files that are never joined row by row."""
    of_truth = {column: values for column, values in later.items() if truth.has(column)}
    others = {column: values for column, values in later.items() if column not in of_truth}
    return rows_where(rows, others, entry), rows_where(truth, of_truth, entry)


def rows_where(rows: Rows, conditions: Conditions, entry: Entry) -> Rows:
    return rows.take(np.flatnonzero(_matching(rows, conditions, entry))) if conditions else rows


def _matching(rows: Rows, conditions: Conditions, entry: Entry) -> Array:
    masks = []
    for column, values in conditions.items():
        labels = rows.labels(column)
        keys = list(map(label_key, labels.names))
        wanted = set(map(label_key, values))
        if absent := [value for value in values if label_key(value) not in keys]:
            message = f"no row of {rows.name} has `{shortened(absent[0])}` under `{column}`"
            raise AuditError(message, entry.location, suggest(absent[0], labels.names[:100]))
        masks.append(labels.lookup([key in wanted for key in keys], bool))
    return _required(np.logical_and.reduce(masks), rows, entry)


def _required(kept: Array, rows: Rows, entry: Entry) -> Array:
    if not kept.any():
        columns = listed(f"`{column}`" for column in entry.where)
        message = f"no row of {rows.name} meets the conditions on {columns}"
        raise AuditError(message, entry.location, "Check the values under `where`.")
    return kept
