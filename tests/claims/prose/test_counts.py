"""Sizes, class counts, shares and errors that a sentence states."""

from decimal import Decimal

import pytest

from tests.claims.reading import DECLARED, claims, is_firm, values


def counts(text):
    return [
        (claim.reading.metric, claim.reading.label, claim.reading.split, claim.number.text)
        for claim in claims(text, DECLARED, "count")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The test set has 1,000 rows.",
        "The test set has 1,000.",
        "We score 1,000 test images.",
        "Test set size: 1,000",
        "We keep 1,000 rows for testing.",
    ],
)
def test_size(text):
    assert counts(text) == [("examples", None, "test", "1,000")]
    assert is_firm(claims(text, DECLARED, "count")[0])


@pytest.mark.parametrize(
    "classes",
    [
        "50 frauds and 950 legitimate",
        "50 of them fraud and 950 legitimate",
        "50 of class fraud and 950 of class legitimate",
    ],
)
def test_classes(classes):
    assert counts(f"The test set has 1,000 rows: {classes}.") == [
        ("examples", None, "test", "1,000"),
        ("support", "1", "test", "50"),
        ("support", "0", "test", "950"),
    ]


@pytest.mark.parametrize("cats", [": 40 cats", ", 40 of them cats"])
def test_classes_that_no_manifest_names_are_known_by_their_sum(cats):
    assert counts(f"There are 100 test images{cats} and 60 dogs.")[1:] == [
        ("support", "cats", "test", "40"),
        ("support", "dogs", "test", "60"),
    ]


def test_share():
    assert counts("In the test set, 5% of the rows are fraud.") == [("share", "1", "test", "5%")]


@pytest.mark.parametrize(
    "text", ["TP = 40, FN = 10", "There are 40 true positives and 10 false negatives."]
)
def test_cells(text):
    assert values(text, kind="count") == "tp 40; fn 10"


@pytest.mark.parametrize(
    "text",
    [
        "There are 9 test images per species.",
        "Each class has 100 test images.",
        "It confused 2 out of 9 test images.",
        "The model misclassified 12 test images.",
        "We show 12 test images that are blurred.",
        "The data has 492 frauds.",
        "It raises 40 false alarms per day.",
    ],
)
def test_what_may_count_a_part_cannot_be_accused(text):
    [count] = claims(text, DECLARED, "count")
    assert not is_firm(count)


@pytest.mark.parametrize(
    "text",
    ["We assume a 10:1 false negative cost.", "The training and test sets have 800 and 200."],
)
def test_no_count(text):
    assert counts(text) == []


def test_a_span_of_time_is_no_size():
    assert counts("The models are scored on a 1-year test set.") == []


def test_8_of_10_is_an_approximate_recall():
    [claim] = claims("It catches 8 of 10 frauds.", DECLARED)
    assert (claim.reading.metric, claim.reading.label) == ("recall", "1")
    assert (claim.number.value, claim.relation) == (Decimal("0.8"), "~")
    assert counts("It catches 8 of 10 frauds.") == []


def test_40_of_the_50_is_two_counts():
    assert counts("It catches 40 of the 50 frauds.") == [
        ("tp", "1", None, "40"),
        ("support", "1", None, "50"),
    ]
