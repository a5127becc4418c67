"""The logs of metrics in a project."""

from __future__ import annotations

import re
from collections.abc import Collection

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.project_files import Listing, list_project, relative_name
from metricaudit.evidence.logs.read import SUFFIXES, read_logs
from metricaudit.evidence.logs.words import is_one_of, mentions, names_metric


def find_logs(
    folder: Source, taken: Collection[Source], listing: Listing | None = None
) -> tuple[list[Source], dict[str, str]]:
    """The logs, and by relative name why a likely one was skipped. `listing` saves a walk."""
    listing = listing or list_project(folder)
    taken_paths = {source.path for source in taken}
    files = [file for file in listing.files if file.suffix in SUFFIXES]
    logs, skipped = [], {}
    for file in files[: limits.LOG_SEARCH_FILES]:
        is_named = mentions(file.path.stem, "log_files")
        *folders, _ = re.split("/", relative_name(file, folder))
        is_other = mentions(file.path.stem, "other_files") and not is_named
        if (
            file.path in taken_paths
            or is_other
            or any(is_one_of(f, "other_folders") for f in folders)
        ):
            continue
        try:
            entries = [entry for log in read_logs(file) for entry in log.entries]
        except AuditError as error:
            if is_named:
                skipped[relative_name(file, folder)] = (
                    f"cannot be read: {error.problems[0].message}"
                )
            continue
        if any(is_named or any(map(names_metric, entry.names)) for entry in entries):
            logs.append(file)
    return logs, skipped
