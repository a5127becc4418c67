import pytest

from metricaudit.core.reading import Reading
from tests.claims.reading import claims, statements, values


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("F1@0.3 is 0.71.", Reading("f1", threshold=0.3)),
        ("The top-5 error is 8.2%.", Reading("error_rate").with_params(k=5)),
        ("Recall@k is 0.7.", Reading("recall_at_k")),
        ("Accuracy (k=5) is 0.9.", Reading("accuracy")),
        ("F1 (average=macro): 0.8", Reading("f1", "macro")),
        ("Precision at the chosen threshold: 0.51", Reading("precision")),
    ],
)
def test_what_a_name_carries(text, reading):
    assert [claim.reading for claim in claims(text)] == [reading]


def test_a_threshold_in_a_name_is_stated():
    assert statements("F1@0.3 is 0.71.").stating("threshold")


def test_a_dash_after_a_name_is_no_minus():
    assert values("Accuracy -90.6%") == "accuracy 90.6%"
