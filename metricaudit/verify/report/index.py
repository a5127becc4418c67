"""Find a report's cells by their value, and its rows and columns by the words of a sentence."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from metricaudit.claims.sheets.model import Line, Number, Remark, Sheet
from metricaudit.claims.sheets.names import MEAN, OWN, pieces
from metricaudit.verify.report.likeness import agree

_LONGEST_NAME = 10
_MOST_FOUND = 50
_MOST_PLACES = 300  # a sentence that may be about more cells than this is about none


class Place(NamedTuple):
    sheet: Sheet
    row: Line
    column: Line

    @property
    def number(self) -> Number:
        return self.row.numbers[self.column.index]


@dataclass
class Named:
    """What one sentence has in common with one table."""

    remark: Remark
    sheet: Sheet
    names: set[str] = field(default_factory=set)
    anchors: list[Place] = field(default_factory=list)  # the cells whose values it gives

    @cached_property
    def rows(self) -> list[Line]:
        return _called(self.sheet.rows, self.names)

    @cached_property
    def columns(self) -> list[Line]:
        return _called(self.sheet.columns, self.names)

    @cached_property
    def open_places(self) -> list[Place]:
        """The cells that it may be about, and whose values it does not give."""
        sheet = self.sheet
        rows = self.rows or [anchor.row for anchor in self.anchors] or sheet.rows
        columns = self.columns or [anchor.column for anchor in self.anchors] or sheet.columns
        crossings = [(rows, columns)]
        if self.anchors:  # the next value is in the same row or the same column
            crossings = [(rows, self.columns or sheet.columns), (self.rows or sheet.rows, columns)]
        if any(len(rows) * len(columns) > _MOST_PLACES for rows, columns in crossings):
            return []
        places = dict.fromkeys(
            Place(sheet, row, column)
            for rows, columns in crossings
            for row in rows
            for column in columns
            if column.index in row.numbers
        )
        return [place for place in places if place not in self.anchors]

    @cached_property
    def looseness(self) -> float:
        """How much likelier than usual it is to be about something that the table does not hold."""
        remark, sheet = self.remark, self.sheet
        has_metric = not remark.metrics.isdisjoint(sheet.metrics)
        ties = bool(self.rows) + bool(self.columns or has_metric) + min(len(self.anchors), 2)
        if remark.metrics and sheet.metrics and not has_metric and not self.columns:
            ties -= 1
        if remark.is_of_others and not self.anchors:
            ties = 0
        if not sheet.words.issuperset(remark.splits):
            ties = 0
        if remark.tables and sheet.number and sheet.number not in remark.tables:
            ties = 0
        return (1000, 10, 1, 0.5, 0.25)[max(ties, 0)]

    @property
    def names_method(self) -> bool:
        """By a name of its own, as opposed to a metric's or `our model`."""
        names = {name for row in self.rows for level in row.names for name in level} & self.names
        return any(name.isalnum() for name in names)

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether it speaks of data or a set-up that the table does not name."""
        return not self.sheet.words.issuperset(self.remark.narrowing)


class Index:
    def __init__(self, sheets: Sequence[Sheet], remarks: Sequence[Remark]) -> None:
        self._remarks: dict[float, set[Remark]] = defaultdict(set)
        for remark in remarks:
            for number in remark.values:
                self._remarks[number.value].add(remark)
        self._sheets: dict[str, dict[Sheet, None]] = defaultdict(dict)
        places = []
        for sheet in sheets:
            for line in (*sheet.rows, *sheet.columns):
                for name in set().union(*line.names):
                    self._sheets[name][sheet] = None
            for row in sheet.rows:
                places += [Place(sheet, row, sheet.columns[at]) for at in row.numbers]
        self._places = sorted(places, key=lambda place: abs(place.number.value))
        self._beside = {abs(other.value) for place in places for other in place.number.others}
        self._values = [abs(place.number.value) for place in self._places]

    def holding(self, number: Number) -> list[Place]:
        """The cells that have its value, with other digits or as a percentage too."""
        found: list[Place] = []
        for scale in (1, 100, 0.01):
            value, reach = abs(number.value) * scale, 10 * number.step * scale
            first, last = (bisect_left(self._values, value + side) for side in (-reach, reach))
            near = (self._places[at] for at in range(first, last))
            agreeing = (
                place
                for place in near
                if agree(number, place.number, scale)
                and place.number.printed.digits >= min(number.printed.digits, 3)
            )
            found += islice(agreeing, _MOST_FOUND)
        return found

    def has_beside_a_cell(self, number: Number) -> bool:
        return abs(number.value) in self._beside

    def are_told_apart(self, number: Number, other: Number) -> bool:
        """Whether some sentence gives both, so that the author knows them for two results."""
        return not self._remarks[number.value].isdisjoint(self._remarks[other.value])

    def named_in(self, remark: Remark, held: Mapping[Number, list[Place]]) -> list[Named]:
        found: dict[Sheet, Named] = {}
        for name in self._names_in(remark):
            for sheet in islice(self._sheets.get(name, ()), _MOST_FOUND):
                found.setdefault(sheet, Named(remark, sheet)).names.add(name)
        for number, places in held.items():
            for place in places:
                table = found.setdefault(place.sheet, Named(remark, place.sheet))
                # A metric's name alone leaves a whole column to match by chance.
                is_named = place.row in table.rows or (
                    place.column in table.columns and not place.column.direction
                )
                if is_named or (number.printed.digits > 3 and agree(place.number, number)):
                    table.anchors.append(place)
        return list(found.values())

    def _names_in(self, remark: Remark) -> Iterator[str]:
        yield from remark.metrics
        yield from (name for name, cue in ((OWN, "author"), (MEAN, "mean")) if remark.says(cue))
        words, start = pieces(remark.words), 0
        while start < len(words):
            ends = range(min(start + _LONGEST_NAME, len(words)), start, -1)
            end = next((end for end in ends if "".join(words[start:end]) in self._sheets), None)
            if end:
                yield "".join(words[start:end])
            start = end or start + 1


def _called(lines: Sequence[Line], names: set[str]) -> list[Line]:
    """The lines of which the sentence names the most labels."""
    called = {line: sum(not level.isdisjoint(names) for level in line.names) for line in lines}
    most = max(called.values(), default=0)
    return [line for line, levels in called.items() if levels == most > 0]
