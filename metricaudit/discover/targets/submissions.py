"""The paths that a supervisor names, as submissions that cannot reach outside their folders."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from metricaudit.core.atomic import OutputFolder
from metricaudit.core.errors import AuditError
from metricaudit.core.file_names import natural_order
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.targets.class_folder import HANDED_IN, is_class_folder, is_stray
from metricaudit.discover.targets.guessed import guessed_target
from metricaudit.discover.targets.paths import Target, find_target, manifests_above
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import MANIFEST_NAMES, Manifest

_DEEPEST_MANIFEST = 4


@dataclass(frozen=True)
class Submission:
    name: str
    path: Path  # a folder, a zip, a manifest or a report
    reports: tuple[Path, ...] = ()  # handed in beside it


def submissions(paths: Sequence[Path], output: OutputFolder) -> tuple[list[Submission], list[str]]:
    """Also the names of what was left out. A report pairs with the zip or folder of its name."""
    given, strays = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths)), []
    if len(given) > 1:
        given = [path for path in given if not output.holds(path)] or given
    elif is_class_folder(inside := [one for one in _entries(given[0]) if not output.holds(one)]):
        given = [path for path in inside if not is_stray(path)]
        strays = [path.name for path in inside if is_stray(path)]
    containers = {_key(path): path for path in given if path.is_dir() or _suffix(path) == ".zip"}
    paired = [path for path in given if _suffix(path) in HANDED_IN and _key(path) in containers]
    reports = grouped(paired, lambda report: containers[_key(report)])
    mains = [path for path in given if path not in paired]
    found = [
        Submission(name, path, tuple(reports.get(path, ())))
        for name, path in zip(_names(mains), mains, strict=True)
    ]
    return found, strays


def target_of(submission: Submission) -> Target:
    path = submission.path
    reports = [Source.at(report, report.parent) for report in submission.reports]
    if path.is_dir():
        return _in_folder(Source.at(path, path), reports)
    if _suffix(path) == ".zip":
        folder = Source.at(path, path.parent).unzipped()
        while len(inside := folder.glob("*")) == 1 and inside[0].is_folder():
            folder = replace(inside[0], root=inside[0].path)
        return _in_folder(folder, reports)
    above = next(manifests_above(Source.at(path.parent)), None)
    is_report = _suffix(path) not in (".yaml", ".yml")
    root = above.path.parent if above and is_report else path.parent
    return find_target(Source.at(path, root))


def _suffix(path: Path) -> str:
    return "" if path.is_dir() else path.suffix.lower()


def _stem(path: Path) -> str:
    if path.name in MANIFEST_NAMES:
        return path.parent.name
    return path.name if path.is_dir() else path.stem


def _key(path: Path) -> tuple[Path, str]:
    return path.parent, _stem(path).casefold()


def _names(paths: Sequence[Path]) -> Iterator[str]:
    """Short, unless that would make two alike, as with `a/report.pdf` and `b/report.pdf`."""
    by_stem = grouped(paths, _stem)
    for path in paths:
        alike = by_stem[_stem(path)]
        if len(alike) == 1:
            yield _stem(path)
        else:
            yield Source.at(path, Path(os.path.commonpath(alike))).name


def _entries(folder: Path) -> list[Path]:
    paths = folder.iterdir() if folder.is_dir() else ()
    shown = (path for path in paths if not path.name.startswith((".", "~$", "__MACOSX")))
    return sorted(shown, key=lambda path: natural_order(path.name))


def _in_folder(folder: Source, reports: Sequence[Source]) -> Target:
    found = _manifests_below(folder)
    if len(found) > 1:
        raise AuditError(
            f"there are several manifests: {listed(file.name for file in found)}",
            help="Name each of them to `review`.",
        )
    if not found:
        return guessed_target(folder, reports)
    manifest = load_manifest(found[0])
    return Target(_without_copies(manifest, reports), reports)


def _manifests_below(folder: Source) -> list[Source]:
    """Those nearest the top."""
    for depth in range(_DEEPEST_MANIFEST):
        if found := [file for name in MANIFEST_NAMES for file in folder.glob("*/" * depth + name)]:
            return found
    return []


def _without_copies(manifest: Manifest, handed_in: Sequence[Source]) -> Manifest:
    """A report that was handed in stands for a listed one that is absent, or is its copy."""
    if not handed_in:
        return manifest

    def is_kept(pattern: str) -> bool:
        found = manifest.folder.glob(pattern)
        is_copy = len(found) == 1 and any(
            found[0].suffix == file.suffix and found[0].size() == file.size() for file in handed_in
        )
        return "{" in pattern or (bool(found) and not is_copy)

    evaluations = (
        replace(evaluation, reports=tuple(filter(is_kept, evaluation.reports)))
        for evaluation in manifest.evaluations
    )
    return replace(manifest, evaluations=tuple(evaluations))
