"""Lay out cells that span columns and rows."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from metricaudit.core import limits
from metricaudit.documents.model import Table
from metricaudit.documents.sizes import enforce_cells
from metricaudit.documents.text import Text


@dataclass
class Cell:
    text: Text
    columns: int = 1
    rows: int = 1


def span(typed: str | None) -> int:
    """A huge span is an idiom for "the whole row", so it is cut down and not refused."""
    digits = (typed or "").strip()
    return min(max(int(digits[:9]), 1), limits.TABLE_SPAN) if digits.isdecimal() else 1


class Layout:
    """The tables of one file, which share one limit on their cells."""

    def __init__(self, path: str) -> None:
        self._path, self._cells = path, 0

    def table(
        self,
        rows: list[list[Cell]],
        header_rows: int = 0,
        ruled: Collection[int] = (),
        has_placeholders: bool = False,
    ) -> Table:
        """An empty row is left out, and parts its neighbours as a rule does."""
        grid = self._grid(rows, has_placeholders)
        kept = [index for index, row in enumerate(grid) if any(row)]
        rules = frozenset(
            place
            for place, index in enumerate(kept)
            if index in ruled or (place and kept[place - 1] < index - 1)
        )
        headers = sum(index < header_rows for index in kept)
        return Table([grid[index] for index in kept], headers or None, ruled=rules)

    def _grid(self, rows: list[list[Cell]], has_placeholders: bool) -> list[list[Text]]:
        """HTML leaves a spanned cell out of later rows; elsewhere an empty one stands in for it."""
        grid: list[list[Text]] = []
        tall: dict[int, tuple[Text, int]] = {}  # by column: a cell's text, and its last row
        for index, cells in enumerate(rows):
            tall = {column: (text, last) for column, (text, last) in tall.items() if last >= index}
            from_above = {column: text for column, (text, _) in tall.items()}
            self._cells += len(from_above) + sum(cell.columns for cell in cells)
            enforce_cells(self._cells, self._path)
            row: list[Text] = []
            for cell in cells:
                while not has_placeholders and len(row) in from_above:
                    row.append(from_above[len(row)])
                for _ in range(cell.columns):
                    if cell.rows > 1:
                        tall[len(row)] = cell.text, index + cell.rows - 1
                    row.append(cell.text or from_above.get(len(row), cell.text))
            while len(row) in from_above:
                row.append(from_above[len(row)])
            grid.append(row)
        return grid
