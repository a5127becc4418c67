"""The files that an entry names: paths, globs, folders and `{placeholder}` patterns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from metricaudit.core.errors import MissingFileError
from metricaudit.core.location import Location
from metricaudit.core.source import Source, glob_regex
from metricaudit.manifest.model import Entry, Evaluation
from metricaudit.predictions.formats import SUFFIXES

_PLACEHOLDER = re.compile(r"\{(evaluation|model|run|fold)\}")


@dataclass(frozen=True)
class Match:
    source: Source
    parts: dict[str, str] = field(default_factory=dict)


def filled(pattern: str, **known: str | None) -> str:
    return _PLACEHOLDER.sub(lambda found: known.get(found[1]) or found[0], pattern)


def as_glob(pattern: str) -> str:
    return _PLACEHOLDER.sub("*", pattern.replace("\\", "/")).replace("***", "**")


def entry_files(folder: Source, evaluation: Evaluation, entry: Entry) -> list[Match]:
    patterns = [filled(p, evaluation=evaluation.name, model=entry.model) for p in entry.files]
    return find_files(folder, patterns, entry.location)


def find_files(folder: Source, patterns: Sequence[str], declared_at: Location) -> list[Match]:
    matches: dict[Source, Match] = {}
    for pattern in patterns:
        own = [
            Match(file, _captured(folder.child(pattern), found))
            for found in folder.glob(as_glob(pattern))
            for file in _files_in(found)
        ]
        if not own and (re.search(r"[*?{]", pattern) or folder.child(pattern).is_folder()):
            help = "Paths are relative to the manifest."
            raise MissingFileError(f"no file matches `{pattern}`", declared_at, help)
        if not own:
            raise folder.child(pattern).not_found(declared_at)
        matches |= {match.source: match for match in own}
    if not matches:
        raise MissingFileError("this entry names no file", declared_at, "Give a path.")
    return list(matches.values())


def _files_in(found: Source) -> list[Source]:
    if found.is_file():
        return [found]
    inside = [file for file in found.glob("*") if file.suffix in SUFFIXES and file.is_file()]
    return [file for file in inside if not file.path.name.startswith(("_", "."))]


def _captured(pattern: Source, found: Source) -> dict[str, str]:
    pieces = _PLACEHOLDER.split(pattern.path.as_posix())
    regex = "".join("([^/]*?)" if i % 2 else glob_regex(piece) for i, piece in enumerate(pieces))
    match = re.fullmatch(regex, found.path.as_posix(), re.IGNORECASE)
    return dict(zip(pieces[1::2], match.groups(), strict=True)) if match else {}


def prediction_files(folder: Source, evaluation: Evaluation) -> list[Source]:
    """Every file of predictions or truth that an evaluation names."""
    found: list[Match] = []
    for entry in evaluation.entries:
        found += entry_files(folder, evaluation, entry)
        truth = [
            filled(p, evaluation=evaluation.name, model=entry.model) for p in entry.truth_files
        ]
        found += find_files(folder, truth, entry.location) if truth else []
    return list(dict.fromkeys(match.source for match in found))
