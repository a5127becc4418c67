"""Whether a folder holds a class's submissions, or is one person's project."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath

from metricaudit.core.atomic import OutputFolder
from metricaudit.core.errors import AuditError
from metricaudit.core.source import checked_zip
from metricaudit.discover.names import is_listed, names_predictions, split_in, words_of
from metricaudit.manifest.model import MANIFEST_NAMES

HANDED_IN = (".pdf", ".docx", ".pptx")
_REPORTS = (*HANDED_IN, ".md", ".tex", ".ipynb")
_SOURCE_CODE = (".py", ".r", ".ipynb", ".tex", ".bib", ".toml")
_ENOUGH_FILES = 2_000  # of a folder or zip, to tell what it is


def is_class_folder(entries: Sequence[Path]) -> bool:
    """Auditing a class as one project would set one student's numbers against another's.

    So only the signs of a project count against it. A list of marks or a rubric is no sign.
    """
    if any(path.name in MANIFEST_NAMES for path in entries):
        return False
    named = (path for path in entries if not is_stray(path) and not path.is_symlink())
    contents = {path: list(islice(_files(path), _ENOUGH_FILES)) for path in named}
    found = {
        path
        for path, files in contents.items()
        if path.suffix.lower() in (".zip", *HANDED_IN) or any(map(_is_report, files))
    }
    signs = sum(map(_is_part_of_project, set(entries) - found))
    complete = sum(_is_complete(contents[path]) for path in found)
    people = len({(path.name if path.is_dir() else path.stem).casefold() for path in found})
    return people > max(1, 2 * signs) or complete >= max(2, signs)


def is_stray(path: Path) -> bool:
    """In a class's folder, what is no student's work."""
    if path.is_dir():
        return is_listed(path.name, "files", "project_part", "picture") or _is_review(path)
    is_general = is_listed(path.stem, "files", "project_part", "report", "not_report")
    return is_general or path.suffix.lower() not in (".zip", *_REPORTS)


def _is_part_of_project(path: Path) -> bool:
    if path.is_dir() or path.suffix.lower() in _SOURCE_CODE:
        return not _is_review(path)
    return is_listed(path.stem, "files", "project_part") or _may_hold_predictions(path)


def _is_review(folder: Path) -> bool:
    return os.path.isfile(OutputFolder.record_in(folder, "review"))


def _is_report(file: PurePath) -> bool:
    return file.name in MANIFEST_NAMES or file.suffix.lower() in _REPORTS


def _may_hold_predictions(file: PurePath) -> bool:
    words = words_of(file.stem)
    return not _is_report(file) and (names_predictions(words) or split_in(words) is not None)


def _is_complete(files: Sequence[PurePath]) -> bool:
    if any(file.name in MANIFEST_NAMES for file in files):
        return True
    return any(map(_is_report, files)) and any(map(_may_hold_predictions, files))


def _files(container: Path) -> Iterator[PurePath]:
    for _, folders, names in os.walk(container):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from map(PurePath, names)
    if container.suffix.lower() == ".zip":
        with suppress(AuditError, OSError), container.open("rb") as file:
            yield from map(PurePath, checked_zip(file, container.name).namelist())
