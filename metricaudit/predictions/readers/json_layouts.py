"""Find the columns in a JSON value. Nested keys are joined by dots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from metricaudit.core import limits
from metricaudit.core.resources import vocabulary
from metricaudit.predictions.readers.header import hits_in
from metricaudit.predictions.readers.table import header_key

Keys = tuple[str, ...]
Values = Callable[[], list[Any]]
# The keys that lead to a list, the name of a column inside it, and how to get the column.
Found = Iterator[tuple[Keys, str, Values]]

_MOST_MODELS = 100  # an object with more keys than this is keyed by id


@dataclass(frozen=True)
class Layouts:
    path: str
    expected: set[str]  # the keys of likely column names
    by_position: bool  # whether a list of lists is rows of cells, and not one matrix

    def columns(self, data: Any) -> dict[str, Values]:
        found = []
        for column in self._search(data, ()):
            found.append(column)
            limits.enforce(len(found), limits.COLUMNS, "columns", self.path)
        repeats = Counter(name or ".".join(keys[-1:]) for keys, name, _ in found)
        columns = {}
        for keys, name, values in found:
            full, short = ".".join([*keys, name] if name else keys), name or ".".join(keys[-1:])
            is_short = repeats[short] == 1 and not hits_in([full], self.expected)
            columns[short if is_short else full] = values
        return columns

    def _search(self, data: Any, keys: Keys) -> Found:
        limits.enforce(len(keys), limits.NESTING, "levels of nesting", self.path)
        if isinstance(data, list) and data:
            yield from self._in_list(data, keys)
        elif isinstance(data, dict) and data:
            yield from self._in_object(data, keys)

    def _in_list(self, items: list[Any], keys: Keys) -> Found:
        if any(isinstance(item, dict) for item in items):
            items = _unfolded(items, self.expected)
            for inner in flat_keys(items, self.path):
                yield keys, ".".join(inner), partial(_values, items, inner)
        elif self.by_position and isinstance(items[0], list):
            for at in range(len(items[0])):
                yield keys, str(at), partial(_cells, items, at)
        else:
            yield keys, "", lambda: items

    def _in_object(self, data: dict[str, Any], keys: Keys) -> Found:
        values = list(data.values())
        names, rows = data.get("columns"), data.get("data")
        if isinstance(names, list) and isinstance(rows, list):  # pandas, orient="split"
            for at, name in enumerate(names):
                yield keys, str(name), partial(_cells, rows, at)
        elif not self._is_keyed_by_id(data, is_top=not keys):
            is_frame = _is_frame(values)  # pandas' default, orient="columns"
            for key, value in data.items():
                if is_frame:
                    yield (*keys, key), "", partial(_at_keys, value, values[0])
                else:
                    yield from self._search(value, (*keys, key))
        elif isinstance(values[0], dict):
            if "id" not in values[0]:
                yield keys, "id", lambda: list(data)
            yield from self._in_list(values, keys)
        else:
            yield keys, "id", lambda: list(data)
            yield keys, "" if keys else "value", lambda: values

    def _is_keyed_by_id(self, data: dict[str, Any], is_top: bool) -> bool:
        values = list(data.values())
        if not any(isinstance(value, list | dict) for value in values):
            return is_top or len(data) > _MOST_MODELS or all(key.isdigit() for key in data)
        if len(set(map(type, values))) > 1 or hits_in(data, self.expected):
            return False
        if len(data) > _MOST_MODELS:
            return True
        if not isinstance(values[0], dict) or any(isinstance(v, dict) for v in values[0].values()):
            return False
        longest = max((len(v) for v in values[0].values() if isinstance(v, list)), default=0)
        is_named = hits_in(values[0], self.expected) or len(values[0]) < len(data)
        return bool(is_named) and longest <= len(data)


def flat_keys(records: Iterable[Any], path: str) -> list[Keys]:
    """The keys that lead to each value in any of the records."""
    found: dict[Keys, None] = {}

    def visit(record: dict[str, Any], above: Keys) -> None:
        limits.enforce(len(above), limits.NESTING, "levels of nesting", path)
        for key, value in record.items():
            if isinstance(value, dict):
                visit(value, (*above, key))
            else:
                found[*above, key] = None
        limits.enforce(len(found), limits.COLUMNS, "columns", path)

    for record in records:
        if isinstance(record, dict):
            visit(record, ())
    return list(found)


def value_at(record: Any, keys: Keys) -> Any:
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _values(records: list[Any], keys: Keys) -> list[Any]:
    return [value_at(record, keys) for record in records]


def _cells(rows: list[Any], at: int) -> list[Any]:
    return [row[at] if isinstance(row, list) and at < len(row) else None for row in rows]


def _at_keys(column: dict[str, Any], order: Iterable[str]) -> list[Any]:
    return [column[key] for key in order]


def _is_frame(values: list[Any]) -> bool:
    """Whether the values are columns, each an object from the same row names to its cells."""
    for column in values:
        if not isinstance(column, dict) or column.keys() != values[0].keys():
            return False
        is_nested = any(isinstance(cell, list | dict) for cell in column.values())
        if is_nested and not all(map(str.isdigit, column)):
            return False
    return True


def _unfolded(records: list[Any], expected: set[str]) -> list[Any]:
    """One record per example, where there is one per fold, run or model that holds lists."""
    others = vocabulary("columns")["others"]
    groups = {header_key(name) for role in ("fold", "run", "model") for name in others[role]}
    rows: list[Any] = []
    for record in records:
        pairs = record.items() if isinstance(record, dict) else ()
        lists = {key: value for key, value in pairs if isinstance(value, list)}
        answers = {len(value) for key, value in lists.items() if hits_in([key], expected)}
        if len(answers) != 1 or not hits_in(record, groups) or len(record) > _MOST_MODELS:
            return records
        # A row of scores per class is shorter than the list of examples. A fold is longer.
        size = answers.pop()
        if size <= len(records) or hits_in(record.keys() - lists.keys(), expected - groups):
            return records
        lists = {key: value for key, value in lists.items() if len(value) == size}
        cells = zip(*lists.values(), strict=True)
        rows += (record | dict(zip(lists, row, strict=True)) for row in cells)
    return rows
