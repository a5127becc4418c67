"""A path on the command line to the manifest, the guessed one, or the lone report."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from metricaudit.core.errors import AuditError, MissingFileError
from metricaudit.core.file_names import glob_regex
from metricaudit.core.source import Source
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import MANIFEST_NAMES, Evaluation, Manifest
from metricaudit.predictions.files import as_glob, filled


@dataclass(frozen=True)
class Target:
    manifest: Manifest | None
    reports: Sequence[Source] = ()  # beside those that the manifest lists
    notices: Sequence[str] = ()
    is_undeclared: bool = False  # a folder with no manifest

    @property
    def sources(self) -> tuple[Source, ...]:
        if self.manifest and not self.reports:
            return (self.manifest.source,)
        return tuple(self.reports)


def find_target(source: Source) -> Target:
    if source.is_folder() and not any(manifests_above(source)):
        from metricaudit.discover.targets.guessed import guessed_target  # slow to import

        return guessed_target(source)
    if source.is_folder() or source.suffix in (".yaml", ".yml"):
        return Target(find_manifest(source))
    if not source.is_file():
        raise source.not_found()
    if source.suffix == ".zip":
        help = f"Unzip it, or run `metricaudit review {source.name} --output DIR`."
        raise AuditError("`check` does not open zip files", source.location, help)
    for above in manifests_above(source.parent):
        manifest = load_manifest(above)
        reports = [name for evaluation in manifest.evaluations for name in evaluation.reports]
        if names_file(manifest, reports, source):
            return Target(manifest)
    return Target(None, [source])


def find_manifest(source: Source) -> Manifest:
    """The manifest at a path, or in a folder, or else the nearest one above it."""
    if not source.is_folder():
        return load_manifest(source)
    for found in manifests_above(source):
        return load_manifest(found)
    help = "Run `metricaudit init` to draft one, or name a report: `metricaudit check report.pdf`."
    raise AuditError(f"there is no {MANIFEST_NAMES[0]} in `{source.name}` or above it", help=help)


def manifests_above(folder: Source) -> Iterator[Source]:
    for path in (folder.path, *folder.path.parents):
        for name in MANIFEST_NAMES:
            candidate = replace(folder, path=path / name)
            with suppress(AuditError):
                if candidate.is_file():
                    yield candidate
                    break


def names_file(manifest: Manifest, patterns: Sequence[str], source: Source) -> bool:
    """Whether one of a manifest's paths or patterns names a file, or the folder that holds it."""
    for pattern in patterns:
        literal = manifest.folder.child(as_glob(pattern)).path
        if re.fullmatch(glob_regex(literal.as_posix()) + "(?:/.*)?", source.path.as_posix()):
            return True
    return False


def report_files(manifest: Manifest, evaluation: Evaluation) -> list[Source]:
    found: list[Source] = []
    for report in evaluation.reports:
        pattern = filled(report, evaluation=evaluation.name)
        files = [source for source in manifest.folder.glob(pattern) if source.is_file()]
        if not files and re.search(r"[*?]", pattern):
            raise MissingFileError(
                f"no file matches `{pattern}`",
                evaluation.where("reports"),
                "Paths are relative to the manifest.",
            )
        if not files:
            raise manifest.folder.child(pattern).not_found(evaluation.where("reports"))
        found += files
    return list(dict.fromkeys(found))
