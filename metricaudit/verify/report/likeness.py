"""Whether two printed numbers are one value, or one is a slip for the other."""

from __future__ import annotations

from metricaudit.claims.sheets.model import Number
from metricaudit.verify.report.slips import NOISE

_USUAL_RANGE = 0.15  # of its value, over which a paper's results in one metric lie
_TYPOS = 20  # numbers that are one keystroke from any given one


def scale_between(number: Number, cell: Number) -> float:
    """What turns the number into the cell's units, where one of them is a percentage."""
    if abs(cell.value) <= 1 < abs(number.value) <= 100 and not cell.printed.percent:
        return 0.01
    is_fraction = abs(number.value) <= 1 < abs(cell.value) <= 100 and not number.printed.percent
    return 100 if is_fraction else 1


def agree(number: Number, cell: Number, scale: float = 1) -> bool:
    """Whether the coarser of the two is the other, rounded or cut short."""
    both = (number.step * scale, abs(number.value) * scale), (cell.step, abs(cell.value))
    (step, coarse), (_, fine) = sorted(both, reverse=True)
    return -step / 2 - NOISE <= fine - coarse < step * (1 - 1e-6)


def may_be_one(number: Number, cell: Number) -> bool:
    """Whether one value could be rounded to either, and cut short to the other."""
    scale = scale_between(number, cell)
    is_next = abs(abs(number.value) * scale - abs(cell.value)) < 1.01 * min(
        number.step * scale, cell.step
    )
    return is_next or agree(number, cell, scale)


def is_typo(number: Number, cell: Number) -> bool:
    """Whether one digit was mistyped, added or dropped, or two were swapped."""
    one, other = (
        "".join(map(str, either.printed.value.as_tuple().digits)) for either in (number, cell)
    )
    if len(one.rstrip("0")) < 3 and len(other.rstrip("0")) < 3:  # round numbers are alike anyway
        return False
    if not 0.5 < abs(number.value) * scale_between(number, cell) / (abs(cell.value) or 1) < 2:
        return False
    if len(one) != len(other):
        short, long = sorted((one, other), key=len)
        return any(long[:at] + long[at + 1 :] == short for at in range(len(long) - 1))
    differing = [at for at in range(len(one)) if one[at] != other[at]]
    is_swap = len(differing) == 2 and differing[1] == differing[0] + 1
    return len(differing) == 1 or (is_swap and sorted(one) == sorted(other))


def chance_of(number: Number, cell: Number, spread: float | None = None) -> float:
    """That another result in the same metric would be as like the cell as this number is."""
    scale = scale_between(number, cell)
    width = 2 * abs(abs(number.value) * scale - abs(cell.value))
    if is_typo(number, cell) and width < 0.4 * abs(cell.value):
        width = min(width, _TYPOS * min(number.step * scale, cell.step))
    usual = _USUAL_RANGE * abs(cell.value)
    return width / (min(spread or usual, usual) or NOISE)
