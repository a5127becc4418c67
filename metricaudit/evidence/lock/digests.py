"""Whether the predictions are still those that were locked."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import PurePath

from metricaudit.core import limits
from metricaudit.core.errors import MissingFileError
from metricaudit.core.source import Source
from metricaudit.evidence.lock.model import Lock
from metricaudit.evidence.lock.text import read_lock
from metricaudit.manifest.model import Evaluation, Manifest
from metricaudit.predictions.files import as_glob, entry_files, filled, truth_files

_TEXT = (".csv", ".tsv", ".txt", ".json", ".jsonl")
_LFS_POINTER_BYTES = 64


def digests(manifest: Manifest) -> dict[str, str]:
    """Of each file of predictions or truth that is there, by its path from the manifest."""
    found = {}
    for source in dict.fromkeys(_files(manifest)):
        with suppress(MissingFileError):
            found[path_from(manifest.folder, source)] = _digest(source)
    return found


def changed_files(manifest: Manifest, lock: Lock | None = None) -> list[str]:
    """Those that are new or differ. One that is absent has not changed."""
    lock = lock or read_lock(manifest.folder)
    if lock is None:
        return []
    return [path for path, digest in digests(manifest).items() if lock.files.get(path) != digest]


def require_all_files(manifest: Manifest, evaluation: Evaluation, lock: Lock) -> None:
    """After a partial download, a pattern finds some of its runs, and their mean is another."""
    globs = [
        as_glob(filled(pattern, evaluation=evaluation.name, model=entry.model))
        for entry in evaluation.entries
        for pattern in entry.files
    ]
    globs = [path_from(manifest.folder, manifest.folder.child(glob)) for glob in globs]

    def is_its_own(path: str) -> bool:
        return any(fnmatch(path, glob) or fnmatch(path, f"{glob}/*") for glob in globs)

    locked = map(manifest.folder.child, filter(is_its_own, lock.files))
    absent = next((file for file in locked if not file.is_file()), None)
    if absent and not any(map(is_its_own, changed_files(manifest, lock))):
        raise absent.not_found()


def declared_settings(evaluation: Evaluation) -> str:
    """What the manifest says that changes the values, though the files stay the same."""
    cuts = dict.fromkeys(str(entry.threshold.value) for entry in evaluation.entries)
    said = [f"task {evaluation.task}", f"positive {evaluation.positive}"]
    said += [f"threshold {cut}" for cut in cuts]
    for entry in evaluation.entries:
        said += [f"where {name} is {' or '.join(kept)}" for name, kept in entry.where.items()]
        said += [f"{stored} stands for {value:g}" for stored, value in entry.values.items()]
    return ", ".join(words for words in dict.fromkeys(said) if not words.endswith(" None"))


def path_from(folder: Source, source: Source) -> str:
    with suppress(ValueError):  # on another Windows drive
        return PurePath(os.path.relpath(source.path, folder.path)).as_posix()
    return source.path.as_posix()


def _files(manifest: Manifest) -> Iterator[Source]:
    for evaluation in manifest.evaluations:
        for entry in evaluation.entries:
            for find in (entry_files, truth_files):
                with suppress(MissingFileError):
                    yield from (match.source for match in find(manifest.folder, evaluation, entry))


def _digest(source: Source) -> str:
    source.head(_LFS_POINTER_BYTES)  # a pointer counts as an absent file
    digest = hashlib.sha256()
    with source.open() as file:
        for chunk in iter(partial(file.read, limits.MB), b""):
            # Git changes the line ends of a text file on Windows.
            digest.update(chunk.replace(b"\r", b"") if source.suffix in _TEXT else chunk)
    return digest.hexdigest()
