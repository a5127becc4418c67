"""A column of stored scores as numbers. A cell holds a number, a word, or a list of them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from metricaudit.core.phrasing import shortened
from metricaudit.core.resources import vocabulary
from metricaudit.predictions.columns import Array, CellError, Labels, as_labels, as_numbers
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.numerals import MISSING_WORDS, is_list, is_number, list_items
from metricaudit.predictions.rows import Rows

_MOST_DISTINCT = 1000  # a column with more holds measurements, which `values` is not about
_HELP = "Correct the cell, or say what it stands for, as in `values: {win: 1, loss: 0}`."


class Cells(NamedTuple):
    row: Array  # of each value
    values: Array  # NaN is a blank
    has_lists: bool


def read_cells(rows: Rows, column: str, declared: Mapping[str, float]) -> Cells:
    labels = as_labels(rows.column(column))
    # Only the rows that were kept may be blamed.
    used, codes = np.unique(labels.codes, return_inverse=True)
    texts = [labels.names[code].strip() for code in used.tolist()]
    row, has_lists = np.arange(len(codes)), any(map(is_list, texts))
    items = Labels(codes, texts)
    if has_lists:
        lists = [list_items(text) or [""] for text in texts]
        row = np.repeat(row, np.array(list(map(len, lists)))[codes])
        items = Labels.of(item.strip("'\"") for code in codes.tolist() for item in lists[code])
    try:
        values = _numbers(items, declared, rows.tables[0].decimal_comma)
    except CellError as error:
        raise rows.error(int(row[error.row]), f"column `{column}` {error.message}", _HELP) from None
    return Cells(row, np.where(np.isfinite(values), values, np.nan), has_lists)


def _numbers(items: Labels, declared: Mapping[str, float], decimal_comma: bool) -> Array:
    if len(items.names) > _MOST_DISTINCT:
        return as_numbers(items, decimal_comma)
    keys = [label_key(name) or "null" for name in items.names]
    meanings = _meanings(items, keys, declared)
    is_known = items.lookup([key in meanings for key in keys], bool)
    others = ("" if key in meanings else name for key, name in zip(keys, items.names, strict=True))
    numbers = as_numbers(items.renamed(others), decimal_comma)
    return np.where(is_known, items.lookup([meanings.get(key, 0) for key in keys], float), numbers)


def _meanings(items: Labels, keys: list[str], declared: Mapping[str, float]) -> dict[str, float]:
    """`values` is about a column if it names most of its cells, and then must name every number."""
    named = {label_key(text) or "null": value for text, value in declared.items()}
    words = {key for key in keys if key not in named and key not in MISSING_WORDS}
    usual = next((one for one in _usual_words() if words <= one.keys()), {})
    unnamed = items.lookup([key in words and is_number(key) for key in keys], bool)
    if 2 * items.lookup([key in named for key in keys], bool).sum() < len(items) and unnamed.any():
        return {key: value for key, value in named.items() if not is_number(key)}
    if unnamed.any() and any(map(is_number, named)):
        row = int(unnamed.argmax())
        raise CellError(row, f"holds `{shortened(items.at(row))}`, which `values` leaves out", "")
    return usual | named


@cache
def _usual_words() -> list[dict[str, float]]:
    scales = vocabulary("scores")["words"]
    return [{word: float(value) for word, value in scale.items()} for scale in scales]
