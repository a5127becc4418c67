"""What a lock holds. It has no row and no id."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.evidence.interface import Layout

LOCK_NAME = "metricaudit.lock"

RIGHT, WRONG, DOUBTFUL = "right", "wrong", "doubtful"


@dataclass(frozen=True)
class LockedEvaluation:
    """The names in an evaluation's predictions, which its reports are read with."""

    name: str | None
    declared: str  # the manifest's settings that change the values
    splits: Mapping[str, Mapping[str, float | None]]  # per model, each split with its threshold
    models: Sequence[str]
    classes: Sequence[str]
    positive: str | None
    slices: Mapping[str, Sequence[str]]
    layout: Layout
    other_definitions: Mapping[str, str]  # per metric, why a right number may differ


class Anchor(NamedTuple):
    """Finds a number again by its words, wherever it has moved and whatever its digits."""

    kind: str
    words: str
    title: str  # of its section or table, which tells numbers with the same words apart
    report: str
    turn: int  # among those that are alike in all of the above


@dataclass(frozen=True, eq=False)
class LockedNumber:
    anchor: Anchor
    state: str  # when it was locked: RIGHT, WRONG or DOUBTFUL
    text: str | None  # as it was typed when it was last right
    reading: Reading
    value: float
    scale: float = 1
    basis: str | None = None
    against: str | None = None
    doubt: str | None = None


@dataclass(frozen=True)
class Lock:
    source: Source
    files: Mapping[str, str] = field(default_factory=dict)  # by path, each file's digest
    evaluations: Sequence[LockedEvaluation] = ()
    values: Mapping[Reading, float] = field(default_factory=dict)
    numbers: Sequence[LockedNumber] = ()

    def evaluation(self, name: str | None) -> LockedEvaluation | None:
        return next((locked for locked in self.evaluations if locked.name == name), None)
