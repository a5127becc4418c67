"""An average row or column, held against the cells that the table shows it to be the mean of."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from metricaudit.claims.sheets.cues import cue, says
from metricaudit.claims.sheets.model import Line, Number, Sheet
from metricaudit.claims.sheets.names import MEAN, pieces
from metricaudit.core.phrasing import plural
from metricaudit.verify.report.slips import NOISE, Slip, bare, named, shown, surprise

_REACH = 30  # lines on either side in which any unbroken run is tried
_MOST_FAR_REACHING = 24  # with more averages than this, each is of lines near it
_SAMPLED = 16  # cells that choose among the runs
_FIRST_TRIED = 4
_MOST_SHOWN = 12
_NEGLIGIBLE = 0.0006  # of the value

Mean = Callable[[list[float]], float]


class _Trial(NamedTuple):
    at: int
    stated: Number
    cells: list[Number]
    mean: float
    has_gap: bool

    @property
    def off(self) -> float:
        return abs(self.stated.value - self.mean)

    @property
    def slack(self) -> float:
        """The cells were rounded, and the average rounded or cut short."""
        return self.stated.step + _plain([cell.step for cell in self.cells]) / 2 + NOISE

    @property
    def is_wrong(self) -> bool:
        """A last 0 may only pad the number, and a mean over examples differs a little."""
        stated = self.stated
        padding = 5 * stated.step if bare(stated).endswith("0") and stated.step < 0.1 else 0
        return self.off > max(self.slack, padding, _NEGLIGIBLE * abs(stated.value))

    @property
    def is_sum(self) -> bool:
        """A row of averages adds up its counts and times."""
        return abs(self.stated.value - self.mean * len(self.cells)) <= self.slack * len(self.cells)

    @property
    def is_close(self) -> bool:
        """As rounding usually leaves it. A weighted mean often comes within the slack."""
        steps = _plain([cell.step for cell in self.cells]) / math.sqrt(len(self.cells))
        return self.off <= (self.stated.step + steps) / 2 + NOISE

    @property
    def evidence(self) -> float:
        values = [cell.value for cell in self.cells]
        return surprise(self.stated, self.slack, max(values) - min(values)) * self.is_close


def average_slips(sheet: Sheet) -> Iterator[Slip]:
    slips: dict[Number, Slip] = {}
    fitting: set[Number] = set()
    for lines, crossing in sheet.both_ways:
        averages = [line for line in lines if line.is_mean or line.says("pooled")]
        for line in averages:
            is_near = len(averages) > _MOST_FAR_REACHING
            near = lines[max(line.index - _REACH, 0) : line.index + _REACH] if is_near else lines
            found = _slips(line, near, crossing, sheet.caption, fitting)
            slips |= {slip.number: slip for slip in found}
    # Where two averages cross, the cell may be the mean of either.
    yield from (slip for number, slip in slips.items() if number not in fitting)


def _slips(
    line: Line, lines: Sequence[Line], crossing: list[Line], caption: str, fitting: set[Number]
) -> Iterator[Slip]:
    places = list(line.numbers)
    sample = places[:: len(places) // _SAMPLED + 1]
    if line.says("other_mean"):
        return
    if len(places) == 1:
        yield from _outside_its_cells(line, lines, crossing[places[0]])
        return
    choices = list(dict.fromkeys(part for part in _choices(line, lines) if len(part) > 1))
    hopeful = [part for part in choices if _fits_any(line, part, sample[:_FIRST_TRIED])]
    if not hopeful:
        return
    averaged = max(hopeful, key=lambda part: _support(_trials(line, part, sample, _plain)))
    trials = _trials(line, averaged, places, _plain)
    # A difference of averages, or a spread of them, is not an average of the cells beside it.
    trials = [trial for trial in trials if not crossing[trial.at].is_change]
    close = [trial for trial in trials if trial.is_close]
    fitting.update(trial.stated for trial in close if close[1:])
    # A missing cell may count as 0, or be one that could not be read.
    trials = [trial for trial in trials if trial.is_close or not trial.has_gap]
    wrong = [trial for trial in trials if trial.is_wrong and not trial.is_sum]
    # A row with digits of its own slid sideways, or holds another quantity.
    steps = {cell.step for trial in close for cell in trial.cells}
    wrong = [trial for trial in wrong if any(cell.step in steps for cell in trial.cells)]
    is_named = _is_named_a_mean(line, averaged, caption)
    if not wrong or not _is_habit(is_named, trials, close, wrong, len(choices)):
        return
    if _is_other_mean(line, averaged, len(wrong)):
        return
    for trial in wrong:
        is_far = trial.off > 3 * trial.slack
        if not (is_far or is_named):
            continue
        is_certain = is_named and len(close) >= 2 * len(wrong) and is_far
        yield Slip(
            "average",
            trial.stated,
            _message(trial, line, crossing[trial.at]),
            _arithmetic(trial),
            tuple(trial.cells),
            f"{named(line)} is the plain mean in {plural(len(trials) - len(wrong), 'other place')}",
            is_certain and _is_like_the_others(trial, close),
        )


def _outside_its_cells(line: Line, lines: Sequence[Line], across: Line) -> Iterator[Slip]:
    """With no habit to go by, a mean of any kind still lies between its lowest and highest cell."""
    others = [other for other in lines if other is not line]
    for trial in _trials(line, others, [across.index], _plain):
        values, stated = [cell.value for cell in trial.cells], trial.stated
        beyond = max(min(values) - stated.value, stated.value - max(values))
        is_alike = values[2:] and all(cell.step == stated.step < 1 for cell in trial.cells)
        is_bare = any(MEAN in names for names in line.names[:1])
        if is_bare and is_alike and trial.slack < beyond < 0.2 * abs(stated.value):
            message = _message(trial, line, across)
            yield Slip("average", stated, message, _arithmetic(trial), tuple(trial.cells))


def _message(trial: _Trial, line: Line, across: Line) -> str:
    return (
        f"{named(across, line)} is {trial.stated.text}, "
        f"but its {len(trial.cells)} cells average {shown(trial.mean, trial.stated)}"
    )


def _choices(line: Line, lines: Sequence[Line]) -> Iterator[tuple[Line, ...]]:
    """The lines that an average may be of, the likeliest first."""
    others = [other for other in lines if other is not line and not other.is_change]
    plain = [other for other in others if not other.is_mean]
    before = [other for other in plain if other.index < line.index]
    after = plain[len(before) :]
    yield from map(tuple, (before, after, plain, [other for other in others if other.is_mean]))
    yield tuple(other for other in plain if other.group == line.group)
    # A task may only sound like a change, as `Object Drop` does.
    yield tuple(other for other in lines if not other.is_mean and other is not line)
    for label in line.labels:
        if own := cue("mean").sub("", label).strip(" .").lower():
            yield tuple(other for other in plain if own in other.name.lower())
    # Every line may be called a mean, as in `Mean Dice`.
    unnamed = [other for other in others if other.index < line.index]
    for side in dict.fromkeys(map(tuple, (before[::-1], after, unnamed[::-1]))):
        for step in (1, 2, 3, 4):
            for start in range(4):
                run = side[start:_REACH:step]
                order = -1 if run and run[0].index < line.index else 1
                yield from (run[:length][::order] for length in range(2, len(run) + 1))


def _fits_any(line: Line, averaged: Sequence[Line], places: list[int]) -> bool:
    """A quick test that spares nearly every run the whole trial."""
    for at in places:
        values = [other.numbers[at].value for other in averaged if at in other.numbers]
        if values and abs(_plain(values) - line.numbers[at].value) <= 2 * line.numbers[at].step:
            return True
    return False


def _trials(line: Line, averaged: Sequence[Line], places: list[int], mean: Mean) -> list[_Trial]:
    trials = []
    for at in places:
        cells = [other.numbers[at] for other in averaged if at in other.numbers]
        if len(cells) > max(len(averaged) / 3, 1):
            value = mean([cell.value for cell in cells])
            trials.append(_Trial(at, line.numbers[at], cells, value, len(cells) < len(averaged)))
    return trials


def _plain(values: list[float]) -> float:
    return sum(values) / len(values)


def _support(trials: list[_Trial]) -> int:
    return sum(
        1 + trial.is_close
        for trial in trials
        if trial.off <= 2 * trial.stated.step and trial.off <= trial.slack
    )


def _is_named_a_mean(line: Line, averaged: Sequence[Line], caption: str) -> bool:
    """As `Avg.` and `Mean Dice` are, but not `Mean blood pressure`."""
    names = [other.name for other in averaged if not other.is_mean]
    known = set(pieces(" ".join([caption, *names])))
    rests = [cue("mean").sub("", label) for label in line.labels if says(label, "mean")]
    is_of_means = all(other.is_mean for other in averaged)
    is_plain = any(known.issuperset(pieces(rest)) for rest in rests)
    return bool(rests) and not is_of_means and (is_plain or bool(line.direction))


def _is_habit(
    is_named: bool, trials: list[_Trial], close: list[_Trial], wrong: list[_Trial], choices: int
) -> bool:
    evidence = sum(trial.evidence for trial in close)
    if not is_named:
        return len(close) >= 4 * len(wrong) and evidence > 10
    is_usual = len(close) >= 2 * len(wrong) - 1 and 2 * len(close) >= len(trials)
    return is_usual and evidence > math.log(choices) + len(wrong)


def _is_other_mean(line: Line, averaged: Sequence[Line], wrong: int) -> bool:
    is_positive = all(number.value > 0 for other in averaged for number in other.numbers.values())
    means: list[Mean] = [statistics.median]
    means += [statistics.geometric_mean, statistics.harmonic_mean] if is_positive else []
    for mean in means:
        trials = _trials(line, averaged, list(line.numbers), mean)
        if sum(trial.is_wrong for trial in trials) < wrong:
            return True
    return False


def _is_like_the_others(trial: _Trial, close: list[_Trial]) -> bool:
    """A row with digits of its own was quoted from elsewhere, or holds another quantity."""
    return any(other.stated.step == trial.stated.step for other in close)


def _arithmetic(trial: _Trial) -> str:
    terms = [bare(cell) for cell in trial.cells]
    if len(terms) > _MOST_SHOWN:
        terms = [*terms[:3], "…", terms[-1]]
    result = trial.stated.printed.like(trial.mean, 1)
    return f"({' + '.join(terms)}) / {len(trial.cells)} = {result}"
