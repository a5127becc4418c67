"""Bold on a value that is not the best, in a table whose bold otherwise marks the best."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from metricaudit.claims.sheets.cues import says
from metricaudit.claims.sheets.model import Line, Sheet
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import plural
from metricaudit.verify.report.contests import Defeat, partings
from metricaudit.verify.report.slips import Slip, named

_MOST_SLIPS = 6  # with more in one table, its bold was more likely misunderstood
_MOST_IN_A_BOLD_ROW = 3  # with more, the row is bold for being the author's
_SMALL_TABLE = 40  # numbers; a larger table must show its habit, whatever its caption says
_NEARLY_AS_LIKELY = 1  # in nats
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2})[.;] ?")
_CLAUSE_END = re.compile(r", | and ")


def highlight_slips(sheets: Sequence[Sheet]) -> Iterator[Slip]:
    """A paper may say only under its first table what bold means."""
    is_custom = any(says(legend, "best") for sheet in sheets for legend in _legends(sheet))
    for sheet in sheets:
        yield from _slips(sheet, is_custom)


def _legends(sheet: Sheet) -> list[str]:
    return [part for part in _SENTENCE_END.split(sheet.caption) if says(part, "bold")]


def _slips(sheet: Sheet, is_custom: bool) -> Iterator[Slip]:
    numbers = sheet.numbers
    bold_in = Counter(number.spot.text for number in numbers if number.is_bold)
    legends = _legends(sheet)
    is_fragment = not sheet.caption and not any(column.name for column in sheet.columns)
    if not bold_in or is_fragment or any(map(_marks_something_else, legends)):
        return
    if _is_diagonal(sheet):
        return
    is_stated, whole = any(says(legend, "best") for legend in legends), _wholly_bold(sheet)
    may_mark_a_method = bool(whole) and not is_stated
    if may_mark_a_method and not _is_one_method(whole, sheet):
        return
    best, *others = sorted(partings(sheet), key=lambda parting: parting.cost)
    is_in_one_row = sum(row.has_bold for row in sheet.rows) == 1
    needed = 0 if is_stated else 3 if whole or is_in_one_row else 2
    if len(numbers) > _SMALL_TABLE:
        needed = max(needed, 2)
    slips = len(best.defeats)
    most = _MOST_IN_A_BOLD_ROW if may_mark_a_method else _MOST_SLIPS
    if best.kept < max(needed * slips, slips - 1) or slips > most:
        return
    if best.cost > 4 * slips + best.kept + 2:  # no reading accounts for its bold
        return
    if any(not other.defeats and other.kept > 1.5 * (best.kept + slips) for other in others):
        return  # smaller contests, some of them without bold, account for far more of it
    rivals = [other for other in others if other.cost < best.cost + _NEARLY_AS_LIKELY]
    blamed = [{defeat.number for defeat in other.defeats} for other in rivals]
    for defeat in best.defeats:
        # Of `0.91 / 0.88`, both are bold where the first is the best.
        is_alone = bold_in[defeat.number.spot.text] == 1 and defeat.number.printed.digits > 1
        is_bound = defeat.leader.says("reference") and not defeat.leader.is_own
        is_unread = not best.kept and not (defeat.best.name and defeat.contest.line.name)
        if is_bound or is_unread or _is_of_other_league(defeat):
            continue
        if _holds_counts(defeat.best) and not _holds_counts(defeat.leader):
            continue
        if may_mark_a_method and _is_no_metric(defeat.contest.line, sheet):
            continue
        if not is_custom and _is_chosen(defeat.leader, sheet):
            continue
        if is_alone and all(defeat.number in others for others in blamed):
            is_certain = is_stated and best.kept >= 2 * slips and _is_plain(defeat)
            yield _slip(defeat, best.kept, is_certain)


def _marks_something_else(legend: str) -> bool:
    clauses = [clause for clause in _CLAUSE_END.split(legend) if says(clause, "bold")]
    if says(legend, "own") and not says(legend, "best"):
        return True
    return says(legend, "excepting") or any(says(clause, "not_best") for clause in clauses)


def _is_diagonal(sheet: Sheet) -> bool:
    """Where rows and columns name the same things, bold may mark where each meets itself."""
    return all(
        row.name and row.labels[:1] == sheet.columns[at].labels[:1]
        for row in sheet.rows
        for at, number in row.numbers.items()
        if number.is_bold and not (row.is_mean and sheet.columns[at].is_mean)
    )


def _is_of_other_league(defeat: Defeat) -> bool:
    """A group without bold competes with a method that stands alone, but not with a whole group."""
    contest, leader = defeat.contest, defeat.leader
    groups = grouped(contest.entries, lambda rival: rival.group)
    if any(rival.has_bold for rival in groups[defeat.best.group]):
        return False
    return bool(groups[leader.group][2:] or contest.ahead(defeat.direction)[2:])


def _holds_counts(line: Line) -> bool:
    return all(number.step >= 1 and not number.has_spread for number in line.numbers.values())


def _is_no_metric(line: Line, sheet: Sheet) -> bool:
    """Among known metrics, another quantity may have no better end."""
    lines = sheet.rows if line in sheet.rows else sheet.columns
    return not line.direction and 2 * sum(bool(other.direction) for other in lines) > len(lines)


def _is_chosen(line: Line, sheet: Sheet) -> bool:
    """A bold name, with bold wherever the table has any, marks the method that was picked."""
    crossing = sheet.columns if line in sheet.rows else sheet.rows
    marks = (number.is_bold for at, number in line.numbers.items() if crossing[at].has_bold)
    return line.has_bold_label and all(marks)


def _wholly_bold(sheet: Sheet) -> list[Line]:
    """The lines that are bold from end to end, where nothing else is."""
    for lines in (sheet.rows, sheet.columns):
        if all(len({number.is_bold for number in line.numbers.values()}) < 2 for line in lines):
            return [line for line in lines if line.has_bold]
    return []


def _is_one_method(lines: list[Line], sheet: Sheet) -> bool:
    """As opposed to a column of totals, or several rows that the text dwells on."""
    is_one_row = len({line.labels[:1] for line in lines}) == 1 and lines[0] in sheet.rows
    return is_one_row or all(line.is_own for line in lines)


def _is_plain(defeat: Defeat) -> bool:
    """Whether nothing sets the better number apart, and its direction is beyond doubt."""
    contest = defeat.contest
    is_directed = contest.stated_direction or contest.ahead(-defeat.direction)
    # The first or the last line may be there for reference, if it is never bold.
    first, *_, last = contest.entries
    competes = defeat.best.has_bold or defeat.best not in (first, last)
    return bool(is_directed) and competes and defeat.best.group == defeat.leader.group


def _slip(defeat: Defeat, kept: int, is_certain: bool) -> Slip:
    number, better = defeat.number, defeat.contest.entries[defeat.best]
    sign, word = (">", "higher") if defeat.direction > 0 else ("<", "lower")
    return Slip(
        "highlight",
        number,
        f"{number.text} is bold for {named(defeat.leader, defeat.contest.line)}, "
        f"but {named(defeat.best)} has {better.text}",
        f"{better.text} {sign} {number.text}, and {word} is better here",
        (better,),
        f"bold marks the best in {plural(kept, 'other comparison')} of this table"
        if kept
        else None,
        is_certain,
    )
