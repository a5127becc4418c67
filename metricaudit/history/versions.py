"""An evaluation as each commit had it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.history.git import Commit, NoHistory, Repository
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import Evaluation, Manifest
from metricaudit.metrics.results import Results
from metricaudit.predictions.files import prediction_files
from metricaudit.predictions.load import Loader


@dataclass(frozen=True)
class Version:
    commit: Commit
    results: Results


@dataclass(frozen=True)
class State:
    """What one commit held."""

    commit: Commit
    declared: Evaluation | None  # as that commit's manifest had it
    folder: Source
    blobs: frozenset[str]  # of the predictions, or empty if they were not there


class History:
    def __init__(self, manifest: Manifest, results: Results) -> None:
        self._manifest, self._results = manifest, results

    def states(self) -> list[State]:
        """The newest first. Raises NoHistory."""
        if isinstance(self._states, NoHistory):
            raise self._states.with_traceback(None)
        return self._states

    @cached_property
    def versions(self) -> list[Version]:
        """Each committed set of predictions once, under the commit that brought it, the newest first."""
        first = {state.blobs: state for state in self.states() if state.blobs}
        if len(first) == 1 and self._is_unchanged(*first.values()):
            return [Version(state.commit, self._results) for state in first.values()]
        loaded = (
            (state.commit, self._load(state))
            for state in list(first.values())[: limits.HISTORY_VERSIONS]
        )
        return [Version(commit, results) for commit, results in loaded if results]

    def earlier(self) -> list[Version]:
        try:
            return [version for version in self.versions if version.results is not self._results]
        except NoHistory:
            return []

    @cached_property
    def _repository(self) -> Repository:
        return Repository(self._manifest.folder.path, self._manifest.source.root)

    @cached_property
    def _files(self) -> list[Source]:
        return prediction_files(self._manifest.folder, self._results.evaluation)

    @cached_property
    def _states(self) -> list[State] | NoHistory:
        try:
            if not self._results.sets:
                raise NoHistory("there are no predictions")
            if self._repository.is_shallow():
                raise NoHistory("this is a shallow clone; fetch the whole history")
            states = list(self._read_states())
            if not any(state.blobs for state in states):
                raise NoHistory("the predictions are not committed")
        except NoHistory as why:
            return why
        return states

    def _read_states(self) -> Iterator[State]:
        manifest, repository = self._manifest, self._repository
        paths = [manifest.source.path, *(file.path for file in self._files)]
        for commit in repository.commits(paths, limits.HISTORY_COMMITS):
            blobs = repository.blobs(commit.sha)
            source = replace(manifest.source, snapshot=repository.snapshot(blobs))
            declared = self._declared(source)
            yield State(
                commit, declared, source.parent, self._blobs(source.parent, declared, blobs)
            )

    def _declared(self, source: Source) -> Evaluation | None:
        try:
            evaluations = load_manifest(source).evaluations
        except AuditError:
            return None
        return next((own for own in evaluations if own.name == self._results.evaluation.name), None)

    def _blobs(
        self, folder: Source, declared: Evaluation | None, blobs: dict[Path, str]
    ) -> frozenset[str]:
        for evaluation in filter(None, (self._results.evaluation, declared)):
            try:
                return frozenset(blobs[file.path] for file in prediction_files(folder, evaluation))
            except AuditError:
                continue
        return frozenset()

    def _is_unchanged(self, state: State) -> bool:
        """Spares reading the one committed version again, which is the usual case."""
        try:
            old = [replace(file, snapshot=state.folder.snapshot) for file in self._files]
            if sum(file.size() for file in self._files) > limits.HISTORY_BYTES:
                return True
            return all(
                a.read_bytes(limits.HISTORY_BYTES) == b.read_bytes(limits.HISTORY_BYTES)
                for a, b in zip(old, self._files, strict=True)
            )
        except AuditError:
            return False

    def _load(self, state: State) -> Results | None:
        if sum(map(self._repository.size, state.blobs)) > limits.HISTORY_BYTES:
            raise NoHistory(f"earlier predictions are over {limits.HISTORY_BYTES // limits.MB} MB")
        for evaluation in filter(None, (state.declared, self._results.evaluation)):
            try:
                return Results(evaluation, Loader(state.folder, evaluation).load())
            except AuditError:
                continue
        return None
