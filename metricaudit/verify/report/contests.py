"""The ways in which a table may set its numbers against each other, and how its bold fits each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from metricaudit.claims.sheets.model import Line, Number, Sheet
from metricaudit.core.grouping import grouped

_LARGEST_BLOCK = 6
# What each oddity costs a reading, in nats.
_BOLD_IS_BEATEN = 3
_NO_RIVAL = 4
_NO_WINNER = 2
_OWN_DIRECTION = 1.5
_SECOND_WINNER = 1
_LINE_WITHOUT_BOLD = 0.5
_GROUPS_NOT_SHOWN = 2
_ACROSS_THE_PAGE = 1


@dataclass(eq=False)
class Contest:
    """Numbers of one line, of which the best is meant to be bold."""

    line: Line
    entries: dict[Line, Number]  # by the line that crosses it

    @cached_property
    def bold(self) -> list[Line]:
        return [rival for rival, number in self.entries.items() if number.is_bold]

    @cached_property
    def has_winner(self) -> bool:
        return 0 < len(self.bold) < len(self.entries)

    @property
    def cost(self) -> float:
        """Of how many of its numbers are bold, whichever they are."""
        if len(self.entries) == 1:
            return _NO_RIVAL * len(self.bold)
        is_tie = len({number.value for number in self.entries.values()}) == 1
        winners = len({self.entries[rival].value for rival in self.bold})
        return _SECOND_WINNER * max(winners - 1, 0) + _NO_WINNER * (not (self.has_winner or is_tie))

    @cached_property
    def names(self) -> set[str]:
        """One of these names what is measured: the line's label, or one that its rivals share."""
        shared = set.intersection(*(set(rival.labels) for rival in self.entries))
        return {*self.line.labels[:1], *shared} - {""}

    @cached_property
    def stated_direction(self) -> int:
        of_rivals = {rival.direction for rival in self.entries}
        return self.line.direction or (of_rivals.pop() if len(of_rivals) == 1 else 0)

    @cached_property
    def shown_direction(self) -> int:
        """Towards the end at which the bold number stands. In the middle, it is 0."""
        above, below = len(self.ahead(1)), len(self.ahead(-1))
        return (above < below) - (below < above)

    @cached_property
    def _aims_between(self) -> bool:
        """A bias is best near 0, and a slope near 1."""
        values = [number.value for number in self.entries.values()]
        low, high = min(values), max(values)
        return not self.stated_direction and (low < 0 < high or 0.5 < low < 1 < high < 1.5)

    def leader(self, direction: int) -> Line:
        return max(self.bold, key=lambda rival: direction * self.entries[rival].value)

    def ahead(self, direction: int) -> list[Line]:
        """Those that beat every bold number, the best first."""
        leader = self.leader(direction)
        mark = self.entries[leader]
        if self._aims_between:
            return []
        ahead = [
            rival
            for rival, number in self.entries.items()
            if direction * (number.value - mark.value) > 0.51 * max(number.step, mark.step)
            and rival.direction == leader.direction
            and _are_alike(number, mark)
        ]
        return sorted(ahead, key=lambda rival: -direction * self.entries[rival].value)


def _are_alike(number: Number, other: Number) -> bool:
    """A count among shares, or a cell that slid in from the next column, is no rival."""
    has_same_unit = (number.unit, number.printed.percent) == (other.unit, other.printed.percent)
    has_same_digits = (number.step < 1) == (other.step < 1)
    return has_same_unit and has_same_digits and number.value * other.value >= 0


class Defeat(NamedTuple):
    contest: Contest
    direction: int
    leader: Line  # of the bold numbers
    best: Line

    @property
    def number(self) -> Number:
        return self.contest.entries[self.leader]


class Parting(NamedTuple):
    """One way of parting a table into contests."""

    cost: float
    kept: int  # contests in which the best is bold
    defeats: list[Defeat]


def partings(sheet: Sheet) -> Iterator[Parting]:
    for turned, (lines, rivals) in enumerate(sheet.both_ways):
        # Lines that are averaged, or that hold one metric, are all better in one direction.
        is_uniform = len(sheet.metrics) == 1 or any(line.is_mean for line in lines)
        lines = [line for line in lines if not line.is_change]
        marked = [line for line in lines if line.has_bold]
        cost = turned * _ACROSS_THE_PAGE + _LINE_WITHOUT_BOLD * (len(lines) - len(marked))
        # The author's method is one of the rivals, and seldom a contest to itself.
        cost += _BOLD_IS_BEATEN * (any(line.is_own for line in lines) and len(rivals) > 1)
        rivals = [rival for rival in rivals if not (rival.is_change or rival.says("test"))]
        for groups, is_shown in _groupings(rivals):
            contests = list(_contests(marked, groups))
            parting = _parting(contests, cost + _GROUPS_NOT_SHOWN * (not is_shown), is_uniform)
            # Groups that nothing shows may excuse a table, but accuse none.
            yield parting if is_shown else parting._replace(defeats=[])
        # Whole groups may be listed only for reference.
        ruled = grouped(rivals, lambda rival: rival.group).values()
        groups = [group for group in ruled if any(rival.has_bold for rival in group)]
        if len(groups) < len(ruled):
            cost += _GROUPS_NOT_SHOWN if groups[1:] else 1.5 * _BOLD_IS_BEATEN
            yield _parting(list(_contests(marked, groups)), cost, is_uniform)


def _groupings(rivals: Sequence[Line]) -> Iterator[tuple[list[list[Line]], bool]]:
    """Each with whether rules or labels show it. The rest are blocks, every nth, or kin."""
    shown: list[Sequence[Hashable]] = [[0] * len(rivals), [rival.group for rival in rivals]]
    shown.append(_after_each_mark(rivals))
    for level in range(max((len(rival.labels) for rival in rivals), default=0)):
        shown.append([rival.labels[level : level + 1] for rival in rivals])
        shown.append([rival.labels[level:] for rival in rivals])
        shown.append([(rival.group, rival.labels[level : level + 1]) for rival in rivals])
    places = range(len(rivals))
    sizes = [size for size in range(2, _LARGEST_BLOCK + 1) if len(rivals) % size == 0]
    blocks = [[place // size for place in places] for size in sizes]
    strides = [[place % size for place in places] for size in sizes]
    bases = [rival.name.partition("+")[0].strip() for rival in rivals]  # `A` and `A + ours`
    seen = set()
    for index, keys in enumerate([*shown, *blocks, *strides, bases]):
        groups: dict[Hashable, list[Line]] = defaultdict(list)
        for rival, key in zip(rivals, keys, strict=True):
            groups[key].append(rival)
        if (shape := tuple(map(tuple, groups.values()))) not in seen:
            seen.add(shape)
            yield list(groups.values()), index < len(shown)


def _after_each_mark(rivals: Sequence[Line]) -> list[int]:
    """A rule may part a method from its baselines: a group without bold joins the next."""
    marked = {rival.group for rival in rivals if rival.has_bold}
    keys, count = [], 0
    for index, rival in enumerate(rivals):
        before = rivals[index - 1].group
        count += index > 0 and rival.group != before and before in marked
        keys.append(count)
    return keys


def _contests(lines: Sequence[Line], groups: list[list[Line]]) -> Iterator[Contest]:
    for line in lines:
        for group in groups:
            present = (rival for rival in group if rival.index in line.numbers)
            if entries := {rival: line.numbers[rival.index] for rival in present}:
                yield Contest(line, entries)


def _parting(contests: list[Contest], cost: float, is_uniform: bool) -> Parting:
    decided = [contest for contest in contests if contest.has_winner]
    directions = _directions(decided, is_uniform)
    ahead = {contest: contest.ahead(directions[contest]) for contest in decided}
    outside = _not_competing(ahead)
    defeats = [
        Defeat(contest, directions[contest], contest.leader(directions[contest]), best)
        for contest, rivals in ahead.items()
        if (best := next((rival for rival in rivals if rival not in outside), None))
    ]
    cost += sum(contest.cost for contest in contests) + _BOLD_IS_BEATEN * len(defeats)
    unstated = {(one.line, directions[one]) for one in decided if not one.stated_direction}
    by_direction = Counter(direction for _, direction in unstated)
    cost += _OWN_DIRECTION * min(by_direction[1], by_direction[-1])
    odd = _by_another_rule(decided, [defeat.contest for defeat in defeats])
    lower = sum(direction < 0 for direction in directions.values())
    plain = [
        defeat
        for defeat in defeats
        if defeat.contest not in odd and _is_clear(defeat, 2 * lower > len(directions))
    ]
    return Parting(cost, len(decided) - len(defeats), plain)


def _is_clear(defeat: Defeat, is_mostly_lower: bool) -> bool:
    """Where no label gives the direction, a slip is a runner-up in the table's usual direction."""
    contest = defeat.contest
    if contest.stated_direction:
        return True
    ahead, behind = (len(contest.ahead(sign * defeat.direction)) for sign in (1, -1))
    return (defeat.direction < 0) == is_mostly_lower and ahead <= max(min(behind, 3), 1)


def _directions(contests: list[Contest], is_uniform: bool) -> dict[Contest, int]:
    """By what the labels say, or else by where bold stands in the contests of the same name."""
    votes: Counter[str] = Counter()
    for contest in contests:
        votes.update(dict.fromkeys(contest.names, contest.shown_direction))
    total = sum(contest.shown_direction for contest in contests if not contest.stated_direction)
    usual = 1 if total >= 0 else -1
    is_uniform = is_uniform and 2 * abs(total) >= len(contests)
    directions = {}
    for contest in contests:
        leanings = {1 if votes[name] > 0 else -1 for name in contest.names if abs(votes[name]) > 1}
        own = usual if is_uniform else contest.shown_direction
        direction = contest.stated_direction or sum(leanings) or own or usual
        # Nobody slips from the best of several to the worst, so the direction was misread.
        behind = [rival for rival in contest.ahead(-direction) if not rival.says("reference")]
        is_worst = len(contest.ahead(direction)) > 1 and not behind
        directions[contest] = -direction if is_worst else direction
    return directions


def _by_another_rule(contests: list[Contest], lost: Collection[Contest]) -> set[Contest]:
    """Where a measure is often bold off its ends, its best may be the nearest to a target."""
    held = Counter(name for contest in contests for name in contest.names)
    counts = Counter(name for contest in lost for name in contest.names)
    odd = {name for name, count in counts.items() if count > 1 and 5 * count >= 2 * held[name]}
    return {one for one in lost if odd & one.names or (odd and not one.stated_direction)}


def _not_competing(ahead: dict[Contest, list[Line]]) -> set[Line]:
    """Lines that are never bold, and that are named as a bound or win too often to be missed."""
    wins = Counter(rival for rivals in ahead.values() for rival in rivals)
    entered = Counter(rival for contest in ahead for rival in contest.entries)
    unmarked = [rival for rival in wins if not rival.has_bold]
    groups = {rival.group for contest in ahead for rival in contest.bold}
    ends = {list(contest.entries)[at] for contest in ahead for at in (0, -1)}
    # An author who sets rivals in bold too would not overlook the same one again and again.
    is_fair = len({rival for contest in ahead for rival in contest.bold}) > 1
    apart = [rival for rival in unmarked if is_fair or rival in ends or rival.group not in groups]
    return {
        *(rival for rival in unmarked if rival.says("reference") or rival.is_mean),
        *(rival for rival in apart if 3 * wins[rival] >= max(entered[rival], 6)),
        *(rival for rival in unmarked if rival.group > max(groups)),  # set apart at the end
    }
