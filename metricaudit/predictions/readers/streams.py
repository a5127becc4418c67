"""A file's bytes or lines, unzipped on the way, without holding it whole."""

from __future__ import annotations

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, cast

from metricaudit.core import limits, progress
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source, checked_zip, decode

_GZIP = b"\x1f\x8b"
_UTF_8 = "utf-8-sig"  # with or without a byte order mark
_SAMPLE_BYTES = 256 * 1024


class Stream:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._is_gzip = source.head(2) == _GZIP
        self._member = _only_member(source) if source.suffix == ".zip" else None
        inner = self._member or source.path.name.lower().removesuffix(".gz")
        self.suffix = PurePosixPath(inner).suffix.lower()

    @cached_property
    def size(self) -> int:
        """In bytes, unzipped. Counting them first refuses a bomb before any of it is parsed."""
        if not (self._is_gzip or self._member):
            return self.source.size()
        name, total, help = self.source.name, 0, "Unzip it, or save it as Parquet."
        with reading_as("zipped file", name), self.source.open() as stored:
            file = self._unzipped(stored)
            while block := file.read(limits.MB):
                total += len(block)
                allowed = max(limits.UNZIPPED_FREE_BYTES, limits.UNZIPPED_RATIO * stored.tell())
                limits.enforce(
                    total, min(allowed, limits.UNZIPPED_BYTES), "unzipped bytes", name, help
                )
        return total

    @property
    def start(self) -> str:
        """The first lines."""
        return self._decoded_start[0]

    @property
    def encoding(self) -> str:
        return self._decoded_start[1]

    def as_utf8(self, data: bytes) -> bytes:
        return data if self.encoding == _UTF_8 else data.decode(self.encoding).encode()

    @cached_property
    def _decoded_start(self) -> tuple[str, str]:
        with reading_as("table", self.source.name), self.open() as file:
            head = file.read(_SAMPLE_BYTES)
            is_whole = len(head) < _SAMPLE_BYTES
            if not is_whole and max(head.count(b"\n"), head.count(b"\r")) < 50:
                head += file.read(limits.LINE_BYTES)
                is_whole = len(head) < _SAMPLE_BYTES + limits.LINE_BYTES
        if not is_whole:
            end = max(head.rfind(b"\n"), head.rfind(b"\r"))
            limits.enforce(len(head) - end, limits.LINE_BYTES, "bytes on a line", self.source.name)
            # A little-endian UTF-16 line break has a second byte.
            head = head[: end + 1 + (head[:2] == b"\xff\xfe" and end % 2 == 0)]
        match = decode(head, self.source.name)
        return str(match), _UTF_8 if match.encoding == "utf_8" else match.encoding

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.source.open() as stored, self._unzipped(stored) as file:
            yield file

    @contextmanager
    def lines(self) -> Iterator[Iterator[str]]:
        """The lines with their ends. A byte that is not in the encoding becomes a surrogate."""
        name, size = self.source.name, self.size

        def read(text: IO[str]) -> Iterator[str]:
            done = shown = 0
            while line := text.readline(limits.LINE_BYTES + 1):
                done += len(line)
                if done - shown > limits.MB:
                    limits.enforce(len(line), limits.LINE_BYTES, "bytes on a line", name)
                    shown = done
                    update(done / size)
                yield line

        with self.open() as file, progress.reading(name, size) as update:
            yield read(io.TextIOWrapper(file, self.encoding, "surrogateescape", newline=""))

    def text(self) -> str:
        return str(decode(self.data(), self.source.name))

    def data(self) -> bytes:
        help = "Save it as JSON Lines, CSV or Parquet, which are read in pieces."
        limits.enforce(self.size, limits.WHOLE_FILE_BYTES, "bytes", self.source.name, help)
        with self.open() as file:
            return file.read()

    def _unzipped(self, stored: IO[bytes]) -> IO[bytes]:
        if self._is_gzip:
            return cast("IO[bytes]", gzip.open(stored))
        return checked_zip(stored, self.source.name).open(self._member) if self._member else stored


def _only_member(source: Source) -> str:
    with source.open() as file:
        names = checked_zip(file, source.name).namelist()
    names = [name for name in names if os.path.basename(name)[:1] not in ("", ".")]
    if len(names) != 1:
        help = "Unzip it, and name the file or folder that holds the predictions."
        raise AuditError(f"this zip holds {len(names):,} files, not one", source.location, help)
    return names[0]
