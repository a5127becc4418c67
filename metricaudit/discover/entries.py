"""Every model's predictions in a project, each tried out before it is believed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.detections import Detections
from metricaudit.discover.draft import Ask, Draft, EntryDraft, EvaluationDraft, Unsure
from metricaudit.discover.naming import listed_words, says, split_in, telling, words_of
from metricaudit.discover.profile import Sheet, names_predictions, names_truth, sheets_of
from metricaudit.discover.survey import path_words, relative_name, stem_words
from metricaudit.discover.tables import TableGuesser
from metricaudit.discover.writing import guessed_manifest
from metricaudit.predictions.formats import SUFFIXES
from metricaudit.predictions.load import Loader
from metricaudit.predictions.sets import PredictionSet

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
        unsure: list[tuple[Source, Unsure]] = []
        for sheet in sheets:
            if sheet.is_given or not self._given:
                with self._leaving_out(sheet.source, is_quiet=not sheet.is_named_as_predictions):
                    try:
                        found += self._whole(sheet, guesser.entries(sheet))
                    except Unsure as why:
                        unsure.append((sheet.source, why))
        used = {name for entry in found for name in (entry.file, entry.truth_file)}
        for source, reason in unsure:
            if (name := relative_name(source, self._folder)) not in used:
                self._draft.left_out[name] = str(reason)
        self.data_files |= {self._folder.child(name) for name in used if name}
        entries = [entry for entry in _as_patterns(found) if self._loads(entry)]
        return entries + list(self._detected())

    def _sheets(self) -> Iterator[Sheet]:
        files = [own for own in self._files if own not in self.data_files and self._may_hold(own)]
        files.sort(key=lambda own: own not in self._given and not self._is_named(own))
        if files[MOST_TABLES:]:
            name = relative_name(files[MOST_TABLES], self._folder)
            self._draft.left_out[f"{name} and later"] = f"only {MOST_TABLES} tables are looked at"
        for source in files[:MOST_TABLES]:
            with self._leaving_out(source, is_quiet=not says(stem_words(source), "prediction")):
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
            return self._is_named(source)
        with suppress(AuditError):
            is_small = source.suffix in SUFFIXES and source.size() <= _UNNAMED_BYTES
            return is_small or (source.suffix in SUFFIXES and self._is_named(source))
        return False

    def _whole(self, sheet: Sheet, entries: list[EntryDraft]) -> list[EntryDraft]:
        is_partial = says(stem_words(sheet.source), "partial", section="files")
        if entries and is_partial and not sheet.is_given:
            raise Unsure("by its name it holds only some of the predictions, or old ones")
        return entries

    def _loads(self, entry: EntryDraft) -> bool:
        source = self._folder.child(entry.file)
        with self._leaving_out(source, is_given=entry.is_given):
            entry.sets = self._load(entry)
            entry.test_set = _test_set(entry.sets)
            if not entry.is_given and (why := _implausible(entry.sets[0])):
                self._draft.left_out[entry.file] = why
                return False
            return True
        return False

    def _load(self, entry: EntryDraft) -> list[PredictionSet]:
        trial = EvaluationDraft(entry.task, [entry], positive=entry.scored_class)
        manifest = guessed_manifest(Draft(self._folder, [trial]))
        return Loader(self._folder, manifest.evaluations[0]).load()

    def _detected(self) -> Iterator[EntryDraft]:
        for results in self._detections.results:
            is_given = any(results in (own, own.parent) for own in self._given)
            if self._given and not is_given:
                continue
            name = relative_name(results, self._folder)
            self._draft.left_out[name] = "no annotations were found for these detections"
            for entry in self._detections.options(results):
                if self._loads(entry):
                    del self._draft.left_out[name]
                    yield replace(entry, test_set=entry.truth_file, is_given=is_given)
                    break

    @contextmanager
    def _leaving_out(
        self, source: Source, is_quiet: bool = False, is_given: bool = False
    ) -> Iterator[None]:
        try:
            yield
        except AuditError as error:
            if is_given or (source in self._given and source not in self._detections.results):
                raise
            if not is_quiet:
                problem = error.problems[0]
                line = problem.location and problem.location.line
                where = f" ({problem.location})" if line and line > 1 else ""
                why = f"{problem.message}{where}. {problem.help or ''}".strip(". ")
                self._draft.left_out[relative_name(source, self._folder)] = why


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


def _implausible(data: PredictionSet) -> str | None:
    """Why these are probably not one model's answers on a whole test set."""
    if data.prediction is None:
        return None
    if data.task == "regression":
        is_far = np.mean((data.prediction - data.truth) ** 2) > 10 * np.var(data.truth) > 0
        return "its predictions and its truth seem to be on different scales" if is_far else None
    if not (data.prediction == data.truth).any():
        return "every prediction in it is wrong, so it looks like a list of mistakes"
    return None
