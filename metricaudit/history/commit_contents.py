"""What each commit held of an evaluation: its manifest, and which of its prediction files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.history.git import Commit, Repository
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import Evaluation, Manifest
from metricaudit.predictions.files import prediction_files

_WILD_PART = re.compile(r"[^/\\]*[*?{].*", re.DOTALL)


@dataclass(frozen=True)
class State:
    commit: Commit
    folder: Source  # as it was in the commit
    declared: Evaluation | None  # as that commit's manifest had it
    # Ways to read its predictions, by its own manifest and by today's, cut to the files it has.
    readable: tuple[Evaluation, ...]
    blobs: Mapping[str, str]  # of the files that the first of those reads, by name

    def has_split(self, split: str) -> bool:
        return any(entry.split == split for own in self.readable[:1] for entry in own.entries)


@dataclass
class StateReader:
    repository: Repository
    manifest: Manifest
    evaluation: Evaluation
    _parsed: dict[str, Evaluation | None] = field(default_factory=dict)

    def read(self) -> list[State]:
        """The newest first."""
        roots = {self.manifest.source.path, *self._roots(self.evaluation)}
        states = self._states(roots)
        # Earlier manifests may name files that have since been moved.
        earlier = {root for own in self._parsed.values() if own for root in self._roots(own)}
        return states if earlier <= roots else self._states(roots | earlier)

    def _roots(self, evaluation: Evaluation) -> Iterator[Path]:
        """Each file that is named or, for a pattern, the folder that it searches."""
        for entry in evaluation.entries:
            for pattern in (*entry.files, *entry.truth_files):
                own = self.manifest.folder.child(_WILD_PART.sub("", pattern))
                if own.root is None or own.path.is_relative_to(own.root):
                    yield own.path

    def _states(self, roots: set[Path]) -> list[State]:
        commits = self.repository.commits(roots, limits.HISTORY_COMMITS)
        return [self._state(own, self.repository.blobs(own.sha, roots)) for own in commits]

    def _state(self, commit: Commit, blobs: dict[Path, str]) -> State:
        snapshot = dict(self.repository.snapshot(blobs))
        if policy := self.manifest.extends_file:
            # It has no bearing on the predictions, and may lie outside the repository.
            snapshot[policy.path] = lambda: b"version: 1\n"
        source = replace(self.manifest.source, snapshot=snapshot)
        declared = self._declared(source, blobs.get(source.path))
        held = (_held(source.parent, own) for own in (declared, self.evaluation) if own)
        readable = tuple(own for own in held if own.entries)
        files = prediction_files(source.parent, readable[0]) if readable else []
        named = {file.name: blobs[file.path] for file in files}
        return State(commit, source.parent, declared, readable, named)

    def _declared(self, source: Source, blob: str | None) -> Evaluation | None:
        if blob is None or self.manifest.guessed or self.repository.size(blob) > limits.YAML_BYTES:
            return None
        if blob not in self._parsed:
            self._parsed[blob] = None
            with suppress(AuditError):
                for own in load_manifest(source).evaluations:
                    if own.name == self.evaluation.name:
                        self._parsed[blob] = own
        return self._parsed[blob]


def _held(folder: Source, evaluation: Evaluation) -> Evaluation:
    """The evaluation without the entries whose files are not in the folder."""
    entries = []
    for entry in evaluation.entries:
        with suppress(AuditError):
            prediction_files(folder, replace(evaluation, entries=(entry,)))
            entries.append(entry)
    return replace(evaluation, entries=tuple(entries))
