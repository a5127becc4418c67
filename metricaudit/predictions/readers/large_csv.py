"""Large text tables through Arrow's parser, a block at a time.

It raises Irregular at anything that the csv module might read differently.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from metricaudit.core import limits
from metricaudit.predictions.columns import Column, Labels
from metricaudit.predictions.packed import Packed
from metricaudit.predictions.readers.arrow import from_arrow
from metricaudit.predictions.readers.table import Wanted, by_position

BLOCK_BYTES = 4 * limits.MB


class Irregular(Exception):
    pass


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    """Pieces of the file that end with a row. Arrow would not notice a quote that never closes."""
    while block := file.read(BLOCK_BYTES):
        pieces, extra = [block], 0
        quotes = block.count(b'"') if b'"' in block else 0
        while quotes % 2 or not pieces[-1].endswith(b"\n"):
            line = file.readline(limits.LINE_BYTES)
            quotes, extra = quotes + line.count(b'"'), extra + len(line)
            if extra >= limits.LINE_BYTES or (not line and quotes % 2):
                raise Irregular
            pieces.append(line or b"\n")
        yield b"".join(pieces)


def parse(
    block: bytes, header: Sequence[str], wanted: Wanted, delimiter: str, decimal_comma: bool
) -> dict[int, Column]:
    """The wanted columns of some rows in UTF-8."""
    # Labels are read as text, or `007` would become 7.
    types = {str(at): pa.float64() if numeric else pa.string() for at, numeric in wanted.items()}
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=by_position(len(header))),
            csv.ParseOptions(delimiter=delimiter, newlines_in_values=b'"' in block),
            csv.ConvertOptions(
                include_columns=list(types),
                column_types=types,
                null_values=["", "NA"],
                decimal_point="," if decimal_comma else ".",
            ),
        )
    except pa.ArrowInvalid as error:
        raise Irregular from error
    columns = {at: from_arrow(table[str(at)].combine_chunks(), wanted[at]) for at in wanted}
    if _has_empty_row(columns) or any(_is_misread(columns[at], header[at]) for at in wanted):
        raise Irregular
    return columns


def _has_empty_row(columns: dict[int, Column]) -> bool:
    is_empty = np.ones(1, bool)
    for column in columns.values():
        if isinstance(column, Labels):
            labels = column.stripped()
            if "" not in labels.names:
                return False
            is_empty = is_empty & labels.is_("")
        else:
            is_empty = is_empty & np.isnan(column)
    return bool(is_empty.any())


def _is_misread(column: Column, name: str) -> bool:
    """Whether it holds the header again, quotes that follow a space, or a DOS end of file."""
    if not isinstance(column, Labels):
        return False
    if name in column.stripped().names and not name.isdigit():
        return True
    return not isinstance(column.names, Packed) and any(
        text == "\x1a" or (text.startswith(" ") and text.lstrip().startswith('"'))
        for text in column.names
    )
