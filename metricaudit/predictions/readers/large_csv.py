"""Large regular text tables through pandas' C parser, block by block.

It raises Irregular at anything that the csv module might read differently.
"""

from __future__ import annotations

import io
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from metricaudit.core import limits
from metricaudit.predictions.columns import Array, Column, Labels, Pieces, as_labels
from metricaudit.predictions.packed import WIDEST, code_type
from metricaudit.predictions.readers.table import Wanted

BLOCK_BYTES = 2 * limits.MB
_MOST_THREADS = 4
_FEW_AND_SHORT = "S8"  # labels that can be told apart as 64-bit numbers


class Irregular(Exception):
    pass


@dataclass(frozen=True)
class FastLane:
    delimiter: str
    decimal: str
    encoding: str
    header: Sequence[str]
    sample: Sequence[Sequence[str]]  # the first data rows
    wanted: Wanted

    def read(
        self, file: IO[bytes], size: int, update: Callable[[float], None]
    ) -> tuple[dict[int, Column], int]:
        """The wanted columns of the rest of the file, and the number of lines that held them."""
        import pandas  # noqa: F401  Threads would race to import it.

        # Once glibc has freed a block this large, it reuses the parser's buffers between calls.
        np.empty(31 * limits.MB, np.uint8)
        pieces = {position: Pieces() for position in self.wanted}
        types = {position: self._type(position) for position in self.wanted}
        threads, lines = min(os.cpu_count() or 1, _MOST_THREADS), 0
        pending: deque[tuple[Future[dict[int, Column]], float]] = deque()

        def collect(keep: int) -> None:
            while len(pending) > keep:
                parsed, share = pending.popleft()
                for position, piece in parsed.result().items():
                    pieces[position].add(piece, share)
                update(share)

        # pandas turns Ctrl-C into a parse error. In another thread it never sees one.
        with ThreadPoolExecutor(threads) as pool:
            for block in _blocks(file, self.delimiter.join("0" * len(self.header)).encode()):
                lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) - 1
                pending.append((pool.submit(self._parse, block, types), file.tell() / size))
                collect(keep=threads)
            collect(keep=0)
        columns = {position: own.whole() for position, own in pieces.items()}
        return {p: as_labels(c) if _is_text(c) else c for p, c in columns.items()}, lines

    def _type(self, position: int) -> str:
        cells = [row[position] for row in self.sample if position < len(row)]
        if self.wanted[position] and not any(set(cell) & set("[(%") for cell in cells):
            return "float64"
        longest = max((len(cell.encode(errors="replace")) for cell in cells), default=0)
        if longest > WIDEST - 8:
            return "object"
        # Bytes make no string for each row. pandas' `category` would read 007 as 7.
        if 2 * len(set(cells)) > len(cells):
            return f"S{longest + 9}"
        return _FEW_AND_SHORT if longest < 8 else "object"

    def _parse(self, block: bytes, types: dict[int, str]) -> dict[int, Column]:
        import pandas as pd

        self._refuse_long_rows(block)
        numeric = [position for position, kind in types.items() if kind == "float64"]
        blanks: dict[Any, list[str]] = {position: ["", "NA", "nan", "NaN"] for position in numeric}
        try:
            frame = pd.read_csv(
                io.BytesIO(block),
                sep=self.delimiter,
                decimal=self.decimal,
                encoding=self.encoding,
                header=0,
                names=range(len(self.header)),
                usecols=list(types),
                dtype=dict(types),
                keep_default_na=False,
                na_values=blanks,
                skipinitialspace=True,
                low_memory=False,
            )
            columns = {position: _column(frame[position], kind) for position, kind in types.items()}
        except ValueError as error:
            raise Irregular from error
        if cut := [p for p, column in columns.items() if _may_be_cut(column, types[p])]:
            return self._parse(block, types | dict.fromkeys(cut, "object"))
        self._refuse_non_rows(columns)
        return columns

    def _refuse_long_rows(self, block: bytes) -> None:
        """pandas passes over surplus cells when it reads only some columns."""
        delimiter = self.delimiter.encode()
        marks = block.translate(None, bytes(set(range(256)) - set(delimiter + b'\n"\0')))
        if b'"' in marks:
            marks = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
        if delimiter * len(self.header) in marks or b"\0" in marks:
            raise Irregular

    def _refuse_non_rows(self, columns: dict[int, Column]) -> None:
        """A row of empty cells, or the header again."""
        blank: Array | bool = True
        for position, column in columns.items():
            name = self.header[position]
            if isinstance(column, Labels):
                repeats_header = not name.isdigit() and name in column.names
                blank = blank & column.lookup([not own.strip() for own in column.names], bool)
            elif _is_text(column):
                repeats_header = not name.isdigit() and bool((column == name.encode()).any())
                blank = blank & (column == b"")
            else:
                repeats_header, blank = False, blank & np.isnan(column)
            if repeats_header:
                raise Irregular
        if np.any(blank):
            raise Irregular


def _blocks(file: IO[bytes], header: bytes) -> Iterator[bytes]:
    """Pieces of the file that end with a row, and so not inside a quoted cell.

    Each gets a header, or pandas would take the width from a first row that may be short.
    """
    while block := file.read(BLOCK_BYTES):
        pieces, extra = [header, b"\n", block], 0
        quotes = block.count(b'"') if b'"' in block else 0
        while quotes % 2 or not pieces[-1].endswith(b"\n"):
            line = file.readline(limits.LINE_BYTES)
            quotes, extra = quotes + line.count(b'"'), extra + len(line)
            if extra >= limits.LINE_BYTES or (not line and quotes % 2):
                raise Irregular
            pieces.append(line or b"\n")
        yield b"".join(pieces)


def _column(series: Any, kind: str) -> Column:
    from pandas import factorize

    if kind == "float64":
        return np.asarray(series)
    if kind == "object":
        codes, names = factorize(np.asarray(series))
        return Labels(codes.astype(code_type(len(names))), names.tolist())
    texts = np.ascontiguousarray(series).astype(kind, copy=False)  # older pandas gives objects
    if texts.view(np.uint8)[texts.itemsize - 1 :: texts.itemsize].any():
        return texts  # a value fills the width, and may have been cut
    if kind == _FEW_AND_SHORT:
        codes, names = factorize(texts.view(np.uint64))
        decoded = [name.decode() for name in names.view(kind).tolist()]
        return Labels(codes.astype(code_type(len(names))), decoded)
    texts = np.strings.strip(texts)
    return texts.astype(f"S{np.strings.str_len(texts).max(initial=1)}")


def _is_text(column: Column) -> bool:
    return not isinstance(column, Labels) and column.dtype.kind == "S"


def _may_be_cut(column: Column, kind: str) -> bool:
    return not isinstance(column, Labels) and kind == f"S{column.itemsize}"
