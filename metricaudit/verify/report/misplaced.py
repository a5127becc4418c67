"""A number in a sentence that was read from another column than the one that the sentence names."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.claims.sheets.model import Remark
from metricaudit.claims.sheets.names import pieces
from metricaudit.verify.report.index import Index
from metricaudit.verify.report.slips import Slip, named


def misplaced_slips(remark: Remark, index: Index) -> Iterator[Slip]:
    numbers = [number for number in (*remark.values, *remark.gains) if number.step < 1]
    if len(numbers) != 1 or numbers[0].printed.digits < 3 or numbers[0] in remark.bounds:
        return
    (number,) = numbers
    places = index.holding(number)
    if len(places) != 1 or places[0].number.value != number.value:
        return
    sheet, row, column = places[0]
    table = next((table for table in index.named_in(remark, {}) if table.sheet is sheet), None)
    if not table or table.is_narrowed or row not in table.rows or len(table.columns) != 1:
        return
    meant = table.columns[0]
    own_words = set(pieces(column.name)) - set(pieces(meant.name))
    if not own_words or own_words & set(pieces(remark.words)) or meant.index not in row.numbers:
        return
    # An average is often called by the name of the metric that it averages.
    if not (column.is_mean or column.says("pooled")) and column.is_change == meant.is_change:
        cell = row.numbers[meant.index]
        yield Slip(
            "contradiction",
            number,
            f"{named(row, meant)} is {number.text} here, but {cell.text} in its table",
            f"{number.text} stands in that row under {named(column)}",
            (cell, places[0].number),
        )
