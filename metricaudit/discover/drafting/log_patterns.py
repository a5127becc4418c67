"""The logs that were found, as a short list for a manifest."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from metricaudit.core.grouping import grouped
from metricaudit.discover.draft import Draft
from metricaudit.discover.project_files import relative_name

_MANY = 4
_MOST_PATTERNS_TRIED = 20


def log_patterns(draft: Draft) -> list[str]:
    """One glob for many that are alike, if it names those and no other file."""
    names = [relative_name(log, draft.folder) for log in draft.logs]
    patterns: list[str] = []
    for generalised in (_any_number, _any_folder, _any_name):
        globs = _exact_globs(draft, names, generalised)
        patterns += globs
        names = [name for name in names if generalised(name) not in globs]
    return sorted([*patterns, *names])


def _exact_globs(draft: Draft, names: list[str], generalised: Callable[[str], str]) -> list[str]:
    groups = [group for group in grouped(names, generalised).items() if len(group[1]) >= _MANY]
    return [
        pattern
        for pattern, alike in groups[:_MOST_PATTERNS_TRIED]
        if {relative_name(file, draft.folder) for file in draft.folder.glob(pattern)} == set(alike)
    ]


def _any_number(name: str) -> str:
    return re.sub(r"[0-9]+", "*", name)


def _any_folder(name: str) -> str:
    *folders, file = name.split("/")
    return "/".join([*folders[:1], *("*" for _ in folders[1:]), file])


def _any_name(name: str) -> str:
    path = PurePosixPath(name)
    return (path.parent / f"*{path.suffix}").as_posix()
