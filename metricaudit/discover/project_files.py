"""The files of a project that its author made: no environments, nested projects or reviews."""

from __future__ import annotations

import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.file_names import natural_order
from metricaudit.core.source import Source
from metricaudit.discover.names import Words, is_listed, words_of
from metricaudit.evidence.logs.stores import is_run_store
from metricaudit.manifest.model import MANIFEST_NAMES

_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_PROJECT_MARKS = frozenset({".git", *MANIFEST_NAMES})
_DIGITS = re.compile(r"\d+")
_REVIEW_MARK = b'<meta name="generator" content="metricaudit'


class Listing(NamedTuple):
    files: list[Source]
    run_stores: list[Source]  # folders such as `mlruns`, whose own files are not listed
    is_cut_short: bool


def project_files(folder: Source) -> list[Source]:
    return list_project(folder).files


def list_project(folder: Source) -> Listing:
    """One walk, which serves the search for predictions, reports and logs."""
    walk = _on_disk(folder) if folder.snapshot is None else _in_snapshot(folder)
    found = list(islice(walk, limits.PROJECT_FILES + 1))
    is_cut_short = len(found) > limits.PROJECT_FILES
    reviews = tuple(
        os.path.join(file.path.parent, "")
        for file, _ in found
        if _is_review_index(file) and file.path.parent != folder.path
    )
    kept = [
        item for item in found[: limits.PROJECT_FILES] if not str(item[0].path).startswith(reviews)
    ]
    kept.sort(key=lambda item: natural_order(item[0].path.as_posix()))
    files = [file for file, is_store in kept if not is_store]
    return Listing(files, [store for store, is_store in kept if is_store], is_cut_short)


def without_data_sets(files: Sequence[Source]) -> list[Source]:
    """Of many files whose paths differ only in their numbers, the first tell what all are."""
    alike: Counter[str] = Counter()
    kept = []
    for file in files:
        alike[pattern := _DIGITS.sub("", str(file.path))] += 1
        if alike[pattern] <= limits.NUMBERED_FILES:
            kept.append(file)
    return kept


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


def _on_disk(top: Source) -> Iterator[tuple[Source, bool]]:
    """Shallow folders come first, so that a limit cuts a data set and not the results."""
    project, waiting = top.path, deque([top.path])
    while waiting:
        here = waiting.popleft()
        items = _items_of(here)
        if here != top.path and _marks(here == project).intersection(item.name for item in items):
            continue
        folders = [item.name for item in items if item.is_dir(follow_symlinks=False)]
        stores = [name for name in folders if is_run_store(name)]
        below = [
            here / name for name in folders if not (name in stores or _is_skipped_folder(name))
        ]
        shown = [
            item
            for item in items
            if not (_is_hidden(item.name) or item.is_dir(follow_symlinks=False))
        ]
        if here == project and not shown and len(below) == 1:
            project = below[0]
        waiting += below
        yield from ((Source(here / name, top.root), True) for name in stores)
        for item in shown:
            file = Source(here / item.name, top.root)
            # Only a link can lead outside, and following every path is slow.
            if _is_inside(file) if item.is_symlink() else item.is_file():
                yield file, False


def _items_of(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as items:
        return sorted(items, key=lambda item: item.name)
    return []


def _in_snapshot(folder: Source) -> Iterator[tuple[Source, bool]]:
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
    stores = {
        parts[: depth + 1]: True
        for parts in inside
        for depth, name in enumerate(parts[:-1])
        if is_run_store(name) and not any(map(_is_skipped_folder, parts[:depth]))
    }
    for parts, is_store in (dict.fromkeys(shown, False) | stores).items():
        if not any(parts[:depth] in foreign for depth in range(len(parts))):
            yield replace(folder, path=folder.path.joinpath(*parts)), is_store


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
    if source.path.name == "index.html":
        with suppress(AuditError):
            return _REVIEW_MARK in source.head(1024)
    return False
