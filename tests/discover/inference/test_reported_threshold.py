"""With scores alone. Recall is 0.9 up to a threshold of 0.4, then 0.8 up to 0.6."""

import pytest

from tests.support import table

TRUTH = [1] * 50 + [0] * 50
SCORES = [0.6] * 40 + [0.4] * 5 + [0.1] * 5 + [0.6] * 10 + [0.4] * 15 + [0.1] * 25


@pytest.mark.parametrize(
    ("report", "verdicts"),
    [
        ("Recall is 0.80 and accuracy is 0.77.", ["verified", "mismatch"]),
        ("Accuracy is 0.77.", ["mismatch"]),
        ("We use a threshold of 0.3.\n\n# Results\n\nRecall is 0.90.", ["verified"]),
        ("We use a threshold of 0.3.\n\n# Results\n\nRecall is 0.77.", ["mismatch"]),
        ("We use a threshold of 0.5.\n\n# Results\n\nRecall is 0.90.", ["mismatch"]),
        # Right at a threshold that the report does not give.
        ("Recall is 0.90 and accuracy is 0.70.", ["unchecked", "unchecked"]),
    ],
)
def test_the_stated_or_the_usual_threshold_is_tried(project, report, verdicts):
    project.write("test.csv", table(y_true=TRUTH, y_score=SCORES))
    project.write("report.md", report)
    result = project.check("report.md", "--predictions", "test.csv")
    assert [claim["verdict"] for claim in result["claims"]] == verdicts
    is_guessed = any("the threshold is" in notice for notice in result["notices"])
    assert is_guessed == ("unchecked" not in verdicts)
