"""Parquet files, read a batch of rows at a time."""

from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core import limits, progress
from metricaudit.core.errors import missing_extra, reading_as
from metricaudit.core.source import Source
from metricaudit.predictions.columns import (
    Array,
    Column,
    Labels,
    Pieces,
    as_labels,
    cell_text,
    widened,
)
from metricaudit.predictions.packed import WIDEST, WORTH_PACKING, Packed
from metricaudit.predictions.readers.table import Table, Wanted

_BATCH_ROWS = 250_000


class ParquetTable(Table):
    def __init__(self, source: Source) -> None:
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise missing_extra("Parquet", "parquet", "pyarrow", source.name) from None
        self._open = ParquetFile
        with reading_as("Parquet file", source.name), source.open() as file:
            parquet = ParquetFile(file)
            self._rows = parquet.metadata.num_rows
            super().__init__(source, parquet.schema_arrow.names)
        limits.enforce(self._rows, limits.VALUES, "rows", source.name)
        self.is_spare_part = not self._rows

    def read(self, wanted: Wanted) -> dict[int, Column]:
        pieces = {position: Pieces() for position in wanted}
        names, done = [self.header[position] for position in wanted], 0
        bar = progress.reading(self.source.name, self.source.size())
        with (
            reading_as("Parquet file", self.source.name),
            self.source.open() as file,
            bar as update,
        ):
            for batch in self._open(file).iter_batches(_BATCH_ROWS, columns=names):
                done += len(batch)
                share = done / max(self._rows, done, 1)
                for name, (position, numeric) in zip(names, wanted.items(), strict=True):
                    pieces[position].add(_column(batch.column(name), numeric), share)
                update(share)
        return {position: own.whole() for position, own in pieces.items()}


def _column(values: Any, numeric: bool) -> Column:
    from pyarrow import types

    kind = values.type
    if _is_number(kind) and (numeric or not values.null_count):
        array = _numbers(values)
        return array if numeric else as_labels(array)
    if types.is_struct(kind) and kind.get_field_index("values") >= 0:  # a vector from Spark ML
        return _column(values.field("values"), numeric)
    if types.is_nested(kind):
        matrix = _matrix(values)
        return Labels.of(map(cell_text, values.to_pylist())) if matrix is None else matrix
    if types.is_dictionary(kind):
        values = values.dictionary_decode()
    encoded = values.dictionary_encode(null_encoding="encode")
    codes = _numbers(encoded.indices)
    if (texts := _packed(encoded.dictionary)) is not None:
        return Labels(codes, Packed(texts))
    names = [cell_text(value) for value in encoded.dictionary.to_pylist()]
    return Labels(codes, names).renamed(names)


def _is_number(kind: Any) -> bool:
    from pyarrow import types

    return bool(types.is_floating(kind) or types.is_integer(kind))


def _numbers(values: Any) -> Array:
    # Unlike `to_numpy`, DLPack does not import pandas.
    array = values.to_numpy(zero_copy_only=False) if values.null_count else np.from_dlpack(values)
    return widened(np.array(array))


def _matrix(lists: Any) -> Array | None:
    """Lists of numbers that all have one length."""
    if lists.null_count or not _is_number(getattr(lists.type, "value_type", lists.type)):
        return None
    lengths = _numbers(lists.value_lengths())
    if not 0 < lengths.min() == lengths.max():
        return None
    values = _numbers(lists.flatten())
    return values if lengths[0] == 1 else values.reshape(len(lists), -1)


def _packed(texts: Any) -> Array | None:
    """Many short strings as an array of bytes, straight from Arrow's buffers."""
    import pyarrow as pa

    is_text = pa.types.is_string(texts.type) or pa.types.is_large_string(texts.type)
    if not is_text or len(texts) < WORTH_PACKING or texts.null_count:
        return None
    _, offsets, data = texts.cast(pa.large_string()).buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1)
    lengths = np.diff(starts)
    if (width := int(lengths.max())) > WIDEST:
        return None
    cells = np.zeros((len(texts), width), np.uint8)
    cells[np.arange(width) < lengths[:, None]] = np.frombuffer(data, np.uint8)[
        starts[0] : starts[-1]
    ]
    packed = cells.view(f"S{width}").ravel()
    return packed if (np.strings.strip(packed) == packed).all() else None
