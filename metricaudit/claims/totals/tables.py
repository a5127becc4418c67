"""The `Total` rows and columns of a table of counts, where one departs from the table's habit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.tokens import has
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Cell, Grid, tokens_of
from metricaudit.claims.totals.stated import is_near, total_claim

_MOST_PARTS = 60

_Line = Sequence[Cell]
_Sums = dict[Cell, list[Cell]]  # each total, with its parts


def table_totals(grid: Grid, around: Surroundings) -> Iterator[Claim]:
    rows = [row.cells for row in grid.rows if any(cell.is_value for cell in row.cells)]
    if not rows:
        return
    row_labels = [[cell for cell in row[:2] if not cell.is_value] for row in rows]
    column_labels = [headers[:1] for headers in grid.rows[0].headers]
    wrong: _Sums = {}
    for lines, labels in ((rows, row_labels), (list(zip(*rows, strict=True)), column_labels)):
        for place in (place for place, label in enumerate(labels) if _names_total(label)):
            wrong |= _exceptions(lines, labels, place)
    for total, parts in wrong.items():
        if wrong.keys().isdisjoint(parts):  # else that part is the one mistake
            yield total_claim(total.sentence.text, total.figures[0], _counts(parts), around)


def _names_total(label: Sequence[Cell]) -> bool:
    words = [token for token in tokens_of(label[-1:]) if token.kind != "mark"]
    return has(words[:1], "sum") and not has(words[1:], "metric", "quantity", "unit")


def _exceptions(lines: Sequence[_Line], labels: Sequence[Sequence[Cell]], place: int) -> _Sums:
    """A total is of the neighbouring lines that add up to it most often."""
    readings: list[tuple[int, _Sums]] = []
    for span in _spans(place, len(lines)):
        sums = _sums(lines[place], [lines[index] for index in span])
        wrong = {cell: parts for cell, parts in sums.items() if sum(_counts(parts)) != _count(cell)}
        if len(wrong) < len(sums) or _are_all_splits([labels[index] for index in span]):
            readings.append((len(sums) - len(wrong), wrong))
    right, wrong = max(readings, key=lambda pair: (pair[0], -len(pair[1])), default=(0, {}))
    is_slip = len(wrong) == 1 and all(
        is_near(_count(cell) or 0, _counts(parts)) for cell, parts in wrong.items()
    )
    return wrong if right > len(wrong) or is_slip else {}


def _spans(place: int, size: int) -> Iterator[range]:
    for length in range(2, _MOST_PARTS):
        if length <= place:
            yield range(place - length, place)
        if place + length < size:
            yield range(place + 1, place + length + 1)


def _sums(totals: _Line, lines: Sequence[_Line]) -> _Sums:
    found = {}
    for total, *cells in zip(totals, *lines, strict=True):
        parts = [cell for cell in dict.fromkeys(cells) if not cell.is_blank]
        if _count(total) and parts[1:] and None not in map(_count, parts):
            found[total] = parts
    return found


def _counts(cells: _Line) -> list[int]:
    return [_count(cell) or 0 for cell in cells]


def _count(cell: Cell) -> int | None:
    """A rounded count, such as `12k`, is not held to a sum."""
    if not cell.is_whole or cell.figures[0].unit or cell.figures[0].relation != "=":
        return None
    is_plain = all(token.is_("figure", "mark") for token in cell.tokens)
    return int(cell.figures[0].printed.value) if is_plain else None


def _are_all_splits(labels: Sequence[Sequence[Cell]]) -> bool:
    splits = [token.value for label in labels for token in tokens_of(label) if token.is_("split")]
    return sorted(splits) == ["test", "train", "validation"] and len(labels) == 3
