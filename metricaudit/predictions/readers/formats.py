"""Choose the reader for a file, by what it begins with and then by its name."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Labels, list_items
from metricaudit.predictions.numerals import is_number
from metricaudit.predictions.readers.arrays import pickle_refused, read_arrays
from metricaudit.predictions.readers.delimited import DelimitedTable
from metricaudit.predictions.readers.excel import read_excel
from metricaudit.predictions.readers.inspect_logs import (
    EVAL,
    read_zipped_log,
)
from metricaudit.predictions.readers.json_tables import parse_json, read_json_table
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import BARE, LoadedTable, Table, empty_file

_EXCEL = (".xlsx", ".xlsm", ".xls")
_JSON = (".json", ".jsonl", ".ndjson")
_PARQUET = (".parquet", ".pq")
_NUMPY = (".npy", ".npz")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
_OTHERS = (
    ".h5",
    ".hdf5",
    ".mat",
    ".rds",
    ".rdata",
    ".feather",
    ".arrow",
    ".bz2",
    ".xz",
    ".numbers",
    ".ods",
)
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", *_NUMPY, *_EXCEL, *_JSON, *_PARQUET, EVAL)


def refuse_unreadable(source: Source) -> None:
    head, suffix = source.head(64), source.suffix
    if not head:
        raise empty_file(source)
    if suffix in _PICKLES or _is_pickle(head):
        raise pickle_refused(source)
    if suffix in _OTHERS:
        help = "Save the predictions as CSV or Parquet."
        raise AuditError(f"{suffix} files cannot be read", source.location, help)


def open_table(source: Source, declared: Collection[str] = (), sheet: str | None = None) -> Table:
    refuse_unreadable(source)
    head, suffix = source.head(64), source.suffix
    if suffix in _PARQUET or head.startswith(b"PAR1\x15"):
        from metricaudit.predictions.readers.parquet import ParquetTable  # Arrow is slow to import

        return ParquetTable(source)
    if suffix in _NUMPY or head.startswith(b"\x93NUMPY"):
        return read_arrays(source, declared)
    if suffix == EVAL:
        return read_zipped_log(source)
    is_zip = head.startswith(b"PK\x03\x04")
    # Many programs export text under the name .xls.
    if (suffix in _EXCEL and (suffix != ".xls" or head[0] == 0xD0)) or (
        is_zip and suffix != ".zip"
    ):
        return read_excel(source, declared, sheet)
    return _text_table(Stream(source), declared)


def read_json(source: Source) -> Any:
    text = Stream(source).text()
    if not text.strip():
        raise empty_file(source)
    return parse_json(text, source.name)


def _text_table(stream: Stream, declared: Collection[str]) -> Table:
    source = stream.source
    with reading_as("table", source.name), stream.open() as file:
        head = file.read(64)
    if _is_pickle(head):
        raise pickle_refused(source)
    if head.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        help = "Download the file itself. On GitHub, that is the Raw button."
        raise AuditError("this is a web page, not a table", Location(source.name, 1), help)
    if stream.suffix in _JSON or re.match(rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:', head):
        return read_json_table(stream, declared)
    text = stream.start.strip()
    if text.count("[") <= 1 and ("\n" not in text or text[0] + text[-1] == "[]"):
        values = list_items(text)  # as `print(y_pred)` or `",".join(...)` leaves them
        if len(values) > 2 and all(map(is_number, values)) and stream.size < 4 * len(text) + 99:
            table = LoadedTable(source, [BARE], lambda *_: Labels.of(list_items(stream.text())))
            table.is_bare = True
            return table
    return DelimitedTable(stream, declared)


def _is_pickle(head: bytes) -> bool:
    return bool(re.match(rb"\x80[\x02-\x05]", head))
