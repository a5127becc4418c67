"""For hooks: the manifests that depend on a commit's files, each as the commit holds it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.targets.dependencies import Dependencies, dependencies_of
from metricaudit.discover.targets.paths import manifests_above
from metricaudit.evidence.lock.digests import changed_files
from metricaudit.evidence.lock.text import read_lock
from metricaudit.history.git import NoHistory
from metricaudit.history.pending import Pending, pending_commit
from metricaudit.manifest.model import MANIFEST_NAMES


def affected_manifests(
    given: Sequence[Source], notices: list[str], policy: Source | None = None
) -> list[Source]:
    """A change to `policy` bears on every manifest."""
    paths = {source.path for source in given}
    try:
        commit = pending_commit(paths)
    except NoHistory:
        commit = Pending(paths, ())
    manifests = [dependencies_of(_with_locked(source)) for source in _manifests(commit, given)]
    is_policy_changed = policy is not None and policy.path in commit.changed
    affected = []
    for needs in manifests:
        if is_policy_changed or needs.has_any(commit.changed):
            affected.append(needs)
        elif retrained := _changed_outside_git(needs, commit):
            affected.append(needs)
            notices.append(f"audited, since {_names(retrained)} changed after `metricaudit lock`")
    if not manifests:
        notices.append(
            f"nothing was audited, since git tracks no manifest ({MANIFEST_NAMES[0]}): "
            "run `metricaudit init` to draft one, and `git add` it"
        )
    elif not affected:
        notices.append("nothing was audited, since no manifest names a changed file")
    for needs in affected:
        notices += _left_out(needs)
    return [_without_ignored_reports(needs, commit) for needs in affected]


def _manifests(commit: Pending, given: Sequence[Source]) -> list[Source]:
    paths = {path for path in commit.files if path.name in MANIFEST_NAMES}
    if commit.overlay is None:
        paths |= {above.path for source in given for above in manifests_above(source.parent)}
    sources = (Source(path, overlay=commit.overlay) for path in sorted(paths))
    return [source for source in sources if source.is_file()]


def _with_locked(manifest: Source) -> Source:
    """The files that a committed lock lists are its evidence, whether or not git ignores them."""
    with suppress(AuditError):
        if manifest.overlay and (lock := read_lock(manifest.parent)):
            locked = {manifest.parent.child(path).path for path in lock.files}
            return _hiding(manifest, manifest.overlay.hidden - locked)
    return manifest


def _changed_outside_git(needs: Dependencies, commit: Pending) -> list[Path]:
    """No commit shows that predictions which git does not hold have changed. A lock does."""
    with suppress(AuditError):  # a faulty lock blocks only commits that call for an audit
        names = changed_files(needs.manifest) if needs.manifest else []
        paths = (needs.source.parent.child(name).path for name in names)
        return [path for path in paths if path not in commit.files]
    return []


def _left_out(needs: Dependencies) -> Iterator[str]:
    """Results that change with an untracked run would otherwise be a riddle."""
    hidden = needs.source.overlay.hidden if needs.source.overlay else ()
    if paths := [path for path in needs.named(needs.others, hidden) if path.is_file()]:
        yield f"left out what is on disk but not in the commit: {_names(paths)}"


def _without_ignored_reports(needs: Dependencies, commit: Pending) -> Source:
    """Where a pattern finds committed reports, those that git ignores are somebody's notes."""
    if needs.source.overlay is None:
        return needs.source
    ignored: set[Path] = set()
    for pattern in needs.reports:
        found = {report.path for report in needs.found([pattern])}
        if any(path in commit.files for path in found):
            ignored |= {path for path in found if path not in commit.files and path.is_file()}
    notes = ignored.difference(needs.named(needs.others, ignored))
    return _hiding(needs.source, needs.source.overlay.hidden | notes)


def _hiding(source: Source, hidden: frozenset[Path]) -> Source:
    return replace(source, overlay=source.overlay and replace(source.overlay, hidden=hidden))


def _names(paths: Sequence[Path]) -> str:
    return listed((Source(path).name for path in paths), most=3)
