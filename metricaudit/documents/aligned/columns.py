"""The columns of aligned lines, and the column in which each cell stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import TypeVar

from metricaudit.documents.aligned.lines import Line, Piece, is_number
from metricaudit.documents.text import Text

T = TypeVar("T")
Row = list[Text]


def columns_of(data: list[Line]) -> list[Piece]:
    widest = max(data, key=lambda line: len(line.cells))
    counts = Counter(len(line.cells) for line in data)
    width = len(widest.cells)
    usual_width, usual_rows = counts.most_common(1)[0]
    if counts[width] == 1 < usual_rows and not all(lines_up(line, widest) for line in data):
        width = usual_width  # the widest row has a number in a remark, or a stray gap
    full_rows = [line.cells for line in data if len(line.cells) == width]
    if data[0].is_positioned and len(full_rows) < len(data):
        stacks = side_by_side((cell for line in data for cell in line.cells), lambda cell: cell)
        # No row may fill every column. A stack of one cell is only a row that is out of line.
        if len(stacks) > width and all(len(stack) > 1 for stack in stacks[1:]):
            return [_column(stack) for stack in stacks]
    return [_column(stack) for stack in zip(*full_rows, strict=True)]


def _column(cells: Sequence[Piece]) -> Piece:
    left, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
    return Piece(0, 0, left, right, is_value=any(cell.is_value for cell in cells))


def side_by_side(items: Iterable[T], piece_of: Callable[[T], Piece]) -> list[list[T]]:
    """From left to right, the stacks of pieces that stand above one another."""
    stacks: list[list[T]] = []
    edge = -inf
    for item in sorted(items, key=lambda item: piece_of(item).left):
        if not stacks or piece_of(item).left > edge:
            stacks.append([])
        stacks[-1].append(item)
        edge = max(edge, piece_of(item).right)
    return stacks


def lines_up(line: Line, other: Line) -> bool:
    cells = line.cells if line.is_data else line.segments
    columns = other.cells
    if len(cells) > len(columns):
        cells, columns = columns, cells
    places = [nearest(cell, columns) for cell in cells]
    overlapping = sum(covered(cell, columns) == 1 for cell in cells)
    return is_ascending(places) and 2 * overlapping > len(cells) >= len(columns) / 2


def table_row(line: Line, columns: list[Piece]) -> Row:
    if line.is_data:
        cells = line.cells if len(line.cells) >= len(columns) else _parted(line, columns)
        return placed(line, cells, _places(line, cells, columns), len(columns))
    if line.has_gaps:
        return placed_by_position(line, line.segments, columns)
    return [line.text.strip()] + [Text()] * (len(columns) - 1)


def _places(line: Line, cells: list[Piece], columns: list[Piece]) -> list[int]:
    """The column of each cell: by its position where that can be trusted, else by counting."""
    places = [nearest(cell, columns) for cell in cells]
    if len(cells) > len(columns):
        return sorted(places)
    overlaps = all(covered(cell, columns) for cell in cells[1:])
    is_aligned = line.is_positioned or (overlaps and line.text.value.startswith(" "))
    if len(cells) < len(columns) and is_aligned and is_ascending(places):
        return places
    places = list(range(len(columns) - len(cells), len(columns)))
    if not cells[0].is_value:
        places[0] = min(places[0], max(first_value(columns) - 1, 0))
    return places


def _parted(line: Line, columns: list[Piece]) -> list[Piece]:
    """The longest label of a table may stand only one space from its first value."""
    label, *values = line.cells
    *name, last = [word for word in line.words if word.end <= label.end]
    column = columns[nearest(last, columns)]
    is_free = column.is_value and all(value.overlap(column) <= 0 for value in values)
    if name and is_free and last.overlap(column) > 0 and is_number(line.value(last)):
        return [name[0].through(name[-1]), last._replace(is_value=True), *values]
    return line.cells


def placed(line: Line, pieces: list[Piece], places: list[int], width: int) -> Row:
    joined: dict[int, Piece] = {}
    for piece, place in zip(pieces, places, strict=True):
        joined[place] = joined[place].through(piece) if place in joined else piece
    return [line.cell_text(joined[place]) if place in joined else Text() for place in range(width)]


def placed_by_position(line: Line, pieces: list[Piece], columns: list[Piece]) -> Row:
    return placed(line, pieces, [nearest(piece, columns) for piece in pieces], len(columns))


def first_value(columns: list[Piece]) -> int:
    return next((index for index, column in enumerate(columns) if column.is_value), 0)


def nearest(piece: Piece, others: list[Piece]) -> int:
    return max(range(len(others)), key=lambda index: piece.overlap(others[index]))


def covered(piece: Piece, columns: list[Piece]) -> int:
    return sum(piece.overlap(column) > 0 for column in columns)


def is_ascending(places: list[int]) -> bool:
    return all(earlier < later for earlier, later in pairwise(places))
