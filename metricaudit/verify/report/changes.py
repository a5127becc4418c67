"""The ways in which a report may state the change between two printed numbers."""

from __future__ import annotations

from typing import NamedTuple

from metricaudit.claims.sheets.model import Number
from metricaudit.verify.report.slips import NOISE, bare

RATIOS = ("ratio", "speed-up")
FORMS = ("difference", "points", "relative", *RATIOS, "error")


class Change(NamedTuple):
    """`points` is the difference of two fractions, in percent, and `error` the relative change
    in what is missing to a full score."""

    new: Number
    old: Number
    form: str

    @property
    def value(self) -> float:
        new, old = self.new.value, self.old.value
        if self.form in ("difference", "points"):
            return (new - old) * (100 if self.form == "points" else 1)
        if self.form == "error":
            return 100 * (new - old) / (self._full - old)
        if self.form == "speed-up":
            return old / new
        return new / old if self.form == "ratio" else 100 * (new - old) / abs(old)

    @property
    def is_possible(self) -> bool:
        if self.form == "points":
            return max(abs(self.new.value), abs(self.old.value)) <= 1
        if self.form == "speed-up":
            return self.new.value != 0 and self.old.value != 0
        if self.form == "error":
            return self._full / 2 < self.old.value < self._full and self.new.value <= self._full
        return self.form == "difference" or self.old.value != 0

    @property
    def is_of_like_values(self) -> bool:
        small, large = sorted((abs(self.new.value), abs(self.old.value)))
        return large <= 20 * small

    def slack(self, stated: Number) -> float:
        """The two were rounded, and the change rounded or cut short."""
        if self.form == "speed-up":
            return Change(self.old, self.new, "ratio").slack(stated)
        new, old = self.new.step / 2, self.old.step / 2
        if self.form in ("difference", "points"):
            rounding = (new + old) * (100 if self.form == "points" else 1)
        elif self.form == "error":
            rounding = 100 * (new + old) / (self._full - self.old.value)
        else:
            rounding = (new + old * abs(self.new.value / self.old.value)) / abs(self.old.value)
            rounding *= 100 if self.form == "relative" else 1
        return rounding + 0.99 * stated.step + NOISE

    def off(self, stated: Number) -> float:
        return abs(abs(self.value) - abs(stated.value))

    def fits(self, stated: Number) -> bool:
        """Whatever its sign, which may say `better` as well as `more`."""
        return self.is_possible and self.off(stated) <= self.slack(stated)

    def is_well_beyond_rounding(self, stated: Number) -> bool:
        return self.off(stated) > 3 * self.slack(stated)

    def is_near(self, stated: Number) -> bool:
        return abs(self.value) / 2 <= abs(stated.value) <= abs(self.value) * 2

    def shown(self, like: Number) -> str:
        text = like.printed.like(self.value if like.text[0] in "+-−" else abs(self.value))
        return "+" + text if like.text[0] in "+-−" and self.value > 0 else text

    def arithmetic(self, like: Number) -> str:
        new, old = bare(self.new), bare(self.old)
        value = f"{self.value:.{max(like.printed.decimals, 1)}f}"
        return {
            "difference": f"{new} − {old} = {self.value:.{self._decimals}f}",
            "points": f"{new} − {old} = {value} points",
            "relative": f"({new} − {old}) / {old} = {value}%",
            "ratio": f"{new} / {old} = {value}",
            "speed-up": f"{old} / {new} = {value}",
            "error": f"({new} − {old}) / ({self._full} − {old}) = {value}%",
        }[self.form]

    @property
    def _full(self) -> int:
        return 1 if self.old.value <= 1 else 100

    @property
    def _decimals(self) -> int:
        return max(self.new.printed.decimals, self.old.printed.decimals, 0)


def follows(stated: Number, new: Number, old: Number) -> bool:
    """Whether it is the change from `old` to `new` in any form."""
    return any(Change(new, old, form).fits(stated) for form in forms_of(stated))


def forms_of(stated: Number) -> tuple[str, ...]:
    if stated.unit == "×":
        return RATIOS
    return ("difference", "points", "relative", "error") if stated.printed.percent else FORMS[:5]


def divides_by_new(stated: Number, new: Number, old: Number) -> bool:
    return Change(old, new, "relative").fits(stated) and not follows(stated, new, old)


def nearest_change(stated: Number, new: Number, old: Number) -> Change:
    """In the form that the stated gain most likely has."""
    forms = [*RATIOS] if stated.unit == "×" else ["difference", "points"]
    forms += ["relative"] if stated.printed.percent else []
    changes = [Change(new, old, form) for form in forms]
    possible = [change for change in changes if change.is_possible]
    return min(possible or [Change(new, old, "difference")], key=lambda change: change.off(stated))
