"""Quick counts, which refuse a report past a limit before its slow reading starts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from metricaudit.core import limits

# What ends a cell: a mark, the end of a line, or a gap. In HTML, what starts one.
_CELL = r"(?<=[^\n])(?: *+(?:\|[ \r]*+\n|[{marks}\t\n]) *+| {{2,}}+)|<t[dh][ >]"
# Markdown fills every row of a table up to the width of the rule under its header.
_MARKDOWN_TABLE = re.compile(r"(?m)^(?=[ |:]*+-)([ |:-]*+)\r?\n((?:[ \t]*+\S.*+\n)++)")


def enforce_cells(count: int, path: str) -> None:
    limits.enforce(count, limits.TABLE_CELLS, "table cells", path)


def enforce_characters(count: int, path: str) -> None:
    limits.enforce(count, limits.REPORT_CHARACTERS, "characters", path)


def enforce_on_text(text: str, path: str, marks: str = "|&") -> None:
    """No prose within the limit on characters has that many `marks`, gaps and lines."""
    enforce_characters(len(text), path)
    if len(text) > limits.TABLE_CELLS:
        cells = re.finditer(_CELL.format(marks=marks), text)
        enforce_cells(sum(1 for _ in islice(cells, limits.TABLE_CELLS + 1)), path)
    tables = (table.groups() for table in _MARKDOWN_TABLE.finditer(text))
    sizes = (len(re.findall("-+", rule)) * rows.count("\n") for rule, rows in tables if "|" in rule)
    enforce_cells(sum(sizes), path)


def enforce_on_xml(roots: Iterable[Any], path: str) -> None:
    """Word and PowerPoint both call a cell `tc` and a piece of text `t`."""
    cells = characters = 0
    for root in roots:
        cells += sum(1 for _ in root.iter("{*}tc"))
        enforce_cells(cells, path)
        characters += sum(len(piece.text or "") for piece in root.iter("{*}t"))
        enforce_characters(characters, path)
