"""Rows that are no examples: a spreadsheet's totals, and those that a training loop ignores."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.predictions.columns import Array, CellError, as_numbers
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.readers.table import header_key
from metricaudit.predictions.roles import header_words
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import Notify

IGNORE_LABEL = "-100"  # of PyTorch's losses and of Hugging Face

_MOST_TYPED_ROWS = 100_000  # nobody adds up a longer table in a spreadsheet
_FEWEST_ROWS = 3
_MOST_CLASSES = 20
_MOST_TOTALS = 3  # such as a sum, a mean and a median


def without_totals(rows: Rows, answers: Sequence[tuple[str, bool]], notify: Notify) -> Rows:
    """`answers` are the columns to go by, each with whether it is read as numbers."""
    if (
        not answers
        or rows.selection is not None
        or rows.tables[0].source.suffix == ".npz"  # its arrays need not be columns of one table
        or not _FEWEST_ROWS < len(rows) <= _MOST_TYPED_ROWS
    ):
        return rows
    try:
        columns = [
            as_numbers(rows.column(*answer), rows.tables[0].decimal_comma) for answer in answers
        ]
    except CellError:
        return rows
    if any(column.ndim > 1 or np.isinf(column).any() for column in columns):
        return rows
    for first in range(max(len(rows) - _MOST_TOTALS, _FEWEST_ROWS), len(rows)):
        if _are_totals(rows, columns, first):
            notify(
                f"left out {plural(len(rows) - first, 'row')} of totals at the end of {rows.name}"
            )
            return rows.take(np.arange(first))
    return rows


@np.errstate(over="ignore", invalid="ignore")  # a sum that overflows is no row's total
def _are_totals(rows: Rows, columns: list[Array], first: int) -> bool:
    """By their name and their size or, with no name, by two sums that no example comes near."""
    above, own = [column[:first] for column in columns], [column[first] for column in columns]
    pairs = list(zip(above, own, strict=True))
    is_beyond = all(value > np.fmax.reduce(values) for values, value in pairs)
    are_sums = all(math.isclose(value, np.nansum(values), rel_tol=1e-4) for values, value in pairs)
    if are_sums and is_beyond and columns[1:] and first == len(rows) - 1 > 2 * _FEWEST_ROWS:
        return True
    if not (is_beyond or are_sums or _is_mean_or_blank(*pairs[0])):
        return False
    words = set(map(header_key, header_words()["totals"]))
    for name in filter(None, rows.tables[0].header[:2]):
        try:
            labels = rows.labels(name)
        except AuditError:  # nobody asked for this column, so a fault in it stops nothing
            continue
        is_total = labels.lookup(
            [header_key(text).strip(":*") in words for text in labels.names], bool
        )
        if is_total[first:].all() and not is_total[:first].any():
            return True
    return False


def _is_mean_or_blank(values: Array, value: float) -> bool:
    """A mean may be rounded, though not so far that it looks like a class."""
    mean = values.mean()
    places = range(0 if np.ptp(values) > _MOST_CLASSES else 1, 7)
    return math.isnan(value) or any(abs(round(mean, n) - value) < 1e-6 for n in places)


def not_ignored(truth: Rows, column: str, classes: Collection[str], notify: Notify) -> Array | None:
    """The rows to keep, if some have the label that says to ignore them."""
    labels = truth.column(column)
    if not isinstance(labels, np.ndarray):
        if not any(name.strip().startswith(IGNORE_LABEL) for name in labels.names[:1000]):
            return None
        is_ignored = labels.lookup([label_key(name) == IGNORE_LABEL for name in labels.names], bool)
    else:
        is_ignored = labels == int(IGNORE_LABEL)
    if is_ignored.ndim > 1 or IGNORE_LABEL in classes or not 0 < is_ignored.sum() < len(truth):
        return None
    notify(
        f"left out {plural(int(is_ignored.sum()), 'row')} whose truth is {IGNORE_LABEL}, "
        "the label to ignore. If it is a class, list it under `classes`"
    )
    return np.flatnonzero(~is_ignored)
