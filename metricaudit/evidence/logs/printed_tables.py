"""A table in plain text, as `classification_report`, pandas and tabulate print one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import at_time, clock_of, labels_of
from metricaudit.evidence.logs.words import is_one_of, names_metric

# What labels a row and stands under no column, and the cell under each column.
Row = tuple[list[str], dict[str, str]]

_GAP = re.compile(r" ?[|│\t] ?| {2,}")
_WORD = re.compile(r"\S+")


def is_header(line: str) -> bool:
    words = line.split()
    is_spaced = bool(_GAP.search(line)) or _heads_report(line)
    return is_spaced and len(words) > 1 and any(map(names_metric, words))


def row_entries(line: str, header: str, place: Place) -> Iterator[Entry]:
    found = header and (
        _report_row(line, header) or _right_aligned(line, header) or _by_gaps(line, header)
    )
    if not found:
        return
    leading, row = found
    labels, clock = labels_of(row, is_row=True), clock_of(row)
    names = [*leading, *labels.values()]
    has_index = len(names) + len(clock) > 1 and bool(leading) and leading[0].isdecimal()
    for name in names[has_index:]:
        place = place.under(name, ", ")
    for column, cell in row.items():
        if column not in labels and column not in clock:
            yield from at_time(place, clock).under(column, ", ").entries(cell)


def _heads_report(header: str) -> bool:
    return all(is_one_of(word, "report_columns") for word in header.split())


def _report_row(line: str, header: str) -> Row | None:
    """Read by its words, since a report that was pasted or stripped is no longer aligned."""
    words, columns = line.split(), header.split()
    if not _heads_report(header):
        return None
    if len(words) == 3 and is_one_of(words[0], "report_totals") and len(columns) > 2:
        return [], {words[0]: words[1], columns[-1]: words[2]}
    label, cells = words[: -len(columns)], words[-len(columns) :]
    if not label or any(number_in(cell) is None for cell in cells):
        return None
    return [" ".join(label)], dict(zip(columns, cells, strict=True))


def _right_aligned(line: str, header: str) -> Row | None:
    """Where each number ends with its header, one space may part two headers."""
    ends = {word.end() for word in _WORD.finditer(header)}
    words, cells = list(_WORD.finditer(line)), []
    if len(line) != len(header):
        return None
    while words and words[-1].end() in ends and _is_value(words[-1][0]):
        cell = words.pop()
        start = words[-1].end() if words else 0
        cells.append((_cells(header[start : cell.end()])[-1], cell[0]))
    start = words[-1].end() if words else 0
    rest = header[: cell.end()].removesuffix(cells[-1][0]) if cells else header
    is_cut = header[max(start - 1, 0) : start + 1].isalnum() and start > 0
    if not cells or is_cut or any(map(names_metric, rest.split())):
        return None
    return _cells(line[:start]), dict(reversed(cells))


def _by_gaps(line: str, header: str) -> Row | None:
    """The columns are counted from the right, and what is left over labels the row."""
    cells, columns = _cells(line), _cells(header)
    spare = len(cells) - len(columns)
    if spare not in (0, 1) or len(columns) < 2 or any(cell.endswith((":", "=")) for cell in cells):
        return None
    return cells[:spare], dict(zip(columns, cells[spare:], strict=True))


def _is_value(word: str) -> bool:
    return number_in(word) is not None or word == "NaN"


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _GAP.split(line) if cell.strip()]
