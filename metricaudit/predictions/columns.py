"""A column as a file gave it, and its conversion to labels or numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from metricaudit.core import limits
from metricaudit.predictions.numerals import CellError, is_list, list_items, parse_numbers
from metricaudit.predictions.packed import Array, Packed, cell_text, code_type, distinct, joined

__all__ = [
    "Array",
    "CellError",
    "Column",
    "Labels",
    "Pieces",
    "as_labels",
    "as_numbers",
    "cell_text",
    "code_type",
    "concatenate",
    "is_list",
    "list_items",
    "objects",
    "widened",
]

_BLOCK = 2**16
_FEW_LABELS = 127


@dataclass(frozen=True)
class Labels:
    """Text, stored once per distinct value."""

    codes: Array
    names: Sequence[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Labels:
        index: dict[str, int] = {}
        codes = np.fromiter((index.setdefault(text, len(index)) for text in texts), np.int64)
        return cls(codes.astype(code_type(len(index))), list(index))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> Labels:
        return Labels(self.codes[rows], self.names)

    def at(self, row: int) -> str:
        return self.names[int(self.codes[row])]

    def present(self) -> list[str]:
        seen = np.zeros(len(self.names), bool)
        for start in range(0, len(self), _BLOCK):
            seen[self.codes[start : start + _BLOCK]] = True
            if len(seen) < _BLOCK and seen.all():
                break
        if isinstance(self.names, Packed):
            return list(Packed(self.names.values[seen]))
        return [self.names[code] for code in np.flatnonzero(seen).tolist()]

    def is_(self, name: str) -> Array:
        return self.lookup([text == name for text in self.names], bool)

    def lookup(self, per_name: Sequence[Any] | Array, dtype: Any) -> Array:
        table = np.asarray(per_name, dtype)
        if table.dtype == self.codes.dtype and np.array_equal(table, np.arange(len(table))):
            return self.codes
        found = np.empty((len(self), *table.shape[1:]), table.dtype)
        for start in range(0, len(self), _BLOCK):  # indexing widens the codes to eight bytes
            found[start : start + _BLOCK] = table.take(self.codes[start : start + _BLOCK], 0)
        return found

    def renamed(self, names: Iterable[str]) -> Labels:
        """These labels under new names, merged where two names become one."""
        merged = Labels.of(names)
        return Labels(self.lookup(merged.codes, merged.codes.dtype), merged.names)

    def stripped(self) -> Labels:
        if isinstance(self.names, Packed) or all(name == name.strip() for name in self.names):
            return self
        return self.renamed(name.strip() for name in self.names)

    def codes_in(self, other: Labels) -> Array:
        """For each row, the code that its name has in `other`, or -1."""
        if self.names is other.names:
            return self.codes
        merged, size = _merged([other.names, self.names]), len(other.names)
        code_of = np.full(len(merged.names), -1, np.int32)
        code_of[merged.codes[:size]] = np.arange(size)
        return self.lookup(code_of[merged.codes[size:]], np.int32)


# Numbers are one per row, or one row of a matrix per row. NaN is a blank.
Column = Labels | Array


class Pieces:
    """A column that arrives in pieces. Numbers and a few labels go straight to where they stay."""

    def __init__(self) -> None:
        self._room: Array | None = None
        self._used = 0
        self._codes: dict[str, int] = {}  # of the labels in the room
        self._rest: list[Column] = []

    def add(self, piece: Column, share: float) -> None:
        """`share` is how much of the input has been read, from which the length is guessed."""
        has_room = not self._rest and (self._room is not None or 0 < share < 0.5)
        values = self._flat(piece) if has_room else None
        if values is None:
            self._rest.append(piece)
            return
        if self._room is None:
            # Room that is never written to costs no memory.
            self._room = np.empty(min(int(1.2 * len(piece) / share), limits.VALUES), values.dtype)
        if values.dtype != self._room.dtype or self._used + len(piece) > len(self._room):
            self._rest.append(piece)
            return
        self._room[self._used : self._used + len(piece)] = values
        self._used += len(piece)

    def whole(self) -> Column:
        if self._room is not None:
            filled, self._room = self._room[: self._used], None
            self._rest.insert(
                0, filled if filled.dtype == float else Labels(filled, [*self._codes])
            )
        return concatenate(self._rest)

    def _flat(self, piece: Column) -> Array | None:
        """One number or one byte per row, if that will do."""
        if not isinstance(piece, Labels):
            return piece if piece.dtype == float and piece.ndim == 1 else None
        if len(piece.names) > _FEW_LABELS or len({*self._codes, *piece.names}) > _FEW_LABELS:
            return None
        codes = [self._codes.setdefault(name, len(self._codes)) for name in piece.names]
        return piece.lookup(codes, np.int8)


def concatenate(parts: list[Column]) -> Column:
    """The parts end to end. The list is emptied on the way, so a long column is not held twice."""
    if len(parts) < 2:
        return parts.pop() if parts else Labels.of([])
    arrays = [part for part in parts if not isinstance(part, Labels)]
    if len(arrays) == len(parts) and len({array.shape[1:] for array in arrays}) == 1:
        parts.clear()
        return _drained(arrays)
    labels = [as_labels(part) for part in parts]
    parts.clear()
    merged = _merged([part.names for part in labels])
    starts = np.cumsum([0, *(len(part.names) for part in labels)])
    codes = [
        part.lookup(merged.codes[start:end], merged.codes.dtype)
        for start, end, part in zip(starts, starts[1:], labels, strict=False)
    ]
    return Labels(_drained(codes), merged.names)


def as_labels(column: Column) -> Labels:
    if isinstance(column, Labels):
        return column
    if column.ndim > 1:
        return Labels.of(map(str, column.tolist()))
    if column.dtype.kind != "S" and len(column) and -99 < column.min() <= column.max() < 99:
        small = column.astype(np.int8)
        if column.dtype.kind != "f" or (small == column).all():  # spares a sort of a huge column
            low, high = int(small.min()), int(small.max())
            codes = small.astype(code_type(high - low + 1), copy=False) - np.int8(low)
            return Labels(codes, [str(value) for value in range(low, high + 1)])
    return Labels(*distinct(column))


def as_numbers(column: Column, decimal_comma: bool = False) -> Array:
    if not isinstance(column, Labels):
        return column.astype(float, copy=False)
    names = column.names
    if not decimal_comma:  # where 1.525 may be a whole number
        with suppress(ValueError):
            return column.lookup(names.values if isinstance(names, Packed) else names, float)
    used, codes = np.unique(column.codes, return_inverse=True)
    try:
        return parse_numbers([names[code].strip() for code in used.tolist()], decimal_comma)[codes]
    except CellError as error:
        error.row = int(np.argmax(codes == error.row))
        raise


def objects(items: Iterable[object]) -> Array:
    """One item per row, even where the items are sequences."""
    return np.fromiter(items, object)


def widened(values: Array) -> Array:
    """Single precision as double, where 0.7 stays 0.7 and so still meets a threshold of 0.7."""
    if values.dtype.kind != "f" or values.itemsize >= 8:
        return values.astype(float) if values.itemsize > 8 else values
    with np.errstate(invalid="ignore"):
        wide = values.astype(float)
        short = wide.round(6 if values.itemsize == 4 else 3)
        np.copyto(wide, short, where=short.astype(values.dtype) == values)
    return wide


def _merged(lists: Sequence[Sequence[str]]) -> Labels:
    values = joined(lists)
    if values is None:
        return Labels.of(name for names in lists for name in names)
    return Labels(*distinct(values))


def _drained(arrays: list[Array]) -> Array:
    end = sum(map(len, arrays))
    whole = np.empty(
        (end, *arrays[0].shape[1:]), np.result_type(*{array.dtype for array in arrays})
    )
    while arrays:
        last = arrays.pop()
        whole[end - len(last) : end] = last
        end -= len(last)
    return whole
