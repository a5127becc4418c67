"""Gather the lines of a PDF page into table rows, whose cells may wrap over several lines.

A row is drawn cell by cell, so a step up and to the right starts the next cell of the same row.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from math import inf

from metricaudit.documents.aligned.columns import side_by_side
from metricaudit.documents.aligned.lines import Line, Piece, is_number
from metricaudit.documents.pdf.hyphens import Spelling, is_cut_number
from metricaudit.documents.pdf.lines import Box, PageLine
from metricaudit.documents.text import Text

_MOST_LINES_IN_A_CELL = 12
_MOST_RUNS = 100
_MOST_LINES_IN_A_ROW = 200

Group = list[PageLine]
Stack = list[tuple[PageLine, Piece]]  # the parts of lines that stand above one another


@dataclass(frozen=True)
class Row:
    """`line` reads the cells from left to right; `drawn` is for a row that is in no table."""

    line: Line
    drawn: list[PageLine]


def page_rows(lines: list[PageLine], rules: list[Box], spelling: Spelling) -> list[Row]:
    rows: list[Row] = []
    for group in (part for whole in _top_down(_groups(lines)) for part in _by_level(whole)):
        line = group[0].line if len(group) == 1 else _cell_by_cell(group, spelling)
        space = _space_between(rows[-1].drawn, group) if rows else None
        is_ruled = line.has_gaps and bool(rows) and _is_ruled(rows[-1].drawn, group, rules)
        rows.append(Row(replace(line, space_above=space, is_under_rule=is_ruled), group))
    return rows


def _is_ruled(upper: Group, lower: Group, rules: list[Box]) -> bool:
    above, below = _box(upper), _box(lower)
    low, high = (below.bottom + below.top) / 2, (above.bottom + above.top) / 2
    return any(
        low < rule.bottom < high
        and min(rule.right, below.right) - max(rule.left, below.left)
        > (below.right - below.left) / 2
        for rule in rules
    )


def _box(group: Group) -> Box:
    return group[0].box if len(group) == 1 else Box.around([line.box for line in group])


def _space_between(upper: Group, lower: Group) -> float:
    """In text heights. It is infinite where `lower` starts the next column."""
    top, height = _box(lower).top, lower[0].box.height
    if top > _box(upper).top + height:
        return inf
    return max((_box(upper).bottom - top) / height, 0)


def _groups(lines: list[PageLine]) -> list[Group]:
    groups: list[Group] = []
    for line in lines:
        if count := _groups_beside(groups, line):
            groups[-count:] = [[*chain(*groups[-count:]), line]]
        elif groups and (_wraps_last_cell(groups[-1], line) or _ends_first_cell(groups, line)):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _top_down(groups: list[Group]) -> list[Group]:
    """A text box or a slide's title may be drawn after the text that stands below it."""
    runs: list[list[Group]] = []
    for group in groups:
        if not runs or _space_between(runs[-1][-1], group) > 2.5:
            runs.append([])
        runs[-1].append(group)
    if len(runs) > _MOST_RUNS:
        return groups
    placed: list[tuple[Box, list[Group]]] = []
    for run in runs:
        box = _box([*chain(*run)])
        below = (index for index, (other, _) in enumerate(placed) if box.stands_over(other))
        placed.insert(next(below, len(placed)), (box, run))
    return [group for _, run in placed for group in run]


def _groups_beside(groups: list[Group], line: PageLine) -> int:
    """How many of the last groups are earlier cells of the row in which `line` starts a cell."""
    box, slack = line.box, 0.3 * line.box.height
    count, has_values = 0, False
    for group in reversed(groups[-_MOST_LINES_IN_A_CELL - 1 :]):
        is_above = _box(group).bottom > box.top - slack
        is_in_earlier_column = count and group[0].box.top < groups[-count][0].box.bottom
        is_slide_title = all(other.box.height > 1.6 * box.height for other in group)
        if is_above or is_in_earlier_column or is_slide_title:
            break
        if len(group) > _MOST_LINES_IN_A_ROW or _box(group).right > box.left + slack:
            return 0
        if has_values and _has_cells(group):  # another table
            return 0
        count += 1
        has_values |= any(other.line.has_gaps and other.line.is_data for other in group)
    if count > _MOST_LINES_IN_A_CELL:  # the next column
        return 0
    if count and all(len(group) == 1 for group in groups[-count:]):
        return _with_top_of_first_cell(groups, count, box)
    return count


def _with_top_of_first_cell(groups: list[Group], count: int, box: Box) -> int:
    """A first cell that is centred on the row reaches as far above it as below."""
    lowest = groups[-1][0].box.bottom
    ceiling = 2 * box.bottom - lowest
    spacing = (groups[-2][0].box.bottom if count > 1 else ceiling) - lowest
    while count < len(groups) and _leads_into(groups[-count - 1], groups[-count][0]):
        above, below = groups[-count - 1][0].box.bottom, groups[-count][0].box.bottom
        if above > ceiling + 0.3 * box.height or abs(above - below - spacing) > 0.04 * spacing:
            break
        count += 1
    return count


def _has_cells(group: Group) -> bool:
    return len(group) > 1 or group[0].line.has_gaps


def _leads_into(group: Group, line: PageLine) -> bool:
    """Whether a group is one line of the cell in which `line` starts."""
    above = group[0]
    return (
        len(group) == 1
        and not above.line.has_gaps
        and _is_stacked(above, above.line.segments[0], line, line.line.segments[0])
    )


def _ends_first_cell(groups: list[Group], line: PageLine) -> bool:
    """Where cells sit on the bottom of their row, a long label starts above its values."""
    earlier, label = groups[max(len(groups) - 2, 0)], groups[-1]
    if not (_has_cells(earlier) and line.line.has_gaps and _leads_into(label, line)):
        return False
    box = label[0].box
    is_nearer = box.bottom - line.box.bottom < 0.9 * (_box(earlier).bottom - box.bottom)
    fits = box.right < line.line.segments[1].left
    return is_nearer and fits and line.line.is_data and label[0].font == line.font


def _wraps_last_cell(group: Group, line: PageLine) -> bool:
    last = group[-1]
    if not _has_cells(group) or len(group) > _MOST_LINES_IN_A_ROW:
        return False
    cell, under = last.line.segments[-1], line.line.segments[0]
    # Where cells sit on the bottom of their row, the next cells follow this one's last line.
    is_on_the_row = any(line.box.is_level_with(other.box) for other in group[:-1])
    if (line.line.has_gaps and not is_on_the_row) or under.left < group[0].line.words[0].right:
        return False
    above, below = last.line.value(cell), line.line.value(under)
    is_next_value = is_number(above) and is_number(below) and not is_cut_number(above, below)
    return _is_stacked(last, cell, line, under) and (is_on_the_row or not is_next_value)


def _is_stacked(upper: PageLine, above: Piece, lower: PageLine, below: Piece) -> bool:
    height = upper.box.height
    left, right = below.left - above.left, below.right - above.right
    is_flush = min(abs(left), abs(right), abs(left + right) / 2) < 0.4 * height
    return is_flush and 0.6 * height < upper.box.bottom - lower.box.bottom < 2.4 * height


def _parts(line: PageLine, following: PageLine | None) -> list[Piece]:
    """The stretched spaces of a justified cell are no gaps: its next line shows where it starts."""
    parts = line.line.segments
    if following and following.box.top < line.box.top and not following.line.is_data:
        for index, part in enumerate(parts):
            is_flush = abs(part.left - following.box.left) < 0.1 * line.box.height
            if is_flush and not any(is_number(line.line.value(rest)) for rest in parts[index:]):
                return [*parts[:index], part.through(parts[-1])]
    return parts


def _stacks(group: Group) -> list[Stack]:
    """The cells of a row from left to right, each with its parts from the top down."""
    parts = [
        (line, part)
        for line, following in zip_longest(group, group[1:])
        for part in _parts(line, following)
    ]
    stacks = side_by_side(parts, lambda pair: pair[1])
    half_line = group[0].box.height / 2
    for stack in stacks:
        top = max(line.box.bottom for line, _ in stack)
        stack.sort(key=lambda pair: round((top - pair[0].box.bottom) / half_line))
    return stacks


def _has_stacked_decimals(stack: Stack) -> bool:
    values = [line.line.value(part) for line, part in stack]
    are_decimals = [is_number(value) and "." in value for value in values]
    return any(upper and lower for upper, lower in pairwise(are_decimals))


def _by_level(group: Group) -> list[Group]:
    """A table that was drawn column by column looks like one row with numbers stacked in it."""
    if len(group) == 1 or not any(map(_has_stacked_decimals, _stacks(group)[1:])):
        return [group]
    levels: list[Group] = []
    for line in sorted(group, key=lambda line: -line.box.bottom):
        if not levels or not line.box.is_level_with(levels[-1][0].box):
            levels.append([])
        levels[-1].append(line)
    return levels


def _cell_by_cell(group: Group, spelling: Spelling) -> Line:
    cells: list[Text] = []
    words: list[Piece] = []
    start = 0
    for stack in _stacks(group):
        cell = spelling.join([line.line.cell_text(part) for line, part in stack], in_cell=True)
        cells.append(cell)
        words += _words_of_cell(stack, start, start + len(cell.value))
        start += len(cell.value) + 1
    return Line(Text.join(cells, " "), words, is_positioned=True)


def _words_of_cell(stack: Stack, start: int, end: int) -> Iterator[Piece]:
    """A cell of several lines counts as one word."""
    left, right = min(part.left for _, part in stack), max(part.right for _, part in stack)
    if len(stack) > 1:
        yield Piece(start, end, left, right, after_gap=True)
        return
    line, part = stack[0]
    shift = start - part.start
    words = [word for word in line.line.words if left <= word.left < right] or [part]
    for index, word in enumerate(words):
        yield word._replace(
            start=word.start + shift, end=min(word.end + shift, end), after_gap=index == 0
        )
