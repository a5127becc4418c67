"""The lines above a table's values that name its columns."""

from __future__ import annotations

import re
from collections.abc import Sequence

from metricaudit.documents.aligned.columns import (
    Row,
    covered,
    first_value,
    is_ascending,
    nearest,
    placed,
    placed_by_position,
)
from metricaudit.documents.aligned.lines import Line, Piece
from metricaudit.documents.patterns import CAPTION, any_word

_ENDS_A_NAME = re.compile(rf"(?i){any_word('header_endings')}|[(%↑↓]")
_MOST_ROWS = 3


def header_above(
    lines: Sequence[Line], floor: int, first: int, columns: list[Piece]
) -> tuple[int, list[Row]]:
    """The first line and the rows of the header above line `first`, but not above `floor`."""
    start, header = first, list[Row]()
    for index in range(first - 1, max(floor, first - 7) - 1, -1):
        line = lines[index]
        if line.is_empty:
            if start - index > 2 or (header and not line.text):
                break
            continue
        if line.is_data or not line.words or CAPTION.match(line.text.value):
            break
        if len(header) == _MOST_ROWS or _is_too_far(line, lines[start].space_above, bool(header)):
            break
        if header and index and _ends_caption(lines[index - 1], line, lines[start]):
            break
        row = _upper_header(line, columns, header) if header else _lowest_header(line, columns)
        if row is None:
            break
        start, header = index, [row, *header]
    return start, header


def _is_too_far(line: Line, space_below: float | None, is_upper: bool) -> bool:
    if space_below is None:  # the header ends one page, and the body starts the next
        return is_upper or not line.has_gaps
    return space_below > (1.5 if is_upper or not line.has_gaps else 7)


def _ends_caption(above: Line, line: Line, below: Line) -> bool:
    if not line.is_positioned or line.has_gaps or above.has_gaps or line.space_above is None:
        return False
    return line.space_above < min(0.5, (below.space_above or 0) - 0.1)


def _lowest_header(line: Line, columns: list[Piece]) -> Row | None:
    is_sentence = not line.has_gaps and line.text.value.rstrip().endswith((".", ":"))
    if is_sentence or len(line.words) > 5 * len(columns):
        return None
    places = [nearest(segment, columns) for segment in line.segments]
    is_over_columns = is_ascending(places) and not _spans_columns(line.segments, columns)
    value_columns = {index for index, column in enumerate(columns) if index and column.is_value}
    if is_over_columns and line.has_gaps and value_columns <= set(places):
        return placed(line, line.segments, places, len(columns))
    for names in _ways_to_split(line, columns):
        if _has_one_name_per_column(line, names, columns):
            in_order = list(range(len(columns) - len(names), len(columns)))
            return placed(line, names, in_order, len(columns))
    is_prose = line.words[0].left <= columns[0].right and len(line.words) > 2 * len(columns)
    if not line.has_gaps and (is_prose or not line.is_positioned):
        return None
    return placed_by_position(line, line.segments if is_over_columns else line.words, columns)


def _spans_columns(pieces: list[Piece], columns: list[Piece]) -> bool:
    return any(covered(piece, columns) > 1 for piece in pieces)


def _ways_to_split(line: Line, columns: list[Piece]) -> list[list[Piece]]:
    """A header's names are parted by gaps, or only by spaces. The likelier way comes first."""
    if line.is_positioned and len(line.segments) > len(columns) - first_value(columns):
        return [line.segments]
    words = _whole_names(line)
    if len(words) == len(columns) and _spans_columns(line.segments, columns):
        return [words, line.segments]
    return [line.segments, words]


def _whole_names(line: Line) -> list[Piece]:
    """The words of a header, with `F1 score` and `Class: A` kept whole."""
    names = line.words[:1]
    for word in line.words[1:]:
        goes_on = _ENDS_A_NAME.match(line.value(word)) or line.value(names[-1]).endswith(":")
        if goes_on and not word.after_gap:
            names[-1] = names[-1].through(word)
        else:
            names.append(word)
    return names


def _has_one_name_per_column(line: Line, names: list[Piece], columns: list[Piece]) -> bool:
    """The columns of labels may go without a name."""
    labels, values = columns[0], len(columns) - first_value(columns)
    if len(names) == 1 and names[0].left <= labels.right:
        return False
    if len(names) == len(columns):
        return True
    if line.is_positioned:
        return len(names) == values and names[0].left > (labels.left + labels.right) / 2
    return len(names) == values or values <= len(names) == len(columns) - 1


def _upper_header(line: Line, columns: list[Piece], below: list[Row]) -> Row | None:
    """A line above the header holds groups of columns, or the first halves of wrapped names."""
    first = first_value(columns)
    groups = [part for part in line.segments if not first or part.left > columns[first - 1].right]
    is_indented = line.is_positioned and line.words[0].left > columns[0].right
    if not (line.has_gaps or is_indented) or not groups:
        return None
    if len(line.words) > 4 * len(columns) or line.words[-1].right > columns[-1].right * 1.2 + 20:
        return None
    row = placed_by_position(line, line.segments, columns)
    names = [cell.value for cell in below[0][first:] if cell]
    names_repeat = len(set(names)) < len(names) and len(groups) < len(names)
    if names_repeat or _spans_columns(groups, columns):
        row[first:] = _group_of_each_column(line, groups, columns[first:], names)
    return row


def _group_of_each_column(
    line: Line, groups: list[Piece], columns: list[Piece], names: list[str]
) -> Row:
    texts = [line.cell_text(group) for group in groups]
    size, left_over = divmod(len(columns), len(groups))
    if not left_over and names[:size] == names[-size:]:  # every group has the same columns
        return [text for text in texts for _ in range(size)]
    return [texts[nearest(column, groups)] for column in columns]
