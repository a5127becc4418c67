"""What a report says. Rules read these, never the raw text."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.tokens import Token
from metricaudit.claims.sheets.model import Remark, Sheet
from metricaudit.core.location import Location
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.documents.model import Document
from metricaudit.documents.text import Text
from metricaudit.manifest.model import Pin, Waiver


class Spot(NamedTuple):
    """Some characters of a document."""

    text: Text
    start: int
    end: int

    @property
    def location(self) -> Location:
        return self.text.locate(self.start, self.end)

    @property
    def words(self) -> str:
        return " ".join(self.text.value[self.start : self.end].split())


class Position(NamedTuple):
    document: Document | None = None
    block: int = 0
    section: int = 0


class Binding(NamedTuple):
    """Which of its open readings a number was found to have."""

    reading: Reading
    basis: str | None
    against: str | None
    earlier_value: float | None = None  # where the number was edited since


@dataclass(frozen=True, eq=False)
class Claim:
    kind: str  # metric, count, difference, spread, interval or p_value
    number: Printed
    reading: Reading  # only what the words state
    location: Location
    position: Position = Position()
    spot: Spot | None = None
    name: Spot | None = None  # where the metric is named
    alternatives: tuple[Reading, ...] = ()  # other readings that the words allow
    relation: str = "="
    of: Claim | None = None
    against: str | None = None
    doubt: Doubt = SURE
    cues: frozenset[str] = frozenset()
    unit: str | None = None
    level: float | None = None  # of an interval
    group: Hashable = None  # numbers given together, about one subject
    context: frozenset[str] = frozenset()  # nearby words that we do not know
    # The words that are about it, the nearest first: its clause or its labels, then the titles.
    words: Sequence[Sequence[Token]] = ()
    titles: Sequence[Sequence[Token]] = ()
    parts: tuple[int, ...] = ()  # counts that should add up to it, and do not
    locked: Binding | None = None

    @property
    def readings(self) -> tuple[Reading, ...]:
        return (self.reading, *self.alternatives)


@dataclass(frozen=True)
class Comparison:
    """`winner` is said to beat `loser` or, with no loser, to be the best."""

    winner: str
    loser: str | None
    reading: Reading
    location: Location
    position: Position
    cues: frozenset[str]
    doubt: Doubt


@dataclass(frozen=True)
class Fact:
    name: str
    location: Location
    position: Position
    metrics: tuple[Reading, ...] = ()


@dataclass(frozen=True)
class Definition:
    """A place where a metric is named together with its variant."""

    reading: Reading
    position: Position
    is_sure: bool = False  # the variant is said of this metric, and not only near it


@dataclass(frozen=True)
class ReportWaiver(Waiver):
    blocks: tuple[Position, ...] = ()  # empty when it covers its own line only


@dataclass
class Statements:
    claims: list[Claim] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    waivers: list[ReportWaiver] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    thresholds: list[float] = field(default_factory=list)
    unread_tables: list[Position] = field(default_factory=list)  # of numbers, with no header
    used_pins: list[Pin] = field(default_factory=list)  # the manifest's, that cover a number

    def stating(self, name: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.name == name]

    def averaging(self) -> set[Document | None]:
        """The reports whose results may be means: they speak of folds or runs, not just to tune."""
        tuning = {fact.location for fact in self.stating("tuning")}
        folds = self.stating("folds")
        return {fact.position.document for fact in folds if fact.location not in tuning}

    def extend(self, other: Statements) -> None:
        for name, found in vars(self).items():
            found.extend(getattr(other, name))
