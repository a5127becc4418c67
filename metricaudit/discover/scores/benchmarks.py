"""Sort files of scores into benchmarks, and name each model after what tells it from the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from metricaudit.core.grouping import grouped
from metricaudit.discover.draft import EntryDraft, EvaluationDraft
from metricaudit.discover.names import folded, without, words_of
from metricaudit.discover.scores.files import ScoreFile
from metricaudit.manifest.model import SCORES

Group = list[ScoreFile]

_PIECES = re.compile(r"([/_\- ]+|\.(?!\d))")
_DATE = re.compile(r"\d{4}-\d\d-\d\dT[\d.:+-]+")


def benchmarks_of(files: Sequence[ScoreFile]) -> list[EvaluationDraft]:
    groups: list[Group] = []
    for file in files:
        home = next((group for group in groups if _are_alike(group[0], file)), None)
        if home is None:
            groups.append(home := [])
        home.append(file)
    for group in groups:
        _name_models(group)
    models = {file.entry.model for group in groups for file in group if file.entry.model}
    for (file,) in (group for group in groups if not group[1:]):
        # Alone on its benchmark, it may be of a model that has rivals on another.
        named = (model for model in models if model in file.entry.file)
        file.entry.model = file.entry.model or max(sorted(named), key=len, default=None)
    evaluations = []
    for group, name in zip(groups, _names(groups), strict=True):
        entries = [entry for file in group for entry in _per_model(file.entry)]
        evaluations.append(EvaluationDraft(entries[0].task, entries, name))
    return evaluations


def _are_alike(first: ScoreFile, second: ScoreFile) -> bool:
    if first.benchmark or second.benchmark:
        return first.benchmark == second.benchmark
    if set(first.entry.columns[SCORES]).isdisjoint(second.entry.columns[SCORES]):
        return False
    if "model" in (*first.entry.columns, *second.entry.columns):
        return False
    one, other = _examples(first.entry), _examples(second.entry)
    if all(map(str.isdigit, one)):  # positions, which every benchmark has
        return len(one) == len(other)
    return 2 * len(one & other) > max(len(one), len(other))


def _examples(entry: EntryDraft) -> set[str]:
    data = entry.sets[0]
    keys = data.ids if data.ids is not None else data.shown.get("question")
    return set(map(str, range(data.rows)) if keys is None else keys.present())


def _name_models(group: Group) -> None:
    """By the harness's name or, where that does not tell them apart, by their paths."""
    for model, files in grouped(group, lambda file: file.model).items():
        paths = [file.entry.file for file in files]
        if not files[1:]:
            files[0].entry.model = model or (paths[0] if group[1:] else None)
            continue
        names = _middles([_DATE.sub("", path) for path in paths])
        for file, name, path in zip(files, names, paths, strict=True):
            is_clear = names.count(name) == 1 and any(map(str.isalpha, name))
            file.entry.model = name if is_clear else path
        if model:  # several runs of one model, of which the last is the likeliest
            last = max(files, key=lambda file: _DATE.findall(file.entry.file)).entry
            are_reruns = len(set(names)) == 1
            for entry in (file.entry for file in files if are_reruns and file.entry is not last):
                entry.rival = last
                entry.doubts.append(f"which model is `{entry.model}`? Give it the report's name")
            last.model = model if are_reruns else last.model


def _middles(paths: list[str]) -> list[str]:
    """Each path without the words that all of them start and end with."""
    pieces = [_PIECES.split(path) for path in paths]
    for end in (0, -1):
        while all(pieces) and len({one[end] for one in pieces}) == 1:
            for one in pieces:
                del one[end]
    return ["".join(one).strip("/_-. ") for one in pieces]


def _names(groups: list[Group]) -> list[str | None]:
    shared = [frozenset.intersection(*(folded(f.entry.path_words) for f in one)) for one in groups]
    common = frozenset.intersection(*shared) if shared else frozenset()
    names: list[str | None] = []
    for (first, *_), words in zip(groups, shared, strict=True):
        own = [word for word in first.entry.path_words if word.casefold() in words - common]
        own = list(dict.fromkeys(without(own, words_of(first.entry.model or ""))))
        name = first.benchmark or (" ".join(own) or first.entry.task if groups[1:] else None)
        names.append(f"{name} {len(names) + 1}" if name in names else name)
    return names


def _per_model(entry: EntryDraft) -> list[EntryDraft]:
    if "model" not in entry.columns:
        return [entry]
    by_model = grouped(entry.sets, lambda data: data.model).items()
    return [replace(entry, model=model, sets=sets, doubts=[]) for model, sets in by_model]
