"""What a hook is asked to judge: the commit in the making, or the commits being pushed."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metricaudit.core.errors import MissingFileError
from metricaudit.core.source import Overlay, Source
from metricaudit.history.git import Item, NoHistory, Repository


@dataclass(frozen=True)
class Pending:
    changed: Collection[Path]
    files: Collection[Path]  # all that it holds, changed or not
    overlay: Overlay | None = None  # None where the disk is judged as it stands


def pending_commit(given: Collection[Path]) -> Pending:
    """`given` are the changed files that the hook was told of. Git itself tells it of none.

    Raises NoHistory outside git.
    """
    repository = Repository(Path.cwd())
    if index_file := os.environ.get("GIT_INDEX_FILE"):
        repository.use_index(index_file)
    index, untracked = repository.index(), repository.untracked()
    pushed = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    after = repository.tree(pushed) if pushed else index
    before = _before(repository, pushed)
    differing = {path for path, _ in before.items() ^ after.items()}
    # pre-commit names only the plain files that are on disk.
    unnamed = {path for path in differing if not _is_plain_file(path, after)}
    changed = unnamed.union(given) if given or "PRE_COMMIT" in os.environ else differing
    if not pushed and not all(path in after or path in before for path in given):
        # No commit holds these, so somebody is asking about the files on disk.
        return Pending(changed, untracked.union(index))
    # pre-commit sets unstaged changes aside. A hook that git runs directly has them on disk.
    unstaged = repository.unstaged() if index_file and "PRE_COMMIT" not in os.environ else set()
    blobs = {
        path: item.blob
        for path, item in after.items()
        if item.is_file and (item != index.get(path) or path in unstaged or not path.exists())
    }
    stored = {
        path: partial(_content, path, read) for path, read in repository.snapshot(blobs).items()
    }
    hidden = frozenset(untracked.union(index).difference(after))
    return Pending(changed, after.keys(), Overlay(hidden, stored))


def _before(repository: Repository, pushed: str | None) -> Mapping[Path, Item]:
    start = os.environ.get("PRE_COMMIT_FROM_REF") if pushed else "HEAD"
    if start and pushed:
        with suppress(NoHistory):
            start = repository.merge_base(start, pushed)
    with suppress(NoHistory):
        return repository.tree(start) if start else {}
    return {}  # the first commit


def _is_plain_file(path: Path, items: Mapping[Path, Item]) -> bool:
    return path in items and items[path].is_file and os.path.isfile(path)


def _content(path: Path, read: Callable[[], bytes]) -> bytes:
    try:
        return read()
    except NoHistory:
        message = f"{Source(path).name} is not checked out, and this clone has not fetched it"
        raise MissingFileError(message, help="Run `git sparse-checkout add` on it.") from None
