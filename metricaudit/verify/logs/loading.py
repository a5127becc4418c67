"""The logs that a manifest names. One that cannot be read is named and skipped."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Log
from metricaudit.evidence.logs.read import read_logs, skipped_runs, unreadable
from metricaudit.manifest.model import Manifest
from metricaudit.verify.logs.series import Series, series_of


def logged_series(manifest: Manifest, notices: list[str]) -> list[Series]:
    entries = dict.fromkeys(entry for one in manifest.evaluations for entry in one.logs)
    declared = {
        source: entry
        for entry in entries
        for pattern in entry.files
        for source in manifest.folder.glob(pattern) or [manifest.folder.child(pattern)]
    }
    return [
        series
        for source, entry in declared.items()
        for log in _readable(source, notices)
        for series in series_of(log, entry, _parts_below(manifest.folder, log.source))
    ]


def _readable(source: Source, notices: list[str]) -> Iterator[Log]:
    try:
        yield from read_logs(source)
        skipped = skipped_runs(source)
    except AuditError as error:
        skipped = {source: unreadable(error)}
    for part, why in skipped.items():
        if not any(part.name in notice and why in notice for notice in notices):
            notices.append(f"skipped the log {part.name}: {why}")


def _parts_below(folder: Source, source: Source) -> tuple[str, ...]:
    is_below = folder.path in source.path.parents
    return source.path.relative_to(folder.path).parts if is_below else source.path.parts[-2:]
