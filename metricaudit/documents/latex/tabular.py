"""The rows of a LaTeX table."""

from __future__ import annotations

from metricaudit.core.resources import vocabulary
from metricaudit.documents.latex.tokens import Stream, Token, typed
from metricaudit.documents.merged_cells import Cell, span

_NESTING = {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}


def split_rows(body: list[Token]) -> tuple[list[list[list[Token]]], int]:
    """Rows of cells, and how many rows stand above the first `\\midrule`."""
    rows: list[list[list[Token]]] = [[[]]]
    depth = header_rows = 0
    stream = Stream(body)
    for token in stream:
        value = token.value
        depth += _NESTING.get(value, 0)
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


def ruled_rows(rows: list[list[list[Token]]]) -> set[int]:
    """A rule is typed at the start of the row below it."""
    rules = {f"\\{name}" for name in vocabulary("latex")["rules"]}
    return {
        index for index, row in enumerate(rows) if any(token.value in rules for token in row[0])
    }


def split_spans(tokens: list[Token]) -> tuple[list[Token], int, int]:
    """A cell's content, and how many columns and rows it spans. Rows upwards count negative."""
    content, columns, rows = [], 1, 1
    stream = Stream(tokens)
    for token in stream:
        if token.value == r"\multicolumn":
            columns = span(typed(stream.argument()))
            stream.argument()
        elif token.value == r"\multirow":
            stream.option()
            count = typed(stream.argument())
            rows = -span(count[1:]) if count.startswith("-") else span(count)
            stream.skip("[{[")
        else:
            content.append(token)
    return content, columns, rows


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
