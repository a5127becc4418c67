"""From a table's grid to its sheets: one for each header that it has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.sheets.cues import says
from metricaudit.claims.sheets.model import Line, Number, Sheet
from metricaudit.claims.sheets.names import OWN, metrics_in, names_of
from metricaudit.claims.statements import Position, Spot
from metricaudit.claims.tables.grid import Cell, Grid, Row
from metricaudit.documents.model import Table
from metricaudit.documents.text import Text
from metricaudit.metrics.registry import metric_of

_SIGNS = {**dict.fromkeys("+↑▲⇑", 1), **dict.fromkeys("-−–↓▼⇓", -1)}
_SIGN_BEFORE = re.compile(r"[-+−–↑↓▲▼⇑⇓](?= ?$)")
_ARROW_AFTER = re.compile(r" ?[↑↓▲▼](?! ?[-+−]?[\d.])")

Headers = list[list[Cell]]


def sheets_of(
    table: Table, grid: Grid, titles: Sequence[Sentence], position: Position
) -> Iterator[Sheet]:
    caption = " ".join(table.caption.value.split()) if table.caption else ""
    metrics = metrics_in(*titles, *(cell.sentence for row in grid.cells for cell in row))
    for headers, body in _sections(grid):
        rows, columns = _lines(headers, body, table.ruled, position)
        if columns:
            _suppose_own(rows, columns)
            yield Sheet(rows, columns, caption, position, metrics)


def number_of(figure: Figure, text: Text, position: Position) -> Number:
    token, printed = figure.number, figure.number.value
    mark = _SIGN_BEFORE.search(text.value, max(token.start - 2, 0), token.start)
    mark = mark or _ARROW_AFTER.match(text.value, token.end)
    sign = _SIGNS.get(printed.text[0]) or (_SIGNS[mark[0][-1]] if mark else 0)
    spot, step = Spot(text, token.start, token.end), 10.0**-printed.decimals
    value, has_spread = float(printed.value), figure.spread is not None
    return Number(printed, spot, position, value, step, figure.unit, sign, has_spread)


def _sections(grid: Grid) -> Iterator[tuple[Headers, list[Row]]]:
    """A row of words over the columns of values is a new header."""
    headers: Headers = []
    rows: list[Row] = []
    for before, row in zip([None, *grid.rows], grid.rows, strict=False):
        words = {cell for cell in row.cells[1:] if not cell.is_blank}
        has_values = any(cell.is_value for cell in row.cells)
        if before is None or row.headers is not before.headers:
            yield headers, rows
            headers, rows = row.headers, []
        if has_values:
            rows.append(row)
        elif len(words) > 1 and 2 * len(words) >= len(set(row.cells)):
            yield headers, rows
            headers, rows = [[] if cell.is_blank else [cell] for cell in row.cells], []
    yield headers, rows


def _lines(
    headers: Headers, rows: list[Row], ruled: frozenset[int], position: Position
) -> tuple[list[Line], list[Line]]:
    rows = _in_line(rows)
    stacks = list(zip(*(row.cells for row in rows), strict=True))
    valued = [index for index, stack in enumerate(stacks) if _holds_values(stack)]
    if valued[2:] and valued[0] == 0 and _is_sorted(stacks[0]):  # a setting that names the rows
        del valued[0]
    if not valued:
        return [], []
    # Whole numbers on the left are settings as a rule, which name their rows.
    first = next((at for at in valued if not _is_whole(stacks[at])), max(valued[0], 1))
    lines = list(_rows(rows, first, ruled))
    columns: list[Line] = []
    groups: dict[tuple[Cell, ...], int] = {}
    for at in valued:
        group = groups.setdefault(tuple(headers[at][1:]), len(groups))
        cells = [_numbers(row, at, position) for row in rows]
        parts = Counter(len(numbers) for numbers in cells if numbers).most_common(1) or [(0, 0)]
        for part in range(parts[0][0]):
            column = _line(len(columns), headers[at], group)
            if parts[0][0] > 1:
                column = _part_of(column, part, parts[0][0])
            for line, numbers in zip(lines, cells, strict=True):
                if len(numbers) == parts[0][0]:
                    line.numbers[column.index] = column.numbers[line.index] = numbers[part]
            _share_step(column)
            columns.append(column)
    return lines, columns


def _suppose_own(rows: list[Line], columns: list[Line]) -> None:
    """Where no label says `ours`, a paper's own method is as a rule its last row."""
    methods = [row for row in rows if row.names and not (row.is_mean or row.is_change)]
    if methods and not any(line.is_own for line in (*rows, *columns)):
        methods[-1].names[0].add(OWN)


def _in_line(rows: list[Row]) -> list[Row]:
    """Without the rows that slid sideways: they hold several kinds of thing in the wrong place."""
    kinds = [[_kind(cell) for cell in row.cells] for row in rows]
    usual = [Counter(stack).most_common(1)[0][0] for stack in zip(*kinds, strict=True)]
    kept = []
    for row, own in zip(rows, kinds, strict=True):
        misfits = {kind for kind, due in zip(own, usual, strict=True) if due and kind != due}
        if not {"share", "number"} <= misfits:
            kept.append(row)
    return kept


def _kind(cell: Cell) -> str | None:
    if not cell.is_value:
        return None
    return "share" if cell.figures[0].printed.percent else "number"


def _holds_values(cells: Sequence[Cell]) -> bool:
    values = sum(cell.is_value for cell in cells)
    return values > 0 and 2 * values >= sum(not cell.is_blank for cell in cells)


def _is_whole(cells: Sequence[Cell]) -> bool:
    return all(cell.may_be_count for cell in cells if cell.is_value)


def _is_sorted(cells: Sequence[Cell]) -> bool:
    values = [cell.figures[0].printed.value for cell in cells if cell.is_value]
    return values in (sorted(values), sorted(values, reverse=True))


def _rows(rows: list[Row], label_columns: int, ruled: frozenset[int]) -> Iterator[Line]:
    group, above = 0, list[Cell]()
    for index, (before, row) in enumerate(pairwise([rows[0], *rows])):
        group += row.above is not before.above or (index > 0 and row.index in ruled)
        labels = row.cells[:label_columns]
        blanks = next((at for at, cell in enumerate(labels) if not cell.is_blank), 0)
        above = [*above[:blanks], *labels[blanks:]] if above else labels
        yield _line(index, [*reversed(above), *([row.above] if row.above else [])], group)


def _line(index: int, cells: Sequence[Cell], group: int) -> Line:
    texts = [cell.sentence.text for cell in cells]
    labels = tuple(" ".join(text.value.split()) for text in texts)
    # The `Acc` of `MEAcc` is only part of another name.
    readings = [
        token.value
        for text, cell in zip(texts, cells, strict=True)
        for token in cell.metrics
        if not text.value[: token.start][-1:].isalpha()
    ]
    known = {1 if metric_of(reading).higher_is_better else -1 for reading in readings}
    name = " ".join(labels)
    # A word in a label further out may be about something else, but an arrow is not.
    if "↑" in name or "↓" in name or says(" ".join(labels[:1]), "lower_is_better"):
        known = {1 if "↑" in name else -1}
    is_bold = any(run.is_bold for text in texts[:1] for run in text.runs)
    return Line(index, labels, group, tuple(map(_names, cells)), sum(known), is_bold)


def _names(label: Cell) -> set[str]:
    """A label that is only a metric goes by any of that metric's names."""
    names = names_of(label.sentence.text.value)
    if len(label.metrics) == 1 and not any(token.is_unknown for token in label.tokens):
        names |= metrics_in(label.sentence)
    return names


def _part_of(column: Line, part: int, parts: int) -> Line:
    """One of the columns that cells such as `0.91 / 0.88` hold."""
    names = column.labels[0].split("/") if column.labels else []
    own = [names[part].strip()] if len(names) == parts else [f"({part + 1})", *column.labels[:1]]
    labels = (*own, *column.labels[1:])
    return Line(column.index, labels, column.group, tuple(map(names_of, labels)))


def _numbers(row: Row, at: int, position: Position) -> list[Number]:
    cell = row.cells[at]
    if not cell.is_value or (at and cell is row.cells[at - 1]) or cell.figures[0].upper:
        return []
    text = cell.sentence.text
    numbers = [number_of(figure, text, position) for figure in cell.figures]
    if any(figure.relation in "<>" for figure in cell.figures):
        return []
    if len(numbers) > 1 and text.value.count("/") == len(numbers) - 1:
        return numbers
    numbers[0].others = numbers[1:]
    if len(numbers) == 2 and numbers[1].sign and "±" not in text.value[numbers[1].spot.start :]:
        numbers[0].change = numbers[1]
    return numbers[:1]


def _share_step(column: Line) -> None:
    """Among decimals, `100` and `0` have only dropped their zeros."""
    steps = sorted(number.step for number in column.numbers.values())
    for number in column.numbers.values():
        if number.step == 1 and number.value in (0, 1, 100):
            number.step = min(steps[len(steps) // 2], 1)
