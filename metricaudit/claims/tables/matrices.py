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
from metricaudit.claims.lexing.tokens import Token
from metricaudit.claims.prose.counts import EITHER_WAY
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Cell, Grid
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
        own = replace(around, group=(text, found.start()))
        for true, row in enumerate(rows):
            for predicted, cell in enumerate(row):
                number = Token("number", *cell.span(), "", cell[0], value=Printed.parse(cell[0]))
                reading = _cell_reading(f"#{true}", f"#{predicted}")
                yield claim_of("count", text, number, reading, [scope], own)


def matrix_claims(grid: Grid, around: Surroundings) -> list[Claim]:
    """The cells of a confusion matrix, or nothing if the table is not one."""
    rows = [
        row
        for row in grid.rows
        if not _is_total(row.cells[0]) and any(cell.is_whole for cell in row.cells[1:])
    ]
    if len(rows) < 2:
        return []
    headers = rows[0].headers
    columns = [
        c for c in range(1, grid.width) if headers[c] and all(row.cells[c].is_whole for row in rows)
    ]
    columns = [
        c
        for c in columns
        if not _is_total(headers[c][0]) and not headers[c][0].sentence.has("metric", "count")
    ][-len(rows) :]
    if len(columns) != len(rows):
        return []
    down = [_class_name(row.cells[columns[0] - 1]) for row in rows]
    across = [_class_name(headers[column][0]) for column in columns]
    corner = [token for own in headers[: columns[0]] for cell in own for token in cell.tokens]
    sides = [t for t in corner if t.is_("actual", "predicted")]
    top = [token for cell in headers[columns[0]] for token in cell.tokens] + sides[1:]
    left = [token for cell in rows[0].cells[: columns[0]] for token in cell.tokens] + sides[:1]
    truth_is_down = any(t.is_("actual") for t in left) or any(t.is_("predicted") for t in top)
    truth_is_across = any(t.is_("actual") for t in top) or any(t.is_("predicted") for t in left)
    is_square = sorted(map(str.lower, down)) == sorted(map(str.lower, across))
    if not (truth_is_down or truth_is_across or (around.names_matrix and is_square)):
        return []
    if not is_square:
        down = across = [f"#{position}" for position in range(len(rows))]
    is_divided = any(token.key == "/" or token.is_unknown for token in corner)
    is_sure = truth_is_down != truth_is_across and len(sides) < 2 and not is_divided
    claims = []
    for row, row_name in zip(rows, down, strict=True):
        for column, column_name in zip(columns, across, strict=True):
            true, predicted = (
                (column_name, row_name)
                if truth_is_across and not truth_is_down
                else (row_name, column_name)
            )
            reading = _cell_reading(true, predicted)
            cell, scope = row.cells[column], Scope(cues=set() if is_sure else {EITHER_WAY})
            claims.append(
                claim_of(
                    "count",
                    cell.sentence.text,
                    cell.figures[0].number,
                    reading,
                    [scope],
                    replace(around, group=grid),
                )
            )
    return claims


def _cell_reading(true: str, predicted: str) -> Reading:
    return Reading("confusion").with_params(true=true, predicted=predicted)


def _is_total(cell: Cell) -> bool:
    return any(token.key in ("total", "all", "sum") for token in cell.tokens)


def _class_name(cell: Cell) -> str:
    for token in cell.tokens:
        if token.kind == "label":
            return str(token.value)
        if token.kind == "set" and token.value[0] == "label":
            return str(token.value[1])
    words = [
        token
        for token in cell.tokens
        if token.kind != "mark" and not token.is_("actual", "predicted")
    ]
    return label_words(words or cell.tokens)
