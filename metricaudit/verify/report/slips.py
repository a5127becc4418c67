"""A number that the rest of its report speaks against, and arithmetic on printed numbers."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass

from metricaudit.claims.sheets.model import Line, Number
from metricaudit.core.phrasing import shortened

NOISE = 1e-9


@dataclass(frozen=True, eq=False)
class Slip:
    kind: str  # average, difference, highlight or contradiction
    number: Number
    message: str
    arithmetic: str
    sources: tuple[Number, ...]  # the numbers that speak against it
    habit: str | None = None  # what shows that the table is meant this way
    is_certain: bool = False  # the report leaves no other reading
    cause: Hashable = None  # slips with one cause make one finding


def named(*lines: Line) -> str:
    """Such as `Ours, Avg.`"""
    names = [shortened(line.name) for line in lines if line.name]
    return f"`{', '.join(names)}`" if names else "another cell"


def bare(number: Number) -> str:
    return number.text.rstrip("% ")


def shown(value: float, like: Number) -> str:
    return like.printed.like(value)


def surprise(number: Number, slack: float, scale: float) -> float:
    """How unlikely it is, in nats, that a number of about this scale fits by chance."""
    return max(math.log(max(scale, number.step) / (2 * slack)), 0)
