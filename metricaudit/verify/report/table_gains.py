"""A gain in a sentence, held against the two cells that the sentence's words point at."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from metricaudit.claims.sheets.model import Number, Remark
from metricaudit.verify.report.changes import Change, divides_by_new, follows, nearest_change
from metricaudit.verify.report.index import Index
from metricaudit.verify.report.matches import Comparison, Match, comparisons_in
from metricaudit.verify.report.slips import NOISE, Slip, named

_MOST_VALUES = 12
_MOST_CHANCE = 0.4


class _Option(NamedTuple):
    chance: float  # that a gain in something else comes as near
    comparison: Comparison
    match: Match
    change: Change


def table_gain_slips(remark: Remark, index: Index) -> Iterator[Slip]:
    gains = [gain for gain in remark.gains if gain.step < 1 and gain not in remark.bounds]
    if not 0 < len(gains) <= _MOST_VALUES:
        return
    held = {value: index.holding(value) for value in remark.values if value.printed.digits > 2}
    comparisons = [one for table in index.named_in(remark, held) for one in comparisons_in(table)]
    for gain in gains:
        siblings = [other for other in gains if abs(other.value) != abs(gain.value)]
        options = [option for one in comparisons for option in _options(gain, siblings, one)]
        if not options or _is_given(gain, remark, index):
            continue
        option = min(options, key=lambda option: option.chance)
        # It may call a column by another name than the table does.
        new, old, _ = option.match
        shared = new.numbers.keys() & old.numbers.keys()
        if any(follows(gain, new.numbers[at], old.numbers[at]) for at in shared):
            continue
        if not any(_explains(one, gain, option.comparison) for one in comparisons):
            yield _slip(gain, option.match, option.change)


def _options(gain: Number, siblings: list[Number], comparison: Comparison) -> Iterator[_Option]:
    """The other gains of a list show which two methods, or which column, it is about."""
    table, likely = comparison.table, comparison.likely
    looseness = table.looseness * (10 if table.is_narrowed else 1)
    borne_out = [match for match in likely if any(map(match.fits, siblings))]
    fitting = [other for other in siblings if any(match.fits(other) for match in borne_out)]
    # How many of them would fit one of so many pairs by chance.
    by_chance = sum(3 * len(likely) * other.step / abs(other.value or 1) for other in fitting)
    if len(fitting) == len(siblings) and len(fitting) > 2 * by_chance:
        looseness = min(looseness, 1) / 2
        beside = (match for match in likely if any(map(match.is_beside, borne_out)))
        likely = [match for match in beside if match not in borne_out]
    elif siblings:
        return
    for match in likely:
        change = nearest_change(gain, *match.numbers)
        off = change.off(gain) / max(abs(gain.value), abs(change.value), NOISE)
        if (chance := len(likely) * looseness * off) < _MOST_CHANCE and change.is_near(gain):
            yield _Option(chance, comparison, match, change)


def _is_given(gain: Number, remark: Remark, index: Index) -> bool:
    """Whether the sentence's own numbers bear it out, or a table holds it as it is."""
    values = [value for value in remark.values[:_MOST_VALUES] if value.step < 1]
    if any(follows(gain, *pair) for pair in permutations(values, 2)):
        return True
    places = index.holding(gain)
    is_change = any(place.row.is_change or place.column.is_change for place in places)
    return is_change or index.has_beside_a_cell(gain) or (bool(places) and gain.printed.digits > 2)


def _explains(comparison: Comparison, gain: Number, chosen: Comparison) -> bool:
    """Among the many pairs of a table that is hardly named, one would fit by chance."""
    is_as_close = comparison.table.looseness <= max(chosen.table.looseness, 1)
    if not is_as_close:
        return any(match.fits(gain) for match in comparison.likely)
    matches = comparison.possible
    if any(match.fits(gain) for match in matches):
        return True
    return comparison.table.remark.says("spans") and _fits_on_average(gain, matches)


def _fits_on_average(gain: Number, matches: list[Match]) -> bool:
    """Over the measures for one rival, over the rivals in one measure, or over both."""
    groups: dict[object, list[Match]] = {}
    for match in matches:
        for key in ((match.new, match.old), (match.new, match.line), match.new):
            groups.setdefault(key, []).append(match)
    for group in groups.values():
        for form in ("difference", "points", "relative"):
            changes = [Change(*match.numbers, form) for match in group]
            if all(change.is_possible for change in changes):
                mean = abs(fmean(change.value for change in changes))
                if abs(mean - abs(gain.value)) <= changes[0].slack(gain):
                    return True
    return False


def _slip(gain: Number, match: Match, change: Change) -> Slip:
    cause = ", which divides by the new value" if divides_by_new(gain, *match.numbers) else ""
    return Slip(
        "difference",
        gain,
        f"{named(match.new)} differs from {named(match.old)} by {change.shown(gain)} "
        f"in {named(match.line)}, not {gain.text}{cause}",
        change.arithmetic(gain),
        match.numbers,
    )
