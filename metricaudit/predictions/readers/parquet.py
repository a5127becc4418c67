"""Parquet files, read a batch of rows at a time."""

from __future__ import annotations

from pyarrow.parquet import ParquetFile

from metricaudit.core import limits, progress
from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Column, Pieces
from metricaudit.predictions.readers.arrow import from_arrow
from metricaudit.predictions.readers.table import Table, Wanted

_BATCH_ROWS = 250_000


class ParquetTable(Table):
    def __init__(self, source: Source) -> None:
        with reading_as("Parquet file", source.name), source.open() as file:
            parquet = ParquetFile(file)
            self._rows = parquet.metadata.num_rows
            super().__init__(source, parquet.schema_arrow.names)
        limits.enforce(self._rows, limits.VALUES, "rows", source.name)
        self.is_spare_part = not self._rows

    def read(self, wanted: Wanted) -> dict[int, Column]:
        pieces = {position: Pieces() for position in wanted}
        names, done = [self.header[position] for position in wanted], 0
        with (
            reading_as("Parquet file", self.source.name),
            self.source.open() as file,
            progress.reading(self.source.name, self.source.size()) as update,
        ):
            for batch in ParquetFile(file).iter_batches(_BATCH_ROWS, columns=names):
                done += len(batch)
                share = done / max(self._rows, done, 1)
                for name, (position, numeric) in zip(names, wanted.items(), strict=True):
                    pieces[position].add(from_arrow(batch.column(name), numeric), share)
                update(share)
        return {position: column.whole() for position, column in pieces.items()}
