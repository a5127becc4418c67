"""Progress bars, drawn on standard error and only when that is a terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_WORTH_A_BAR = 32 * 2**20


@contextmanager
def watched(file: BinaryIO, name: str, wanted: bool) -> Iterator[BinaryIO]:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if not wanted or size < _WORTH_A_BAR or not sys.stderr.isatty():
        yield file
        return
    with _bar() as bar:
        yield bar.wrap_file(file, size, description=f"Reading {name}")


def counted(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    with _bar() as bar:
        yield from bar.track(items, total, description=description)


def _bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True)
