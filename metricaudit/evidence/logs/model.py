"""What every kind of log is read into."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metricaudit.core.source import Source


class Entry(NamedTuple):
    """One logged number."""

    key: str  # how a person finds it in the file
    names: tuple[str, ...]  # all that lead to it, outermost first and its own last
    text: str  # the digits as stored, with a decimal point and no percent sign
    value: float
    split: str | None = None  # only where the format settles it
    epoch: float | None = None  # as the file counts it; in a bare list, from 1
    step: int | None = None
    is_percent: bool = False  # it is stored with a percent sign: `93.2%` has the value 93.2
    shots: int | None = None  # the examples in a language model's prompt


@dataclass(frozen=True, eq=False)
class Log:
    """One run, or one free-form file."""

    source: Source
    format: str  # in plain words, for messages
    entries: Sequence[Entry]  # in the file's order
    names: tuple[str, ...] = ()  # what names the run outside its path
    first_epoch: int = 1
    is_complete: bool = True  # not known to be aborted, failed, limited or mid-way
    is_revalidated: bool = False  # the final figures may come from a pass that is not in the file
    is_summary: bool = False  # it holds only the last value of a history, which may not be the best


def first_epoch(entries: Sequence[Entry]) -> int:
    return 0 if any(entry.epoch == 0 for entry in entries) else 1
