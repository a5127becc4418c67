"""The logs of metrics in a project."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.file_names import natural_order
from metricaudit.core.source import Source
from metricaudit.discover.project_files import Listing, list_project, relative_name
from metricaudit.evidence.logs.model import Log
from metricaudit.evidence.logs.read import (
    DATABASE_SUFFIXES,
    FREE_FORMS,
    SUFFIXES,
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    read_logs,
    skipped_runs,
    unreadable,
)
from metricaudit.evidence.logs.records import are_examples
from metricaudit.evidence.logs.syntax import YAML_SUFFIXES
from metricaudit.evidence.logs.tables import parse_rows
from metricaudit.evidence.logs.words import any_mentions, is_one_of, mentions, names_metric

_HEAD_BYTES = 16_384
_NAME = re.compile(r"[^\W\d][\w ²-]{0,40}")
_SERIAL = re.compile(r"\d{3,}")
_CHECKPOINT = re.compile(r"checkpoint-\d+")
_LONGEST_METRIC_NAME = 60
_MOST_UNNAMED_NUMBERS = 200
_MOST_NUMBERS_PER_RESULT = 10
# These are seldom logs, so they are opened only where the path speaks for it.
_NEED_A_HINT = (*YAML_SUFFIXES, *TEXT_SUFFIXES)


class _Candidate(NamedTuple):
    file: Source
    is_named: bool  # its name says that it holds results
    is_likely: bool  # its name hints at them
    is_placed: bool  # its folder does


@dataclass
class _Search:
    folder: Source
    logs: list[Source] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    opened: int = 0
    bytes_read: int = 0

    def take_store(self, store: Source) -> None:
        for run, reason in skipped_runs(store).items():
            self.skip(run, reason)
        if read_logs(store):
            self.logs.append(store)

    def take_if_log(self, candidate: _Candidate) -> bool:
        file = candidate.file
        self.opened += 1
        try:
            if file.suffix in DATABASE_SUFFIXES:
                self.take_store(file)
                return True
            if candidate.is_named and not file.size():
                raise AuditError("the file is empty")
            if not _may_be_log(candidate):
                return False
            self.bytes_read += size if (size := file.size()) <= limits.LOG_BYTES else 0
            [log] = read_logs(file)
        except AuditError as error:
            if candidate.is_likely:
                self.skip(file, unreadable(error))
            return False
        if is_log := _holds_results(log, candidate.is_named):
            self.logs.append(file)
        return is_log

    def skip(self, source: Source, reason: str) -> None:
        self.skipped[relative_name(source, self.folder)] = reason

    def limit_reached(self) -> str | None:
        if self.opened >= limits.LOG_SEARCH_FILES:
            return f"{limits.LOG_SEARCH_FILES:,} files"
        if self.bytes_read >= limits.LOG_SEARCH_BYTES:
            return f"{limits.LOG_SEARCH_BYTES // limits.MB} MB"
        return f"{limits.LOGS:,} logs" if len(self.logs) >= limits.LOGS else None


def find_logs(
    folder: Source, taken: Collection[Source], listing: Listing | None = None
) -> tuple[list[Source], dict[str, str]]:
    """The logs, and by relative name why a likely one was skipped. `listing` saves a walk."""
    listing = listing or list_project(folder)
    search = _Search(folder)
    if listing.is_cut_short:
        search.skip(
            folder,
            f"its deepest folders are not searched: the limit is {limits.PROJECT_FILES:,} files",
        )
    for store in (*listing.run_stores, *_other_mlflow_stores(listing.files)):
        if not _is_set_aside(store.path.relative_to(folder.path).parts):
            search.take_store(store)
    taken_paths = {source.path for source in taken}
    files = [
        file for file in listing.files if file.suffix in SUFFIXES and file.path not in taken_paths
    ]
    candidates = list(_candidates(_without_repeats(files), folder))
    candidates.sort(key=lambda it: (not it.is_likely, not it.is_placed, len(it.file.path.parts)))
    misses: Counter[tuple[Path, bool]] = Counter()
    left_out = []
    for candidate in candidates:
        # A folder in which file after file is no log holds a data set.
        kind = candidate.file.path.parent, candidate.is_likely
        if misses[kind] >= limits.LOG_SEARCH_MISSES:
            continue
        if search.limit_reached():
            left_out.append(candidate.file.path)
        else:
            misses[kind] = 0 if search.take_if_log(candidate) else misses[kind] + 1
    for path, count in _by_top_folder(left_out, folder.path).items():
        which = "not" if count == 1 else f"{count:,} files are not"
        search.skip(
            Source(path), f"{which} searched for logs: the limit is {search.limit_reached()}"
        )
    return sorted(search.logs, key=lambda log: natural_order(log.path.as_posix())), search.skipped


def _other_mlflow_stores(files: Sequence[Source]) -> list[Source]:
    """The experiments of a store that is not called `mlruns`."""
    runs = [file.parent for file in files if file.path.name == "meta.yaml"]
    described = set(runs)
    return list(dict.fromkeys(run.parent for run in runs if run.parent in described))


def _candidates(files: Sequence[Source], folder: Source) -> Iterator[_Candidate]:
    depth = len(folder.path.parts)
    is_set_aside = cache(_is_set_aside)
    for file in files:
        folders = file.path.parts[depth:-1]
        # Without their serial numbers, the files of a data set share one name to look up.
        words = _SERIAL.sub("", file.path.stem)
        is_named = mentions(words, "log_files")
        is_likely = is_named or mentions(words, "likely_paths") or names_metric(words)
        is_placed = any_mentions(folders, "log_files", "likely_paths")
        if file.suffix in DATABASE_SUFFIXES:
            is_wanted = is_likely = mentions(words, "databases")
        else:
            is_other = mentions(words, "other_files") and not is_named
            is_wanted = not is_other and (is_likely or is_placed or file.suffix not in _NEED_A_HINT)
        if is_wanted and not is_set_aside(folders):
            yield _Candidate(file, is_named, is_likely, is_placed)


def _is_set_aside(folders: tuple[str, ...]) -> bool:
    """`tests` holds fixtures, but `results/tests` does not."""
    for name in folders:
        if is_one_of(name, "other_folders"):
            return True
        if mentions(name, "log_files", "likely_paths"):
            break
    return False


def _without_repeats(files: Sequence[Source]) -> list[Source]:
    """Each checkpoint repeats the history so far. The files come in natural order."""
    states = [file.path for file in files if file.path.name == "trainer_state.json"]
    copies = [path for path in states if _CHECKPOINT.fullmatch(path.parent.name)]
    fullest = {path.parent.parent: path for path in copies}
    fullest |= {path.parent: path for path in set(states).difference(copies)}
    repeats = set(copies).difference(fullest.values())
    return [file for file in files if file.path not in repeats] if repeats else list(files)


def _may_be_log(candidate: _Candidate) -> bool:
    """Judged by its start, since most files are no logs and some are huge."""
    file = candidate.file
    head = file.head(_HEAD_BYTES).decode(errors="ignore").replace("\0", "")
    if file.suffix in TABLE_SUFFIXES and are_examples(parse_rows(head, file.name)):
        return False
    if any(names_metric(name) or is_one_of(name, "log_files") for name in set(_NAME.findall(head))):
        return True
    # Settings or a long list may come before the results.
    return candidate.is_likely and file.size() <= limits.LOG_BYTES // 10


def _holds_results(log: Log, is_named: bool) -> bool:
    """A whole number beside a metric's name is more likely a setting or a count."""
    if log.format not in FREE_FORMS:
        return bool(log.entries)
    fractions = [entry for entry in log.entries if not entry.text.isdecimal() or entry.is_percent]
    names = {
        name for entry in fractions for name in entry.names if len(name) <= _LONGEST_METRIC_NAME
    }
    if metrics := set(filter(names_metric, names)):
        # In a large data set, some field or other is named like a metric.
        results = sum(not metrics.isdisjoint(entry.names) for entry in fractions)
        most = _MOST_UNNAMED_NUMBERS + results * _MOST_NUMBERS_PER_RESULT
        return is_named or len(log.entries) <= most
    return is_named and bool(names) and len(log.entries) <= _MOST_UNNAMED_NUMBERS


def _by_top_folder(paths: Sequence[Path], top: Path) -> dict[Path, int]:
    """How many there are in each of the project's folders, by the deepest that holds them all."""
    groups: dict[str, list[Path]] = {}
    for path in paths:
        groups.setdefault("".join(path.parts[len(top.parts) : -1][:1]), []).append(path)
    return {Path(os.path.commonpath(group)): len(group) for group in groups.values()}
