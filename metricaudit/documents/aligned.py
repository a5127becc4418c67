"""Find tables that are only lines of aligned text: printouts, tabbed paragraphs and PDF pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from metricaudit.documents.model import Table
from metricaudit.documents.rows import Line, Piece, is_number
from metricaudit.documents.text import Text

CAPTION = re.compile(
    r"\W{0,3}(?:(table|tab\.|tableau|tabla|tabelle|tabela|tabel)|fig(?:ure|ura|\.)?|abbildung)"
    r"\s{0,2}(?:[A-Z]?\d[\d.-]{0,6}|[IVXⅠ-Ⅻ]{1,5}\b|(?=:))(?!\s{1,2}(?-i:[a-z]))",
    re.IGNORECASE,
)

Row = list[Text]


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
        columns = _columns(data)
        start, header = _header(lines, floor, index, columns)
        if index > floor + 1 and _is_group_label(lines[index - 1], lines[index - 2], columns):
            above = _header(lines, floor, index - 1, columns)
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
        and (line.words[0].left < columns[0].right or _covered(line.segments[0], columns) != 1)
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
            if not is_adjacent and not _lines_up(line, last):
                break
            end, widest = index + 1, max(widest, space or 0)
            last = line if len(line.cells) >= len(last.cells) - 1 else last
        elif line.has_gaps:
            if index > end or (space or 0) > widest + 0.7 or not _lines_up(line, last):
                break
            end = index + 1
        elif index - end > 1 or len(line.words) > 5 or line.text.value[-1:] in ":.":
            break
    return end


def _lines_up(line: Line, other: Line) -> bool:
    cells, columns = line.cells if line.is_data else line.segments, other.cells
    if len(cells) > len(columns):
        cells, columns = columns, cells
    places = [_nearest(cell, columns) for cell in cells]
    overlapping = sum(_covered(cell, columns) == 1 for cell in cells)
    return _ascending(places) and 2 * overlapping > len(cells) >= len(columns) / 2


def _columns(data: list[Line]) -> list[Piece]:
    widest = max(data, key=lambda line: len(line.cells))
    counts = Counter(len(line.cells) for line in data)
    width, (usual, rows) = len(widest.cells), counts.most_common(1)[0]
    if counts[width] == 1 < rows and not all(_lines_up(line, widest) for line in data):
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


def _body(lines: list[Line], columns: list[Piece]) -> list[Row]:
    """Labels left of the rows' own, such as a data set's name, hold for the rows below them."""
    rows = [_row(line, columns) for line in lines]
    labels = _first_value(columns)
    for above, row in pairwise(rows):
        own = next((column for column in range(labels) if row[column]), 0)
        row[:own] = above[:own]
    return rows


def _row(line: Line, columns: list[Piece]) -> Row:
    row = [Text()] * len(columns)
    if not line.is_data:
        if not line.has_gaps:
            return [line.text.strip(), *row[1:]]
        places = [_nearest(segment, columns) for segment in line.segments]
        return _placed(line, line.segments, places, len(columns))
    cells = line.cells if len(line.cells) >= len(columns) else _parted(line, columns)
    places = [_nearest(cell, columns) for cell in cells]
    if len(cells) > len(columns):
        return _placed(line, cells, sorted(places), len(columns))
    overlaps = all(
        cell.overlap(columns[place]) > 0 for cell, place in zip(cells[1:], places[1:], strict=True)
    )
    is_aligned = line.is_positioned or (overlaps and line.text.value[:1] == " ")
    if len(cells) == len(columns) or not is_aligned or not _ascending(places):
        places = list(range(len(columns) - len(cells), len(columns)))
        if not cells[0].is_value:
            places[0] = min(places[0], max(_first_value(columns) - 1, 0))
    for cell, place in zip(cells, places, strict=True):
        row[place] = line.cell_text(cell)
    return row


def _parted(line: Line, columns: list[Piece]) -> list[Piece]:
    """The longest label of a table may stand only one space from its first value."""
    label, *values = line.cells
    *name, last = [word for word in line.words if word.end <= label.end]
    column = columns[_nearest(last, columns)]
    is_free = column.is_value and all(value.overlap(column) <= 0 for value in values)
    if name and is_free and last.overlap(column) > 0 and is_number(line.value(last)):
        return [name[0].through(name[-1]), last.through(last, is_value=True), *values]
    return line.cells


def _header(
    lines: Sequence[Line], floor: int, first: int, columns: list[Piece]
) -> tuple[int, list[Row]]:
    start, header = first, list[Row]()
    for index in range(first - 1, max(floor, first - 7) - 1, -1):
        line = lines[index]
        if line.is_empty:
            if start - index > 2 or (header and not line.text):
                break
            continue
        if line.is_data or not line.words or CAPTION.match(line.text.value) or len(header) == 3:
            break
        if _is_out_of_reach(line, lines[start].space_above, bool(header)):
            break
        if header and index and _ends_caption(lines[index - 1], line, lines[start]):
            break
        row = _upper_header(line, columns, header) if header else _lowest_header(line, columns)
        if row is None:
            break
        start, header = index, [row, *header]
    return start, header


def _is_out_of_reach(line: Line, space_below: float | None, is_upper: bool) -> bool:
    if space_below is None:  # the header ends one page, and the body starts the next
        return is_upper or not line.has_gaps
    return space_below > (1.5 if is_upper or not line.has_gaps else 7)


def _ends_caption(above: Line, line: Line, below: Line) -> bool:
    if not line.is_positioned or line.has_gaps or above.has_gaps or line.space_above is None:
        return False
    return line.space_above < min(0.5, (below.space_above or 0) - 0.1)


def _lowest_header(line: Line, columns: list[Piece]) -> Row | None:
    values = len(columns) - _first_value(columns)
    is_sentence = line.text.value.rstrip().endswith((".", ":")) and len(line.words[-1:]) == 1
    if (is_sentence and not line.has_gaps) or len(line.words) > 5 * len(columns):
        return None
    segments = [_nearest(segment, columns) for segment in line.segments]
    is_over_columns = _ascending(segments) and all(_covered(s, columns) < 2 for s in line.segments)
    unnamed = [own for at, own in enumerate(columns) if at and own.is_value and at not in segments]
    if is_over_columns and line.has_gaps and not unnamed:
        return _placed(line, line.segments, segments, len(columns))
    is_spaced = line.is_positioned and len(line.segments) > values
    readings = [line.segments, *([] if is_spaced else [_names(line)])]
    is_fused = any(_covered(segment, columns) > 1 for segment in line.segments)
    for names in readings[::-1] if is_fused and len(readings[-1]) == len(columns) else readings:
        fits = len(names) in (len(columns), values) or (values <= len(names) == len(columns) - 1)
        if fits and (len(names) > 1 or names[0].left > columns[0].right):
            by_order = list(range(len(columns) - len(names), len(columns)))
            is_past_labels = 2 * names[0].left > columns[0].left + columns[0].right
            is_counted = len(names) == len(columns) or (len(names) == values and is_past_labels)
            if not line.is_positioned or is_counted:
                return _placed(line, names, by_order, len(columns))
    if not line.has_gaps and not line.is_positioned:
        return None
    if (
        not line.has_gaps
        and line.words[0].left <= columns[0].right
        and len(line.words) > 2 * len(columns)
    ):
        return None
    if is_over_columns:
        return _placed(line, line.segments, segments, len(columns))
    return _placed(line, line.words, [_nearest(word, columns) for word in line.words], len(columns))


def _upper_header(line: Line, columns: list[Piece], below: list[Row]) -> Row | None:
    """A line above the header holds groups of columns, or the first halves of wrapped names."""
    first = _first_value(columns)
    over_values = [s for s in line.segments if not first or s.left > columns[first - 1].right]
    is_indented = line.words[0].left > columns[0].right
    if not (line.has_gaps or (is_indented and line.is_positioned)) or not over_values:
        return None
    if len(line.words) > 4 * len(columns) or line.words[-1].right > columns[-1].right * 1.2 + 20:
        return None
    row = _placed(line, line.segments, [_nearest(s, columns) for s in line.segments], len(columns))
    names = [cell.value for cell in below[0][first:] if cell]
    if (
        len(set(names)) < len(names) > len(over_values)
        or max(_covered(s, columns) for s in over_values) > 1
    ):
        groups = [line.cell_text(segment) for segment in over_values]
        size, extra = divmod(len(columns) - first, len(groups))
        for column in range(first, len(columns)):
            is_even = not extra and names[:size] == names[-size:]
            row[column] = groups[
                (column - first) // size if is_even else _nearest(columns[column], over_values)
            ]
    return row


def _names(line: Line) -> list[Piece]:
    """The words of a header whose gaps are lost, with `F1 score` and `Class: A` kept whole."""
    names: list[Piece] = []
    for word in line.words:
        continues = re.match(r"(?i)score|[(%↑↓]", line.value(word)) or (
            names and line.value(names[-1]).endswith(":")
        )
        names.append(
            names.pop().through(word) if names and continues and not word.after_gap else word
        )
    return names


def _placed(line: Line, pieces: list[Piece], places: list[int], width: int) -> Row:
    joined: dict[int, Piece] = {}
    for piece, place in zip(pieces, places, strict=True):
        joined[place] = joined[place].through(piece) if place in joined else piece
    return [line.cell_text(joined[place]) if place in joined else Text() for place in range(width)]


def _first_value(columns: list[Piece]) -> int:
    return next((index for index, column in enumerate(columns) if column.is_value), 0)


def _nearest(piece: Piece, others: list[Piece]) -> int:
    return max(range(len(others)), key=lambda index: piece.overlap(others[index]))


def _covered(piece: Piece, columns: list[Piece]) -> int:
    return sum(piece.overlap(column) > 0 for column in columns)


def _ascending(places: list[int]) -> bool:
    return all(earlier < later for earlier, later in pairwise(places))
