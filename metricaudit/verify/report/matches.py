"""The pairs of a table's cells that a sentence may compare."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from metricaudit.claims.sheets.model import Line, Number
from metricaudit.claims.sheets.names import OWN
from metricaudit.verify.report.changes import Change, follows
from metricaudit.verify.report.index import Named

_MOST_PAIRS = 1000  # a sentence that may be about more pairs than this is about none


class Match(NamedTuple):
    """Two methods, compared in one row or column."""

    new: Line
    old: Line
    line: Line

    @property
    def numbers(self) -> tuple[Number, Number]:
        return self.line.numbers[self.new.index], self.line.numbers[self.old.index]

    def fits(self, gain: Number) -> bool:
        new, old = self.numbers
        if not (gain.printed.percent or gain.unit):
            return any(Change(new, old, form).fits(gain) for form in ("difference", "points"))
        is_directed = self.new.is_own and gain.unit is None and self.line.direction > 0
        return follows(gain, new, old) or (not is_directed and follows(gain, old, new))

    def is_beside(self, other: Match) -> bool:
        return self.line is other.line or self[:2] == other[:2]


@dataclass(eq=False)
class Comparison:
    """A table, read with its methods along one of its two sides."""

    table: Named
    methods: list[Line]
    called: list[Line]  # the methods that the sentence names, or whose values it gives
    lines: list[Line]  # in which they may be compared

    @cached_property
    def _own(self) -> list[Line]:
        return [one for one in self.methods if any(OWN in level for level in one.names)]

    @cached_property
    def _subjects(self) -> list[Line]:
        return _plain(list(dict.fromkeys([*self.called, *self._own])))

    @cached_property
    def possible(self) -> list[Match]:
        """Whatever the sentence could mean, at a stretch."""
        return self._matches(self._subjects, self.methods)

    @cached_property
    def likely(self) -> list[Match]:
        """Between the methods that it names, or else against the best of the rest."""
        if not self.possible:
            return []
        own = [one for one in self._subjects if one in self._own] or self._subjects[:1]
        if rivals := [one for one in self._subjects if one not in own]:
            return self._matches(own, rivals)
        if not self.table.remark.says("best_rival"):
            return self._matches(own, self.methods) if len(self.methods) == 2 else []
        rest = _plain([one for one in self.methods if one not in own])
        best: dict[tuple[Line, Line], Match] = {}
        for match in sorted(self._matches(own, rest), key=_strength):
            best[match.new, match.line] = match
        return list(best.values())

    def _matches(self, news: Sequence[Line], olds: Sequence[Line]) -> list[Match]:
        if len(news) * len(olds) * len(self.lines) > _MOST_PAIRS:
            return []
        return [
            Match(new, old, line)
            for new, old, line in product(news, olds, self.lines)
            if new is not old and new.index in line.numbers and old.index in line.numbers
        ]


def comparisons_in(table: Named) -> Iterator[Comparison]:
    sheet = table.sheet
    rows = list(dict.fromkeys([*table.rows, *(place.row for place in table.anchors)]))
    columns = list(dict.fromkeys([*table.columns, *(place.column for place in table.anchors)]))
    if not all(row.direction for row in sheet.rows):
        yield Comparison(table, sheet.rows, rows, _measures(columns or sheet.columns))
    if columns and not any(column.direction for column in sheet.columns):
        yield Comparison(table, sheet.columns, columns, _measures(rows or sheet.rows))


def _measures(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.is_change]


def _plain(methods: list[Line]) -> list[Line]:
    return [method for method in _measures(methods) if not method.is_mean]


def _strength(match: Match) -> float:
    """Where no label tells which way is better, the best rival is the nearest."""
    new, old = match.numbers
    return match.line.direction * old.value or -abs(new.value - old.value)
