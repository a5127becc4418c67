"""The rows of one or several files as one table, which can name any row's file and line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from metricaudit.core import progress
from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.phrasing import plural
from metricaudit.predictions.columns import (
    Array,
    CellError,
    Column,
    Labels,
    Pieces,
    as_labels,
    as_numbers,
    concatenate,
)
from metricaudit.predictions.packed import WORTH_PACKING, as_bytes
from metricaudit.predictions.readers.table import Table

ABSENT = -1  # the position of a row that the file lacks, which reads as blank


@dataclass(frozen=True)
class Rows:
    tables: Sequence[Table]
    selection: Array | None = None
    _whole: dict[tuple[str, bool], Column] = field(default_factory=dict)
    _sizes: list[int] = field(default_factory=list)  # rows per file, once a column is read

    @property
    def name(self) -> str:
        first, others = self.tables[0].source.name, len(self.tables) - 1
        return f"{first} and {plural(others, 'more file')}" if others else first

    @property
    def is_bare(self) -> bool:
        return self.tables[0].is_bare

    def __len__(self) -> int:
        return sum(self._sizes) if self.selection is None else len(self.selection)

    def has(self, name: str) -> bool:
        return self.tables[0].has(name)

    def prefetch(self, names: Mapping[str, bool]) -> None:
        absent = {name: kind for name, kind in names.items() if (name, kind) not in self._whole}
        if not absent:
            return
        pieces = {name: Pieces() for name in absent}
        ends = np.cumsum([table.source.size() for table in self.tables]).tolist()
        with progress.reading(self.name, ends[-1] if ends[1:] else 0) as update:
            for index, table in enumerate(self.tables):
                for name, column in table.fetch(absent).items():
                    pieces[name].add(column, ends[index] / ends[-1])
                self._note_size(index, name, len(column))
                update(ends[index] / ends[-1])
        for name, numeric in absent.items():
            self._whole[name, numeric] = pieces[name].whole()

    def _note_size(self, index: int, name: str, size: int) -> None:
        if index == len(self._sizes):
            self._sizes.append(size)
        elif size != self._sizes[index]:
            earlier, _ = next(iter(self._whole))
            raise self.tables[index].unequal_lengths({self._sizes[index]: earlier, size: name})

    def release(self) -> None:
        """Free the columns. Places can still be named."""
        self._whole.clear()

    def whole(self) -> Rows:
        return replace(self, selection=None)

    def take(self, positions: Array) -> Rows:
        if self.selection is not None:
            positions = np.where(positions == ABSENT, ABSENT, self.selection[positions])
        return replace(self, selection=positions)

    def column(self, name: str, numeric: bool = False) -> Column:
        self.prefetch({name: numeric})
        column = self._whole[name, numeric]
        if self.selection is None:
            return column
        absent = self.selection == ABSENT
        if not absent.any():
            return column[self.selection]
        if isinstance(column, Labels):
            return concatenate([column, Labels.of([""])])[self.selection]
        values = column[self.selection].astype(float)
        values[absent] = np.nan
        return values

    def labels(self, name: str) -> Labels:
        return as_labels(self.column(name)).stripped()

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
        if len(self) >= WORTH_PACKING and (packed := _packed_side_by_side(parts)) is not None:
            return as_labels(packed)
        texts = [part.lookup(part.names, object) for part in parts]
        return Labels.of(map(" / ".join, zip(*texts, strict=True)))

    def per_file(self, names: Sequence[str]) -> Labels:
        """Each row labelled with the name given to its file."""
        files = Labels.of(names)
        labels = Labels(np.repeat(files.codes, self._sizes), files.names)
        return labels if self.selection is None else labels[self.selection]

    def header_place(self) -> Location:
        return self.tables[0].header_place()

    def place(self, row: int) -> Location:
        table, position = self._home(row)
        return table.source.location if position == ABSENT else table.place(position)

    def row_name(self, row: int) -> str:
        """By its place in its own file, which may also hold other splits and models."""
        table, position = self._home(row)
        if position == ABSENT:
            return "a row with no prediction"
        file = f" of {table.source.path.name}" if len(self.tables) > 1 else ""
        return f"{table.row_noun} {position + 1:,}{file}"

    def error(self, row: int, message: str, help: str) -> AuditError:
        place = self.place(row)
        _, position = self._home(row)
        if place.line is None and position != ABSENT:
            message = f"row {position + 1:,}: {message}"
        return AuditError(message, place, help)

    def refuse(self, faulty: Array, message: str, help: str) -> None:
        """Stop at the first faulty row, if there is one."""
        if count := int(np.count_nonzero(faulty)):
            others = f", as in {plural(count - 1, 'more row')}" if count > 1 else ""
            raise self.error(int(np.argmax(faulty)), message + others, help)

    def _home(self, row: int) -> tuple[Table, int]:
        row = row if self.selection is None else int(self.selection[row])
        for table, size in zip(self.tables, self._sizes, strict=True):
            if row < size:
                return table, row
            row -= size
        raise IndexError(row)

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            what = "this row" if self.is_bare else f"column `{name}`"
            raise self.error(error.row, f"{what} {error.message}", error.help) from None


def _packed_side_by_side(parts: list[Labels]) -> Array | None:
    """Each row's labels joined by ` / `, as bytes, if all of them can be packed."""
    columns = []
    for part in parts:
        names = as_bytes(part.names)
        if names is None:
            return None
        columns.append(names[part.codes])
    return reduce(lambda left, right: np.strings.add(left + b" / ", right), columns)
