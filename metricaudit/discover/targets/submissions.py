"""The paths that a supervisor names, as submissions that cannot reach outside their folders."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source, natural_order
from metricaudit.discover.targets.guessed import guessed_target
from metricaudit.discover.targets.paths import Target, find_target, manifests_above
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import MANIFEST_NAMES, Manifest

_HANDED_IN = (".pdf", ".docx", ".pptx")
_DEEPEST_MANIFEST = 4


@dataclass(frozen=True)
class Submission:
    name: str
    path: Path  # a folder, a zip, a manifest or a report
    reports: tuple[Path, ...] = ()  # handed in beside it


def submissions(paths: Sequence[Path], output: Path) -> list[Submission]:
    """A report pairs with the zip or folder of the same name."""
    given = [Path(os.path.abspath(path)) for path in paths]
    if len(given) == 1 and _holds_submissions(entries := _entries(given[0], output)):
        given = entries
    given = [path for path in dict.fromkeys(given) if path != output or len(given) == 1]
    containers = {_key(path): path for path in given if path.is_dir() or _suffix(path) == ".zip"}
    paired: dict[Path, list[Path]] = {}
    for path in given:
        if _suffix(path) in _HANDED_IN and _key(path) in containers:
            paired.setdefault(containers[_key(path)], []).append(path)
    mains = [path for path in given if not any(path in own for own in paired.values())]
    return [
        Submission(name, path, tuple(paired.get(path, ())))
        for name, path in zip(_names(mains), mains, strict=True)
    ]


def target_of(submission: Submission) -> Target:
    path = submission.path
    reports = [Source.at(own, own.parent) for own in submission.reports]
    if path.is_dir():
        return _in_folder(Source.at(path, path), reports)
    if _suffix(path) == ".zip":
        folder = Source.at(path, path.parent).unzipped()
        while len(inside := folder.glob("*")) == 1 and inside[0].is_folder():
            folder = replace(inside[0], root=inside[0].path)
        return _in_folder(folder, reports)
    above = next(manifests_above(Source.at(path.parent)), None)
    is_report = _suffix(path) not in (".yaml", ".yml")
    return find_target(Source.at(path, (above.path if above and is_report else path).parent))


def _suffix(path: Path) -> str:
    return "" if path.is_dir() else path.suffix.lower()


def _stem(path: Path) -> str:
    if path.name in MANIFEST_NAMES:
        return path.parent.name
    return path.name if path.is_dir() else path.stem


def _key(path: Path) -> tuple[Path, str]:
    return path.parent, _stem(path).casefold()


def _names(paths: Sequence[Path]) -> list[str]:
    """Short, unless that would make two alike, as with `a/report.pdf` and `b/report.pdf`."""
    alike: dict[str, list[Path]] = {}
    for path in paths:
        alike.setdefault(_stem(path), []).append(path)
    return [
        Source.at(path, Path(os.path.commonpath(others))).name if others[1:] else _stem(path)
        for path in paths
        for others in [alike[_stem(path)]]
    ]


def _entries(folder: Path, output: Path | None = None) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else ()
    shown = (own for own in found if not own.name.startswith((".", "~$", "__MACOSX")))
    return sorted((own for own in shown if own != output), key=lambda p: natural_order(p.name))


def _holds_submissions(entries: Sequence[Path]) -> bool:
    """Auditing a whole class as one project would set one student's numbers against another's."""

    def is_submission(path: Path) -> bool:
        if path.is_symlink():
            return False
        if not path.is_dir():
            return _suffix(path) in (".zip", *_HANDED_IN)
        return any(
            own.name in MANIFEST_NAMES or _suffix(own) in (*_HANDED_IN, ".md", ".tex", ".ipynb")
            for own in _entries(path)
        )

    found = {_key(path) for path in entries if is_submission(path)}
    others = {_key(path) for path in entries} - found
    if any(path.name in MANIFEST_NAMES for path in entries):
        return False
    # `report.pdf`, `slides.pdf` and `code.zip` are one person's.
    usual = {"report", "slides", "code", "src", "docs", "results", "data", "paper", "notebooks"}
    is_one_project = any(stem in usual for _, stem in found | others)
    return len(found) > max(1, 2 * len(others)) and not is_one_project


def _in_folder(folder: Source, reports: Sequence[Source]) -> Target:
    found = _manifests_below(folder)
    if len(found) > 1:
        raise AuditError(
            f"there are several manifests: {listed(own.name for own in found)}",
            help="Name each of them to `review`.",
        )
    if not found:
        return guessed_target(folder, reports)
    manifest = load_manifest(found[0])
    return Target(_without_copies(manifest, reports), reports)


def _manifests_below(folder: Source) -> list[Source]:
    """Those nearest the top."""
    for depth in range(_DEEPEST_MANIFEST):
        if found := [own for name in MANIFEST_NAMES for own in folder.glob("*/" * depth + name)]:
            return found
    return []


def _without_copies(manifest: Manifest, handed_in: Sequence[Source]) -> Manifest:
    """A report that was handed in stands for a listed one that is absent, or is its copy."""
    if not handed_in:
        return manifest

    def is_kept(pattern: str) -> bool:
        found = manifest.folder.glob(pattern)
        is_copy = len(found) == 1 and any(
            found[0].suffix == own.suffix and found[0].size() == own.size() for own in handed_in
        )
        return "{" in pattern or (bool(found) and not is_copy)

    evaluations = (
        replace(own, reports=tuple(filter(is_kept, own.reports))) for own in manifest.evaluations
    )
    return replace(manifest, evaluations=tuple(evaluations))
