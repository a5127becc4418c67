"""The rows of a LaTeX table."""

from __future__ import annotations

from metricaudit.documents.latex.macros import Stream, Token
from metricaudit.documents.merged_cells import Cell


def split_rows(body: list[Token]) -> tuple[list[list[list[Token]]], int]:
    """Rows of cells, and how many rows stand above the first `\\midrule`."""
    rows: list[list[list[Token]]] = [[[]]]
    depth = header_rows = 0
    stream = Stream(body)
    for token in stream:
        value = token.value
        depth += (value in ("{", r"\begin")) - (value in ("}", r"\end"))
        if depth <= 0 and value in ("\\\\", r"\tabularnewline"):
            stream.option()
            rows.append([[]])
        elif depth <= 0 and value == "&":
            rows[-1].append([])
        elif value == r"\endfirsthead":  # a longtable gives its header twice
            stream.until(r"\endhead")
        else:
            rows[-1][-1].append(token)
            if value == r"\midrule" and not header_rows:
                header_rows = len(rows) - 1
    return rows, header_rows if header_rows <= 4 else 0


def raise_labels(rows: list[list[Cell]]) -> None:
    """`\\multirow{-3}` is typed in the last of its rows."""
    for index, row in enumerate(rows):
        for column, cell in enumerate(row):
            if cell.rows < 0:
                cell.rows = -cell.rows
                first = rows[max(index - cell.rows + 1, 0)]
                if column < len(first) and not first[column].text:
                    first[column], row[column] = cell, first[column]
                else:
                    cell.rows = 1
