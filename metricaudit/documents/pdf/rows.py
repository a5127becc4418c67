"""Gather the lines of a PDF page into table rows, whose cells may wrap over several lines.

A row is drawn cell by cell, so a step up and to the right starts the next cell of the same row.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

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


def page_rows(lines: list[PageLine], spelling: Spelling) -> list[Row]:
    rows: list[Row] = []
    for group in (part for whole in _top_down(_groups(lines)) for part in _by_level(whole)):
        line = group[0].line if len(group) == 1 else _cell_by_cell(group, spelling)
        space = _space_between(rows[-1].drawn, group) if rows else None
        rows.append(Row(replace(line, space_above=space), group))
    return rows


def _space_between(upper: Group, lower: Group) -> float:
    top, height = max(own.box.top for own in lower), lower[0].box.height
    if top > max(own.box.top for own in upper) + height:
        return inf
    return max((min(own.box.bottom for own in upper) - top) / height, 0)


def _groups(lines: list[PageLine]) -> list[Group]:
    groups: list[Group] = []
    for line in lines:
        if count := _groups_beside(groups, line):
            groups[-count:] = [[own for group in groups[-count:] for own in group] + [line]]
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
        box = Box.around([line.box for group in run for line in group])
        below = (index for index, (other, _) in enumerate(placed) if box.stands_over(other))
        placed.insert(next(below, len(placed)), (box, run))
    return [group for _, run in placed for group in run]


def _groups_beside(groups: list[Group], line: PageLine) -> int:
    """How many of the last groups are earlier cells of the row in which `line` starts a cell."""
    box, slack = line.box, 0.3 * line.box.height
    count, has_values = 0, False
    for group in groups[: -_MOST_LINES_IN_A_CELL - 2 : -1]:
        if min(own.box.bottom for own in group) > box.top - slack:
            break
        if count and group[0].box.top < groups[-count][0].box.bottom:  # in an earlier column
            break
        if min(own.box.height for own in group) > 1.6 * box.height:  # a slide's title
            break
        if len(group) > _MOST_LINES_IN_A_ROW or any(o.box.right > box.left + slack for o in group):
            return 0
        if has_values and _has_cells(group):  # another table
            return 0
        count += 1
        has_values |= any(own.line.has_gaps and own.line.is_data for own in group)
    if count > _MOST_LINES_IN_A_CELL:  # the next column
        return 0
    if count and all(len(group) == 1 for group in groups[-count:]):
        # A first cell that is centred on the row reaches as far above it as below.
        ceiling = 2 * box.bottom - groups[-1][0].box.bottom
        pitch = (groups[-2][0].box.bottom if count > 1 else ceiling) - groups[-1][0].box.bottom
        while count < len(groups) and _leads_into(groups[-count - 1], groups[-count][0]):
            above, below = groups[-count - 1][0].box.bottom, groups[-count][0].box.bottom
            if above > ceiling + slack or abs(above - below - pitch) > 0.04 * pitch:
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
    floor = min(own.box.bottom for own in earlier)
    is_nearer = box.bottom - line.box.bottom < 0.9 * (floor - box.bottom)
    fits = box.right < line.line.segments[1].left
    return is_nearer and fits and line.line.is_data and label[0].font == line.font


def _wraps_last_cell(group: Group, line: PageLine) -> bool:
    last = group[-1]
    if not _has_cells(group) or len(group) > _MOST_LINES_IN_A_ROW:
        return False
    cell, under = last.line.segments[-1], line.line.segments[0]
    # Where cells sit on the bottom of their row, the next cells follow this one's last line.
    is_on_the_row = any(line.box.is_level_with(own.box) for own in group[:-1])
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
            if is_flush and not any(is_number(line.line.value(own)) for own in parts[index:]):
                return [*parts[:index], part.through(parts[-1])]
    return parts


def _stacks(group: Group) -> list[Stack]:
    parts = [
        (own, part) for own, after in pairwise([*group, None]) if own for part in _parts(own, after)
    ]
    stacks: list[list[int]] = []
    edge = -inf
    for index in sorted(range(len(parts)), key=lambda index: parts[index][1].left):
        if parts[index][1].left > edge or not stacks:
            stacks.append([])
        stacks[-1].append(index)
        edge = max(edge, parts[index][1].right)
    pitch = group[0].box.height / 2
    for stack in stacks:
        top = max(parts[index][0].box.bottom for index in stack)
        stack.sort(key=lambda index: round((top - parts[index][0].box.bottom) / pitch))
    return [[parts[index] for index in stack] for stack in stacks]


def _by_level(group: Group) -> Iterator[Group]:
    """A table that was drawn column by column looks like one row with numbers stacked in it."""
    stacked = (
        [is_number(own.line.value(part)) and "." in own.line.value(part) for own, part in stack]
        for stack in (_stacks(group)[1:] if len(group) > 1 else ())
    )
    if not any(all(pair) for numbers in stacked for pair in pairwise(numbers)):
        yield group
        return
    level: Group = []
    for line in sorted(group, key=lambda own: -own.box.bottom):
        if level and not line.box.is_level_with(level[0].box):
            yield level
            level = []
        level.append(line)
    yield level


def _cell_by_cell(group: Group, spelling: Spelling) -> Line:
    cells: list[Text] = []
    words: list[Piece] = []
    start = 0
    for stack in _stacks(group):
        cell = spelling.join([own.line.cell_text(part) for own, part in stack], in_cell=True)
        left, right = min(part.left for _, part in stack), max(part.right for _, part in stack)
        own = stack[0][0].line
        if len(stack) == 1:
            inside = [word for word in own.words if left <= word.left < right] or [stack[0][1]]
            shift = start - stack[0][1].start
            end = start + len(cell.value)
            words += [
                Piece(word.start + shift, min(word.end + shift, end), word.left, word.right, not i)
                for i, word in enumerate(inside)
            ]
        else:
            words.append(Piece(start, start + len(cell.value), left, right, after_gap=True))
        cells.append(cell)
        start += len(cell.value) + 1
    return Line(Text.join(cells, " "), words, is_positioned=True)
