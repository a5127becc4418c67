"""Choose the reader for a file, and read the formats that are not delimited text."""

from __future__ import annotations

import io
import json
from collections.abc import Collection
from typing import Any

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.core.source import Source, checked_zip
from metricaudit.predictions.columns import Array, Column, Labels, cell_text
from metricaudit.predictions.delimited import DelimitedTable
from metricaudit.predictions.parquet import ParquetTable
from metricaudit.predictions.table import (
    LoadedTable,
    Table,
    empty_file,
    header_key,
    table_from_grid,
)

_EXCEL = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_PARQUET = (".parquet", ".pq")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".npy", ".npz", *_EXCEL, *_JSON, *_PARQUET)

_BARE = "0"


def open_table(source: Source, declared: Collection[str] = (), sheet: str | None = None) -> Table:
    head = source.head(64)
    if not head:
        raise empty_file(source)
    if source.suffix in _PICKLES or head[:2] in (
        b"\x80\x02",
        b"\x80\x03",
        b"\x80\x04",
        b"\x80\x05",
    ):
        raise _pickle_refused(source)
    if source.suffix in _PARQUET:
        return ParquetTable(source)
    if source.suffix in _EXCEL:
        return _excel(source, declared, sheet)
    if source.suffix in _JSON:
        return _json_table(source)
    if source.suffix in (".npy", ".npz"):
        return _numpy(source)
    return DelimitedTable(source, declared)


def read_json(source: Source) -> tuple[Any, list[int] | None]:
    """The value in a JSON file; or the values in a JSON Lines file, with their lines."""
    text = source.read_text(limits.WHOLE_FILE_BYTES)
    if not text.strip():
        raise empty_file(source)
    line = 0
    with reading_as("JSON file", source.name):
        try:
            try:
                value = json.loads(text)
                return ([value], [1]) if source.suffix != ".json" else (value, None)
            except json.JSONDecodeError as error:
                if error.msg != "Extra data":
                    raise
            records = {}
            for line, record in enumerate(text.split("\n")):
                if record.strip():
                    records[line + 1] = json.loads(record)
            return list(records.values()), list(records)
        except json.JSONDecodeError as error:
            place = Location(source.name, line + error.lineno, error.colno)
            raise AuditError(f"not valid JSON: {error.msg}", place, "Save it again.") from error


def _json_table(source: Source) -> Table:
    data, lines = read_json(source)
    if isinstance(data, dict) and {"columns", "data"} <= data.keys():  # pandas, orient="split"
        with reading_as("JSON table", source.name):
            data = [dict(zip(data["columns"], row, strict=True)) for row in data["data"]]
    with reading_as("JSON table", source.name):
        columns = _json_columns(data, "")
    if not columns:
        help = "Save a list of records, or one list per column."
        raise AuditError("this JSON file holds no table", source.location, help)
    typed = [Labels.of(map(cell_text, values)) for values in columns.values()]
    table = LoadedTable(source, [name or _BARE for name in columns], typed, lines)
    table.is_bare = list(columns) == [""]
    return table


def _json_columns(data: Any, prefix: str) -> dict[str, list[Any]]:
    """Every list in the data as a column. Nested keys are joined by dots."""
    if isinstance(data, list):
        if not any(isinstance(item, dict) for item in data):
            return {prefix.rstrip("."): data} if data else {}
        records = [_flat(item) if isinstance(item, dict) else {} for item in data]
        names = dict.fromkeys(name for record in records for name in record)
        return {str(name): [record.get(name) for record in records] for name in names}
    if not isinstance(data, dict) or not data:
        return {}
    if not any(isinstance(value, list | dict) for value in data.values()):
        if not prefix:
            return {"id": list(data), "value": list(data.values())}
        is_indexed = all(key.isdigit() for key in data)  # pandas' default, orient="columns"
        return {prefix.rstrip("."): list(data.values())} if is_indexed else {}
    if all(key.isdigit() and isinstance(value, dict) for key, value in data.items()):
        return _json_columns([{"id": key, **value} for key, value in data.items()], prefix)
    columns: dict[str, list[Any]] = {}
    for key, value in data.items():
        for name, values in _json_columns(value, f"{prefix}{key}.").items():
            columns[f"{prefix}{key}.{name}" if name in columns else name] = values
    return columns


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        name = f"{prefix}{key}"
        flat |= _flat(value, name + ".") if isinstance(value, dict) else {name: value}
    return flat


def _excel(source: Source, declared: Collection[str], sheet: str | None) -> Table:
    from python_calamine import CalamineWorkbook

    is_zipped = source.suffix != ".xls"
    data = source.read_office_file() if is_zipped else source.read_bytes(limits.REPORT_BYTES)
    grids = {}
    with reading_as("spreadsheet", source.name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            help = f"Its sheets are: {', '.join(book.sheet_names)}."
            raise AuditError(f"there is no sheet `{sheet}`", source.location, help)
        for name in [sheet] if sheet else book.sheet_names:
            own = book.get_sheet_by_name(name)
            if rows := own.to_python(skip_empty_area=True):
                above = [[""] * len(rows[0])] * (own.start or (0, 0))[0]
                grids[name] = above + [[cell_text(cell) for cell in row] for row in rows]
    if not grids:
        raise empty_file(source)
    keys = set(map(header_key, declared))
    hits = {
        name: max(len(keys.intersection(map(header_key, row))) for row in grid[:30])
        for name, grid in grids.items()
    }
    best = [name for name in grids if hits[name] == max(hits.values())]
    if len(best) > 1:
        help = f"Say which with `sheet:` in its entry: {', '.join(best)}."
        raise AuditError("more than one sheet could hold the predictions", source.location, help)
    return table_from_grid(source, grids[best[0]], declared)


def _numpy(source: Source) -> Table:
    with reading_as("NumPy file", source.name), source.open() as file:
        if source.suffix == ".npz":
            checked_zip(file, source.name)
            file.seek(0)
        try:
            loaded = np.load(file, allow_pickle=False)
            arrays = {_BARE: loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        except ValueError as error:
            if "pickle" in str(error).lower():
                raise _pickle_refused(source) from error
            raise
        if _BARE in arrays and (fields := arrays[_BARE].dtype.names):
            arrays = {name: arrays[_BARE][name] for name in fields}
        columns = {name: _from_array(array) for name, array in arrays.items() if array.ndim}
    if not columns:
        raise empty_file(source)
    table = LoadedTable(source, list(columns), list(columns.values()))
    table.is_bare = list(columns) in ([_BARE], ["arr_0"])
    return table


def _from_array(array: Array) -> Column:
    rows = array.reshape(len(array), -1) if len(array) else array
    if rows.ndim == 2 and rows.shape[1] == 1:
        rows = rows[:, 0]
    return rows if rows.dtype.kind in "biuf" else Labels.of(map(cell_text, rows.tolist()))


def _pickle_refused(source: Source) -> AuditError:
    return AuditError(
        "this is a pickle, and opening one can run any code",
        source.location,
        "Save the predictions as CSV, or as .npy with a numeric or string dtype.",
    )
