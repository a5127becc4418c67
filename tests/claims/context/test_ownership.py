import pytest

from tests.claims.reading import DECLARED, statements


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Our previous work reached an F1 of 0.8.", "earlier"),
        ("The previous SVM had an F1 of 0.8.", "maybe-earlier"),
        ("| Model | F1 |\n|-|-|\n| Zeta [12] | 0.8 |", "cited"),
        ("SVM beats Forest (p = 0.01) and GBM (p = 0.02).", "no-pair"),
    ],
)
def test_a_number_that_is_not_surely_this_models(text, doubt):
    assert {claim.doubt.id for claim in statements(text, DECLARED).claims} == {doubt}
