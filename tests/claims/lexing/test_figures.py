"""What belongs to a number: its relation, unit, spread and interval."""

from decimal import Decimal

import pytest

from tests.claims.reading import claims, statements, values


@pytest.mark.parametrize(
    ("text", "relations"),
    [
        ("Recall is about 73%.", ["~"]),
        ("Recall ~0.66", ["~"]),
        (r"Recall is $\sim 81\%$.", ["~"]),
        ("AUC is above 0.7.", [">"]),
        ("AUC is 0.7 or higher.", [">"]),
        ("MAE stays under 3.5.", ["<"]),
        ("AUC is not higher than 0.96.", ["<"]),
        ("It has 72-75% accuracy.", [">", "<"]),
        ("Accuracy is 80 to 85%.", [">", "<"]),
        ("F1 is between 0.6 and 0.7.", [">", "<"]),
    ],
)
def test_a_bound_is_never_a_point(text, relations):
    assert [claim.relation for claim in claims(text)] == relations


def test_both_ends_of_a_range_are_percentages():
    assert [claim.number.percent for claim in claims("It has 72-75% accuracy.")] == [True, True]


@pytest.mark.parametrize(
    "figure",
    [
        "0.81 ± 0.03",
        "0.81 +/- 0.03",
        "0.81 (0.03)",
        "0.81 (+/- 0.03)",
        r"$0.81_{\pm 0.03}$",
        "0.81 (Std. Dev: 0.03)",
        "0.81, SD 0.03",
    ],
)
def test_a_spread_belongs_to_its_value(figure):
    value, spread = statements(f"F1 is {figure}.").claims
    assert (value.kind, value.number.text, value.reading.split) == ("metric", "0.81", None)
    assert (spread.kind, spread.number.text, spread.of) == ("spread", "0.03", value)


@pytest.mark.parametrize(
    ("figure", "level"),
    [
        ("0.81 (95% CI 0.77–0.85)", 0.95),
        ("0.81 (90% CI, 0.77 to 0.85)", 0.9),
        ("0.81, 95% confidence interval [0.77, 0.85]", 0.95),
        ("0.81 [0.77, 0.85]", None),
    ],
)
def test_an_interval_belongs_to_its_value(figure, level):
    value, low, high = statements(f"AUC is {figure}.").claims
    assert value.level == level
    assert [(claim.kind, claim.number.text, claim.of) for claim in (low, high)] == [
        ("interval", "0.77", value),
        ("interval", "0.85", value),
    ]
    assert "low" in low.cues and "high" in high.cues


def test_a_value_given_twice_is_not_a_spread():
    assert values("Recall is 0.64 (64%).") == "recall 0.64; recall 64%"


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("MAE is 4.2 years.", "4.2", "years"),
        ("MAE is 485 kg/ha.", "485", "kg"),
        ("MAE is 18,240.", "18240", None),
        ("MAE is 17,35.", "17.35", None),
        ("MAE is 2.5 × 10⁻³.", "0.0025", None),
        ("MAE is 1.234,5.", "1234.5", None),
        ("MAE is 1\u00a0234,5.", "1234.5", None),
        ("MAE is ０.９１.", "0.91", None),
        ("MAE: 0. 1199", "0.1199", None),
    ],
)
def test_value_and_unit(text, value, unit):
    [claim] = claims(text)
    assert (claim.number.value, claim.unit) == (Decimal(value), unit)


@pytest.mark.parametrize(
    "text", ["The RMSE is 27 202 612 €.", "| Model | RMSE |\n|---|---|\n| Ridge | 27 202 612 |"]
)
def test_plain_spaces_part_thousands_where_nothing_else_is_possible(text):
    assert [claim.number.value for claim in claims(text)] == [27202612]
