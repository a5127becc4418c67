"""A file or a folder of runs to its logs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log, first_epoch
from metricaudit.evidence.logs.place import Place
from metricaudit.evidence.logs.programs.histories import read_keras, read_lightning, with_splits
from metricaudit.evidence.logs.programs.lm_eval import read_lm_eval
from metricaudit.evidence.logs.programs.mlflow import read_database, read_run_folder
from metricaudit.evidence.logs.programs.trainer import read_trainer
from metricaudit.evidence.logs.programs.ultralytics import read_ultralytics
from metricaudit.evidence.logs.programs.wandb import SUMMARY, read_wandb
from metricaudit.evidence.logs.records import model_names
from metricaudit.evidence.logs.stores import runs_in
from metricaudit.evidence.logs.syntax import JSON_SUFFIXES, YAML_SUFFIXES, parse_json, read_tree
from metricaudit.evidence.logs.tables import parse_rows, table_entries
from metricaudit.evidence.logs.text import text_entries
from metricaudit.evidence.logs.trees import tree_entries

TABLE_SUFFIXES = (".csv", ".tsv")
TEXT_SUFFIXES = (".txt", ".log")
DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
SUFFIXES = (*JSON_SUFFIXES, *YAML_SUFFIXES, *TABLE_SUFFIXES, *TEXT_SUFFIXES, *DATABASE_SUFFIXES)
FREE_FORMS = ("JSON", "YAML", "table", "text")

_HEADER = re.compile(r"[\w/() -]{0,40}(?:,[^\W\d][\w/()@. -]{0,40}){1,200}\r?\n")


class _Outcome(NamedTuple):
    version: object
    logs: list[Log]
    skipped: dict[Source, str]


def read_logs(source: Source) -> list[Log]:
    """Of a folder, the runs that can be read. `skipped_runs` names the others."""
    return list(_outcome(source).logs)


def skipped_runs(source: Source) -> dict[Source, str]:
    return dict(_outcome(source).skipped)


def unreadable(error: AuditError) -> str:
    return "cannot be read: " + error.problems[0].message.removeprefix("cannot be read: ")


def _outcome(source: Source) -> _Outcome:
    is_file = source.is_file()
    if not (is_file or source.is_folder()):
        raise source.not_found()
    runs = {source: [source]} if is_file else runs_in(source)
    version = [_version(file) for files in runs.values() for file in files]
    outcomes = _outcomes(id(source.snapshot), source.root)
    if source not in outcomes or outcomes[source].version != version:
        logs, skipped = (_read_file(source), {}) if is_file else _read_runs(source, runs)
        if len(logs) > limits.LOGS:
            skipped[source] = f"only its last {limits.LOGS:,} runs are read, which is the limit"
        outcomes[source] = _Outcome(version, logs[-limits.LOGS :], skipped)
    return outcomes[source]


@lru_cache(maxsize=2)
def _outcomes(snapshot_id: int, root: object) -> dict[Source, _Outcome]:
    """One cache for each project, so that a review of many zips does not keep them all.

    A snapshot never changes, and the sources in its cache keep its id from being used again.
    """
    return {}


def _version(file: Source) -> object:
    with suppress(OSError):
        status = os.stat(file.path)
        return file.path, status.st_size, status.st_mtime_ns
    return None


def _read_runs(
    store: Source, runs: Mapping[Source, list[Source]]
) -> tuple[list[Log], dict[Source, str]]:
    logs: list[Log] = []
    skipped, numbers = {}, 0
    for run, files in runs.items():
        if len(logs) >= limits.LOGS or numbers > limits.LOG_ENTRIES:
            bounds = f"{limits.LOGS:,} runs or {limits.LOG_ENTRIES:,} numbers"
            skipped[store] = f"only {len(logs):,} of its runs are read: the limit is {bounds}"
            break
        try:
            found = _read_file(run) if run.path.name == SUMMARY else read_run_folder(run, files)
        except AuditError as error:
            skipped[run] = unreadable(error)
            continue
        logs += [log for log in found if log.entries]
        numbers += sum(len(log.entries) for log in found)
    return logs, skipped


def _read_file(source: Source) -> list[Log]:
    if source.suffix in DATABASE_SUFFIXES:
        return read_database(source)
    if source.suffix in TABLE_SUFFIXES:
        return [_read_table(source, source.read_text(limits.LOG_BYTES))]
    if source.suffix in (*JSON_SUFFIXES, *YAML_SUFFIXES):
        return [_from_tree(source, read_tree(source))]
    if source.suffix in TEXT_SUFFIXES:
        return [_read_text(source)]
    help = f"Save the metrics as one of {', '.join(SUFFIXES)}."
    raise AuditError("this is no kind of log that can be read", source.location, help)


def _read_text(source: Source) -> Log:
    """Keras writes its table to `training.log`, and scripts write JSON Lines to `log.txt`."""
    text = source.read_text(limits.LOG_BYTES)
    with suppress(AuditError):
        if text.lstrip().startswith(("{", "[")):
            return _from_tree(source, parse_json(text, source.name))
        if _HEADER.match(text):
            return _read_table(source, text)
    return _free_form(source, "text", text_entries(text, Place()))


def _read_table(source: Source, text: str) -> Log:
    rows = parse_rows(text, source.name)
    return (
        read_ultralytics(source, rows)
        or read_trainer(source, rows if rows and "step" in rows[0] else None)
        or read_lightning(source, rows)
        or read_keras(source, rows)
        or _free_form(source, "table", table_entries(rows))
    )


def _from_tree(source: Source, tree: object) -> Log:
    format = "YAML" if source.suffix in YAML_SUFFIXES else "JSON"
    return (
        read_wandb(source, tree)
        or read_lm_eval(source, tree)
        or read_trainer(source, tree)
        or _free_form(source, format, tree_entries(tree, Place()), model_names(tree))
    )


def _free_form(
    source: Source, format: str, found: Iterable[Entry], names: tuple[str, ...] = ()
) -> Log:
    entries = with_splits(islice(found, limits.LOG_ENTRIES + 1))
    limits.enforce(len(entries), limits.LOG_ENTRIES, "numbers", source.name)
    return Log(source, format, entries, names, first_epoch(entries))
