import pytest

from tests.claims.reading import values


@pytest.mark.parametrize(
    ("text", "differences", "results"),
    [
        ("We gain 3.2% in recall and 7.5% in precision.", "recall 3.2%; precision 7.5%", ""),
        ("It wins by 3% in recall and 92% in accuracy is reached.", "recall 3%", "accuracy 92%"),
        ("Recall rose by 4% (3-5% at 95% CI) and 7%.", "recall 4%; recall 7%", ""),
        ("This yields 0.029 Dice score improvement.", "dice 0.029", ""),
        ("A recall of 0.73 is 0.01 and 0.02 lower.", "recall 0.01; recall 0.02", "recall 0.73"),
        ("The improvement on hard data is up to 17% in accuracy.", "accuracy 17%", ""),
    ],
)
def test_a_gain_is_no_result(text, differences, results):
    assert (values(text, kind="difference"), values(text)) == (differences, results)
