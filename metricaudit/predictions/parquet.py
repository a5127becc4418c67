from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core.errors import missing_extra, reading_as
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Column, Labels, as_labels, cell_text, concatenate
from metricaudit.predictions.table import Table, Wanted

_CHUNK_ROWS = 1_000_000


class ParquetTable(Table):
    def __init__(self, source: Source) -> None:
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise missing_extra("Parquet", "parquet", "pyarrow", source.name) from None
        self._open = ParquetFile
        with reading_as("Parquet file", source.name), source.open() as file:
            super().__init__(source, ParquetFile(file).schema_arrow.names)

    def read(self, wanted: Wanted) -> dict[int, Column]:
        parts: dict[int, list[Column]] = {position: [] for position in wanted}
        names = [self.header[position] for position in wanted]
        with reading_as("Parquet file", self.source.name), self.source.open() as file:
            for batch in self._open(file).iter_batches(_CHUNK_ROWS, columns=names):
                for name, (position, numeric) in zip(names, wanted.items(), strict=True):
                    parts[position].append(_column(batch.column(name), numeric))
        return {p: concatenate(own) if own else Labels.of([]) for p, own in parts.items()}


def _column(values: Any, numeric: bool) -> Column:
    from pyarrow import types

    if types.is_floating(values.type) or types.is_integer(values.type):
        array = np.array(values.to_numpy(zero_copy_only=False))
        return array if numeric else as_labels(array)
    if types.is_nested(values.type):
        return Labels.of(map(cell_text, values.to_pylist()))
    if types.is_dictionary(values.type):
        values = values.dictionary_decode()
    encoded = values.dictionary_encode(null_encoding="encode")
    labels = Labels(
        np.array(encoded.indices), [cell_text(v) for v in encoded.dictionary.to_pylist()]
    )
    return labels.renamed(labels.names)
