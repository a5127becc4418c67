"""Find tables that are only lines of aligned text: printouts, tabbed paragraphs and PDF pages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from metricaudit.documents.aligned.columns import (
    Row,
    columns_of,
    covered,
    first_value,
    lines_up,
    table_row,
)
from metricaudit.documents.aligned.headers import header_above
from metricaudit.documents.aligned.lines import Line, Piece
from metricaudit.documents.model import Table
from metricaudit.documents.patterns import CAPTION


def find_tables(lines: Sequence[Line]) -> Iterator[tuple[int, int, Table]]:
    """Each table, with the range of lines that it takes."""
    index = floor = 0  # the lines above `floor` belong to an earlier table
    while index < len(lines):
        if not lines[index].is_data:
            index += 1
            continue
        is_printed = not lines[index].is_positioned
        end = _printed_end(lines, index) if is_printed else _drawn_end(lines, index)
        data = [line for line in lines[index:end] if line.is_data]
        columns = columns_of(data)
        start, header, first_row = _header(lines, floor, index, columns)
        is_regular = sum(len(line.cells) >= len(columns) - 1 for line in data) > 1
        if is_regular or (header and (data[0].values > 1 or len(data) > 1)):
            body = [line for line in lines[first_row:end] if not line.is_empty]
            rows = header + _body(body, columns)
            ruled = frozenset(at for at, line in enumerate(body, len(header)) if line.is_under_rule)
            yield start, end, Table(rows, len(header) or None, is_printed=is_printed, ruled=ruled)
            floor = end
        index = end


def _header(
    lines: Sequence[Line], floor: int, first: int, columns: list[Piece]
) -> tuple[int, list[Row], int]:
    """The line at which the header starts, its rows, and the line at which the body starts."""
    if first > floor + 1 and _is_group_label(lines[first - 1], lines[first - 2], columns):
        start, header = header_above(lines, floor, first - 1, columns)
        if header:
            return start, header, first - 1
    return *header_above(lines, floor, first, columns), first


def _is_group_label(line: Line, above: Line, columns: list[Piece]) -> bool:
    """A label such as `Baselines` may stand between the header and the first row."""
    is_short = len(line.segments) == 1 and len(line.words) <= 5 and not line.is_data
    if not (line.is_positioned and is_short and above.has_gaps):
        return False
    return line.words[0].left < columns[0].right or covered(line.segments[0], columns) != 1


def _printed_end(lines: Sequence[Line], first: int) -> int:
    """Empty lines and rules may stand between the rows of a printout."""
    end = first + 1
    for index in range(first + 1, len(lines)):
        if lines[index].is_data:
            end = index + 1
        elif not lines[index].is_empty or index - end > 3:
            break
    return end


def _drawn_end(lines: Sequence[Line], first: int) -> int:
    """On a page, labels and rows of words may stand between rows too, and so may a page break."""
    end, last_full_row = first + 1, lines[first]
    widest_space = min(lines[first].space_above or 0, 4)
    for index in range(first + 1, len(lines)):
        line, space = lines[index], lines[index].space_above or 0
        if space > 1.5 * widest_space + 2.2 or CAPTION.match(line.text.value):
            break
        if line.is_data:
            is_adjacent = index == end and line.space_above is not None
            if not is_adjacent and not lines_up(line, last_full_row):
                break
            end, widest_space = index + 1, max(widest_space, space)
            if len(line.cells) >= len(last_full_row.cells) - 1:
                last_full_row = line
        elif line.has_gaps:  # a row of words
            if index > end or space > widest_space + 0.7 or not lines_up(line, last_full_row):
                break
            end = index + 1
        elif index == end and _is_between_rows(lines[index - 1 : index + 2]):
            continue
        elif index - end > 1 or len(line.words) > 5 or line.text.value[-1:] in ":.":
            break  # too much to be the label of the next rows
    return end


def _is_between_rows(three: Sequence[Line]) -> bool:
    """A line of any length is a title of rows, if a like row follows with no header of its own."""
    if len(three) < 3 or three[1].text.value.endswith("."):
        return False
    above, _, below = three
    is_close = all(line.space_above is not None and line.space_above < 2 for line in three[1:])
    return (
        is_close and below.is_data and below.values == above.values > 1 and lines_up(below, above)
    )


def _body(lines: Sequence[Line], columns: list[Piece]) -> list[Row]:
    """Labels left of the rows' own, such as a data set's name, hold for the rows below them."""
    rows = [table_row(line, columns) for line in lines]
    labels = first_value(columns)
    for above, row in pairwise(rows):
        blanks = next((column for column in range(labels) if row[column]), 0)
        row[:blanks] = above[:blanks]
    return rows
