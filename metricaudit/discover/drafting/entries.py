"""Every model's predictions in a project, each tried out before it is believed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, Draft, EntryDraft, EvaluationDraft, Unsure
from metricaudit.discover.drafting.manifest_text import guessed_manifest
from metricaudit.discover.inference.detections import Detections
from metricaudit.discover.inference.sanity_checks import has_stray_scores, objection, repeats
from metricaudit.discover.inference.sheets import Sheet, names_predictions, names_truth, sheets_of
from metricaudit.discover.inference.table_entries import TableGuesser
from metricaudit.discover.names import folded, listed_words, says, split_in, telling, words_of
from metricaudit.discover.project_files import path_words, relative_name, stem_words
from metricaudit.predictions.readers.formats import SUFFIXES
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks.load import load_sets

MOST_TABLES = 500
# A file that must be read whole, and whose name says nothing, is not opened above this size.
_UNNAMED_BYTES = 20 * limits.MB
_WITH_HEADER = (".csv", ".tsv", ".gz", ".parquet", ".pq")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")


class EntryFinder:
    """With files given, only those are predictions, and a fault in one of them is an error."""

    def __init__(
        self, draft: Draft, files: Sequence[Source], given: Sequence[Source], ask: Ask
    ) -> None:
        self._draft, self._folder, self._given, self._ask = draft, draft.folder, set(given), ask
        self._files = list(dict.fromkeys([*given, *files]))
        self._detections = Detections(self._folder, self._files)
        self.data_files = self._detections.files

    def entries(self) -> list[EntryDraft]:
        sheets = list(self._sheets())
        guesser = TableGuesser(self._folder, sheets, self._ask)
        found: list[EntryDraft] = []
        unsure: dict[str, str] = {}
        for sheet in [own for own in sheets if own.is_given or not self._given]:
            with self._leaving_out(sheet.source, is_quiet=not says(sheet.words, "prediction")):
                try:
                    found += guesser.entries(sheet)
                except Unsure as why:
                    unsure[relative_name(sheet.source, self._folder)] = str(why)
        used = {name for entry in found for name in (entry.file, entry.truth_file) if name}
        self._draft.left_out |= {name: why for name, why in unsure.items() if name not in used}
        self.data_files |= set(map(self._folder.child, used))
        believed = filter(self._is_believed, _as_patterns(found))
        return [*(own for entry in believed for own in _per_model(entry)), *self._detected()]

    def _sheets(self) -> Iterator[Sheet]:
        files = [own for own in self._files if own not in self.data_files and self._may_hold(own)]
        files.sort(key=lambda own: own not in self._given and not self._is_named(own))
        if files[MOST_TABLES:]:
            name = relative_name(files[MOST_TABLES], self._folder)
            self._draft.left_out[f"{name} and later"] = f"only {MOST_TABLES} tables are looked at"
        for source in files[:MOST_TABLES]:
            is_missed = says(stem_words(source), "prediction") and not self._given
            with self._leaving_out(source, is_quiet=not is_missed):
                yield from sheets_of(source, self._folder, source in self._given)

    def _is_named(self, source: Source) -> bool:
        words = stem_words(source)
        is_answers = names_predictions(path_words(source, self._folder))
        return is_answers or names_truth(words) or split_in(words) not in (None, "train")

    def _may_hold(self, source: Source) -> bool:
        if source in self._given or source.suffix in _WITH_HEADER:
            return True
        if source.suffix in _PICKLES:
            return says(stem_words(source), "prediction")
        if source.suffix in (".npy", ".txt"):
            return self._is_named(source) and "report" not in folded(stem_words(source))
        with suppress(AuditError):
            is_small = source.suffix in SUFFIXES and source.size() <= _UNNAMED_BYTES
            return is_small or (source.suffix in SUFFIXES and self._is_named(source))
        return False

    def _is_believed(self, entry: EntryDraft) -> bool:
        try:
            entry.sets = self._load(entry)
            if _is_test_set_per_fold(entry):
                entry.file, entry.split = entry.file.replace("{fold}", "{run}"), "test"
                entry.truth_file = entry.truth_file and entry.truth_file.replace("{fold}", "{run}")
                entry.sets = self._load(entry)
            if has_stray_scores(entry.sets[0]):
                entry.sets = self._load(_without_scores(entry))
        except AuditError as error:
            if entry.is_given:
                raise
            return self._set_aside(entry, _reason(error))
        entry.test_set = _test_set(entry.sets)
        why = entry.objection or objection(entry.sets[0], self._folder.child(entry.file))
        if why and entry.is_given:
            entry.doubts.append(f"is {entry.file} the right file? {why[0].upper()}{why[1:]}")
        elif why and self._ask(f"{entry.file}: {why}. Use it?", ["yes", "no"], "no") != "yes":
            return self._set_aside(entry, why)
        return True

    def _set_aside(self, entry: EntryDraft, why: str) -> bool:
        column = (
            entry.columns.get("prediction") if entry.column_words or entry.is_baseline else None
        )
        name = f"`{column}` in {entry.file}" if isinstance(column, str) else entry.file
        self._draft.left_out[name], self._draft.spare[name] = why, entry
        return False

    def _load(self, entry: EntryDraft) -> list[PredictionSet]:
        trial = EvaluationDraft(entry.task, [entry], positive=entry.scored_class)
        manifest = guessed_manifest(Draft(self._folder, [trial]))
        return load_sets(self._folder, manifest.evaluations[0])

    def _detected(self) -> Iterator[EntryDraft]:
        for results in self._detections.results:
            is_given = any(results in (own, own.parent) for own in self._given)
            if self._given and not is_given:
                continue
            why = "found no annotations for these detections"
            for index, entry in enumerate(self._detections.options(results)):
                try:
                    entry.sets = self._load(entry)
                except AuditError as error:
                    why = why if index else _reason(error)
                else:
                    yield replace(entry, test_set=entry.truth_file, is_given=is_given)
                    break
            else:
                self._draft.left_out[relative_name(results, self._folder)] = why

    @contextmanager
    def _leaving_out(self, source: Source, is_quiet: bool) -> Iterator[None]:
        try:
            yield
        except AuditError as error:
            if source in self._given:
                raise
            if not is_quiet:
                self._draft.left_out[relative_name(source, self._folder)] = _reason(error)


def _is_test_set_per_fold(entry: EntryDraft) -> bool:
    """Whether each fold's model answered one and the same test set, which makes them runs."""
    is_named_so = "{fold}" in entry.file and "{run}" not in entry.file
    return (
        is_named_so
        and split_in(words_of(entry.file)) == "test"
        and repeats(entry.sets[0].truth) > 1
    )


def _without_scores(entry: EntryDraft) -> EntryDraft:
    names = listed((f"`{own}`" for own in column_names(entry.columns, "score")), most=3)
    entry.columns["score"], entry.scored_class = [], None
    entry.doubts.append(
        f"is {names} the positive class's score? The labels do not follow it, so it is not used"
    )
    return entry


def _reason(error: AuditError) -> str:
    problem = error.problems[0]
    place = problem.location
    where = f" ({place})" if place and (place.line or 0) > 1 and not place.column else ""
    return f"{problem.message}{where}. {problem.help or ''}".strip(". ")


def _as_patterns(entries: list[EntryDraft]) -> list[EntryDraft]:
    """Files that differ only in a seed, a fold or a part's number, as one entry."""
    groups: dict[tuple[object, ...], list[EntryDraft]] = {}
    for entry in entries:
        key = (
            _pattern(entry.file),
            _pattern(entry.truth_file or ""),
            str(entry.columns),
            entry.sheet,
        )
        groups.setdefault(key, []).append(entry)
    merged = []
    for (file, truth_file, *_), (first, *others) in groups.items():
        if others:
            is_shared = all(own.truth_file == first.truth_file for own in others)
            unnumbered = re.sub(_numbered("run", "fold", "part"), " ", first.file.rsplit(".", 1)[0])
            first = replace(
                first,
                file=str(file),
                truth_file=first.truth_file if is_shared else str(truth_file),
                path_words=telling(words_of(unnumbered)),
                split="cv" if "{fold}" in str(file) and first.split != "train" else first.split,
            )
        merged.append(first)
    return merged


def _per_model(entry: EntryDraft) -> list[EntryDraft]:
    """A `model` column as one entry per model, so that each can be put first or cut its own way."""
    if "model" not in entry.columns:
        return [entry]
    by_model: dict[str, list[PredictionSet]] = {}
    for data in entry.sets:
        by_model.setdefault(data.model, []).append(data)
    return [
        replace(
            entry,
            model=model,
            sets=sets,
            doubts=[*entry.doubts],
            is_baseline=model.casefold().startswith(("baseline", "dummy")),
        )
        for model, sets in by_model.items()
    ]


def _numbered(*kinds: str) -> str:
    words = "|".join(sorted(listed_words("files", *kinds)))
    return rf"(?i)(?<![a-z])((?:{words})[-_= ]?)[0-9]+"


def _pattern(name: str) -> str:
    for kind, placeholder in (("run", "{run}"), ("fold", "{fold}"), ("part", "*")):
        name = re.sub(_numbered(kind), rf"\g<1>{placeholder}", name, count=1)
    return name


def _test_set(sets: Sequence[PredictionSet]) -> tuple[object, ...]:
    """What two files share when they hold the same examples, in whatever order."""
    data = next((own for own in sets if own.split != "train"), sets[0])
    if data.task in ("binary", "multiclass"):
        return tuple(sorted(filter(None, np.bincount(data.truth).tolist())))
    return data.rows, f"{float(data.truth.sum()):.5g}"
