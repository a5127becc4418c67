"""An evaluation's entries to PredictionSets, one per model, split and run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.source import Source, natural_order
from metricaudit.manifest.model import Columns, Entry, Evaluation
from metricaudit.predictions.answers import holds_numbers
from metricaudit.predictions.boxes import read_boxes
from metricaudit.predictions.build import build_set
from metricaudit.predictions.columns import Labels
from metricaudit.predictions.files import Match, entry_files, filled, find_files
from metricaudit.predictions.formats import open_table
from metricaudit.predictions.roles import (
    column_names,
    complete_roles,
    header_words,
    split_named,
    usual_column,
)
from metricaudit.predictions.rows import Rows, join_by_id, join_by_position
from metricaudit.predictions.sets import PredictionSet
from metricaudit.predictions.table import header_key

UNNAMED_MODEL = "model"


@dataclass(frozen=True)
class TrainingRows:
    """What is known of the rows that the models were trained on."""

    path: str
    truth: Labels | None = None
    ids: Labels | None = None
    group: Labels | None = None
    time: Labels | None = None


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
    notices: list[str] = field(default_factory=list)
    _open: dict[tuple[object, ...], Rows] = field(default_factory=dict)

    def load(self) -> list[PredictionSet]:
        entries = _with_names(self.evaluation.entries)
        if self.evaluation.task == "detection":
            return [
                read_boxes(self.folder, self.evaluation, e, self.notices.append) for e in entries
            ]
        jobs = [job for entry in entries for job in self._jobs(entry)]
        sets: dict[tuple[str, str, str | None], PredictionSet] = {}
        for job in jobs:
            self._prefetch(job.rows, jobs)
            self._prefetch(job.truth_rows, jobs)
            for built in self._sets(job):
                if sets.setdefault((built.model, built.split, built.run), built) is not built:
                    raise AuditError(
                        f"`{built.model}` has two entries for the {built.split} split",
                        job.entry.location,
                        "Give each its own `model` or `split`, or list both files in one entry.",
                    )
        for rows in self._open.values():
            rows.release()
        return list(sets.values())

    def training_rows(self) -> TrainingRows | None:
        entry = self.evaluation.split.train
        if entry is None:
            return None
        rows = self._rows(entry_files(self.folder, self.evaluation, entry), entry, entry.sheet)
        first = self.evaluation.entries[0].columns if self.evaluation.entries else {}
        columns = {**first, **entry.columns}
        if "truth" not in columns and (usual := usual_column(rows.tables[0], "truth", [])):
            columns["truth"] = usual
        found = {}
        for role, name in (("truth", "truth"), ("id", "ids"), ("group", "group"), ("time", "time")):
            names = column_names(columns, role)
            # The top-level columns are defaults, which a file of training rows need not all have.
            if names and all(map(rows.has, names)) and (role != "truth" or len(names) == 1):
                found[name] = rows.keys(names)
        if not found:
            help = "Name its `id`, `group`, `time` or `truth` column under `split.train.columns`."
            raise AuditError(f"{rows.name} has none of the declared columns", entry.location, help)
        return TrainingRows(rows.name, **found)

    def _jobs(self, entry: Entry) -> Iterator[_Job]:
        def owner(match: Match) -> tuple[str, list[tuple[int, str]]]:
            return match.parts.get("model", ""), natural_order(match.parts.get("run", ""))

        matches = sorted(entry_files(self.folder, self.evaluation, entry), key=owner)
        for _, group in groupby(matches, owner):
            files = list(group)
            model, run = files[0].parts.get("model", entry.model), files[0].parts.get("run")
            rows = truth_rows = self._rows(files, entry, entry.sheet)
            if entry.truth_files:
                known = {"evaluation": self.evaluation.name, "model": model, "run": run}
                patterns = [filled(pattern, **known) for pattern in entry.truth_files]
                truth_rows = self._rows(find_files(self.folder, patterns, entry.location), entry)
            own = replace(entry, model=model)
            columns = complete_roles(
                own, self.evaluation.task, rows.tables[0], truth_rows.tables[0]
            )
            folds = [file.parts["fold"] for file in files] if "fold" in files[0].parts else None
            yield _Job(own, run, folds, rows, truth_rows, columns)

    def _rows(self, files: Sequence[Match], entry: Entry, sheet: str | None = None) -> Rows:
        key = (*(file.source for file in files), sheet)
        if key not in self._open:
            declared = column_names(entry.columns)
            self._open[key] = Rows([open_table(file.source, declared, sheet) for file in files])
        return self._open[key]

    def _prefetch(self, rows: Rows, jobs: list[_Job]) -> None:
        """Read a file once for all the models that share it."""
        if rows.sizes:
            return
        wanted = {}
        for job in jobs:
            for role in job.columns if rows is job.rows or rows is job.truth_rows else ():
                home = job.truth_rows if role == "truth" else job.rows
                is_answer = role in ("truth", "prediction", "score")
                for name in column_names(job.columns, role):
                    if rows is home if is_answer else rows.has(name):
                        wanted[name] = holds_numbers(self.evaluation.task, role, job.columns)
        rows.prefetch(wanted)

    def _sets(self, job: _Job) -> Iterator[PredictionSet]:
        def notify(message: str) -> None:
            if (notice := f"{job.rows.name}: {message}") not in self.notices:
                self.notices.append(notice)

        declared = set(map(header_key, column_names(job.columns)))
        for role in ("model", "split"):
            if job.rows.has(role) and role not in declared and role not in job.columns:
                notify(
                    f"its `{role}` column is not declared under `columns`, so all rows are pooled"
                )
        for names, rows in _divided(job.rows, job.columns, job.entry):
            truth_rows = rows
            if job.truth_rows is not job.rows:
                rows, truth_rows = self._join(job, rows, names.get("split"))
            model = names.get("model") or job.entry.model or UNNAMED_MODEL
            entry = replace(job.entry, model=model, split=names.get("split", job.entry.split))
            folds = rows.per_file(job.folds) if job.folds else None
            built = build_set(self.evaluation, entry, job.columns, rows, truth_rows, folds, notify)
            yield built.but(run=names.get("run", job.run))

    def _join(self, job: _Job, rows: Rows, split: str | None) -> tuple[Rows, Rows]:
        truth_rows = job.truth_rows
        if (column := job.columns.get("split")) and truth_rows.has(str(column)):
            splits = truth_rows.labels(str(column))
            wanted = [split_named(name) == (split or job.entry.split) for name in splits.names]
            truth_rows = truth_rows.take(np.flatnonzero(splits.lookup(wanted, bool)))
        ids = column_names(job.columns, "id")
        if ids and (all(map(rows.has, ids)) and all(map(truth_rows.has, ids))):
            return join_by_id(rows, truth_rows, ids, job.entry.missing is not None)
        if ids:
            self.notices.append(
                f"{rows.name}: only one of the two files has ids, so rows are joined by position"
            )
        return join_by_position(rows, truth_rows)


def _divided(rows: Rows, columns: Columns, entry: Entry) -> list[tuple[dict[str, str], Rows]]:
    """The rows, divided by their `model`, `split` and `run` columns."""
    groups: list[tuple[dict[str, str], Rows]] = [({}, rows)]
    for role in ("model", "split", "run"):
        name = columns.get(role)
        if not isinstance(name, str) or (
            role == "split" and entry.truth_files and not rows.has(name)
        ):
            continue
        divided = []
        for names, own in groups:
            labels = own.keys([name])
            if role == "split":
                labels = _as_splits(labels, own)
            order = np.argsort(labels.codes, kind="stable")
            parts = np.split(order, np.flatnonzero(np.diff(labels.codes[order])) + 1)
            for part in sorted(parts, key=lambda positions: positions[0]):
                divided.append(({**names, role: labels.at(part[0])}, own.take(part)))
        groups = divided
    if "model" in columns and entry.model:
        known = [names["model"] for names, _ in groups]
        spelled = set(map(header_key, (entry.model, *entry.aliases)))
        groups = [
            (n | {"model": entry.model}, r) for n, r in groups if header_key(n["model"]) in spelled
        ]
        if not groups:
            message = f"no row of {rows.name} is for the model `{entry.model}`"
            raise AuditError(message, entry.location, suggest(entry.model, known))
    return groups


def _as_splits(labels: Labels, rows: Rows) -> Labels:
    for name in labels.present():
        if split_named(name) is None:
            help = (
                f"Use {', '.join(header_words()['splits'])}, or declare the column under `slices`."
            )
            rows.refuse(labels.is_(name), f"`{name}` is not the name of a split", help)
    return labels.renamed(split_named(name) or name for name in labels.names)


def _with_names(entries: Sequence[Entry]) -> list[Entry]:
    """Unnamed entries that share a split are different models, named after what tells them apart."""

    def is_unnamed(entry: Entry) -> bool:
        return not (entry.model or "model" in entry.columns or "{model}" in "".join(entry.files))

    named = []
    for entry in entries:
        rivals = [other for other in entries if is_unnamed(other) and other.split == entry.split]
        if is_unnamed(entry) and len(rivals) > 1 and entry.files:
            shares_file = sum(other.files == entry.files for other in rivals) > 1
            own = column_names(entry.columns, "prediction", "score") if shares_file else []
            stem = entry.files[0].replace("\\", "/").rsplit("/")[-1].split(".")[0]
            entry = replace(entry, model=own[0] if own else stem)
        named.append(entry)
    return named
