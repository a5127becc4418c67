"""CSV, TSV and plain text.

The csv module reads every file exactly and knows its lines. A large file tries Arrow first.
"""

from __future__ import annotations

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import numpy as np

from metricaudit.core import limits, progress
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.predictions.columns import Column, Labels, Pieces, concatenate
from metricaudit.predictions.numerals import shows_decimal_comma
from metricaudit.predictions.readers.dialect import ONE_COLUMN, SPACES, find_dialect
from metricaudit.predictions.readers.header import SAMPLE_ROWS, find_header
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import Table, Wanted, by_position

# Below this, importing Arrow takes longer than it saves.
LARGE_BYTES = 2 * limits.MB
_CHUNK_CELLS = 200_000
_UNDECODED = re.compile("[\udc80-\udcff]")

Record = tuple[int, list[str]]  # a row's first line, and its cells


class DelimitedTable(Table):
    def __init__(self, stream: Stream, declared: Collection[str]) -> None:
        csv.field_size_limit(limits.LINE_BYTES)
        self._stream, source = stream, stream.source
        lines = list(islice(io.StringIO(stream.start, newline=""), 10 * SAMPLE_ROWS))
        with reading_as("table", source.name):
            self._dialect = find_dialect(lines, declared, stream.suffix == ".txt")
            reader = self._dialect.reader(lines)
            sample = [(row, reader.line_num) for row in islice(reader, SAMPLE_ROWS)]
        rows = [row for row, _ in sample]
        limits.enforce(max(map(len, rows), default=0), limits.COLUMNS, "columns", source.name)
        start, header = find_header(rows, declared, source)
        self._lines_above = sample[start - 1][1] if start else 0
        self._header_row = rows[start - 1] if header else None
        self._sample = [row for row in rows[start:] if row]
        # Between commas, one cell too many is more likely half of a number, and R quotes its names.
        may_be_r = self._dialect.delimiter != "," or lines[-1].startswith('"')
        if header and may_be_r and _has_row_names(header, self._sample):
            header = ["", *header]
        self._has_bare_returns = any(line.endswith("\r") for line in lines[:-1])
        # The rows that do not stand on the line after the row before, and the lines they stand on.
        self._jumps: tuple[list[int], list[int]] | None = None
        self.is_bare = header is None
        cells = (cell for row in self._sample for cell in row[:100])
        self.decimal_comma = shows_decimal_comma(cells, self._dialect.delimiter == ";")
        super().__init__(source, header or by_position(max(map(len, self._sample[:2]))))

    def read(self, wanted: Wanted) -> dict[int, Column]:
        with reading_as("table", self.source.name):
            columns = self._read_with_arrow(wanted) if self._suits_arrow() else None
            return columns or self._read_exactly(wanted)

    def line(self, row: int) -> int:
        if self._jumps is None:
            with reading_as("table", self.source.name):
                self._read_exactly({})
        assert self._jumps is not None
        rows, lines = self._jumps
        last = bisect_right(rows, row) - 1
        return lines[last] + row - rows[last]

    def header_place(self) -> Location:
        return Location(self.source.name, max(self._lines_above, 1))

    def _suits_arrow(self) -> bool:
        least = LARGE_BYTES // 32 if self.is_one_of_many else LARGE_BYTES
        return (
            self._stream.size >= least
            and self._dialect.has_quotes
            and self._dialect.delimiter != SPACES
            and not self._has_bare_returns
            and not self._stream.encoding.startswith("utf_16")
        )

    def _read_with_arrow(self, wanted: Wanted) -> dict[int, Column] | None:
        from metricaudit.predictions.readers import large_csv

        stream, pieces, lines = self._stream, {position: Pieces() for position in wanted}, 0
        plain = {at: numeric and self._has_plain_numbers(at) for at, numeric in wanted.items()}
        marks = self._dialect.delimiter, self.decimal_comma
        with stream.open() as file, progress.reading(self.source.name, stream.size) as update:
            for _ in range(self._lines_above):
                file.readline()
            try:
                for block in large_csv.blocks_of(file):
                    lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                    columns = large_csv.parse(stream.as_utf8(block), self.header, plain, *marks)
                    for position, column in columns.items():
                        pieces[position].add(column, file.tell() / stream.size)
                    update(file.tell() / stream.size)
            except (large_csv.Irregular, UnicodeError):
                return None
        columns = {position: column.whole() for position, column in pieces.items()}
        if all(len(column) == lines for column in columns.values()):
            self._jumps = [0], [self._lines_above + 1]
        return columns

    def _has_plain_numbers(self, position: int) -> bool:
        """Lists and percentages are read as text, and turned into numbers later."""
        cells = (row[position] for row in self._sample if position < len(row))
        return all(set(cell).isdisjoint("[(%") for cell in cells)

    def _read_exactly(self, wanted: Wanted) -> dict[int, Column]:
        parts: dict[int, list[Column]] = {position: [] for position in wanted}
        rows, lines, done = [0], [self._lines_above + 1], 0
        with self._records() as records:
            while chunk := list(islice(records, _CHUNK_CELLS // len(self.header) + 1)):
                for row, (line, _) in enumerate(chunk, done):
                    if line - lines[-1] != row - rows[-1]:
                        rows.append(row)
                        lines.append(line)
                done += len(chunk)
                for position, numeric in wanted.items():
                    parts[position].append(self._column(chunk, position, numeric))
        self._jumps = rows, lines
        return {position: concatenate(chunks) for position, chunks in parts.items()}

    def _column(self, chunk: list[Record], position: int, numeric: bool) -> Column:
        cells = [row[position] if position < len(row) else "" for _, row in chunk]
        if numeric and not self.decimal_comma:
            with suppress(ValueError):
                return np.array(cells, float)
        labels = Labels.of(cells)
        if _UNDECODED.search("".join(labels.names)):
            line, _ = chunk[next(i for i, cell in enumerate(cells) if _UNDECODED.search(cell))]
            place = Location(self.source.name, line)
            raise AuditError("this line is in another encoding", place, "Save the file as UTF-8.")
        return labels

    @contextmanager
    def _records(self) -> Iterator[Iterator[Record]]:
        with self._stream.lines() as lines:
            yield self._rows_in(islice(lines, self._lines_above, None))

    def _rows_in(self, lines: Iterator[str]) -> Iterator[Record]:
        """The data rows. A row with nothing in it is not one, nor is the header over again."""
        if self._dialect.delimiter == ONE_COLUMN:
            # pandas writes a blank as "" where it would leave an empty line.
            lines = ('"\0"\n' if line.strip() == '""' else line for line in lines)
        reader = self._dialect.reader(lines, strict=True)
        width, line = len(self.header), self._lines_above + 1
        try:
            for row in reader:
                # Old DOS programs end a file with \x1a.
                if "".join(row).strip() not in ("", "\x1a") and row != self._header_row:
                    if len(row) > width and "".join(row[width:]).strip():
                        raise self._too_long(row, line)
                    yield line, [""] if row == ["\0"] else row
                line = self._lines_above + reader.line_num + 1
        except csv.Error as error:
            place, help = Location(self.source.name, line), "Look for a stray quotation mark."
            raise AuditError(f"not a readable row: {error}", place, help) from error

    def _too_long(self, row: list[str], line: int) -> AuditError:
        return AuditError(
            f"this row has {len(row)} cells, but the table has {len(self.header)} columns",
            Location(self.source.name, line),
            "Put quotes around cells that hold the delimiter, such as decimal commas.",
        )


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table gives each row a name, and the header no cell for it."""
    is_one_longer = all(len(row) == len(header) + 1 and row[-1].strip() for row in rows)
    return is_one_longer and len({row[0] for row in rows}) == len(rows) > 2
