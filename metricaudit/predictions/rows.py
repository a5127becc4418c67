"""The rows of one or several files as one table, which can name any row's file and line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed, plural
from metricaudit.predictions.columns import (
    Array,
    CellError,
    Column,
    Labels,
    as_labels,
    as_numbers,
    concatenate,
)
from metricaudit.predictions.table import Table

ABSENT = -1  # the position of a row that the file lacks, which reads as blank


@dataclass(frozen=True)
class Rows:
    tables: Sequence[Table]
    selection: Array | None = None
    _whole: dict[tuple[str, bool], Column] = field(default_factory=dict)
    _sizes: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        first, others = self.tables[0].source.name, len(self.tables) - 1
        return f"{first} and {plural(others, 'more file')}" if others else first

    @property
    def sizes(self) -> list[int]:
        """Rows per file, known once a column has been read."""
        return self._sizes

    def __len__(self) -> int:
        return sum(self._sizes) if self.selection is None else len(self.selection)

    def has(self, name: str) -> bool:
        return self.tables[0].has(name)

    def prefetch(self, names: Mapping[str, bool]) -> None:
        absent = {name: kind for name, kind in names.items() if (name, kind) not in self._whole}
        for table in self.tables:
            table.prefetch(absent)
        for name, numeric in absent.items():
            parts = [table.column(name, numeric) for table in self.tables]
            self._sizes[:] = map(len, parts)
            self._whole[name, numeric] = concatenate(parts)
        for table in self.tables:
            table.forget()

    def release(self) -> None:
        """Free the columns. Places can still be named."""
        self._whole.clear()

    def take(self, positions: Array) -> Rows:
        if self.selection is not None:
            positions = np.where(positions == ABSENT, ABSENT, self.selection[positions])
        return replace(self, selection=positions)

    def column(self, name: str, numeric: bool = False) -> Column:
        self.prefetch({name: numeric})
        column = self._whole[name, numeric]
        if self.selection is None:
            return column
        if (self.selection == ABSENT).any():
            column = concatenate([column, Labels.of([""])])
        return column[self.selection]

    def labels(self, name: str) -> Labels:
        labels = as_labels(self.column(name))
        stripped = [text.strip() for text in labels.names]
        return labels if stripped == labels.names else labels.renamed(stripped)

    def numbers(self, name: str, numeric: bool = True) -> Array:
        with self._blaming(name):
            return as_numbers(self.column(name, numeric), self.tables[0].decimal_comma)

    def keys(self, names: Sequence[str]) -> Labels:
        """One label per row from one or several columns."""
        parts = [self.labels(name) for name in names]
        for name, part in zip(names, parts, strict=True):
            if "" in part.names:
                self.refuse(part.is_(""), f"`{name}` is blank", "Fill it in.")
        if len(parts) == 1:
            return parts[0]
        texts = [part.lookup(part.names, object) for part in parts]
        return Labels.of(map(" / ".join, zip(*texts, strict=True)))

    def per_file(self, names: Sequence[str]) -> Labels:
        """Each row labelled with the name given to its file."""
        files = Labels.of(names)
        labels = Labels(np.repeat(files.codes, self._sizes), files.names)
        return labels if self.selection is None else labels[self.selection]

    def place(self, row: int) -> Location:
        row = row if self.selection is None else int(self.selection[row])
        if row == ABSENT:
            return self.tables[0].source.location
        for table, size in zip(self.tables, self._sizes, strict=True):
            if row < size:
                return table.place(row)
            row -= size
        raise IndexError(row)

    def refuse(self, faulty: Array, message: str, help: str) -> None:
        """Stop at the first faulty row, if there is one."""
        if count := int(np.count_nonzero(faulty)):
            others = f", as in {plural(count - 1, 'more row')}" if count > 1 else ""
            raise AuditError(message + others, self.place(int(np.argmax(faulty))), help)

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            what = "this row" if self.tables[0].is_bare else f"column `{name}`"
            raise AuditError(f"{what} {error.message}", self.place(error.row), error.help) from None


def join_by_position(predicted: Rows, truth: Rows) -> tuple[Rows, Rows]:
    if len(predicted) != len(truth):
        longer = max(predicted, truth, key=len)
        raise AuditError(
            f"{predicted.name} has {plural(len(predicted), 'row')}, "
            f"but {truth.name} has {len(truth):,}",
            longer.place(min(len(predicted), len(truth))),
            "Save one prediction per example, or name an `id` column to join on.",
        )
    return predicted, truth


def join_by_id(
    predicted: Rows, truth: Rows, columns: Sequence[str], allow_missing: bool
) -> tuple[Rows, Rows]:
    own, theirs = predicted.keys(columns), truth.keys(columns)
    repeated = np.ones(len(theirs), bool)
    repeated[np.unique(theirs.codes, return_index=True)[1]] = False
    if repeated.any():
        message = f"id `{theirs.at(int(np.argmax(repeated)))}` stands twice in the truth"
        truth.refuse(repeated, message, "Keep one row per id, or add a second `id` column.")

    row_of = {theirs.names[code]: row for row, code in enumerate(theirs.codes.tolist())}
    matches = own.lookup([row_of.get(name, ABSENT) for name in own.names], np.int64)
    if (unknown := matches == ABSENT).any():
        predicted.refuse(
            unknown,
            f"id `{own.at(int(np.argmax(unknown)))}` is not in {truth.name}",
            f"Ids must be written alike in both files. There they are {listed(list(row_of)[:3])}.",
        )
    unanswered = np.ones(len(theirs), bool)
    unanswered[matches] = False
    if not unanswered.any():
        return predicted, truth.take(matches)
    if not allow_missing:
        truth.refuse(
            unanswered,
            f"id `{theirs.at(int(np.argmax(unanswered)))}` has no prediction in {predicted.name}",
            "Predict it, or set `missing: wrong` or `missing: drop` in the entry.",
        )
    extra = np.flatnonzero(unanswered)
    padded = np.concatenate([np.arange(len(own)), np.full(len(extra), ABSENT)])
    return predicted.take(padded), truth.take(np.concatenate([matches, extra]))
