"""A number in a sentence that was read from another row or column than the sentence names."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.claims.sheets.model import Line, Remark
from metricaudit.claims.sheets.names import OWN, pieces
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
    if not table or table.is_narrowed or table.looseness > 1 or len(table.columns) != 1:
        return
    meant = table.columns[0]
    if row in table.rows and meant is not column:
        named_row, instead = row, column
        is_slip = _is_another(column, meant, remark)
    elif meant is column and len(table.rows) == 1 and table.names_method:
        named_row, instead = table.rows[0], row
        # A sentence that compares may give the other method's value without its name.
        is_plain = not remark.sentence.has("separator", "contrast", "beats", "comparative")
        is_slip = is_plain and OWN not in table.names and _is_another(row, named_row, remark)
    else:
        return
    if is_slip and (cell := named_row.numbers.get(meant.index)):
        yield Slip(
            "contradiction",
            number,
            f"{named(named_row, meant)} is {number.text} here, but {cell.text} in its table",
            f"the table gives {number.text} for {named(instead)}",
            (cell, places[0].number),
        )


def _is_another(holder: Line, meant: Line, remark: Remark) -> bool:
    """Whether no word of the sentence points at the line that holds the number."""
    own_words = set(pieces(holder.name)) - set(pieces(meant.name))
    # An average is often called by the name of the metric that it averages.
    is_alike = holder.is_change == meant.is_change and not (holder.is_mean or holder.says("pooled"))
    return is_alike and bool(own_words) and own_words.isdisjoint(pieces(remark.words))
