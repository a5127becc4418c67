"""A number as it was printed, and the true values that it may stand for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation
from fractions import Fraction
from functools import cached_property

# Recomputed values are floats, so an exact tie may arrive a few bits off the half.
_FLOAT_NOISE = Fraction(1, 10**12)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_LARGEST_EXPONENT = 40
_MOST_EXTRA_DIGITS = 8


@dataclass(frozen=True)
class Span:
    """The values from `low` up to, but not including, `high`."""

    low: Fraction
    high: Fraction

    def overlaps(self, other: Span) -> bool:
        return self.low < other.high and other.low < self.high


@dataclass(frozen=True)
class Printed:
    text: str
    value: Decimal
    percent: bool = False

    @classmethod
    def parse(cls, text: str) -> Printed | None:
        typed = re.sub(r"\s", "", text).replace("−", "-").replace("–", "-")
        digits = re.sub(r"[×x*·]10\^?", "e", typed.removesuffix("%"))
        is_grouped = _THOUSANDS.fullmatch(digits) and ("." in digits or not typed.endswith("%"))
        digits = digits.replace(",", "" if is_grouped else ".")
        try:
            value = Decimal(digits)
        except InvalidOperation:
            return None
        if "_" in digits or len(digits) > 60:  # Decimal would read 1_0 as ten
            return None
        if not value.is_finite() or abs(value.adjusted()) > _LARGEST_EXPONENT:
            return None
        return cls(text, value, typed.endswith("%"))

    @cached_property
    def decimals(self) -> int:
        return -int(self.value.as_tuple().exponent)

    @property
    def digits(self) -> int:
        """Significant digits: the more there are, the less likely a match by chance."""
        return len(self.value.as_tuple().digits)

    @property
    def is_whole(self) -> bool:
        return self.decimals == 0 and not self.percent

    @property
    def unit(self) -> Fraction:
        return Fraction(10) ** -self.decimals

    def rounds_from(self, actual: float) -> bool:
        if abs(actual - float(self.value)) > 10.0**-self.decimals + abs(actual) * 1e-9:
            return False  # most are far off, and exact arithmetic is slow
        exact = Fraction(actual)
        return abs(exact - Fraction(self.value)) <= self.unit / 2 + abs(exact) * _FLOAT_NOISE

    def truncates_from(self, actual: float) -> bool:
        exact = Fraction(actual) * (1 + _FLOAT_NOISE) * (-1 if self.value.is_signed() else 1)
        return 0 <= exact - abs(Fraction(self.value)) < self.unit

    def span(self, scale: int = 1) -> Span:
        """Every value that rounds or truncates to this one, divided by `scale`."""
        value = Fraction(self.value)
        # Past six digits, single-precision arithmetic shows.
        unit = max(self.unit, abs(value) / 10**6)
        below, above = (unit, unit / 2) if self.value.is_signed() else (unit / 2, unit)
        return Span((value - below) / scale, (value + above) / scale)

    def unlike(self, actual: float, extra_digits: int = 0) -> str:
        """As `like`, with as many more digits as it takes to differ from this number."""
        for digits in range(extra_digits, extra_digits + _MOST_EXTRA_DIGITS):
            if self._rounded(actual, digits) != self.value:
                return self.like(actual, digits)
        return self.like(actual, extra_digits)

    def like(self, actual: float, extra_digits: int = 0) -> str:
        """`actual`, already on this number's scale, written the way this number is."""
        rounded = self._rounded(actual, extra_digits)
        typed = self.text.rstrip("% \u00a0\u202f\u2009")
        if _THOUSANDS.fullmatch(typed) and abs(self.value) >= 1000:
            text = f"{rounded:,f}"
        else:
            text = f"{rounded:e}" if re.search("[eE×]", typed) else f"{rounded:f}"
            text = text.replace(".", ",") if "," in typed else text
        if typed.startswith("."):
            text = text.removeprefix("0")
        return text + self.text[len(typed) :]

    def _rounded(self, actual: float, extra_digits: int) -> Decimal:
        step = Decimal(1).scaleb(-self.decimals - extra_digits)
        return Decimal(f"{actual:.15g}").quantize(step, ROUND_HALF_UP, Context(prec=500))
