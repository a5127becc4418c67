"""Excel workbooks."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Collection
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Column, Labels, cell_text
from metricaudit.predictions.readers.header import (
    SAMPLE_ROWS,
    TITLE_ROWS,
    expected_keys,
    find_header,
    hits_in,
)
from metricaudit.predictions.readers.table import (
    LoadedTable,
    Table,
    by_position,
    empty_file,
    header_key,
)

Cells = list[list[Any]]

# A cell that holds something, as in <c r="AB12" t="n">. One that is only styled closes itself.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})([0-9]{1,12})["'](?![^<>]{0,200}/>)""")


def read_excel(source: Source, declared: Collection[str], sheet: str | None) -> Table:
    sheets = _sheets(source, sheet)
    if not sheets:
        raise empty_file(source)
    expected = expected_keys(declared)
    hits = {
        name: max(hits_in(map(cell_text, row), expected) for row in cells[:TITLE_ROWS])
        for name, (_, cells) in sheets.items()
    }
    best = [name for name in sheets if hits[name] == max(hits.values())]
    if len(best) > 1:
        help = f"Say which with `sheet:` in its entry: {listed(best, 'or', most=20)}."
        raise AuditError("more than one sheet could hold the predictions", source.location, help)
    return _table(source, *sheets[best[0]], declared)


def sheets_with_rows(source: Source) -> list[str]:
    """The names of the sheets that hold more than a header."""
    return [name for name, (_, cells) in _sheets(source, None).items() if len(cells) > 1]


def _sheets(source: Source, wanted: str | None) -> dict[str, tuple[int, Cells]]:
    """Each sheet that holds anything: the rows above its first, and its cells."""
    from python_calamine import CalamineWorkbook

    is_zipped = source.suffix != ".xls" or source.head(2) == b"PK"
    data = source.read_office_file() if is_zipped else source.read_bytes(limits.REPORT_BYTES)
    sheets, total = {}, 0
    with reading_as("spreadsheet", source.name):
        if is_zipped:
            _limit_area(data, source.name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        if wanted is not None:
            alike = [name for name in names if header_key(name) == header_key(wanted)]
            if not alike:
                help = f"Its sheets are {listed(names, most=20)}."
                raise AuditError(f"there is no sheet `{wanted}`", source.location, help)
            names = [wanted] if wanted in alike else alike
        for name in names:
            sheet = book.get_sheet_by_name(name)
            total += sheet.height * sheet.width
            limits.enforce(total, limits.SHEET_CELLS, "cells", source.name)
            if cells := sheet.to_python(skip_empty_area=True):
                sheets[name] = (sheet.start or (0, 0))[0], cells
    return sheets


def _limit_area(data: bytes, path: str) -> None:
    """The parser makes room for the whole rectangle that two far-apart cells span."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = set(archive.namelist())
    if "xl/workbook.xml" not in parts or not parts.isdisjoint(("content.xml", "xl/workbook.bin")):
        raise AuditError(
            "this is not an Excel workbook", Location(path), "Save it as .xlsx or CSV."
        )
    for member in archive.infolist():
        limits.enforce(member.file_size, limits.UNZIPPED_XML_BYTES, "unzipped bytes", path)
        with archive.open(member) as file:
            markup = file.read(member.file_size)
        letters, rows = set(), 0
        for cell in _FILLED_CELL.finditer(markup):
            letters.add(cell[1])
            rows = max(rows, int(cell[2]))
        help = "Delete the stray cells far from the table, or save it as CSV."
        area = rows * max(map(_column_number, letters), default=0)
        limits.enforce(area, limits.SHEET_CELLS, "cells", path, help)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _table(source: Source, above: int, cells: Cells, declared: Collection[str]) -> Table:
    top = [[cell_text(cell) for cell in row] for row in cells[:SAMPLE_ROWS]]
    start, header = find_header(top, declared, source)
    repeated = cells[start - 1] if header and not header[-1].isdigit() else None
    kept = [
        index
        for index in range(start, len(cells))
        if cells[index] != repeated and any(cell_text(cell).strip() for cell in cells[index])
    ]

    def column_at(position: int, _: bool) -> Column:
        return Labels.of(cell_text(cells[index][position]) for index in kept)

    names = header or by_position(len(cells[0]))
    table = LoadedTable(source, names, column_at, lambda row: above + kept[row] + 1)
    table.is_bare = header is None
    return table
