"""Lay out cells that span columns and rows."""

from __future__ import annotations

from dataclasses import dataclass

from metricaudit.core import limits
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


def enforce_cells(count: int, path: str) -> None:
    limits.enforce(count, limits.TABLE_CELLS, "table cells", path)


class Layout:
    """The tables of one file, which share one limit on their cells."""

    def __init__(self, path: str) -> None:
        self._path, self._cells = path, 0

    def grid(self, rows: list[list[Cell]], has_placeholders: bool = False) -> list[list[Text]]:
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
        return [row for row in grid if any(row)]
