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
)
from metricaudit.documents.aligned.lines import Line, Piece

CAPTION = re.compile(
    r"\W{0,3}(?:(table|tab\.|tableau|tabla|tabelle|tabela|tabel)|fig(?:ure|ura|\.)?|abbildung)"
    r"\s{0,2}(?:[A-Z]?\d[\d.-]{0,6}|[IVXⅠ-Ⅻ]{1,5}\b|(?=:))(?!\s{1,2}(?-i:[a-z]))",
    re.IGNORECASE,
)


def header_above(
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
    values = len(columns) - first_value(columns)
    is_sentence = line.text.value.rstrip().endswith((".", ":")) and len(line.words[-1:]) == 1
    if (is_sentence and not line.has_gaps) or len(line.words) > 5 * len(columns):
        return None
    segments = [nearest(segment, columns) for segment in line.segments]
    is_over_columns = is_ascending(segments) and all(covered(s, columns) < 2 for s in line.segments)
    unnamed = [own for at, own in enumerate(columns) if at and own.is_value and at not in segments]
    if is_over_columns and line.has_gaps and not unnamed:
        return placed(line, line.segments, segments, len(columns))
    is_spaced = line.is_positioned and len(line.segments) > values
    readings = [line.segments, *([] if is_spaced else [_names(line)])]
    is_fused = any(covered(segment, columns) > 1 for segment in line.segments)
    for names in readings[::-1] if is_fused and len(readings[-1]) == len(columns) else readings:
        fits = len(names) in (len(columns), values) or (values <= len(names) == len(columns) - 1)
        if fits and (len(names) > 1 or names[0].left > columns[0].right):
            by_order = list(range(len(columns) - len(names), len(columns)))
            is_past_labels = 2 * names[0].left > columns[0].left + columns[0].right
            is_counted = len(names) == len(columns) or (len(names) == values and is_past_labels)
            if not line.is_positioned or is_counted:
                return placed(line, names, by_order, len(columns))
    if not line.has_gaps and not line.is_positioned:
        return None
    if (
        not line.has_gaps
        and line.words[0].left <= columns[0].right
        and len(line.words) > 2 * len(columns)
    ):
        return None
    if is_over_columns:
        return placed(line, line.segments, segments, len(columns))
    return placed(line, line.words, [nearest(word, columns) for word in line.words], len(columns))


def _upper_header(line: Line, columns: list[Piece], below: list[Row]) -> Row | None:
    """A line above the header holds groups of columns, or the first halves of wrapped names."""
    first = first_value(columns)
    over_values = [s for s in line.segments if not first or s.left > columns[first - 1].right]
    is_indented = line.words[0].left > columns[0].right
    if not (line.has_gaps or (is_indented and line.is_positioned)) or not over_values:
        return None
    if len(line.words) > 4 * len(columns) or line.words[-1].right > columns[-1].right * 1.2 + 20:
        return None
    row = placed(line, line.segments, [nearest(s, columns) for s in line.segments], len(columns))
    names = [cell.value for cell in below[0][first:] if cell]
    if (
        len(set(names)) < len(names) > len(over_values)
        or max(covered(s, columns) for s in over_values) > 1
    ):
        groups = [line.cell_text(segment) for segment in over_values]
        size, extra = divmod(len(columns) - first, len(groups))
        for column in range(first, len(columns)):
            is_even = not extra and names[:size] == names[-size:]
            row[column] = groups[
                (column - first) // size if is_even else nearest(columns[column], over_values)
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
