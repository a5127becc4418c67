"""NumPy's .npy and .npz files."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from numpy.lib import format as npy

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source, checked_zip
from metricaudit.predictions.columns import Array, Column, Labels, cell_text, widened
from metricaudit.predictions.readers.table import (
    BARE,
    LoadedTable,
    Table,
    by_position,
    empty_file,
    names_later_position,
)

_UNNAMED = "arr_0"  # what numpy.savez calls an array that is given no name


def read_arrays(source: Source, declared: Collection[str]) -> Table:
    if source.head(2) != b"PK":
        return _one_array(source, _load(source, None), declared)
    with source.open() as file:
        members = [n for n in checked_zip(file, source.name).namelist() if n.endswith(".npy")]
    names = [member.removesuffix(".npy") for member in members if _shape(source, member)]
    if not names:
        raise empty_file(source)
    table = LoadedTable(source, names, lambda at, _: _column(_load(source, f"{names[at]}.npy")))
    table.is_bare, table.is_ragged = names == [_UNNAMED], True
    return table


def pickle_refused(source: Source) -> AuditError:
    return AuditError(
        "this is a pickle, and opening one can run any code",
        source.location,
        "Save the predictions as CSV, or as .npy with a numeric or string dtype.",
    )


def _one_array(source: Source, array: Array, declared: Collection[str]) -> Table:
    if not array.ndim or not array.size:
        raise empty_file(source)
    if fields := array.dtype.names:
        return LoadedTable(source, fields, lambda at, _: _column(array[fields[at]]))
    if array.ndim == 2 and names_later_position(declared):
        limits.enforce(array.shape[1], limits.COLUMNS, "columns", source.name)
        names = by_position(array.shape[1])
        table = LoadedTable(source, names, lambda at, _: _column(array[:, at]))
    else:
        table = LoadedTable(source, [BARE], lambda *_: _column(array))
    table.is_bare = True
    return table


@contextmanager
def _opened(source: Source, member: str | None) -> Iterator[IO[bytes]]:
    with reading_as("NumPy file", source.name), source.open() as file:
        yield file if member is None else checked_zip(file, source.name).open(member)


def _shape(source: Source, member: str | None) -> tuple[int, ...]:
    return _header(source, member)[0]


def _header(source: Source, member: str | None) -> tuple[tuple[int, ...], np.dtype[np.generic]]:
    with _opened(source, member) as file:
        is_first_version = npy.read_magic(file) == (1, 0)
        read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read(file)
    return shape, dtype


def _load(source: Source, member: str | None) -> Array:
    shape, dtype = _header(source, member)
    if dtype.hasobject:
        raise pickle_refused(source)
    size = math.prod(max(length, 1) for length in shape)
    limits.enforce(size, limits.VALUES, "values", source.name)
    stored = source.size() if member is None else limits.UNZIPPED_BYTES
    with _opened(source, member) as file:
        if math.prod(shape) * max(dtype.itemsize, 1) > stored:
            raise ValueError("it is shorter than its header says")
        return np.asarray(npy.read_array(file, allow_pickle=False))


def _column(array: Array) -> Column:
    if array.ndim > 1 and array.size:
        array = array.reshape(len(array), -1)
        # A single row or column of values is one value per example.
        array = array.ravel() if 1 in array.shape else array
    if array.dtype.kind in "biuf" and array.size:
        return widened(array)
    return Labels.of(map(cell_text, array.tolist() if array.size else []))
