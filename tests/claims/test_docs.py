"""The examples in docs/reports.md are read as the page says."""

import re

import pytest

from tests.claims.reading import claims, is_firm, statements, values
from tests.support import REPOSITORY

PAGE = (REPOSITORY / "docs" / "reports.md").read_text(encoding="utf-8")


def examples(header):
    lines = PAGE.split(f"| Text | {header} |\n")[1].split("\n\n")[0].splitlines()[1:]
    return [re.fullmatch(r"\| `(.*?)` \| (.*) \|", line).groups() for line in lines]


@pytest.mark.parametrize(("text", "expected"), examples("Read as"))
def test_what_is_read(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(("text", "expected"), examples("Kind | Numbers"))
def test_other_kinds(text, expected):
    kind, numbers = expected.strip("`").split("` | ")
    assert ", ".join(claim.number.text for claim in claims(text, kind=kind)) == numbers


@pytest.mark.parametrize("text", [text for text, _ in examples("Why")])
def test_what_is_not_a_claim(text):
    assert statements(text).claims == []


@pytest.mark.parametrize(("text", "expected"), examples("Doubt and grade"))
def test_grades(text, expected):
    [claim] = claims(text)
    assert f"`{claim.doubt.id}`, {claim.doubt.grade.name.lower()}" == expected


def test_pins_in_comments():
    found = claims(PAGE.split("```markdown\n")[1].split("```")[0])
    assert all(map(is_firm, found))
    assert [
        (claim.reading.model, claim.reading.split, claim.reading.variant) for claim in found
    ] == [
        ("SVM", "validation", None),
        (None, None, "macro"),
        (None, None, "macro"),
    ]
