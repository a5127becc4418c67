"""CSV, TSV and plain text, gzipped or not.

The csv module reads every file exactly and knows its lines. pandas is a fast lane for large files
that are regular, and hands over to the csv module at the first irregular row.
"""

from __future__ import annotations

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any, cast

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.core.progress import watched
from metricaudit.core.source import Source, decode
from metricaudit.predictions.columns import Column, Labels, concatenate
from metricaudit.predictions.table import Table, Wanted, by_position, find_header

FAST_LANE_BYTES = 2 * limits.MB
_CHUNK_ROWS = 500_000
_SAMPLE_ROWS = 200
_ONE_COLUMN = "\x1f"  # a delimiter that no file holds


class DelimitedTable(Table):
    def __init__(self, source: Source, declared: Collection[str]) -> None:
        csv.field_size_limit(limits.LINE_BYTES)
        self.source = source
        with reading_as("table", source.name), self._bytes() as file:
            head = file.read(limits.LINE_BYTES)
        self._is_large = len(head) >= FAST_LANE_BYTES
        if len(head) == limits.LINE_BYTES:
            end = max(head.rfind(b"\n"), head.rfind(b"\r"))
            limits.enforce(len(head) - end, limits.LINE_BYTES, "bytes on a line", source.name)
            head = head[: end + end % 2]  # an even length keeps UTF-16 whole
        match = decode(head, source.name)
        self._encoding = "utf-8-sig" if match.encoding == "utf_8" else match.encoding
        sample = list(islice(io.StringIO(str(match), newline=""), 10 * _SAMPLE_ROWS))
        with reading_as("table", source.name):
            self._delimiter = _delimiter(sample)
            rows = list(islice(_reader(sample, self._delimiter), _SAMPLE_ROWS))
        self._start, header = find_header(rows, declared, source)
        self.is_bare = header is None
        self.decimal_comma = self._delimiter == ";"
        super().__init__(source, header or by_position(len(rows[self._start])))

    def read(self, wanted: Wanted) -> dict[int, Column]:
        with reading_as("table", self.source.name):
            try:
                return (self._is_large and self._read_fast(wanted)) or self._read_exactly(wanted)
            except UnicodeError as error:
                help = "Save it as UTF-8."
                raise AuditError("the file mixes encodings", self.source.location, help) from error

    def place(self, row: int) -> Location:
        line, _ = next(islice(self._records(), row, None))
        return Location(self.source.name, line)

    def header_place(self) -> Location:
        return Location(self.source.name, max(self._start, 1))

    @contextmanager
    def _bytes(self, show_progress: bool = False) -> Iterator[IO[bytes]]:
        with self.source.open() as raw, watched(raw, self.source.name, show_progress) as file:
            if self.source.suffix != ".gz":
                yield file
                return
            with gzip.open(file) as unzipped:
                yield cast("IO[bytes]", unzipped)

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """Each data row with its first line. Rows with nothing in them are not rows."""
        width = len(self.header)
        with self._bytes(self._is_large) as file:
            text = io.TextIOWrapper(file, self._encoding, newline="")
            reader = _reader(self._lines(text), self._delimiter, strict=True)
            line = 1
            try:
                for index, row in enumerate(reader):
                    if index >= self._start and (joined := "".join(row).strip()):
                        if len(row) != width:
                            row = self._padded(row, line)
                        if joined != "\x1a":  # the end-of-file mark of old DOS programs
                            yield line, row
                    line = reader.line_num + 1
            except csv.Error as error:
                place, help = Location(self.source.name, line), "Look for a stray quotation mark."
                raise AuditError(f"not a readable row: {error}", place, help) from error

    def _lines(self, text: IO[str]) -> Iterator[str]:
        total = 0
        while line := text.readline(limits.LINE_BYTES + 1):
            total += len(line)
            if len(line) > limits.LINE_BYTES or total > limits.UNZIPPED_BYTES:
                limits.enforce(len(line), limits.LINE_BYTES, "bytes on a line", self.source.name)
                self._limit_unzipped(total)
            yield line

    def _limit_unzipped(self, total: int) -> None:
        if self.source.suffix == ".gz":
            limits.enforce(total, limits.UNZIPPED_BYTES, "unzipped bytes", self.source.name)

    def _padded(self, row: list[str], line: int) -> list[str]:
        width = len(self.header)
        if "".join(row[width:]).strip():
            raise AuditError(
                f"this row has {len(row)} cells, but the table has {width} columns",
                Location(self.source.name, line),
                "Put quotes around cells that hold the delimiter, such as decimal commas.",
            )
        return row + [""] * (width - len(row))

    def _read_exactly(self, wanted: Wanted) -> dict[int, Column]:
        parts: dict[int, list[Column]] = {position: [] for position in wanted}
        records = self._records()
        while chunk := [row for _, row in islice(records, _CHUNK_ROWS // 10)]:
            for position, numeric in wanted.items():
                parts[position].append(_column([row[position] for row in chunk], numeric))
        return {p: concatenate(own) if own else Labels.of([]) for p, own in parts.items()}

    def _read_fast(self, wanted: Wanted) -> dict[int, Column] | None:
        import pandas as pd

        shape = self._count_cells()
        if shape is None:
            return None
        parts: dict[int, list[Column]] = {position: [] for position in wanted}
        with self._bytes(show_progress=True) as file:
            try:
                for chunk in pd.read_csv(
                    file,
                    sep=self._delimiter,
                    encoding=self._encoding.removesuffix("-sig") if self._start else self._encoding,
                    header=None,
                    skiprows=self._start,
                    # pandas only notices a row with too many cells when it reads every column.
                    usecols=list(wanted) if shape == "regular" else None,
                    dtype={p: float if numeric else "category" for p, numeric in wanted.items()},
                    na_filter=False,
                    skipinitialspace=True,
                    low_memory=False,
                    chunksize=_CHUNK_ROWS,
                ):
                    if shape != "regular" and chunk.shape[1] != len(self.header):
                        return None
                    for position, numeric in wanted.items():
                        part = _from_series(chunk[position], numeric)
                        if isinstance(part, Labels) and "" in part.names:
                            return None
                        parts[position].append(part)
            except ValueError:
                return None
        return {position: concatenate(parts.pop(position)) for position in wanted}

    def _count_cells(self) -> str | None:
        """`regular` if the delimiters add up, `unsure` if not, None if pandas should not try."""
        if self._delimiter == " " or self._encoding.startswith("utf_16"):
            return None
        lines = delimiters = total = 0
        quoted, last = False, b""
        with self._bytes() as file:
            for _ in range(self._start):
                file.readline(limits.LINE_BYTES)
            while block := file.read(limits.LINE_BYTES):
                data = np.frombuffer(block, np.uint8)
                breaks = int(np.count_nonzero(data == ord("\n")))
                if not breaks and len(block) == limits.LINE_BYTES:
                    return None
                lines += breaks
                delimiters += int(np.count_nonzero(data == ord(self._delimiter)))
                quoted, last, total = quoted or b'"' in block, block[-1:], total + len(block)
                self._limit_unzipped(total)
        lines += last != b"\n"
        return (
            "regular" if not quoted and delimiters == lines * (len(self.header) - 1) else "unsure"
        )


def _from_series(series: Any, numeric: bool) -> Column:
    if numeric:
        return np.asarray(series)
    return Labels(np.asarray(series.cat.codes), list(map(str, series.cat.categories)))


def _column(cells: list[str], numeric: bool) -> Column:
    try:
        return np.array(cells, float) if numeric else Labels.of(cells)
    except ValueError:
        return Labels.of(cells)


def _reader(lines: Any, delimiter: str, strict: bool = False) -> Any:
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimiter(lines: list[str]) -> str:
    """The delimiter that gives most rows one width. A tie goes against the comma, a decimal mark."""
    best, best_share = _ONE_COLUMN, 0.5
    for delimiter in "\t;|,":
        rows = [row for row in islice(_reader(lines, delimiter), _SAMPLE_ROWS) if row]
        for width, count in Counter(map(len, reversed(rows))).most_common(1):
            if width > 1 and count / len(rows) > best_share - (best == _ONE_COLUMN) * 1e-9:
                best, best_share = delimiter, count / len(rows)
    filled = [line.strip() for line in lines[:_SAMPLE_ROWS] if line.strip()]
    body = filled[1:]
    if best == "," and "," not in filled[0] and all(re.fullmatch(r"-?\d+(,\d+)?", x) for x in body):
        return _ONE_COLUMN  # one named column of decimal commas
    if best == _ONE_COLUMN and body and all(_is_spaced_numbers(line) for line in body):
        return " "
    return best


def _is_spaced_numbers(line: str) -> bool:
    cells = line.split()
    return len(cells) > 1 and all(re.fullmatch(r"[-+.\d][-+.\deE]*", cell) for cell in cells)
