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
        entries = self.readable[0].entries if self.readable else ()
        return any(entry.split == split for entry in entries)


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
        declared = filter(None, self._parsed.values())
        earlier = {root for evaluation in declared for root in self._roots(evaluation)}
        return states if earlier <= roots else self._states(roots | earlier)

    def _roots(self, evaluation: Evaluation) -> Iterator[Path]:
        """Each file that is named or, for a pattern, the folder that it searches."""
        for entry in evaluation.entries:
            for pattern in (*entry.files, *entry.truth_files):
                source = self.manifest.folder.child(_WILD_PART.sub("", pattern))
                if source.root is None or source.path.is_relative_to(source.root):
                    yield source.path

    def _states(self, roots: set[Path]) -> list[State]:
        commits = self.repository.commits(roots, limits.HISTORY_COMMITS)
        return [self._state(commit, self.repository.blobs(commit.sha, roots)) for commit in commits]

    def _state(self, commit: Commit, blobs: dict[Path, str]) -> State:
        snapshot = dict(self.repository.snapshot(blobs))
        if policy := self.manifest.extends_file:
            # It has no bearing on the predictions, and may lie outside the repository.
            snapshot[policy.path] = lambda: b"version: 1\n"
        source = replace(self.manifest.source, snapshot=snapshot)
        declared = self._declared(source, blobs.get(source.path))
        evaluations = filter(None, (declared, self.evaluation))
        held = (_without_absent_files(source.parent, evaluation) for evaluation in evaluations)
        readable = tuple(evaluation for evaluation in held if evaluation.entries)
        files = prediction_files(source.parent, readable[0]) if readable else []
        named = {file.name: blobs[file.path] for file in files}
        return State(commit, source.parent, declared, readable, named)

    def _declared(self, source: Source, blob: str | None) -> Evaluation | None:
        if blob is None or self.manifest.guessed or self.repository.size(blob) > limits.YAML_BYTES:
            return None
        if blob not in self._parsed:
            self._parsed[blob] = None
            with suppress(AuditError):
                for evaluation in load_manifest(source).evaluations:
                    if evaluation.name == self.evaluation.name:
                        self._parsed[blob] = evaluation
        return self._parsed[blob]


def _without_absent_files(folder: Source, evaluation: Evaluation) -> Evaluation:
    entries = []
    for entry in evaluation.entries:
        with suppress(AuditError):
            prediction_files(folder, replace(evaluation, entries=(entry,)))
            entries.append(entry)
    return replace(evaluation, entries=tuple(entries))
