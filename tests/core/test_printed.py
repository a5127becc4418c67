from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metricaudit.core.printed import Printed


@pytest.mark.parametrize(
    ("text", "value", "decimals", "digits"),
    [
        ("0.80", "0.8", 2, 2),
        ("0.8", "0.8", 1, 1),
        (".913", "0.913", 3, 3),
        ("0,913", "0.913", 3, 3),
        ("−0.05", "-0.05", 2, 1),
        ("96.0 %", "96", 1, 3),
        ("91,250%", "91.25", 3, 5),
        ("1,200", "1200", 0, 4),
        ("12,34,567.5", "1234567.5", 1, 8),
        ("1.2e-3", "0.0012", 4, 2),
        ("1.20 × 10^-3", "0.0012", 5, 3),
    ],
)
def test_digits_are_data(text, value, decimals, digits):
    number = Printed.parse(text)
    assert (number.value, number.decimals, number.digits) == (Decimal(value), decimals, digits)
    assert number.percent == ("%" in text)


@pytest.mark.parametrize("text", ["", "high", "nan", "inf", "1.2.3", "1e999", "1_0", "9" * 99])
def test_what_is_no_number(text):
    assert Printed.parse(text) is None


@pytest.mark.parametrize(
    ("text", "actual", "rounds", "truncates"),
    [
        ("0.8", 0.83, True, True),
        ("0.80", 0.83, False, False),
        ("0.44", 0.435, True, False),
        ("0.44", 0.4349, False, False),
        ("0.44", 0.449, False, True),
        ("0.44", 0.45, False, False),
        ("0.12", 1 / 8, True, True),
        ("0.13", 1 / 8, True, False),
        ("0.29", 29 / 100, True, True),  # as a float, a little under 0.29
        ("-0.44", -0.449, False, True),
        ("-0.44", -0.431, False, False),
        ("0.00", -0.004, True, False),
    ],
)
def test_rounding_ties_and_truncation(text, actual, rounds, truncates):
    number = Printed.parse(text)
    assert (number.rounds_from(actual), number.truncates_from(actual)) == (rounds, truncates)


@settings(derandomize=True, deadline=None)
@given(st.integers(-2000, 2000), st.integers(1, 2000), st.integers(0, 4))
def test_any_ratio_passes_rounded_or_truncated(right, total, decimals):
    def printed(rounding):
        exact = Decimal(right) / total
        return Printed.parse(str(exact.quantize(Decimal(10) ** -decimals, rounding)))

    assert printed(ROUND_HALF_UP).rounds_from(right / total)
    assert printed(ROUND_HALF_DOWN).rounds_from(right / total)
    assert printed(ROUND_DOWN).truncates_from(right / total)


def test_a_span_runs_from_the_half_below_to_the_next_digit():
    span = Printed.parse("44%").span(100)
    assert (span.low, span.high) == (Fraction(435, 1000), Fraction(45, 100))
    assert span.overlaps(Printed.parse("0.449").span())
    assert not span.overlaps(Printed.parse("0.46").span())


@pytest.mark.parametrize(
    ("text", "actual", "expected"),
    [
        ("0.96", 0.8227, "0.82"),
        ("0.96", 0.825, "0.83"),
        (".96", 0.8, ".80"),
        ("96,1 %", 82.27, "82,3 %"),
        ("1,200", 15300.4, "15,300"),
        ("1.2e-3", 0.00456, "4.6e-3"),
    ],
)
def test_a_correction_keeps_the_style(text, actual, expected):
    assert Printed.parse(text).like(actual) == expected


@pytest.mark.parametrize(
    ("text", "actual", "shown"),
    [("1", 0.96, "0.96"), ("100%", 99.96, "99.96%"), ("0.90", 0.85, "0.85"), ("3", 3, "3")],
)
def test_a_differing_value_never_reads_as_the_claim(text, actual, shown):
    assert Printed.parse(text).unlike(actual) == shown
