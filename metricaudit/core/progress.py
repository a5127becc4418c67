"""Progress bars, drawn on standard error and only when that is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_WORTH_A_BAR = 32 * 2**20
_is_drawing = ContextVar("is_drawing", default=False)


@contextmanager
def reading(name: str, size: int) -> Iterator[Callable[[float], None]]:
    """A bar for `size` bytes. Call what it yields with the share that is done."""
    with _bar(f"Reading {name}", size >= _WORTH_A_BAR) as update:
        yield update


def counted(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    with _bar(description, total > 1) as update:
        for done, item in enumerate(items, 1):
            yield item
            update(done / max(total, done))


@contextmanager
def _bar(description: str, wanted: bool) -> Iterator[Callable[[float], None]]:
    # The outermost bar stands for the work inside it.
    if not wanted or _is_drawing.get() or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    printable = "".join(char if char.isprintable() else "?" for char in description)
    _is_drawing.set(True)
    try:
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(printable, total=1)
            yield lambda share: bar.update(task, completed=share)
    finally:
        _is_drawing.set(False)
