"""Find the header among the first rows of a text file or a sheet, if it has one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from metricaudit.core.resources import vocabulary
from metricaudit.core.source import Source
from metricaudit.predictions.numerals import MISSING_WORDS, is_list, is_number
from metricaudit.predictions.readers.table import by_position, empty_file, header_key

Row = Sequence[str]

SAMPLE_ROWS = 200
TITLE_ROWS = 30
_COLUMNS_TO_TRY = 50


def find_header(
    rows: Sequence[Row], declared: Collection[str], source: Source
) -> tuple[int, list[str] | None]:
    """The index of the first data row, and the header if there is one. Titles are passed over."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise empty_file(source)
    names = expected_keys(declared)
    hits = [hits_in(row, names) for row in rows[:TITLE_ROWS]]
    usual = Counter(count for count in reversed(filled) if count).most_common(1)[0][0]
    first = next(i for i, count in enumerate(filled) if _fills(rows[i], count, usual))
    is_named = names is not _usual_keys()
    if max(hits) > (0 if is_named else 1):
        # A title may repeat one column's name, so the fuller row wins a tie.
        first = max(range(len(hits)), key=lambda i: (hits[i], min(filled[i], usual), -i))
    elif not _is_header(rows[first], rows[first + 1 :], source.suffix == ".txt"):
        numbers = (i for i in range(first) if filled[i] and _are_numbers(rows[i]))
        return next(numbers, first), None  # a row with blanks is no title
    return first + 1, [cell.strip().removeprefix("# ") for cell in rows[first]]


def expected_keys(declared: Collection[str]) -> set[str]:
    """What a header is likely to hold: the declared columns, or else the usual names."""
    return {header_key(n) for n in declared if n and not is_number(n)} or _usual_keys()


def hits_in(names: Iterable[str], expected: set[str]) -> int:
    return len(expected.intersection(header_key(name) for name in names if len(name) < 1000))


@cache
def _usual_keys() -> set[str]:
    certain = vocabulary("columns")["certain"]
    return {header_key(name) for names in certain.values() for name in names} - {"true", "y"}


def _fills(row: Row, count: int, usual: int) -> bool:
    unnamed_index = len(row) > 1 and not row[0].strip()
    return count > 0 and count + unnamed_index >= min(usual, max(2, (usual + 2) // 2))


def _is_header(row: Row, rest: Sequence[Row], plain: bool) -> bool:
    """`plain` is for a .txt file, which seldom has a header."""
    cells = [cell.strip() for cell in row]
    body = [other for other in rest if "".join(other).strip()]
    if len(cells) > 1 and cells == ["", *by_position(len(cells) - 1)]:
        return True
    is_numbered = cells == by_position(len(cells))
    cells = cells[:_COLUMNS_TO_TRY]
    below = [[other[i].strip() for other in body if i < len(other)] for i in range(len(cells))]
    if is_numbered and body:
        # pandas numbers unnamed columns, which only shows above values that are not whole numbers.
        whole = (all(cell.lstrip("-").isdigit() for cell in column[:5]) for column in below)
        return not plain and not any(whole)
    names = [i for i, cell in enumerate(cells) if _may_be_name(cell, below[i])]
    if any(_are_numbers(below[i]) for i in names):
        return True
    is_list_of_labels = plain and len(cells) == 1
    if hits_in((cells[i] for i in names), _usual_keys()):
        is_unclear = cells[0].lower() in vocabulary("cells")["header_or_label"]
        return not (is_list_of_labels and is_unclear)
    if is_list_of_labels:
        return False
    has_unnamed_index = len(cells) > 1 and not cells[0]
    return len(names) == sum(map(bool, cells)) or (has_unnamed_index and bool(names))


def _may_be_name(cell: str, column: Row) -> bool:
    """Whether a cell is text that does not come again in the column below it."""
    if cell.lower() == "true":  # a usual name of the truth
        return {"true", "false"}.isdisjoint(map(str.lower, column))
    return bool(cell) and not _is_value(cell) and cell not in column


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_list(cell) or cell.lower() in ("true", "false", *MISSING_WORDS)


def _are_numbers(cells: Row) -> bool:
    return all(_is_value(cell) for cell in cells if cell.strip())
