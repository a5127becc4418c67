"""The rows of one model on one split, as a task gets them to make a PredictionSet of."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.manifest.model import Columns, Entry, Evaluation
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.labels.spelling import Spellings, label_key
from metricaudit.predictions.readers.table import header_key
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import Notify, PredictionSet

if TYPE_CHECKING:
    from metricaudit.tasks.task import Task

PLAIN_ID = "id"
_MOST_PLAIN_IDS = 1_000_000  # past this, reading them is worth asking for


@dataclass(frozen=True)
class Examples:
    evaluation: Evaluation
    task: Task
    entry: Entry
    columns: Columns  # the entry's, with those that its files leave no doubt about
    rows: Rows
    truth_rows: Rows  # the same rows, or those of the truth's file in the same order
    notify: Notify
    file_folds: Labels | None = None  # where each fold has a file
    count: Array | None = None
    is_joined: bool = True  # a run and its judgements are not: each has rows of its own

    @property
    def score_names(self) -> list[str]:
        """The columns that scores come from. A column of predictions may hold them."""
        return column_names(self.columns, "score" if "score" in self.columns else "prediction")

    def spellings(self) -> Spellings:
        return Spellings(self.evaluation.classes, self.notify, self.task.has_positive_class)

    def counted(self) -> Examples:
        """With the `count` column read. A row that stands for no example is left out."""
        names = column_names(self.columns, "count")
        if not names:
            return self
        count = _counts(self._rows_with(names[0]), names[0])
        if count.all():
            return replace(self, count=count)
        return replace(self, count=count).take(np.flatnonzero(count))

    def take(self, kept: Array) -> Examples:
        return replace(
            self,
            rows=self.rows.take(kept),
            truth_rows=self.truth_rows.take(kept),
            file_folds=None if self.file_folds is None else self.file_folds[kept],
            count=None if self.count is None else self.count[kept],
        )

    def as_set(self, **answers: Any) -> PredictionSet:
        """A set of the given truth and predictions, with what every task shares filled in."""
        fold = self._keys("fold")
        slices = column_names(self.columns, "slices")
        return PredictionSet(
            traits=self.task,
            model=self.entry.model or "",
            split=self.entry.split,
            path=self.rows.name,
            place=self.rows.place,
            row_name=self.rows.row_name,
            count=self.count,
            ids=self._keys("id") if "id" in self.columns else self._plain_ids(),
            fold=self.file_folds if fold is None else fold,
            group=self._keys("group"),
            time=self._keys("time"),
            query=self._keys("query"),
            slices={name: self._rows_with(name).labels(name) for name in slices},
            threshold=self._threshold(answers.get("classes", ())),
            **answers,
        )

    def _rows_with(self, name: str) -> Rows:
        return self.truth_rows if self.truth_rows.has(name) else self.rows

    def _keys(self, role: str) -> Labels | None:
        names = column_names(self.columns, role)
        return self._rows_with(names[0]).keys(names) if names else None

    def _plain_ids(self) -> Labels | None:
        """A column that is named `id` and not declared, if it does look like one of ids."""
        rows = self._rows_with(PLAIN_ID)
        is_wanted = "truth" in self.task.answer_roles and "id" not in self.entry.columns
        is_spare = PLAIN_ID not in map(header_key, column_names(self.columns))
        if not (is_wanted and is_spare and rows.has(PLAIN_ID)) or len(rows) > _MOST_PLAIN_IDS:
            return None
        try:
            ids = rows.keys([PLAIN_ID])
        except AuditError:  # nobody asked for it, so a fault in it stops nothing
            return None
        return ids if 2 * len(ids.present()) >= len(ids) else None

    def _threshold(self, classes: tuple[str, ...]) -> float | tuple[float, ...] | None:
        declared = self.entry.threshold.value
        if not isinstance(declared, dict):
            return declared
        place = self.evaluation.where("threshold")
        if not self.task.has_label_sets:
            message = "only a multilabel task has a threshold per label"
            raise AuditError(message, place, "Give a number.")
        spellings = Spellings(self.evaluation.classes)
        cuts = {label_key(spellings.find(label) or label): cut for label, cut in declared.items()}
        if absent := [label for label in classes if label_key(label) not in cuts]:
            message = f"no threshold is given for {listed(absent)}"
            raise AuditError(message, place, "Give one per label.")
        return tuple(cuts[label_key(label)] for label in classes)


def _counts(rows: Rows, name: str) -> Array:
    counts = rows.numbers(name).reshape(len(rows), -1)[:, 0]
    faulty = ~(counts >= 0) | (counts != np.round(counts)) | (counts > 2**53)
    rows.refuse(faulty, f"`{name}` must be a whole number of examples", "Correct the cell.")
    if not counts.any():
        raise AuditError(f"`{name}` is 0 in every row", rows.place(0), "Name another column.")
    return counts
