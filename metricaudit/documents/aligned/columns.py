"""The columns of aligned lines, and the column in which each cell stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from metricaudit.documents.aligned.lines import Line, Piece, is_number
from metricaudit.documents.text import Text

Row = list[Text]


def columns_of(data: list[Line]) -> list[Piece]:
    widest = max(data, key=lambda line: len(line.cells))
    counts = Counter(len(line.cells) for line in data)
    width, (usual, rows) = len(widest.cells), counts.most_common(1)[0]
    if counts[width] == 1 < rows and not all(lines_up(line, widest) for line in data):
        width = usual  # the widest row has a number in a remark, or a stray gap
    full = [line.cells for line in data if len(line.cells) == width]
    stacks: list[Sequence[Piece]] = list(zip(*full, strict=True))
    if data[0].is_positioned and len(apart := _side_by_side(data)) > width:
        # No row fills every column, unless the rows are only out of line.
        is_tidy = all(len(stack) > 1 for stack in apart[1:]) and len(full) < len(data)
        stacks = apart if is_tidy else stacks
    return [
        Piece(
            0,
            0,
            min(cell.left for cell in stack),
            max(cell.right for cell in stack),
            is_value=any(cell.is_value for cell in stack),
        )
        for stack in stacks
    ]


def _side_by_side(data: list[Line]) -> list[Sequence[Piece]]:
    stacks: list[list[Piece]] = []
    edge = 0.0
    for cell in sorted((cell for line in data for cell in line.cells), key=lambda own: own.left):
        if not stacks or cell.left > edge:
            stacks.append([])
            edge = cell.right
        stacks[-1].append(cell)
        edge = max(edge, cell.right)
    return list(stacks)


def lines_up(line: Line, other: Line) -> bool:
    cells, columns = line.cells if line.is_data else line.segments, other.cells
    if len(cells) > len(columns):
        cells, columns = columns, cells
    places = [nearest(cell, columns) for cell in cells]
    overlapping = sum(covered(cell, columns) == 1 for cell in cells)
    return is_ascending(places) and 2 * overlapping > len(cells) >= len(columns) / 2


def table_row(line: Line, columns: list[Piece]) -> Row:
    row = [Text()] * len(columns)
    if not line.is_data:
        if not line.has_gaps:
            return [line.text.strip(), *row[1:]]
        places = [nearest(segment, columns) for segment in line.segments]
        return placed(line, line.segments, places, len(columns))
    cells = line.cells if len(line.cells) >= len(columns) else _parted(line, columns)
    places = [nearest(cell, columns) for cell in cells]
    if len(cells) > len(columns):
        return placed(line, cells, sorted(places), len(columns))
    overlaps = all(
        cell.overlap(columns[place]) > 0 for cell, place in zip(cells[1:], places[1:], strict=True)
    )
    is_aligned = line.is_positioned or (overlaps and line.text.value[:1] == " ")
    if len(cells) == len(columns) or not is_aligned or not is_ascending(places):
        places = list(range(len(columns) - len(cells), len(columns)))
        if not cells[0].is_value:
            places[0] = min(places[0], max(first_value(columns) - 1, 0))
    for cell, place in zip(cells, places, strict=True):
        row[place] = line.cell_text(cell)
    return row


def _parted(line: Line, columns: list[Piece]) -> list[Piece]:
    """The longest label of a table may stand only one space from its first value."""
    label, *values = line.cells
    *name, last = [word for word in line.words if word.end <= label.end]
    column = columns[nearest(last, columns)]
    is_free = column.is_value and all(value.overlap(column) <= 0 for value in values)
    if name and is_free and last.overlap(column) > 0 and is_number(line.value(last)):
        return [name[0].through(name[-1]), last.through(last, is_value=True), *values]
    return line.cells


def placed(line: Line, pieces: list[Piece], places: list[int], width: int) -> Row:
    joined: dict[int, Piece] = {}
    for piece, place in zip(pieces, places, strict=True):
        joined[place] = joined[place].through(piece) if place in joined else piece
    return [line.cell_text(joined[place]) if place in joined else Text() for place in range(width)]


def first_value(columns: list[Piece]) -> int:
    return next((index for index, column in enumerate(columns) if column.is_value), 0)


def nearest(piece: Piece, others: list[Piece]) -> int:
    return max(range(len(others)), key=lambda index: piece.overlap(others[index]))


def covered(piece: Piece, columns: list[Piece]) -> int:
    return sum(piece.overlap(column) > 0 for column in columns)


def is_ascending(places: list[int]) -> bool:
    return all(earlier < later for earlier, later in pairwise(places))
