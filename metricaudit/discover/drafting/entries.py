"""Every model's predictions in a project, each loaded once before it is trusted."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.draft import (
    Ask,
    Draft,
    EntryDraft,
    EvaluationDraft,
    Unsure,
    first_held_out,
)
from metricaudit.discover.drafting.manifest_text import guessed_manifest
from metricaudit.discover.inference.detections import Detections
from metricaudit.discover.inference.numbered_files import merge_numbered_files
from metricaudit.discover.inference.runs import Runs
from metricaudit.discover.inference.sanity_checks import has_stray_scores, objection, repeats
from metricaudit.discover.inference.sheets import SURE_HINTS, Sheet, sheets_of
from metricaudit.discover.inference.table_entries import TableGuesser
from metricaudit.discover.inference.texts import Texts
from metricaudit.discover.names import (
    listed_words,
    names_predictions,
    names_truth,
    says,
    split_in,
    words_of,
)
from metricaudit.discover.project_files import path_words, relative_name, stem_words
from metricaudit.predictions.readers.formats import SUFFIXES
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks.load import load_sets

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
        self.sheets: list[Sheet] = []
        self.data_files = set(self._detections.files)
        self._runs = Runs(self._folder, [f for f in self._files if f not in self.data_files])
        self.data_files |= self._runs.files

    def entries(self, is_reported: Callable[[EntryDraft], bool]) -> list[EntryDraft]:
        """`is_reported` says whether a file gives the report's numbers, which ends a doubt."""
        found = merge_numbered_files(self._table_entries())
        usable = [entry for entry in found if self._is_usable(entry, is_reported)]
        entries = [of_model for entry in usable for of_model in _per_model(entry)]
        for finder in (self._detections, self._runs):
            entries += filter(None, (self._with_truth(file, finder) for file in finder.results))
        return entries

    def _table_entries(self) -> list[EntryDraft]:
        texts = Texts(
            self._folder, [f for f in self._files if f not in self.data_files], self._given
        )
        sheets = self.sheets = list(self._sheets(texts.lines))
        entries = texts.entries(sheets)
        self.data_files.update(texts.files)
        sheets = [sheet for sheet in sheets if sheet.source not in texts.files]
        guesser = TableGuesser(self._folder, sheets, self._ask)
        unsure: dict[str, str] = {}
        for sheet in sheets:
            if self._given and not sheet.is_given:
                continue
            with self._leaving_out(sheet.source, says_why=says(sheet.words, "prediction")):
                try:
                    entries += guesser.entries(sheet)
                except Unsure as why:
                    if not (sheet.is_named_as_predictions or sheet.hinting(*SURE_HINTS)):
                        continue
                    unsure[relative_name(sheet.source, self._folder)] = str(why)
        used = {name for entry in entries for name in (entry.file, entry.truth_file) if name}
        self._draft.left_out |= {name: why for name, why in unsure.items() if name not in used}
        self.data_files.update(map(self._folder.child, used))
        return entries

    def _sheets(self, of_lines: set[Source]) -> Iterator[Sheet]:
        taken = self.data_files | of_lines
        files = [file for file in self._files if file not in taken and self._may_be_table(file)]
        files.sort(key=lambda file: file not in self._given and not self._has_telling_name(file))
        if len(files) > limits.GUESSED_TABLES:
            name = relative_name(files[limits.GUESSED_TABLES], self._folder)
            self._draft.left_out[f"{name} and later"] = (
                f"only {limits.GUESSED_TABLES} tables are looked at"
            )
        for file in files[: limits.GUESSED_TABLES]:
            would_be_missed = says(stem_words(file), "prediction") and not self._given
            with self._leaving_out(file, says_why=would_be_missed):
                sheets = sheets_of(file, self._folder, file in self._given)
                yield from (sheet for sheet in sheets if sheet.is_given or not sheet.lists_metrics)

    def _has_telling_name(self, file: Source) -> bool:
        words = stem_words(file)
        is_predictions = names_predictions(path_words(file, self._folder))
        return is_predictions or names_truth(words) or split_in(words) not in (None, "train")

    def _may_be_table(self, file: Source) -> bool:
        if file in self._given or file.suffix in _WITH_HEADER:
            return True
        if file.suffix in _PICKLES:
            return says(stem_words(file), "prediction")
        if file.suffix in (".npy", ".txt"):
            is_printout = says(stem_words(file), "printout", section="files")
            return self._has_telling_name(file) and not is_printout
        if file.suffix in SUFFIXES:
            with suppress(AuditError):
                return file.size() <= limits.GUESSED_BYTES or self._has_telling_name(file)
        return False

    def _is_usable(self, entry: EntryDraft, is_reported: Callable[[EntryDraft], bool]) -> bool:
        """Loads the entry, and leaves it out if it cannot be read or looks wrong."""
        try:
            self._load_and_correct(entry)
        except AuditError as error:
            if entry.is_given:
                raise
            self._set_aside(entry, reason_of(error))
            return False
        entry.test_set = _test_set(entry.sets)
        why = entry.objection or objection(entry.sets[0], self._folder.child(entry.file))
        if why and is_reported(entry):
            entry.objection = None
        elif why and entry.is_given:
            entry.doubts.append(f"is {entry.file} the right file? {why[0].upper()}{why[1:]}")
        elif why and self._ask(f"{entry.file}: {why}. Use it?", ["yes", "no"], "no") != "yes":
            self._set_aside(entry, why)
            return False
        return True

    def _load_and_correct(self, entry: EntryDraft) -> None:
        """Two wrong guesses show only once the rows are loaded."""
        load_entry(entry, self._folder)
        if _folds_are_runs(entry):
            entry.file, entry.split = entry.file.replace("{fold}", "{run}"), "test"
            entry.truth_file = entry.truth_file and entry.truth_file.replace("{fold}", "{run}")
            load_entry(entry, self._folder)
        if has_stray_scores(entry.sets[0]):
            _drop_scores(entry)
            load_entry(entry, self._folder)

    def _set_aside(self, entry: EntryDraft, why: str) -> None:
        if not entry.is_expected:
            return  # a data set with a column such as `Gold`
        name, column = entry.file, entry.columns.get("prediction")
        if isinstance(column, str) and (entry.column_words or entry.is_baseline):
            name = f"`{column}` in {entry.file}"
        self._draft.left_out[name], self._draft.spare[name] = why, entry

    def _with_truth(self, results: Source, finder: Detections | Runs) -> EntryDraft | None:
        is_given = any(results in (file, file.parent) for file in self._given)
        if self._given and not is_given:
            return None
        reasons = []
        for entry in finder.options(results):
            try:
                load_entry(entry, self._folder)
            except AuditError as error:
                reasons.append(reason_of(error))
            else:
                return replace(
                    entry, test_set=entry.test_set or entry.truth_file, is_given=is_given
                )
        why = reasons[0] if reasons else finder.NO_TRUTH
        self._draft.left_out[relative_name(results, self._folder)] = why
        return None

    @contextmanager
    def _leaving_out(self, file: Source, says_why: bool) -> Iterator[None]:
        """Pass over a file that cannot be read, unless the user named it."""
        try:
            yield
        except AuditError as error:
            if file in self._given:
                raise
            if says_why:
                self._draft.left_out[relative_name(file, self._folder)] = reason_of(error)


def load_entry(entry: EntryDraft, folder: Source) -> None:
    trial = EvaluationDraft(entry.task, [entry], positive=entry.scored_class)
    trial.class_names = entry.label_pairs
    manifest = guessed_manifest(Draft(folder, [trial]))
    entry.sets = load_sets(folder, manifest.evaluations[0])


def _folds_are_runs(entry: EntryDraft) -> bool:
    """Whether each fold's model answered one and the same test set."""
    return (
        "{fold}" in entry.file
        and "{run}" not in entry.file
        and split_in(words_of(entry.file)) == "test"
        and repeats(entry.sets[0].truth) > 1
    )


def _drop_scores(entry: EntryDraft) -> None:
    names = listed((f"`{name}`" for name in column_names(entry.columns, "score")), most=3)
    entry.columns["score"], entry.scored_class = [], None
    entry.doubts.append(
        f"is {names} the positive class's score? The labels do not follow it, so it is not used"
    )


def reason_of(error: AuditError) -> str:
    problem = error.problems[0]
    place = problem.location
    is_at_a_row = place and (place.line or 0) > 1 and not place.column
    where = f" ({place})" if is_at_a_row else ""
    return f"{problem.message}{where}. {problem.help or ''}".strip(". ")


def _per_model(entry: EntryDraft) -> list[EntryDraft]:
    """A `model` column as one entry per model, so that each has its place and its threshold."""
    if "model" not in entry.columns:
        return [entry]
    baselines = tuple(listed_words("models", "baseline", "dummy"))
    return [
        replace(
            entry,
            model=model,
            sets=sets,
            doubts=list(entry.doubts),
            is_baseline=model.casefold().startswith(baselines),
        )
        for model, sets in grouped(entry.sets, lambda data: data.model).items()
    ]


def _test_set(sets: Sequence[PredictionSet]) -> Hashable:
    """What two files share when they hold the same examples, in whatever order."""
    data = first_held_out(sets)
    if data.traits.is_single_label:
        return tuple(sorted(filter(None, np.bincount(data.truth).tolist())))
    if data.traits.has_texts or data.traits.has_spans:
        return data.rows, sorted(data.truth)[data.rows // 2]
    return data.rows, f"{float(data.truth.sum()):.5g}"
