"""The entries of a CSV or TSV file: a row per model, per metric or per epoch."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from metricaudit.core import limits
from metricaudit.core.errors import reading_as
from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import (
    are_examples,
    at_time,
    clock_of,
    described,
    is_label,
    labels_of,
)
from metricaudit.evidence.logs.words import is_one_of, names_metric
from metricaudit.predictions.numerals import shows_decimal_comma
from metricaudit.predictions.readers.dialect import find_dialect

Row = dict[str, str]

_SAMPLE_LINES = 100
_MOST_DETAILS = 10
_DECIMAL_COMMA = re.compile(r"[\d\s.,%±+\-eE]*,\d[\d\s.,%±+\-eE]*")


def parse_rows(text: str, path: str) -> list[Row]:
    """Each row by its header. A script that appends may repeat the header, or begin a new one."""
    rows: list[Row] = []
    header: list[str] = []
    cells_by_line = _cells(text, path)
    is_under_header = False
    for cells, following in pairwise([*cells_by_line, []]):
        is_text = is_under_header and all(number_in(cell) is None for cell in cells)
        if is_text and not cells[0] and len(cells) == len(header):
            # pandas gives each level of its columns a line.
            levels = zip(header, cells, strict=True)
            header = _distinct([f"{upper.strip()} {lower}".strip(" -") for upper, lower in levels])
        elif is_under_header := _is_header(cells, following, header):
            if len(rows) < _MOST_DETAILS and not _names_any_metric(rows):
                rows.clear()  # the details of an export
            # pandas heads the values of a Series with a 0.
            header = _distinct(["", ""] if cells == ["", "0"] else cells)
        elif any(cells[1:]) or len(header) == 1:
            header = header or _distinct([""] * len(cells))
            # R writes no header above the names of its rows.
            fields = ["", *header] if len(cells) == len(header) + 1 and cells[-1] else header
            rows.append(dict(zip(fields, cells, strict=False)))
    return rows


def table_entries(rows: Sequence[Row]) -> Iterator[Entry]:
    if not rows or are_examples(rows):
        return
    first = next(iter(rows[0]), "")
    leading = [row.get(first, "") for row in rows]
    is_index = is_one_of(first, "indexes") and all(map(str.isdecimal, leading))
    # In a classification report, classes 0 and 1 stand above `accuracy`.
    has_labels = not is_one_of(first, "epochs", "steps") and _are_labels(leading)
    is_history = not has_labels and _is_bare_history(rows)
    is_report = any(
        is_one_of(name, "report_averages") for row in rows[-3:] for name in (*row, *row.values())
    )
    for index, row in enumerate(rows):
        cells = {field: cell for field, cell in row.items() if field != first or not is_index}
        clock = {"epoch": index + 1.0} if is_history else clock_of(cells)
        labels = {} if is_history else labels_of(cells, is_row=True)
        if has_labels and leading[index]:
            labels = {first: leading[index]} | labels
        place = Place(_row_key(labels, clock, index, len(rows)), tuple(labels.values()))
        entries = _row_entries(cells, at_time(place, clock), {*labels, *clock})
        yield from _without_filling(entries) if is_report else entries


def _row_entries(row: Row, place: Place, used: Collection[str]) -> Iterator[Entry]:
    is_timed = place.epoch is not None or place.step is not None
    for field, cell in row.items():
        if cell and field not in used:
            name = field.strip()
            shown = name if is_timed or not name else f"column {name}"
            yield from place.under(name, ", ", shown).entries(cell)


def _without_filling(entries: Iterable[Entry]) -> Iterator[Entry]:
    """pandas fills a report's whole `accuracy` row or column with the accuracy, support too."""
    for entry in entries:
        if not any(is_one_of(name, "report_totals") for name in entry.names):
            yield entry
        elif not any(is_one_of(name, "report_fillings") for name in entry.names):
            names = (name for name in entry.names if not is_one_of(name, "report_columns"))
            yield entry._replace(names=tuple(names))


def _cells(text: str, path: str) -> list[list[str]]:
    lines = [line for line in io.StringIO(text.lstrip("\ufeff"), newline="") if line.strip()]
    with reading_as("table", path):
        dialect = find_dialect(lines[:_SAMPLE_LINES], (), plain=False)
        rows = [[cell.strip() for cell in row] for row in dialect.reader(lines)]
    limits.enforce(sum(map(len, rows)), limits.LOG_ENTRIES, "cells", path)
    sample = (cell for row in rows[:_SAMPLE_LINES] for cell in row)
    if shows_decimal_comma(sample, dialect.delimiter == ";"):
        rows = [list(map(_with_decimal_point, row)) for row in rows]
    return [row for row in rows if any(row)]


def _with_decimal_point(cell: str) -> str:
    return cell.replace(".", "").replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def _is_header(cells: Sequence[str], following: Sequence[str], header: Sequence[str]) -> bool:
    numbers = [cell for cell in cells if number_in(cell) is not None]
    if header and numbers:
        return False
    if header:
        # Not `scoring,f1` among pairs, nor `SVM,f1,NaN` in a long table.
        is_full = all(
            is_label(cell)
            for cell, field in zip(cells[1:], header[1:], strict=False)
            if field.strip()
        )
        starts_table = (
            len(cells) != len(header) or cells[0] == header[0] or is_one_of(cells[0], "subjects")
        )
        heads_numbers = any(
            names_metric(cell) or is_one_of(cell, "plain_values") for cell in cells[1:]
        )
        return is_full and starts_table and heads_numbers
    if not any(cells[1:]) and any(following[1:]):
        return False  # a title
    # Classes and folds head columns as whole numbers. `accuracy,0.9` is no header.
    are_whole = all(map(str.isdecimal, numbers)) and not names_metric(cells[0])
    return not numbers or (are_whole and (not cells[0] or len(numbers) > 1))


def _names_any_metric(rows: Sequence[Row]) -> bool:
    return any(names_metric(text) for row in rows for text in (*row, *row.values()))


def _distinct(header: Sequence[str]) -> list[str]:
    """Trailing spaces keep apart the columns that share a name."""
    seen: Counter[str] = Counter()
    fields = []
    for name in header:
        fields.append(name + " " * seen[name])
        seen[name] += 1
    return fields


def _are_labels(cells: Sequence[str]) -> bool:
    return any(number_in(cell) is None and is_label(cell) for cell in cells)


def _is_bare_history(rows: Sequence[Row]) -> bool:
    """As `DataFrame(history.history).to_csv()` writes one, with no column of epochs."""
    return (
        len(rows) > 2
        and any(is_one_of(field, "training_losses") for field in rows[0])
        and not any(is_one_of(field, "epochs", "steps") for field in rows[0])
        and all(is_one_of(field, "learning_rates") for field in labels_of(rows[0], is_row=True))
    )


def _row_key(labels: Mapping[str, str], clock: Mapping[str, float], index: int, rows: int) -> str:
    if labels or clock:
        return ("" if clock else "row ") + described(labels.values(), clock)
    return f"row {index + 1}" if rows > 1 else ""
