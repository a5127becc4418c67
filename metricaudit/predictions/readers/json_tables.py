"""JSON in the layouts that people and pandas give a table, and JSON Lines."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.core.phrasing import shortened
from metricaudit.predictions.columns import Column, Labels, cell_text, concatenate
from metricaudit.predictions.readers.header import expected_keys
from metricaudit.predictions.readers.inspect_logs import as_log
from metricaudit.predictions.readers.json_layouts import Keys, Layouts, flat_keys, value_at
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import (
    BARE,
    LoadedTable,
    Table,
    Wanted,
    empty_file,
    names_later_position,
)

LARGE_JSON = limits.MB  # characters
_SAMPLE_RECORDS = 1000
_CHUNK_RECORDS = 20_000


def read_json_table(stream: Stream, declared: Collection[str]) -> Table:
    if _is_one_value_a_line(stream):
        return JsonLinesTable(stream)
    source, text = stream.source, stream.text()
    data = parse_json(text, source.name, unique_keys=True)
    if not data:
        raise empty_file(source)
    if log := as_log(source, data):
        return log
    layouts = Layouts(source.name, expected_keys(declared), names_later_position(declared))
    columns = layouts.columns(data)
    if not columns:
        help = "Save a list of records, or one list per column."
        raise AuditError("this JSON file holds no table", source.location, help)
    readers = list(columns.values())
    is_a_row_each = isinstance(data, list) and len(readers[0]()) == len(data) and "\n" in text[:999]

    def column_at(position: int, numeric: bool) -> Column:
        return _column(readers[position](), numeric)

    def line_of(row: int) -> int | None:
        return _line_of_item(stream.text(), row) if is_a_row_each else None

    table = LoadedTable(source, [name or BARE for name in columns], column_at, line_of)
    table.is_bare = isinstance(data, list) and not any(isinstance(item, dict) for item in data)
    table.is_ragged = isinstance(data, dict)
    return table


def parse_json(text: str, path: str, first_line: int = 1, unique_keys: bool = False) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        value = dict(pairs)
        if len(value) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            message = f"the key `{shortened(key)}` stands twice in one object"
            raise AuditError(message, Location(path), "Keep one value for it.")
        return value

    if len(text) >= LARGE_JSON and not unique_keys:
        import msgspec

        # It is three times as fast, but only the json module reads NaN and gives a fault's line.
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            return msgspec.json.decode(text)
    try:
        return json.loads(text, object_pairs_hook=without_repeats if unique_keys else None)
    except json.JSONDecodeError as error:
        place = Location(path, first_line + error.lineno - 1, error.colno)
        help = "Save it again with `json.dump`."
        raise AuditError(f"not valid JSON: {error.msg}", place, help) from error
    except RecursionError:
        limits.enforce(limits.NESTING + 1, limits.NESTING, "levels of nesting", path)
    except ValueError as error:
        message = "not valid JSON: a number has thousands of digits"
        raise AuditError(message, Location(path), "Correct it.") from error


class JsonLinesTable(Table):
    def __init__(self, stream: Stream) -> None:
        self._stream, self.source = stream, stream.source
        with self._records() as records:
            sample = [record for _, record in islice(records, _SAMPLE_RECORDS)]
        self._keys: list[Keys] = flat_keys(sample, stream.source.name) or [()]
        self.is_bare = self._keys == [()]
        super().__init__(stream.source, [".".join(keys) or BARE for keys in self._keys])

    def read(self, wanted: Wanted) -> dict[int, Column]:
        parts: dict[int, list[Column]] = {position: [] for position in wanted}
        with self._records() as records:
            while chunk := [record for _, record in islice(records, _CHUNK_RECORDS)]:
                for position, numeric in wanted.items():
                    keys = self._keys[position]
                    parts[position].append(_column([value_at(r, keys) for r in chunk], numeric))
        return {position: concatenate(chunks) for position, chunks in parts.items()}

    def line(self, row: int) -> int:
        with self._stream.lines() as lines:
            return next(islice(_filled(lines), row, None))[0]

    @contextmanager
    def _records(self) -> Iterator[Iterator[tuple[int, Any]]]:
        name = self.source.name
        with reading_as("JSON Lines file", name), self._stream.lines() as lines:
            yield ((number, parse_json(line, name, number)) for number, line in _filled(lines))


def _filled(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if text := line.strip().rstrip("\x1a"):  # old DOS programs end a file with that
            yield number, text


def _is_one_value_a_line(stream: Stream) -> bool:
    """Whatever the suffix says: pandas' `lines=True` often goes to a file named .json."""
    with reading_as("JSON file", stream.source.name), stream.open() as file:
        head = file.read(limits.LINE_BYTES)
    if b"\n" not in head.strip() and b"\r" not in head:
        return False
    first, *rest = re.split("[\r\n]", stream.start.strip(), maxsplit=1)
    with suppress(ValueError, RecursionError):
        json.loads(first)
        return bool(rest)
    return bool(rest) and stream.suffix != ".json" and first.strip() not in ("[", "{", "[{")


def _line_of_item(text: str, row: int) -> int:
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,]*")
    end = text.index("[") + 1
    for _ in range(row + 1):
        start = end + len(next(gap.finditer(text, end))[0])
        end = decoder.raw_decode(text, start)[1]
    return text.count("\n", 0, start) + 1


def _column(values: list[Any], numeric: bool) -> Column:
    if values and (numeric or isinstance(values[0], list)):
        with suppress(ValueError, OverflowError):
            array = np.array(values) if _are_numbers(values) else np.empty(0)
            if array.size and array.dtype.kind in "biuf" and array.ndim <= 2:
                return array.ravel() if array.shape[1:] == (1,) else array
    return Labels.of(map(cell_text, values))


def _are_numbers(values: list[Any]) -> bool:
    """NumPy would make every cell as wide as the longest text among them."""
    rows = values if all(isinstance(value, list) for value in values) else [values]
    return all(set(map(type, row)) <= {int, float, bool} for row in rows)
