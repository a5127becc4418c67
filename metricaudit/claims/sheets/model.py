"""A table as rows and columns of numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token
from metricaudit.claims.sheets.cues import says
from metricaudit.claims.sheets.names import pieces
from metricaudit.core.printed import Printed
from metricaudit.documents.patterns import any_word

if TYPE_CHECKING:
    from metricaudit.claims.statements import Position, Spot

_TABLE_NUMBER = re.compile(rf"(?i)\b(?:{any_word('table_captions')}) ?(\d+)")


@dataclass(eq=False)
class Number:
    printed: Printed
    spot: Spot
    position: Position
    value: float
    step: float  # of its last digit
    unit: str | None = None
    sign: int = 0  # 1 or -1 where a sign or an arrow is printed
    has_spread: bool = False
    change: Number | None = None  # as in `85.4 (+3.7)`
    others: Sequence[Number] = ()  # that follow it in its cell

    @property
    def text(self) -> str:
        return self.printed.text

    @cached_property
    def is_bold(self) -> bool:
        digit = next(index for index, typed in enumerate(self.text) if typed.isdigit())
        return self.spot.text.is_bold_at(self.spot.start + digit)


@dataclass(eq=False)
class Line:
    """A row or a column."""

    index: int
    labels: tuple[str, ...]  # the nearest to the numbers first
    group: int = 0  # lines that no rule, title or spanning header parts
    names: tuple[set[str], ...] = ()  # by which a sentence may call each label
    direction: int = 0  # 1 where its labels say that higher is better, and -1 for lower
    has_bold_label: bool = False
    numbers: dict[int, Number] = field(default_factory=dict)  # by the line that crosses it

    @cached_property
    def name(self) -> str:
        return " ".join(label for label in dict.fromkeys(reversed(self.labels)) if label)

    def says(self, name: str) -> bool:
        return says(self.name, name)

    @cached_property
    def has_bold(self) -> bool:
        return any(number.is_bold for number in self.numbers.values())

    @cached_property
    def is_own(self) -> bool:
        return self.says("own")

    @cached_property
    def is_mean(self) -> bool:
        return self.says("mean")

    @cached_property
    def is_change(self) -> bool:
        signs = [number.sign for number in self.numbers.values()]
        return self.says("change") or (1 in signs and 2 * signs.count(0) < len(signs))


@dataclass(eq=False)
class Sheet:
    rows: list[Line]
    columns: list[Line]
    caption: str
    position: Position
    metrics: frozenset[str]  # that it or its caption names

    @cached_property
    def words(self) -> set[str]:
        names = (line.name for line in (*self.rows, *self.columns))
        return set(pieces(" ".join([self.caption, *names])))

    @cached_property
    def layout(self) -> list[tuple[str, ...]]:
        return [line.labels[:1] for line in (*self.rows, *self.columns)]

    @cached_property
    def number(self) -> str | None:
        """As its caption prints it. LaTeX source has none."""
        found = _TABLE_NUMBER.match(self.caption)
        return found[1] if found else None

    @property
    def both_ways(self) -> tuple[tuple[list[Line], list[Line]], ...]:
        """Its lines and those that cross them, since a table may be laid out either way."""
        return (self.columns, self.rows), (self.rows, self.columns)

    @property
    def numbers(self) -> list[Number]:
        return [number for row in self.rows for number in row.numbers.values()]


@dataclass(eq=False)
class Remark:
    """A sentence with numbers that a table may hold too, or that may follow from one."""

    sentence: Sentence
    position: Position
    values: list[Number]
    gains: list[Number]
    bounds: set[Number]  # those that it gives only roughly, as a limit or as a range
    metrics: frozenset[str]
    narrowing: frozenset[str]  # the words that may limit it to some data or set-up
    splits: frozenset[str]  # the words that name another split than the test set

    def says(self, name: str) -> bool:
        return says(self.words, name)

    @cached_property
    def is_of_others(self) -> bool:
        """Whether it supposes, or speaks of earlier work before it speaks of the author's."""
        voices = (one for one in self.sentence.tokens if one.is_("citation", "cited", "author"))
        first = next(voices, None)
        return self.sentence.has("supposed", "target") or bool(first and not first.is_("author"))

    @cached_property
    def tables(self) -> list[str]:
        """The numbers of those that it refers to."""
        return _TABLE_NUMBER.findall(self.words)

    def between(self, first: Number, second: Number | None) -> list[Token]:
        start, end = first.spot.end, second.spot.start if second else self.span[1]
        return [
            token for token in self.sentence.tokens if start <= token.start and token.end <= end
        ]

    @cached_property
    def span(self) -> tuple[int, int]:
        return self.sentence.tokens[0].start, self.sentence.tokens[-1].end

    @cached_property
    def words(self) -> str:
        return self.sentence.text.value[slice(*self.span)]
