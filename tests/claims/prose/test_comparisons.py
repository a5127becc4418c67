"""Sentences that compare models: who wins, by how much, and with what p-value."""

import pytest

from metricaudit.claims.doubts import Grade
from tests.claims.reading import DECLARED, claims, statements


def compared(text):
    return statements(text, DECLARED).comparisons


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("SVM outperforms Forest.", [("SVM", "Forest")]),
        ("SVM is better than Forest.", [("SVM", "Forest")]),
        ("SVM is outperformed by Forest.", [("Forest", "SVM")]),
        ("SVM does worse than Forest.", [("Forest", "SVM")]),
        ("SVM has a better recall than Forest.", [("SVM", "Forest")]),
        ("SVM beats Forest and GBM.", [("SVM", "Forest"), ("SVM", "Gradient Boosting")]),
        ("SVM beats Forest, and GBM is slow.", [("SVM", "Forest")]),
        ("Our model beats the baseline.", [("ours", "baseline")]),
        ("SVM is the best model.", [("SVM", None)]),
        ("SVM has the highest F1.", [("SVM", None)]),
        ("SVM outperformed all other models.", [("SVM", None)]),
        ("Compared with SVM, Forest performs better.", [("Forest", "SVM")]),
        ("SVM had its best run on Monday.", []),
        ("SVM is the second best.", []),
        ("SVM trains faster than Forest.", []),
    ],
)
def test_who_wins(text, pairs):
    assert [(comparison.winner, comparison.loser) for comparison in compared(text)] == pairs


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("SVM significantly outperforms Forest (McNemar).", {"significant", "mcnemar"}),
        ("SVM may be slightly better than Forest.", {"hedge"}),
        ("SVM beats Forest. However, the gap is not significant.", {"hedge"}),
        ("The difference between SVM and Forest is significant.", {"significant", "undirected"}),
        ("SVM does not beat Forest.", {"negation"}),
        ("SVM has a lower RMSE than Forest.", {"lower"}),
        ("SVM's recall is higher than Forest's.", {"higher"}),
    ],
)
def test_cues(text, cues):
    [comparison] = compared(text)
    assert comparison.cues == cues


def test_a_comparison_has_its_metric_and_split():
    [comparison] = compared("On the validation set, SVM beats Forest in macro-F1.")
    assert (comparison.reading.metric, comparison.reading.variant, comparison.reading.split) == (
        "f1",
        "macro",
        "validation",
    )
    assert comparison.doubt.grade == Grade.FIRM


@pytest.mark.parametrize(
    "text",
    [
        "SVM beats Forest on rainy days.",
        "SVM has a lower cost than Forest.",
        "Does SVM outperform Forest?",
        "SVM may outperform Forest.",
        "Our hypothesis is that SVM beats Forest.",
        "SVM generalizes better than Forest.",
        "SVM is the best of the linear models.",
    ],
)
def test_a_comparison_of_something_else_is_in_doubt(text):
    [comparison] = compared(text)
    assert comparison.doubt.grade >= Grade.LIKELY


@pytest.mark.parametrize(
    ("text", "number", "metric"),
    [
        ("SVM beats Forest by 3 points of recall.", "3", "recall"),
        ("SVM has a 13.5% lower MAE than Forest.", "13.5%", "mae"),
        ("The F1 of SVM is 0.04 higher than that of Forest.", "0.04", "f1"),
        ("SVM gains +2.2 pp recall over Forest.", "+2.2", "recall"),
    ],
)
def test_difference(text, number, metric):
    [claim] = statements(text, DECLARED).claims
    assert (claim.kind, claim.number.text, claim.reading.metric) == ("difference", number, metric)
    assert (claim.reading.model, claim.against, claim.doubt.grade) == ("SVM", "Forest", Grade.FIRM)


def test_a_difference_from_no_one_is_left_open():
    [claim] = claims("Recall improved by 3 points.", DECLARED, "difference")
    assert (claim.against, claim.doubt.grade) == (None, Grade.FOREIGN)


@pytest.mark.parametrize(
    ("words", "relation", "number"),
    [("p = 0.03", "=", "0.03"), ("p < .001", "<", ".001"), ("p-value of 0.2", "=", "0.2")],
)
def test_p_value(words, relation, number):
    [claim] = statements(f"SVM beats Forest (McNemar, {words}).", DECLARED).claims
    assert (claim.kind, claim.relation, claim.number.text) == ("p_value", relation, number)
    assert (claim.reading.model, claim.against, "mcnemar" in claim.cues) == ("SVM", "Forest", True)


@pytest.mark.parametrize(
    "text", ["Age differs (p = 0.03).", "SVM passes rows (0.05 < p < 0.8) to Forest."]
)
def test_a_p_that_compares_no_models_is_no_claim(text):
    assert statements(text, DECLARED).claims == []
