"""A file or a folder of runs to its logs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log
from metricaudit.evidence.logs.place import Place
from metricaudit.evidence.logs.records import model_names
from metricaudit.evidence.logs.syntax import JSON_SUFFIXES, YAML_SUFFIXES, read_tree
from metricaudit.evidence.logs.tables import parse_rows, table_entries
from metricaudit.evidence.logs.text import text_entries
from metricaudit.evidence.logs.trees import tree_entries

TABLE_SUFFIXES = (".csv", ".tsv")
TEXT_SUFFIXES = (".txt", ".log")
SUFFIXES = (*JSON_SUFFIXES, *YAML_SUFFIXES, *TABLE_SUFFIXES, *TEXT_SUFFIXES)


def read_logs(source: Source) -> list[Log]:
    if not source.is_file():
        raise source.not_found()
    return list(_read_file(source, _version(source)))


def is_run_store(folder_name: str) -> bool:
    return folder_name in ("mlruns", "wandb")


def _version(source: Source) -> object:
    if source.snapshot is not None:
        return source.snapshot[source.path]  # the cache keeps it alive, so it is never reused
    status = os.stat(source.path)
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=limits.LOGS)
def _read_file(source: Source, version: object) -> list[Log]:
    if source.suffix in TABLE_SUFFIXES:
        rows = parse_rows(source.read_text(limits.LOG_BYTES), source.name)
        return [_log(source, "table", table_entries(rows))]
    if source.suffix in TEXT_SUFFIXES:
        return [_log(source, "text", text_entries(source.read_text(limits.LOG_BYTES), Place()))]
    if source.suffix not in SUFFIXES:
        help = f"Save the metrics as one of {', '.join(SUFFIXES)}."
        raise AuditError("this is no kind of log that can be read", source.location, help)
    tree = read_tree(source)
    format = "YAML" if source.suffix in YAML_SUFFIXES else "JSON"
    return [_log(source, format, tree_entries(tree, Place()), model_names(tree))]


def _log(source: Source, format: str, found: Iterable[Entry], names: tuple[str, ...] = ()) -> Log:
    entries = list(islice(found, limits.LOG_ENTRIES + 1))
    limits.enforce(len(entries), limits.LOG_ENTRIES, "numbers", source.name)
    first_epoch = 0 if any(entry.epoch == 0 for entry in entries) else 1
    return Log(source, format, entries, names, first_epoch)
