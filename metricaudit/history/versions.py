"""An evaluation's predictions as each commit had them."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.history.commit_contents import State, StateReader
from metricaudit.history.git import Commit, NoHistory, Repository, blob_id
from metricaudit.manifest.model import Manifest
from metricaudit.metrics.results import Results
from metricaudit.predictions.files import prediction_files
from metricaudit.tasks.load import load_sets, results_of

_TOO_LARGE = f"predictions past {limits.HISTORY_BYTES // limits.MB} MB in all are not read from git"


class Version(NamedTuple):
    commit: Commit  # the first that had these files
    results: Results
    blobs: Mapping[str, str]


class History:
    """Nothing is read until it is asked for. All but `earlier` may raise NoHistory."""

    def __init__(self, manifest: Manifest, results: Results) -> None:
        self._manifest, self._results = manifest, results
        self._unread: str | None = None  # why some version could not be read
        self._bytes_wanted = 0  # of all earlier versions together

    def states(self) -> list[State]:
        """The commits that changed the manifest or the predictions, the oldest first."""
        if isinstance(self._states, NoHistory):
            raise self._states.with_traceback(None)
        return self._states

    def before_test_predictions(self) -> list[State]:
        split = self._results.evaluation.split.name
        return list(takewhile(lambda state: not state.has_split(split), self.states()))

    def since_test_predictions(self) -> list[State]:
        return self.states()[len(self.before_test_predictions()) :]

    @cached_property
    def versions(self) -> list[Version]:
        """Each committed set of prediction files once, the newest first."""
        first: dict[frozenset[str], State] = {}
        for state in self.states():
            if state.blobs:
                first.setdefault(frozenset(state.blobs.values()), state)
        if len(first) > limits.HISTORY_VERSIONS:
            self._unread = f"only the last {limits.HISTORY_VERSIONS} versions were read"
        newest = list(first.values())[::-1][: limits.HISTORY_VERSIONS]
        loaded = ((state, self._load(state)) for state in newest)
        return [Version(state.commit, results, state.blobs) for state, results in loaded if results]

    def earlier(self) -> list[Version]:
        """The versions that differ from the working copy, as far as they can be read."""
        try:
            return [version for version in self.versions if version.results is not self._results]
        except NoHistory:
            return []

    @cached_property
    def blobs_now(self) -> dict[str, str]:
        """The ids that the working copy's files would have."""
        like = self.states()[0].commit.sha
        files = prediction_files(self._manifest.folder, self._results.evaluation)
        if sum(file.size() for file in files) > limits.HISTORY_BYTES:
            raise NoHistory(_TOO_LARGE)
        return {file.name: blob_id(file.read_bytes(limits.HISTORY_BYTES), like) for file in files}

    def require_all_commits(self) -> None:
        if len(self.states()) >= limits.HISTORY_COMMITS:
            raise NoHistory(f"only the last {limits.HISTORY_COMMITS} commits were read")

    def require_whole(self) -> None:
        """Raises unless every committed version was read."""
        self.require_all_commits()
        if not self.versions or self._unread:
            raise NoHistory(self._unread)

    @cached_property
    def _repository(self) -> Repository:
        if self._manifest.folder.snapshot is not None:
            raise NoHistory("the project is read from a zip or a commit, without its git history")
        return Repository(self._manifest.folder.path, self._manifest.source.root)

    @cached_property
    def _states(self) -> list[State] | NoHistory:
        evaluation = self._results.evaluation
        try:
            if not self._results.sets:
                raise NoHistory("there are no predictions")
            if self._repository.is_shallow():
                raise NoHistory("this is a shallow clone; `git fetch --unshallow` completes it")
            states = StateReader(self._repository, self._manifest, evaluation).read()
            if not any(state.has_split(evaluation.split.name) for state in states):
                raise NoHistory("the predictions are not committed")
        except NoHistory as why:
            return why
        return states[::-1]

    def _load(self, state: State) -> Results | None:
        if state.blobs == self.blobs_now:
            return self._results
        self._bytes_wanted += sum(map(self._repository.size, set(state.blobs.values())))
        if self._bytes_wanted > limits.HISTORY_BYTES:
            self._unread = _TOO_LARGE
            return None
        for evaluation in state.readable:
            with suppress(AuditError):
                return results_of(evaluation, load_sets(state.folder, evaluation))
        self._unread = f"the predictions of commit {state.commit.short} cannot be read"
        return None
