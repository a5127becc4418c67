"""Which columns play which role, where the manifest does not say and the file leaves no doubt."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import Columns, Entry
from metricaudit.predictions.readers.table import Table, header_key

Declared = str | list[str] | dict[str, str]

_ANSWERS = ("truth", "prediction", "score")
_INDEX_HEADERS = ("", "index", "unnamed:0", "indexlevel0")


@cache
def header_words() -> Mapping[str, Any]:
    words: Mapping[str, Any] = vocabulary("columns")
    return words


def column_names(columns: Columns, *roles: str) -> list[str]:
    """The columns of the given roles, or of all."""
    names: list[str] = []
    for role in roles or columns:
        value = columns.get(role, [])
        own = value.values() if isinstance(value, dict) else value
        names += [value] if isinstance(value, str) else own
    return names


def usual_column(table: Table, role: str, taken: list[str], prefix: str = "") -> str | None:
    """The one column whose header is a usual name for the role."""
    usual = [header_key(prefix + name) for name in header_words()["certain"][role]]
    free = set(usual) - set(map(header_key, taken))
    found = [name for name in dict.fromkeys(table.header) if header_key(name) in free]
    standard = [name for name in found if header_key(name) == usual[0]]
    return (standard or found)[0] if len(standard or found) == 1 else None


def split_named(text: str) -> str | None:
    for split, names in header_words()["splits"].items():
        if header_key(text) in map(header_key, names):
            return str(split)
    return None


def data_columns(table: Table, taken: list[str]) -> list[str]:
    skipped = {*_INDEX_HEADERS, *map(header_key, taken)}
    return [name for name in table.header if header_key(name) not in skipped]


def complete_roles(entry: Entry, task: str, table: Table, truth_table: Table) -> Columns:
    # An empty list says that the file has no such column, whatever its headers suggest.
    absent = {role for role, names in entry.columns.items() if names in ([], {})}
    columns = {role: names for role, names in entry.columns.items() if role not in absent}
    for role in _ANSWERS:
        if role in columns:
            home = truth_table if role == "truth" else table
            columns[role] = _located(columns[role], home, entry, task)
    has_two_files = table is not truth_table
    if has_two_files and "id" not in entry.columns:
        shared = usual_column(table, "id", [])
        if shared and truth_table.has(shared):
            columns["id"] = shared
    query = usual_column(table, "query", []) if task == "ranking" else None
    if query and "query" not in entry.columns:
        columns["query"] = query
    others = column_names({k: v for k, v in columns.items() if k not in _ANSWERS})

    def usual(home: Table, role: str, taken: list[str]) -> str | None:
        own = entry.model and usual_column(home, role, taken, f"{entry.model}.")
        return own or usual_column(home, role, taken)

    if "truth" not in columns:
        found = usual(truth_table, "truth", others if has_two_files else column_names(columns))
        if not (found or has_two_files):
            raise _undecided("truth", table, entry)
        columns["truth"] = found or _only_columns(truth_table, others, task, "truth", entry)
    answers = ("prediction", "score") if has_two_files else _ANSWERS
    taken = others + column_names(columns, *answers)
    declares_answer = "prediction" in columns or "score" in columns
    free = set(map(header_key, data_columns(table, taken)))
    if not declares_answer and entry.model and header_key(entry.model) in free:
        return columns | {"prediction": entry.model}  # one column per model
    # A declared answer may belong to one of several models, so the other is never borrowed for it.
    is_alone = len(data_columns(table, taken)) <= 1 or not entry.model
    for role in ("prediction",) if task == "regression" else ("prediction", "score"):
        found = usual(table, role, taken)
        if role not in entry.columns and found and (is_alone or not declares_answer):
            columns[role] = found
    if "prediction" not in columns and task == "regression" and "score" in columns:
        columns["prediction"] = columns["score"]
    if "prediction" not in columns and "score" not in columns:
        columns["prediction"] = _only_columns(table, taken, task, "prediction", entry)
    return columns


def _located(declared: Declared, table: Table, entry: Entry, task: str) -> Declared:
    """A declared column as the table names it. JSON nests columns under a model or by class."""
    if isinstance(declared, list) and len(declared) == 1 and task != "multilabel":
        declared = declared[0]
    if not isinstance(declared, str) or table.has(declared):
        return declared
    if table.has(own := f"{entry.model}.{declared}"):
        return own
    if table.is_bare and len(table.header) == 1:
        return table.header[0]  # the name is a default, meant for other files
    prefix = f"{declared}."
    inside = {name.removeprefix(prefix): name for name in table.header if name.startswith(prefix)}
    return inside or declared


def _only_columns(
    table: Table, taken: list[str], task: str, role: str, entry: Entry
) -> str | list[str]:
    left = data_columns(table, taken)
    if len(left) == 1:
        return left[0]
    is_matrix = table.is_bare or all(name.isdigit() for name in left)
    if left and entry.truth_files and task != "regression" and (is_matrix or task == "multilabel"):
        return left
    raise _undecided(role, table, entry)


def _undecided(role: str, table: Table, entry: Entry) -> AuditError:
    example = "score: ..." if role == "prediction" else "truth: ..."
    keys = f"`columns: {{{example}}}`" + (" or `{prediction: ...}`" if role == "prediction" else "")
    return AuditError(
        f"cannot tell which column of {table.source.name} holds the {role}",
        entry.location,
        f"Add {keys}. Its columns are {listed(filter(None, table.header), most=20)}.",
    )
