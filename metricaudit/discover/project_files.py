"""The files of a project that its author made: no environments, nested projects or reviews."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path, PurePath

from metricaudit.core.errors import AuditError
from metricaudit.core.file_names import natural_order
from metricaudit.core.source import Source
from metricaudit.discover.names import Words, is_listed, words_of
from metricaudit.manifest.model import MANIFEST_NAMES

_MOST_FILES = 200_000
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_PROJECT_MARKS = frozenset({".git", *MANIFEST_NAMES})
_REVIEW_MARK = b'<meta name="generator" content="metricaudit'


def project_files(folder: Source) -> list[Source]:
    paths = _on_disk(folder.path) if folder.snapshot is None else _in_snapshot(folder)
    found = [replace(folder, path=path) for path in islice(paths, _MOST_FILES)]
    reviews = {file.path.parent for file in found if _is_review_index(file)} - {folder.path}
    kept = [file for file in found if reviews.isdisjoint(file.path.parents) and _is_inside(file)]
    return sorted(kept, key=lambda file: natural_order(file.path.as_posix()))


def relative_name(source: Source, folder: Source) -> str:
    try:
        return PurePath(os.path.relpath(source.path, folder.path)).as_posix()
    except ValueError:  # on another Windows drive
        return source.path.as_posix()


def stem_words(source: Source) -> Words:
    return words_of(PurePath(source.path.name.removesuffix(".gz")).stem)


def path_words(source: Source, folder: Source) -> Words:
    is_inside = source.path.is_relative_to(folder.path)
    folders = relative_name(source.parent, folder) if is_inside else source.path.parent.name
    return (*words_of(folders), *stem_words(source))


def shared_depth(paths: Sequence[tuple[str, ...]]) -> int:
    """How many leading parts these paths have in common."""
    levels = zip(*paths, strict=False)
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, levels)))


def _on_disk(top: Path) -> Iterator[Path]:
    project = top
    for parent, folders, files in os.walk(top):
        here = Path(parent)
        if here != top and _marks(here == project).intersection([*folders, *files]):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not _is_skipped_folder(name))
        shown = [here / name for name in files if not _is_hidden(name)]
        if here == project and not shown and len(folders) == 1:
            project = here / folders[0]
        yield from shown


def _in_snapshot(folder: Source) -> Iterator[Path]:
    paths = [path for path in folder.snapshot or () if folder.path in path.parents]
    inside = [path.relative_to(folder.path).parts for path in paths]
    shown = [
        parts
        for parts in inside
        if not (_is_hidden(parts[-1]) or any(map(_is_skipped_folder, parts[:-1])))
    ]
    project = shared_depth([parts[:-1] for parts in shown])
    foreign = {
        parts[:depth]
        for parts in inside
        for depth in range(1, len(parts))
        if parts[depth] in _marks(depth <= project)
    }
    for parts in shown:
        if not any(parts[:depth] in foreign for depth in range(len(parts))):
            yield folder.path.joinpath(*parts)


def _marks(is_project: bool) -> frozenset[str]:
    """What marks a folder as foreign. A zip often wraps the project itself in one folder."""
    return _ENVIRONMENT_MARKS if is_project else _ENVIRONMENT_MARKS | _PROJECT_MARKS


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))


def _is_skipped_folder(name: str) -> bool:
    return _is_hidden(name) or name.endswith(".egg-info") or is_listed(name, "skipped_folders")


def _is_inside(source: Source) -> bool:
    with suppress(AuditError):
        return source.is_file()
    return False


def _is_review_index(source: Source) -> bool:
    with suppress(AuditError):
        return source.path.name == "index.html" and _REVIEW_MARK in source.head(1024)
    return False
