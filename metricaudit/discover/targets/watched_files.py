"""For `check --watch`: the files whose change, creation or removal calls for another audit."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from metricaudit.core.source import Source
from metricaudit.discover.project_files import list_project
from metricaudit.discover.targets.dependencies import Dependencies, dependencies_of, included_by
from metricaudit.discover.targets.paths import manifests_above
from metricaudit.documents.read import SUFFIXES as REPORT_SUFFIXES
from metricaudit.evidence.logs.read import SUFFIXES as LOG_SUFFIXES
from metricaudit.manifest.model import MANIFEST_NAMES
from metricaudit.predictions.readers.formats import SUFFIXES as PREDICTION_SUFFIXES

_READABLE = {*REPORT_SUFFIXES, *LOG_SUFFIXES, *PREDICTION_SUFFIXES, ".gz"}


class WatchedFiles:
    """Manifests and reports are read once. Patterns and folders are searched at each listing."""

    def __init__(self, sources: Sequence[Source], others: Sequence[Source]) -> None:
        """`sources` are the paths to audit, and `others` the files that options name."""
        self._fixed = {source.path for source in others}
        self._manifests: list[Dependencies] = []
        self._undeclared: list[Source] = []
        for source in sources:
            self._add(source)

    def listing(self) -> Iterator[Path]:
        paths = set(self._fixed)
        for needs in self._manifests:
            found = needs.found([*needs.reports, *needs.others])
            paths |= {needs.source.path, *needs.included, *(source.path for source in found)}
        for folder in self._undeclared:
            project = list_project(folder)
            paths |= {file.path for file in project.files if file.suffix in _READABLE}
            paths |= {store.path for store in project.run_stores}
        for path in paths:
            if not os.path.isdir(path):
                yield path
            for parent, _, names in os.walk(path):
                yield from (Path(parent, name) for name in names if not name.startswith("."))

    def _add(self, source: Source) -> None:
        if source.suffix in (".yaml", ".yml"):
            self._manifests.append(dependencies_of(source))
            return
        folder = source if source.is_folder() else source.parent
        above = (folder.path, *folder.path.parents)
        self._fixed |= {path / name for path in above for name in MANIFEST_NAMES}
        manifests = map(dependencies_of, manifests_above(folder))
        if not source.is_folder():
            self._fixed |= {source.path, *included_by(source)}
            self._manifests += [needs for needs in manifests if needs.has_any([source.path])]
        elif nearest := next(manifests, None):
            self._manifests.append(nearest)
        else:
            self._undeclared.append(folder)
