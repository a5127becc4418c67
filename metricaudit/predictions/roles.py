"""Which columns play which role, where the manifest does not say and the file leaves no doubt."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import Columns, Entry
from metricaudit.predictions.readers.table import Table, header_key

if TYPE_CHECKING:
    from metricaudit.tasks.task import Task

Declared = str | list[str] | dict[str, str]

ANSWERS = ("truth", "prediction", "score")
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
        if isinstance(value, str):
            names.append(value)
        else:
            names += value.values() if isinstance(value, dict) else value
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


def holds_numbers(task: Task, role: str, columns: Columns) -> bool:
    """Whether a role's columns are best read as numbers straight away."""
    if role in ("truth", "prediction"):
        is_one_hot = not task.has_label_sets and not isinstance(columns[role], str)
        return task.has_unit or is_one_hot
    return role in ("score", "count")


def complete_roles(entry: Entry, task: Task, table: Table, truth_table: Table) -> Columns:
    """The entry's columns, and those that it leaves out and the headers make plain."""
    # An empty list says that the file has no such column, whatever its headers suggest.
    columns = {role: names for role, names in entry.columns.items() if names not in ([], {})}
    for role in ANSWERS:
        if role in columns:
            home = truth_table if role == "truth" else table
            columns[role] = _located(columns[role], home, entry, task)
    if task.has_queries and table is not truth_table:
        columns |= _run_columns(entry, table, truth_table)
    columns = {**_usual_keys(entry, task, table, truth_table), **columns}
    if "truth" in task.answer_roles and "truth" not in columns:
        columns["truth"] = _truth_column(entry, task, columns, table, truth_table)
    if "prediction" in task.answer_roles:
        # The truth's name may stand in the file of predictions too, for something else.
        roles = [role for role in columns if role != "truth" or table is truth_table]
        taken = column_names({role: columns[role] for role in roles})
        columns |= _predicted_columns(entry, task, columns, table, taken)
    return columns


def run_column(table: Table, role: str) -> str | None:
    """A column of a run or of its judgements, by the likeliest of its usual names."""
    return next(filter(table.has, header_words()["runs"][role]), None)


def _run_columns(entry: Entry, run: Table, judgements: Table) -> dict[str, str]:
    """The roles in a run and its judgements, which seldom head their keys alike."""
    found = {}
    for role in ("query", "id"):
        declared = entry.columns.get(role, "")
        if not isinstance(declared, str):
            return {}
        ours, theirs = (
            declared if declared and table.has(declared) else run_column(table, role)
            for table in (run, judgements)
        )
        if not ours or not theirs:
            return {}
        found[role] = declared or ours
        run.add_name(found[role], ours)
        judgements.add_name(found[role], theirs)
    for role, table in (("truth", judgements), ("score", run)):
        is_declared = role in entry.columns or (role == "score" and "prediction" in entry.columns)
        if not is_declared and (name := usual_column(table, role, []) or run_column(table, role)):
            found[role] = name
    return found


def _usual_keys(entry: Entry, task: Task, table: Table, truth_table: Table) -> dict[str, str]:
    """The id that two files share, and the query."""
    found = {}
    if table is not truth_table and "id" not in entry.columns:
        shared = usual_column(table, "id", [])
        if shared and truth_table.has(shared):
            found["id"] = shared
    if task.has_queries and "query" not in entry.columns:
        query = usual_column(table, "query", [])
        if query:
            found["query"] = query
    return found


def _truth_column(
    entry: Entry, task: Task, columns: Columns, table: Table, truth_table: Table
) -> Declared:
    if table is truth_table:
        found = _usual_for_model(table, "truth", column_names(columns), entry)
        if not found:
            raise _undecided("truth", table, entry)
        return found
    taken = column_names({role: names for role, names in columns.items() if role not in ANSWERS})
    found = _usual_for_model(truth_table, "truth", taken, entry)
    return found or _only_columns(truth_table, taken, task, "truth", entry)


def _predicted_columns(
    entry: Entry, task: Task, columns: Columns, table: Table, taken: list[str]
) -> dict[str, Declared]:
    """The columns of predictions and scores."""
    found = {role: columns[role] for role in ("prediction", "score") if role in columns}
    free = data_columns(table, taken)
    if not found and entry.model and header_key(entry.model) in map(header_key, free):
        return {"prediction": entry.model}  # one column per model
    # A declared answer may belong to one of several models, so the other is never borrowed for it.
    if not found or len(free) <= 1 or not entry.model:
        for role in ("prediction", "score"):
            if role in task.answer_roles and role not in entry.columns:
                usual = _usual_for_model(table, role, taken, entry)
                if usual:
                    found[role] = usual
    if "score" in found and "score" not in task.answer_roles:
        found.setdefault("prediction", found["score"])
    return found or {"prediction": _only_columns(table, taken, task, "prediction", entry)}


def _usual_for_model(table: Table, role: str, taken: list[str], entry: Entry) -> str | None:
    """JSON may nest a model's columns under its name."""
    nested = entry.model and usual_column(table, role, taken, f"{entry.model}.")
    return nested or usual_column(table, role, taken)


def _located(declared: Declared, table: Table, entry: Entry, task: Task) -> Declared:
    """A declared column as the table names it. JSON nests columns under a model or by class."""
    if isinstance(declared, list) and len(declared) == 1 and not task.has_label_sets:
        declared = declared[0]
    if not isinstance(declared, str) or table.has(declared):
        return declared
    if table.has(nested := f"{entry.model}.{declared}"):
        return nested
    if table.is_bare and len(table.header) == 1:
        return table.header[0]  # the name is a default, meant for other files
    prefix = f"{declared}."
    inside = {name.removeprefix(prefix): name for name in table.header if name.startswith(prefix)}
    return inside or declared


def _only_columns(table: Table, taken: list[str], task: Task, role: str, entry: Entry) -> Declared:
    """The columns that are left, where they can be nothing else."""
    left = data_columns(table, taken)
    if len(left) == 1:
        return left[0]
    is_matrix = table.is_bare or all(name.isdigit() for name in left)
    if left and entry.truth_files and not task.has_unit and (is_matrix or task.has_label_sets):
        return left
    raise _undecided(role, table, entry)


def _undecided(role: str, table: Table, entry: Entry) -> AuditError:
    keys = "`columns: {truth: ...}`"
    if role == "prediction":
        keys = "`columns: {score: ...}` or `{prediction: ...}`"
    return AuditError(
        f"cannot tell which column of {table.source.name} holds the {role}",
        entry.location,
        f"Add {keys}. Its columns are {listed(filter(None, table.header), most=20)}.",
    )
