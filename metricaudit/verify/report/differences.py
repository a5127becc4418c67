"""A Δ row, column or bracket, held against the cells that the table shows it to be between."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import permutations

from metricaudit.claims.sheets.model import Line, Number, Sheet
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import plural
from metricaudit.verify.report.changes import FORMS, RATIOS, Change, divides_by_new, follows
from metricaudit.verify.report.slips import Slip, named, surprise

_REACH = 12  # lines before a change, of which any two are tried
_FIRST_TRIED = 3  # cells of which a pair must fit one
_SAMPLED = 8  # cells that choose among the pairs
_EVIDENCE_OF_SIGNS = 8  # in nats

Pair = tuple[Number | None, Number | None]


@dataclass(frozen=True)
class _Pairing:
    """Gives the new and the old value for each place along a line of changes."""

    pair_at: Callable[[int], Pair]
    knows_old: bool = False  # the table shows which of the two is the baseline
    baselines: Sequence[Number] = ()  # that any one place may be set against instead
    is_best_rival: bool = False


@dataclass(frozen=True)
class _Habit:
    line: Line
    pairing: _Pairing
    form: str
    changes: dict[int, Change]

    @cached_property
    def fitting(self) -> list[int]:
        return [at for at, change in self.changes.items() if change.fits(self.line.numbers[at])]

    @cached_property
    def inverted(self) -> list[int]:
        """The relative changes that divide by the new value."""
        return [
            at
            for at, (new, old, form) in self.changes.items()
            if form == "relative" and divides_by_new(self.line.numbers[at], new, old)
        ]

    @cached_property
    def evidence(self) -> float:
        """A value that comes again is no more evidence."""
        stated = [(self.line.numbers[at], self.changes[at]) for at in self.fitting + self.inverted]
        surprises = {
            number.value: surprise(number, change.slack(number), 4 * abs(number.value))
            for number, change in stated
            if change.is_of_like_values
        }
        return sum(surprises.values())

    @property
    def support(self) -> int:
        return len(self.fitting) + len(self.inverted) * self.pairing.knows_old


def difference_slips(sheet: Sheet) -> Iterator[Slip]:
    slips: dict[Number, Slip] = {}
    explained: set[Number] = set()
    for lines, crossing in sheet.both_ways:
        plain = [line for line in lines if not line.is_change]
        indices = [line.index for line in plain]
        for line in lines:
            changes = _changes_in(line)
            if not changes.numbers:
                continue
            cut = bisect(indices, line.index)
            near = [*plain[:1], *plain[max(cut - _REACH, 1) : cut + _REACH // 3]]
            owner = None if changes is line else line
            pairings = list(_pairings(changes, owner, near, crossing))
            if habit := _habit(changes, pairings):
                explained |= {changes.numbers[at] for at in habit.fitting if habit.fitting[1:]}
                for slip in _slips(habit, crossing, pairings):
                    slips.setdefault(slip.number, slip)
                yield from _sign_slips(habit, crossing)
    # A bracket has a row and a column, and either may account for it.
    yield from (slip for number, slip in slips.items() if number not in explained)


def _changes_in(line: Line) -> Line:
    if line.is_change:
        return line
    changes = {at: number.change for at, number in line.numbers.items() if number.change}
    return replace(line, numbers=changes)


def _pairings(
    changes: Line, owner: Line | None, near: list[Line], crossing: list[Line]
) -> Iterator[_Pairing]:
    before = [line for line in near if line.index < changes.index]
    for new in [owner] if owner else [*before[::-1], *near[len(before) :]]:
        yield from _along(changes, new, crossing)
    pairs = [(owner, old) for old in near] if owner else permutations(near[::-1], 2)
    for new, old in pairs:
        if new is not old and (owner or new.is_own or not old.is_own):
            knows_old = bool(owner) or new.is_own > old.is_own
            yield _Pairing(partial(_across, new, [old], max), knows_old)
    for new in [owner] if owner else before[-3:]:
        others = [line for line in before if line is not new]
        rivals = [line for line in others if not line.is_own]
        group = [line for line in rivals if line.group >= new.group - 1]
        for olds in dict.fromkeys(map(tuple, (others, rivals, group))):
            for best in (max, min, None) if len(olds) > 1 else ():
                pair_at = (
                    partial(_across, new, olds, best)
                    if best
                    else partial(_nearer, changes, new, olds)
                )
                yield _Pairing(pair_at, knows_old=True, is_best_rival=True)


def _across(new: Line, olds: Sequence[Line], best: Callable[..., Number], at: int) -> Pair:
    numbers = [old.numbers[at] for old in olds if at in old.numbers]
    return new.numbers.get(at), best(numbers, key=lambda old: old.value) if numbers else None


def _nearer(changes: Line, new: Line, olds: Sequence[Line], at: int) -> Pair:
    """The best rival is the highest for some metrics and the lowest for others."""
    number, highest = _across(new, olds, max, at)
    _, lowest = _across(new, olds, min, at)
    if not (number and highest and lowest):
        return None, None
    is_high = abs(highest.value - number.value) <= abs(lowest.value - number.value)
    return number, highest if is_high else lowest


def _along(changes: Line, values: Line, crossing: list[Line]) -> Iterator[_Pairing]:
    """Against another place of the same line: one that states no change, or the one before."""
    bases = [
        at for at in values.numbers if at not in changes.numbers or not changes.numbers[at].value
    ]
    if not bases:
        return
    baselines, number = [values.numbers[at] for at in bases[:_REACH]], values.numbers.get
    # What stands after all the changes may be the author's method as well as a baseline.
    knows_old = any(at > bases[0] for at in changes.numbers)

    def pairing(base_of: Callable[[int], int]) -> _Pairing:
        return _Pairing(lambda at: (number(at), number(base_of(at))), knows_old, baselines)

    yield pairing(lambda at: bases[max(bisect(bases, at) - 1, 0)])
    yield pairing(lambda at: bases[min(bisect(bases, at - 1), len(bases) - 1)])
    yield pairing(lambda at: at - 1)
    firsts = {line.group: line.index for line in reversed(crossing)}
    yield pairing(lambda at: firsts[crossing[at].group])
    for base in dict.fromkeys([*bases[:3], *bases[-3:]]):
        yield pairing(lambda at, base=base: base)  # type: ignore[misc]


def _habit(line: Line, pairings: list[_Pairing]) -> _Habit | None:
    places = list(line.numbers)
    sample = places[:: len(places) // _SAMPLED + 1]
    hopeful = [
        habit for habit in _each_tried(line, pairings, sample[:_FIRST_TRIED]) if habit.support
    ]
    if not hopeful:
        return None
    tried = (_tried(line, habit.pairing, habit.form, sample) for habit in hopeful)
    best = max(tried, key=lambda habit: (habit.support, len(habit.fitting), round(habit.evidence)))
    return _tried(line, best.pairing, best.form, places)


def _each_tried(line: Line, pairings: list[_Pairing], places: list[int]) -> Iterator[_Habit]:
    is_ratio = line.says("speed") or any(number.unit == "×" for number in line.numbers.values())
    forms = [form for form in FORMS if form not in RATIOS or is_ratio]
    return (_tried(line, pairing, form, places) for pairing in pairings for form in forms)


def _tried(line: Line, pairing: _Pairing, form: str, places: list[int]) -> _Habit:
    pairs = {at: pairing.pair_at(at) for at in places}
    changes = {
        at: change
        for at, (new, old) in pairs.items()
        if new and old and new is not old and (change := Change(new, old, form)).is_possible
    }
    return _Habit(line, pairing, form, changes)


def _slips(habit: _Habit, crossing: list[Line], pairings: list[_Pairing]) -> Iterator[Slip]:
    line, fitting = habit.line, len(habit.fitting)
    wrong = {
        at: change
        for at, change in habit.changes.items()
        if not any(
            follows(line.numbers[at], change.new, old)
            for old in (change.old, *habit.pairing.baselines)
        )
        and change.is_of_like_values
        and not (crossing[at].is_mean or crossing[at].is_change)
    }
    inverted = wrong.keys() & habit.inverted
    if line.says("speed") or not habit.pairing.knows_old:
        wrong = {at: change for at, change in wrong.items() if at not in inverted}
    slipped = len(wrong.keys() - inverted)
    is_shown = habit.evidence > math.log(len(pairings)) + 2 * slipped
    is_one_slip = slipped == 1 and all(
        line.numbers[at].sign and wrong[at].is_near(line.numbers[at]) for at in wrong
    )
    is_usual = fitting >= 2 * slipped and 2 * (fitting + len(inverted)) > len(line.numbers)
    if not is_shown or not (is_usual or (is_one_slip and len(line.numbers) == 2)):
        return
    # Some rows may have a baseline of their own.
    others = list(_each_tried(line, pairings, [*wrong.keys() - inverted][:_SAMPLED]))
    if any(other.fitting[1:] and other.evidence > math.log(len(others)) for other in others):
        return
    doubted = {at for other in others for at in other.fitting if other.pairing.knows_old} | inverted
    # The usual baseline may be the best rival in all places but this one.
    bests = [other for other in others if other.pairing.is_best_rival and other.form == habit.form]
    for at, change in wrong.items():
        if any(at in other.fitting and other.changes[at].new is change.new for other in bests):
            continue
        stated = line.numbers[at]
        cause = ", which divides by the new value" if at in inverted else ""
        yield Slip(
            "difference",
            stated,
            f"{named(crossing[at], line)} changes by {change.shown(stated)}, "
            f"not {stated.text}{cause}",
            change.arithmetic(stated),
            (change.new, change.old),
            f"{named(line)} is worked out this way in {plural(fitting, 'other place')}",
            fitting >= 3 * len(wrong)
            and change.is_well_beyond_rounding(stated)
            and at not in doubted,
            line if cause else None,
        )


def _sign_slips(habit: _Habit, crossing: list[Line]) -> Iterator[Slip]:
    """A `gain` may be a fall in an error, but a Δ keeps one order of its two values."""
    line = habit.line
    if line.says("betterment") or len({other.direction < 0 for other in crossing}) > 1:
        return
    signed = [
        at
        for at in habit.fitting
        if line.numbers[at].text[0] in "+-−"
        and abs(line.numbers[at].value) > habit.changes[at].slack(line.numbers[at])
    ]
    reversed_ = grouped(signed, lambda at: line.numbers[at].sign * habit.changes[at].value < 0)
    odd, *usual = sorted(reversed_.values(), key=len) or [[]]
    if len(odd) == 1 and usual and usual[0][2:] and habit.evidence > _EVIDENCE_OF_SIGNS:
        stated, change = line.numbers[odd[0]], habit.changes[odd[0]]
        if change.form == "difference" and odd is reversed_[False]:
            change = Change(change.old, change.new, change.form)
        yield Slip(
            "difference",
            stated,
            f"{named(crossing[odd[0]], line)} is {stated.text}, which has the wrong sign",
            change.arithmetic(stated),
            (change.new, change.old),
            f"{named(line)} has that order in {plural(len(usual[0]), 'other place')}",
        )
