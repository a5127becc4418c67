"""The files that an audit would read, whether or not they exist. No predictions are read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.file_names import glob_regex
from metricaudit.core.source import Overlay, Source
from metricaudit.documents.read import LATEX, read_document
from metricaudit.evidence.lock.model import LOCK_NAME
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import Manifest
from metricaudit.predictions.files import as_glob, filled

_PATH_KEYS = ("extends", "file", "logs", "predictions", "reports", "train", "truth_file")
# A comment, or a key or value in YAML that may not parse. `{run}` and `[0-4]` belong to a path.
_SCALAR = re.compile(
    r"""\#.*
    | (?P<text> "[^"\n]*" | '[^'\n]*' | (?: \{\w+\} | (?<=\w)\[[\w!-]+\] | [^\n,:\[\]{}"'\#] )+ )
      (?P<colon> :? )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Dependencies:
    """Paths and patterns, relative to a manifest's folder."""

    source: Source
    manifest: Manifest | None  # None if it is faulty
    reports: Sequence[str]
    others: Sequence[str]  # predictions, truth, training rows, logs, the policy and the lock

    @cached_property
    def included(self) -> set[Path]:
        return {path for report in self.found(self.reports) for path in included_by(report)}

    def has_any(self, paths: Iterable[Path]) -> bool:
        paths = set(paths)
        if self.source.path in paths or self.named([*self.reports, *self.others], paths):
            return True
        return bool(paths and paths & self.included)

    def named(self, patterns: Sequence[str], paths: Iterable[Path]) -> list[Path]:
        """The paths that a pattern names, that lie in what it names, or that it leads through."""
        wanted = [self.source.parent.child(as_glob(pattern)).path for pattern in patterns]
        above = {folder for path in wanted for folder in path.parents}  # a link or a submodule
        regex = re.compile("|".join(f"{glob_regex(path.as_posix())}(?:/.*)?" for path in wanted))
        return sorted(path for path in paths if path in above or regex.fullmatch(path.as_posix()))

    def found(self, patterns: Iterable[str]) -> Iterator[Source]:
        for pattern in patterns:
            with suppress(AuditError):
                yield from self.source.parent.glob(as_glob(pattern))


def dependencies_of(source: Source) -> Dependencies:
    try:
        manifest = load_manifest(source)
    except AuditError:
        return Dependencies(source, None, list(_paths_in_faulty(source)), [LOCK_NAME])
    reports, others = [], [LOCK_NAME]
    if manifest.extends_file:
        others.append(str(manifest.extends_file.path))
    for evaluation in manifest.evaluations:
        reports += [filled(report, evaluation=evaluation.name) for report in evaluation.reports]
        others += [pattern for log in evaluation.logs for pattern in log.files]
        for entry in filter(None, (*evaluation.entries, evaluation.split.train)):
            others += [
                filled(pattern, evaluation=evaluation.name, model=entry.model)
                for pattern in (*entry.files, *entry.truth_files)
            ]
    return Dependencies(source, manifest, reports, others)


def included_by(report: Source) -> set[Path]:
    """The files that a LaTeX report pulls in, or tries to."""
    overlay = replace(report.overlay or Overlay(), looked_for=set())
    if report.suffix in LATEX:
        with suppress(AuditError):
            read_document(replace(report, overlay=overlay))
    return overlay.looked_for


def _paths_in_faulty(source: Source) -> Iterator[str]:
    """The values of the keys that hold paths, misspelt or not."""
    try:
        content = source.head(limits.YAML_BYTES).decode(errors="replace")
    except AuditError:
        return
    holds_paths = False
    for scalar in _SCALAR.finditer(content):
        text = (scalar["text"] or "").strip().removeprefix("-").strip().strip("\"'")
        if scalar["colon"]:
            holds_paths = bool(get_close_matches(text[:100], _PATH_KEYS, cutoff=0.75))
        elif holds_paths and text:
            yield text
