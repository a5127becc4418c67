"""A result in a sentence, held against the cell that the sentence's words or numbers point at."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from metricaudit.claims.sheets.model import Number, Remark
from metricaudit.verify.report.index import Index, Named, Place
from metricaudit.verify.report.likeness import chance_of, is_typo, may_be_one, scale_between
from metricaudit.verify.report.slips import Slip, named

# How often a number about something else may come this near to a cell that it could be about.
_MOST_CHANCE = 0.3
_MOST_CHANCE_IF_NARROWED = 0.15


def restated_slips(remark: Remark, index: Index) -> Iterator[Slip]:
    values = [number for number in remark.values if number.step < 1 and number.printed.digits > 2]
    held = {number: index.holding(number) for number in values}
    loose = [number for number in values if not held[number] and number not in remark.bounds]
    # Several values that no table has are of an experiment that is told only in words.
    if not 0 < len(loose) <= max(len(values) - len(loose), 1):
        return
    tables = index.named_in(remark, held)
    for number in loose:
        options = [option for table in tables for option in _options(number, table)]
        if not options or index.has_beside_a_cell(number):
            continue
        if any(_is_mean(number, table) for table in tables):
            continue
        _, place = min(options, key=lambda option: option[0])
        # Beside a cell that is nearer still, it is that result from another source.
        anchors = (one.number for table in tables for one in table.anchors)
        if any(_off(number, other) < _off(number, place.number) / 2 for other in anchors):
            continue
        if not (may_be_one(number, place.number) or index.are_told_apart(number, place.number)):
            yield Slip(
                "contradiction",
                number,
                f"{named(place.row, place.column)} is {number.text} here, "
                f"but {place.number.text} in its table",
                f"no table has {number.text}",
                (place.number,),
            )


def _off(number: Number, cell: Number) -> float:
    return abs(number.value - cell.value / scale_between(number, cell))


def _options(number: Number, table: Named) -> Iterator[tuple[float, Place]]:
    places = table.open_places
    values = [place.number.value for place in places]
    spread = max(values) - min(values) if values[3:] else None
    for place in places:
        cell = place.number
        if cell.step >= 1 or (number.unit and cell.unit and number.unit != cell.unit):
            continue
        if table.remark.is_of_others and (place.row.is_own or place.column.is_own):
            continue
        if not (_is_pointed_at(place, table) or is_typo(number, cell)):
            continue
        # Of `HNSC | ExtraTrees`, it may name the task and another model.
        is_partly_named = table.rows and any(
            names and names.isdisjoint(table.names) for names in place.row.names[:1]
        )
        chance = len(places) * chance_of(number, cell, spread) * table.looseness
        chance *= 4 if is_partly_named else 1
        if (chance < _MOST_CHANCE and not table.is_narrowed) or (
            chance < _MOST_CHANCE_IF_NARROWED and is_typo(number, cell)
        ):
            yield chance, place


def _is_pointed_at(place: Place, table: Named) -> bool:
    """Whether the sentence is about this cell, however unlike its number is."""
    # The sentence's other values fix the column, and its words the row.
    if place.row in table.rows and any(
        anchor.column is place.column and anchor.row in table.rows for anchor in table.anchors
    ):
        return True
    if table.open_places[2:] or not (table.names_method or place.row.is_own or place.column.is_own):
        return False
    # With several values in the sentence, its names may belong to the others.
    is_alone = sum(value.step < 1 for value in table.remark.values) == 1
    return is_alone or any(anchor.row is place.row for anchor in table.anchors)


def _is_mean(number: Number, table: Named) -> bool:
    """A sentence may give the average that its table leaves out."""
    if not table.remark.says("spans"):
        return False
    sheet = table.sheet
    for line in [*(table.rows or sheet.rows), *(table.columns or sheet.columns)]:
        if cells := list(line.numbers.values()):
            stated = number.value * scale_between(number, cells[0])
            if abs(fmean(cell.value for cell in cells) - stated) <= cells[0].step + number.step / 2:
                return True
    return False
