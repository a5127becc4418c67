import re

import pytest

from metricaudit.core.source import Source
from metricaudit.documents.text import Origin, Text


def origin(content):
    return Origin(Source.at("report.txt"), content)


def span(location):
    return location.line, location.column, location.end_line, location.end_column


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_and_columns_count_from_one_and_the_end_is_exclusive(ending):
    text = origin(f"first{ending}né 0.91").text()
    assert span(text.locate(len(text.value) - 4)) == (2, 4, 2, 8)


def test_positions_survive_slicing_joining_and_removal():
    text = origin("  a **0.9**1\nb 0.25 ").text().without(re.compile(r"\*")).strip()
    swapped = Text.join(reversed(list(text.lines())), " ")
    assert swapped.value == "b 0.25 a 0.91"
    assert span(swapped.locate(2, 6)) == (2, 3, 2, 7)
    assert span(swapped.locate(9, 13)) == (1, 7, 1, 13)


def test_a_location_leaves_out_what_came_from_far_away():
    file = origin("91.5" + "\n" * 500 + "%")
    assert span(Text.join([file.text(0, 4), file.text(504)]).locate()) == (1, 1, 1, 5)


@pytest.mark.parametrize(("typed", "raised"), [("2", "²"), ("-3", "⁻³"), ("th", "th")])
def test_only_digits_are_raised(typed, raised):
    assert origin(typed).text().raised().value == raised


def test_a_subscript_joins_a_name_but_not_a_number():
    assert [origin("1").text().lowered(before).value for before in ("F", "0.8")] == ["1", " 1"]
