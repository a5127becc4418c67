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
    digits = (typed or "").strip()
    return (
        min(max(int(digits), 1), limits.TABLE_SPAN) if digits.isdecimal() and len(digits) < 9 else 1
    )


def lay_out(rows: list[list[Cell]], has_placeholders: bool = False) -> list[list[Text]]:
    """In HTML a spanned cell is left out of later rows; in LaTeX an empty one stands in for it."""
    grid: list[list[Text]] = []
    hanging: dict[int, tuple[Text, int]] = {}
    for index, cells in enumerate(rows):
        covered = {column: text for column, (text, last) in hanging.items() if last >= index}
        row: list[Text] = []
        for cell in cells:
            while not has_placeholders and len(row) in covered:
                row.append(covered[len(row)])
            for _ in range(cell.columns if len(row) < limits.TABLE_SPAN else 1):
                if cell.rows > 1:
                    hanging[len(row)] = cell.text, index + cell.rows - 1
                row.append(cell.text or covered.get(len(row), cell.text))
        while len(row) in covered:
            row.append(covered[len(row)])
        grid.append(row)
    return [row for row in grid if any(row)]
