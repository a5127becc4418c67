"""The files that an entry names: paths, globs, folders and `{placeholder}` patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from metricaudit.core import limits
from metricaudit.core.errors import MissingFileError
from metricaudit.core.file_names import fixed_regex, natural_order
from metricaudit.core.location import Location
from metricaudit.core.source import Source
from metricaudit.manifest.model import Entry, Evaluation
from metricaudit.predictions.readers.formats import SUFFIXES

_PLACEHOLDER = re.compile(r"\{(evaluation|model|run|fold)\}")


@dataclass(frozen=True)
class Match:
    source: Source
    parts: dict[str, str] = field(default_factory=dict)


def filled(pattern: str, **known: str | None) -> str:
    return _PLACEHOLDER.sub(lambda found: known.get(found[1]) or found[0], pattern)


def as_glob(pattern: str) -> str:
    names = pattern.replace("\\", "/").split("/")
    return "/".join(
        name if name == "**" else re.sub(r"\*+", "*", _PLACEHOLDER.sub("*", name)) for name in names
    )


def entry_files(folder: Source, evaluation: Evaluation, entry: Entry) -> list[Match]:
    patterns = [filled(p, evaluation=evaluation.name, model=entry.model) for p in entry.files]
    found = find_files(folder, patterns, entry.location)
    # A pattern such as `results/{model}.csv` also fits the truth that lies beside the predictions.
    truth = {folder.child(filled(p, evaluation=evaluation.name)) for p in entry.truth_files}
    return [match for match in found if match.source not in truth] or found


def entry_runs(
    folder: Source, evaluation: Evaluation, entry: Entry
) -> Iterator[tuple[Entry, str | None, list[Match]]]:
    """An entry's files, divided among the models and runs that their names give."""

    def owner(match: Match) -> tuple[str, str]:
        return match.parts.get("model", ""), match.parts.get("run", "")

    matches = entry_files(folder, evaluation, entry)
    matches.sort(key=lambda match: [(natural_order(part), part) for part in owner(match)])
    for (model, run), files in groupby(matches, owner):
        yield replace(entry, model=model or entry.model), run or None, list(files)


def truth_files(
    folder: Source, evaluation: Evaluation, entry: Entry, run: str | None = None
) -> list[Match]:
    known = {"evaluation": evaluation.name, "model": entry.model, "run": run}
    patterns = [filled(pattern, **known) for pattern in entry.truth_files]
    return find_files(folder, patterns, entry.location) if patterns else []


def find_files(folder: Source, patterns: Sequence[str], declared_at: Location) -> list[Match]:
    matches: dict[Source, Match] = {}
    for pattern in patterns:
        matched = [
            Match(file, _captured(folder.child(pattern), found))
            for found in folder.glob(as_glob(pattern))
            for file in _files_in(found)
        ]
        if not matched and (re.search(r"[*?{]", pattern) or folder.child(pattern).is_folder()):
            help = "Paths are relative to the manifest."
            raise MissingFileError(f"no file matches `{pattern}`", declared_at, help)
        if not matched:
            raise folder.child(pattern).not_found(declared_at)
        matches |= {match.source: match for match in matched}
    if not matches:
        raise MissingFileError("this entry names no file", declared_at, "Give a path.")
    return list(matches.values())


def _files_in(found: Source) -> list[Source]:
    if found.is_file():
        return [found]
    files = []
    for child in found.glob("*"):
        if child.path.name.startswith("_"):  # Spark's bookkeeping
            continue
        if child.is_file() and child.suffix in SUFFIXES:
            files.append(child)
        elif "=" in child.path.name and child.is_folder() and not child.path.is_symlink():
            files += _files_in(child)  # a partition, as in day=2024-05-01
    return files


def _captured(pattern: Source, found: Source) -> dict[str, str]:
    """What the placeholders stand for. Names are matched from both ends, around any `**`."""
    wanted, given = pattern.path.parts, found.path.parts
    deep = wanted.index("**") if "**" in wanted else len(wanted)
    pairs = [*zip(wanted[:deep], given, strict=False)]
    pairs += zip(reversed(wanted[deep + 1 :]), reversed(given), strict=False)
    parts: dict[str, str] = {}
    for name, text in pairs:
        if _PLACEHOLDER.search(name):
            parts = _captured_in_name(name, text, pattern.name) | parts
    return parts


def _captured_in_name(pattern: str, name: str, path: str) -> dict[str, str]:
    pieces = re.split(r"(\{(?:evaluation|model|run|fold)\}|\*+)", pattern)
    roles = [piece.strip("{}") for piece in pieces[1::2]]
    help = "Use fewer, or put the files in folders."
    limits.enforce(len(roles), limits.WILDCARDS, "placeholders and stars in a name", path, help)
    # In `{model}_{run}.csv`, the model of random_forest_1.csv is random_forest, not random.
    for number in ("([0-9]+)", r"([^\W_]+)", "(.*?)"):
        groups = [number if role in ("run", "fold") else "(.*?)" for role in roles]
        fixed = map(fixed_regex, pieces[::2])
        regex = "".join(a + b for a, b in zip(fixed, [*groups, ""], strict=True))
        if match := re.fullmatch(regex, name, re.IGNORECASE | re.DOTALL):
            return dict(zip(roles, match.groups(), strict=True))
    return {}


def prediction_files(folder: Source, evaluation: Evaluation) -> list[Source]:
    """Every file of predictions or truth that an evaluation names."""
    found: list[Match] = []
    for entry in evaluation.entries:
        found += entry_files(folder, evaluation, entry) + truth_files(folder, evaluation, entry)
    return list(dict.fromkeys(match.source for match in found))
