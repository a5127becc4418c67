"""Confusion matrices, as tables and as NumPy prints them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.labels import label_words
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.doubts import SURE
from metricaudit.claims.lexing.tokens import Token, has
from metricaudit.claims.prose.counts import EITHER_WAY
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Cell, Grid, Row, tokens_of
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text

_PRINTED = re.compile(r"\[\s{0,3}(?:\[[\d\s,]{3,2000}+\][\s,]{0,30}+){2,100}+\]")
_ROW = re.compile(r"\[[^\[\]]*\]")
_CELL = re.compile(r"\d{1,12}")


def printed_matrix(text: Text, around: Surroundings) -> Iterator[Claim]:
    """Its classes are known only by position."""
    for found in _PRINTED.finditer(text.value):
        spans = [row.span() for row in _ROW.finditer(text.value, *found.span())]
        rows = [list(_CELL.finditer(text.value, *span)) for span in spans]
        if any(len(row) != len(rows) for row in rows):
            continue
        before = text.value[max(found.start() - 80, 0) : found.start()]
        is_named = around.names_matrix or "confusion" in before.lower()
        scope = Scope(cues={EITHER_WAY}, doubt=SURE if is_named else doubts.UNNAMED_MATRIX)
        matrix = replace(around, group=(text, found.start()))
        for true, row in enumerate(rows):
            for predicted, cell in enumerate(row):
                number = Token("number", *cell.span(), "", cell[0], value=Printed.parse(cell[0]))
                reading = _cell_reading(f"#{true}", f"#{predicted}")
                yield claim_of("count", text, number, reading, [scope], matrix)


def matrix_claims(grid: Grid, around: Surroundings) -> Iterator[Claim]:
    """The cells of a confusion matrix, or nothing if the table is not one."""
    rows, columns = _square(grid)
    if not columns:
        return
    headers, first = rows[0].headers, columns[0]
    down = [_class_name(row.cells[first - 1]) for row in rows]
    across = [_class_name(headers[column][0]) for column in columns]
    corner = [token for cells in headers[:first] for token in tokens_of(cells)]
    sides = [token for token in corner if token.is_("actual", "predicted")]
    top = tokens_of(headers[first]) + sides[1:]
    left = tokens_of(rows[0].cells[:first]) + sides[:1]
    truth_is_down = has(left, "actual") or has(top, "predicted")
    truth_is_across = has(top, "actual") or has(left, "predicted")
    has_same_names = sorted(map(str.lower, down)) == sorted(map(str.lower, across))
    if not (truth_is_down or truth_is_across or (around.names_matrix and has_same_names)):
        return
    if not has_same_names:
        down = across = [f"#{position}" for position in range(len(rows))]
    is_divided = any(token.key == "/" or token.is_unknown for token in corner)
    is_sure = truth_is_down != truth_is_across and len(sides) < 2 and not is_divided
    scopes = [Scope(cues=set() if is_sure else {EITHER_WAY})]
    around = replace(around, group=grid)
    for row, row_name in zip(rows, down, strict=True):
        for column, column_name in zip(columns, across, strict=True):
            cell, reading = row.cells[column], _cell_reading(row_name, column_name)
            if truth_is_across and not truth_is_down:
                reading = _cell_reading(column_name, row_name)
            yield claim_of(
                "count", cell.sentence.text, cell.figures[0].number, reading, scopes, around
            )


def _square(grid: Grid) -> tuple[list[Row], list[int]]:
    """The rows of whole numbers and as many columns of them, without the totals."""
    rows = [row for row in grid.rows if any(cell.is_whole for cell in row.cells[1:])]
    rows = [row for row in rows if not row.cells[0].sentence.has("total")]
    if len(rows) < 2:
        return [], []
    columns = [
        column
        for column, headers in enumerate(rows[0].headers)
        if column and headers and not headers[0].sentence.has("total", "metric", "count")
        if all(row.cells[column].is_whole for row in rows)
    ]
    return (rows, columns[-len(rows) :]) if len(columns) >= len(rows) else ([], [])


def _cell_reading(true: str, predicted: str) -> Reading:
    return Reading("confusion").with_params(true=true, predicted=predicted)


def _class_name(cell: Cell) -> str:
    for token in cell.tokens:
        if token.kind == "label":
            return str(token.value)
        if token.sets("label"):
            return str(token.value[1])
    words = [token for token in cell.tokens if not token.is_("mark", "actual", "predicted")]
    return label_words(words or cell.tokens)
