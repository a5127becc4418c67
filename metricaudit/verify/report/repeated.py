"""A row or column that two tables share, but for a cell."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from metricaudit.claims.sheets.model import Line, Number, Sheet
from metricaudit.claims.sheets.names import pieces
from metricaudit.core.phrasing import plural
from metricaudit.verify.report.likeness import chance_of, may_be_one
from metricaudit.verify.report.slips import Slip, named

_MOST_COPIES = 6  # a value that stands in more cells than this ties no two of them
_MOST_CHANCE = 0.3


class _Side(NamedTuple):
    sheet: Sheet
    is_row: bool
    line: Line

    @property
    def cells(self) -> dict[str, tuple[Line, Number]]:
        """By the name of the line that crosses each, where no other has that name."""
        crossing = self.sheet.columns if self.is_row else self.sheet.rows
        names = {at: "".join(pieces(crossing[at].name)) for at in self.line.numbers}
        counts = Counter(names.values())
        return {
            name: (crossing[at], self.line.numbers[at])
            for at, name in names.items()
            if name and counts[name] == 1
        }


def repeated_slips(sheets: Sequence[Sheet]) -> Iterator[Slip]:
    copies: dict[float, list[tuple[_Side, _Side]]] = defaultdict(list)
    for sheet in sheets:
        for row in sheet.rows:
            for at, number in row.numbers.items():
                if number.step < 1 and number.printed.digits > 2:
                    sides = _Side(sheet, True, row), _Side(sheet, False, sheet.columns[at])
                    copies[number.value].append(sides)
    shared = Counter(
        pair
        for places in copies.values()
        if len(places) <= _MOST_COPIES
        for first, second in combinations(places, 2)
        if first[0].sheet.position != second[0].sheet.position
        for pair in product(first, second)
    )
    for (first, second), count in shared.items():
        # Tables of one layout hold different experiments, which may share a baseline's scores.
        if count > 1 and first.sheet.layout != second.sheet.layout:
            yield from _slips(first, second)


def _slips(first: _Side, second: _Side) -> Iterator[Slip]:
    earlier, later = first.cells, second.cells
    pairs = [(earlier[name][1], *cell) for name, cell in later.items() if name in earlier]
    # Each table has its own baseline for a change, and may average other columns.
    is_same_mean = list(earlier) == list(later)
    differing = [
        (old, crossing, new)
        for old, crossing, new in pairs
        if not (may_be_one(old, new) or crossing.is_change)
        and (is_same_mean or not (crossing.is_mean or crossing.says("pooled")))
    ]
    same = {old.value: old for old, _, new in pairs if old.value == new.value}
    digits = sum(number.printed.digits - 1 for number in same.values() if number.step < 1)
    is_namesake = bool(set().union(*first.line.names[:1]) & set().union(*second.line.names[:1]))
    if len(differing) != 1 or len(same) < 2 or digits < (6 if is_namesake else 10):
        return
    for old, crossing, new in differing:
        # A method's own row may stand for one result, but a column holds methods of any set-up.
        if chance_of(new, old) < _MOST_CHANCE * (3 if first.is_row else 1):
            yield Slip(
                "contradiction",
                new,
                f"{named(second.line, crossing)} is {new.text} here, "
                f"but {old.text} in another table",
                f"{new.text} ≠ {old.text}",
                (old,),
                f"both agree on {plural(len(same), 'other cell')} of {named(second.line)}",
                cause=(first.sheet, second.sheet),
            )
