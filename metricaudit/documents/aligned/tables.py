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
from metricaudit.documents.aligned.headers import CAPTION, header_above
from metricaudit.documents.aligned.lines import Line, Piece
from metricaudit.documents.model import Table


def find_tables(lines: Sequence[Line]) -> Iterator[tuple[int, int, Table]]:
    """Each table, with the range of lines that it takes."""
    index = floor = 0
    while index < len(lines):
        if not lines[index].is_data:
            index += 1
            continue
        end = (_drawn_end if lines[index].is_positioned else _printed_end)(lines, index)
        body = [line for line in lines[index:end] if not line.is_empty]
        data = [line for line in body if line.is_data]
        columns = columns_of(data)
        start, header = header_above(lines, floor, index, columns)
        if index > floor + 1 and _is_group_label(lines[index - 1], lines[index - 2], columns):
            above = header_above(lines, floor, index - 1, columns)
            if above[1]:
                (start, header), body = above, [lines[index - 1], *body]
        is_regular = len(data) > 1 and sum(len(d.cells) >= len(columns) - 1 for d in data) > 1
        if is_regular or (header and (data[0].values > 1 or len(data) > 1)):
            rows = header + _body(body, columns)
            yield start, end, Table(rows, len(header) or None, is_printed=not data[0].is_positioned)
            floor = end
        index = end


def _is_group_label(line: Line, above: Line, columns: list[Piece]) -> bool:
    """A label such as `Baselines` may stand between the header and the first row."""
    is_short = len(line.segments) == 1 and len(line.words) <= 5 and not line.is_data
    return (
        line.is_positioned
        and is_short
        and len(above.segments) > 1
        and (line.words[0].left < columns[0].right or covered(line.segments[0], columns) != 1)
    )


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
    end, last, widest = first + 1, lines[first], min(lines[first].space_above or 0, 4)
    for index in range(first + 1, len(lines)):
        line, space = lines[index], lines[index].space_above
        is_adjacent = index == end and space is not None
        if (space or 0) > 1.5 * widest + 2.2 or CAPTION.match(line.text.value):
            break
        if line.is_data:
            if not is_adjacent and not lines_up(line, last):
                break
            end, widest = index + 1, max(widest, space or 0)
            last = line if len(line.cells) >= len(last.cells) - 1 else last
        elif line.has_gaps:
            if index > end or (space or 0) > widest + 0.7 or not lines_up(line, last):
                break
            end = index + 1
        elif index - end > 1 or len(line.words) > 5 or line.text.value[-1:] in ":.":
            break
    return end


def _body(lines: list[Line], columns: list[Piece]) -> list[Row]:
    """Labels left of the rows' own, such as a data set's name, hold for the rows below them."""
    rows = [table_row(line, columns) for line in lines]
    labels = first_value(columns)
    for above, row in pairwise(rows):
        own = next((column for column in range(labels) if row[column]), 0)
        row[:own] = above[:own]
    return rows
