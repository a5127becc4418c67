"""An evaluation's entries to PredictionSets, one per model, split and run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.manifest.model import Columns, Entry, Evaluation
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.examples import PLAIN_ID, Examples
from metricaudit.predictions.files import Match, entry_files, entry_runs, truth_files
from metricaudit.predictions.joins import join_by_id, join_by_position
from metricaudit.predictions.judged_runs import is_run
from metricaudit.predictions.non_examples import not_ignored, without_totals
from metricaudit.predictions.partition import as_splits, divided
from metricaudit.predictions.readers.delimited import LARGE_BYTES
from metricaudit.predictions.readers.formats import open_table
from metricaudit.predictions.readers.table import Table, header_key
from metricaudit.predictions.roles import (
    ANSWERS,
    column_names,
    complete_roles,
    holds_numbers,
    usual_column,
)
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.selection import before_join, each_by_itself, positions_after_join
from metricaudit.predictions.sets import UNNAMED_MODEL, Notify, PredictionSet

if TYPE_CHECKING:
    from metricaudit.tasks.task import Task

_Run = tuple[Entry, str | None, list[Match]]
OwnTables = tuple[list[Table], list[Table]]  # an empty list leaves the files to the usual readers


@dataclass(frozen=True)
class TrainingRows:
    """What is known of the rows that the models were trained on."""

    path: str
    truth: Labels | None = None
    ids: Labels | None = None
    group: Labels | None = None
    time: Labels | None = None


@dataclass(frozen=True)
class RunFiles:
    """The files of one run of one model, for a task whose files are not tables."""

    evaluation: Evaluation
    task: Task
    entry: Entry
    predictions: list[Source]
    truth: list[Source]
    notify: Notify

    def as_set(self, **answers: Any) -> PredictionSet:
        first, *others = self.predictions
        path = first.parent.name if others else first.name
        model = self.entry.model or UNNAMED_MODEL
        return PredictionSet(self.task, model, self.entry.split, path, **answers)


@dataclass(frozen=True)
class _Job:
    """The files that make up one model's run, before any column splits them further."""

    entry: Entry
    run: str | None
    folds: list[str] | None
    rows: Rows
    truth_rows: Rows
    columns: Columns


@dataclass
class Loader:
    folder: Source
    evaluation: Evaluation
    task: Task
    notices: list[str] = field(default_factory=list)
    _open: dict[tuple[object, ...], Rows] = field(default_factory=dict)

    def load(self) -> list[PredictionSet]:
        runs = [
            run
            for entry in _with_names(self.evaluation.entries)
            for run in entry_runs(self.folder, self.evaluation, entry)
        ]
        read = self._from_tables if self.task.from_rows else self._from_files
        sets: dict[tuple[str, str, str | None], PredictionSet] = {}
        for entry, built in read(runs):
            if sets.setdefault((built.model, built.split, built.run), built) is not built:
                raise AuditError(
                    f"`{built.model}` has two entries for the {built.split} split",
                    entry.location,
                    "Give each its own `model` or `split`, or list both files in one entry.",
                )
        return list(sets.values())

    def training_rows(self) -> TrainingRows | None:
        entry = self.evaluation.split.train
        if entry is None:
            return None
        rows = self._rows(entry_files(self.folder, self.evaluation, entry), entry, entry.sheet)
        first = self.evaluation.entries[0].columns if self.evaluation.entries else {}
        columns = {"id": PLAIN_ID, **first, **entry.columns}
        if "truth" not in columns and (usual := usual_column(rows.tables[0], "truth", [])):
            columns["truth"] = usual
        wanted = {}
        for role, name in (("truth", "truth"), ("id", "ids"), ("group", "group"), ("time", "time")):
            names = column_names(columns, role)
            # The top-level columns are defaults, which a file of training rows need not all have.
            if names and all(map(rows.has, names)) and (role != "truth" or len(names) == 1):
                wanted[name] = names
        if not wanted:
            help = "Name its `id`, `group`, `time` or `truth` column under `split.train.columns`."
            raise AuditError(f"{rows.name} has none of the declared columns", entry.location, help)
        rows.prefetch({name: False for names in wanted.values() for name in names})
        return TrainingRows(rows.name, **{key: rows.keys(names) for key, names in wanted.items()})

    def _from_files(self, runs: Sequence[_Run]) -> Iterator[tuple[Entry, PredictionSet]]:
        assert self.task.from_files
        for entry, run, matches in runs:
            predicted = [match.source for match in matches]
            true_matches = truth_files(self.folder, self.evaluation, entry, run)
            truth = [match.source for match in true_matches]
            files = RunFiles(self.evaluation, self.task, entry, predicted, truth, self._notify)
            yield entry, self.task.from_files(files).but(run=run)

    def _from_tables(self, runs: Sequence[_Run]) -> Iterator[tuple[Entry, PredictionSet]]:
        jobs = [self._job(*run) for run in runs]
        tables = {table for job in jobs for table in (*job.rows.tables, *job.truth_rows.tables)}
        is_much = sum(table.source.size() for table in tables) >= LARGE_BYTES
        for table in tables:
            table.is_one_of_many = is_much
        # A file is read once for all the models that share it, and freed after the last.
        wanted: dict[int, dict[str, bool]] = {}
        users = Counter(id(rows) for job in jobs for rows in (job.rows, job.truth_rows))
        for job in jobs:
            for rows in (job.rows, job.truth_rows):
                wanted.setdefault(id(rows), {}).update(self._columns_in(rows, job))
        for job in jobs:
            for rows in (job.rows, job.truth_rows):
                rows.prefetch(wanted.pop(id(rows), {}))
            yield from ((job.entry, built) for built in self._sets(job))
            for rows in (job.rows, job.truth_rows):
                users[id(rows)] -= 1
                if not users[id(rows)]:
                    rows.release()

    def _job(self, entry: Entry, run: str | None, files: list[Match]) -> _Job:
        truth = truth_files(self.folder, self.evaluation, entry, run)
        own, own_truth = self._own_tables(entry, files, truth)
        rows = truth_rows = Rows(own) if own else self._rows(files, entry, entry.sheet)
        if truth:
            truth_rows = Rows(own_truth) if own_truth else self._rows(truth, entry)
        columns = complete_roles(entry, self.task, rows.tables[0], truth_rows.tables[0])
        folds = {file.source: file.parts["fold"] for file in files if "fold" in file.parts}
        names = [folds.get(table.source, table.source.path.stem) for table in rows.tables]
        return _Job(entry, run, names if folds else None, rows, truth_rows, columns)

    def _own_tables(self, entry: Entry, files: list[Match], truth: list[Match]) -> OwnTables:
        def notify(message: str) -> None:
            self._notify(f"{files[0].source.name}: {message}")

        if self.task.own_tables is None:
            return [], []
        predicted, true = ([match.source for match in side] for side in (files, truth))
        given = RunFiles(self.evaluation, self.task, entry, predicted, true, notify)
        return self.task.own_tables(given)

    def _rows(self, files: Sequence[Match], entry: Entry, sheet: str | None = None) -> Rows:
        declared = [*column_names(entry.columns), *entry.where]
        key = (*(file.source for file in files), sheet)
        # Which sheet or layout is meant can depend on the columns that are asked for.
        known = self._open.get(key)
        if known is None or not (all(map(known.has, declared)) or entry.truth_files):
            tables = [open_table(file.source, declared, sheet) for file in files]
            known = self._open[key] = Rows([t for t in tables if not t.is_spare_part] or tables)
        # Lists of several lengths in one file cannot be fetched together for all its entries.
        return Rows(known.tables) if known.tables[0].is_ragged else known

    def _columns_in(self, rows: Rows, job: _Job) -> Iterator[tuple[str, bool]]:
        yield from ((name, False) for name in job.entry.where if rows.has(name))
        for role in job.columns:
            home = job.truth_rows if role == "truth" else job.rows
            is_answer = role in (*ANSWERS, *self.task.answer_roles)
            for name in column_names(job.columns, role):
                is_here = rows is home if is_answer else rows.has(name)
                if is_here:
                    yield name, holds_numbers(self.task, role, job.columns)

    def _notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _sets(self, job: _Job) -> Iterator[PredictionSet]:
        def notify(message: str) -> None:
            self._notify(f"{job.rows.name}: {message}")

        job = self._without_totals(job)
        kept, kept_truth, later = before_join(job.entry, job.rows, job.truth_rows)
        job = replace(job, rows=kept, truth_rows=kept_truth)
        _note_pooled_rows(job, notify)
        entries = [entry for entry in self.evaluation.entries if entry.model == job.entry.model]
        others = {entry.split for entry in entries} - {job.entry.split}
        for names, rows in divided(job.rows, job.columns, job.entry, notify):
            if names.get("split") in others:  # that split has an entry of its own
                continue
            model = names.get("model") or job.entry.model or UNNAMED_MODEL
            entry = replace(job.entry, model=model, split=names.get("split", job.entry.split))
            truth_rows, is_joined = rows, True
            if self._is_run(job, rows):
                truth_rows, is_joined = job.truth_rows, False
            elif job.truth_rows is not job.rows:
                rows, truth_rows = _joined(job, rows, entry.split, notify)
            if later and not is_joined:
                rows, truth_rows = each_by_itself(entry, rows, truth_rows, later)
            elif later:
                positions = positions_after_join(entry, rows, truth_rows, later)
                rows, truth_rows = rows.take(positions), truth_rows.take(positions)
            if (counted := self._not_ignored(job, truth_rows, notify)) is not None:
                rows, truth_rows = rows.take(counted), truth_rows.take(counted)
            folds = rows.per_file(job.folds) if job.folds else None
            examples = Examples(
                self.evaluation, self.task, entry, job.columns, rows, truth_rows, notify, folds
            )
            examples = examples.counted() if is_joined else replace(examples, is_joined=False)
            assert self.task.from_rows
            yield self.task.from_rows(examples).but(run=names.get("run", job.run))

    def _without_totals(self, job: _Job) -> _Job:
        if not (self.task.has_unit or self.task.is_single_label):
            return job

        def trimmed(rows: Rows, *roles: str) -> Rows:
            answers = [
                (name, holds_numbers(self.task, role, job.columns))
                for role in roles
                for name in column_names(job.columns, role)
            ]
            return without_totals(rows, answers, self._notify)

        if job.truth_rows is job.rows:
            rows = trimmed(job.rows, *self.task.answer_roles)
            return replace(job, rows=rows, truth_rows=rows)
        rows = trimmed(job.rows, *(role for role in self.task.answer_roles if role != "truth"))
        return replace(job, rows=rows, truth_rows=trimmed(job.truth_rows, "truth"))

    def _not_ignored(self, job: _Job, truth: Rows, notify: Notify) -> Array | None:
        column = job.columns.get("truth")
        if not self.task.is_single_label or not isinstance(column, str):
            return None
        return not_ignored(truth, column, self.evaluation.classes, notify)

    def _is_run(self, job: _Job, rows: Rows) -> bool:
        has_judgements = self.task.has_queries and job.truth_rows is not job.rows
        return has_judgements and is_run(rows, job.truth_rows, job.columns, job.entry)


def _note_pooled_rows(job: _Job, notify: Notify) -> None:
    declared = set(map(header_key, column_names(job.columns)))
    for role in ("model", "split"):
        is_spare = job.rows.has(role) and role not in declared and role not in job.columns
        if is_spare and not job.rows.tables[0].is_ragged and job.rows.labels(role).present()[1:]:
            notify(f"its `{role}` column is not under `columns`, so all rows are pooled")


def _joined(job: _Job, rows: Rows, split: str, notify: Notify) -> tuple[Rows, Rows]:
    truth_rows = job.truth_rows
    if (column := job.columns.get("split")) and truth_rows.has(str(column)):
        in_split = as_splits(truth_rows, str(column)).is_(split)
        if not in_split.any():
            message, help = f"no row is in the {split} split", "Check the entry's `split`."
            raise AuditError(message, truth_rows.tables[0].header_place(), help)
        truth_rows = truth_rows.take(np.flatnonzero(in_split))
    ids = column_names(job.columns, "id")
    if ids and all(map(rows.has, ids)) and all(map(truth_rows.has, ids)):
        return join_by_id(rows, truth_rows, ids, job.entry.missing is not None)
    if ids:
        notify("only one of the two files has ids, so rows are joined by position")
    return join_by_position(rows, truth_rows, notify)


def _with_names(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Unnamed entries that share a split are different models, named after file or column."""
    unnamed = [entry for entry in entries if _is_unnamed(entry)]
    for entry in entries:
        rivals = [other for other in unnamed if other.split == entry.split]
        needs_name = _is_unnamed(entry) and len(rivals) > 1 and entry.files
        yield replace(entry, model=_name_among(entry, rivals)) if needs_name else entry


def _is_unnamed(entry: Entry) -> bool:
    return not (entry.model or "model" in entry.columns or "{model}" in "".join(entry.files))


def _name_among(entry: Entry, rivals: list[Entry]) -> str:
    shares_file = sum(rival.files == entry.files for rival in rivals) > 1
    columns = column_names(entry.columns, "prediction", "score")
    if shares_file and columns:
        return columns[0]
    stem, stems = _stem(entry.files[0]), [_stem(rival.files[0]) for rival in rivals if rival.files]
    return stem if stems.count(stem) == 1 else entry.files[0]


def _stem(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rsplit("/")[-1].split(".")[0]
