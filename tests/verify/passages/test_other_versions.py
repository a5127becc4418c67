"""The predictions have accuracy 0.960, precision 0.571, recall 0.800 and macro-F1 0.823."""

import pytest

from tests.verify.support import accused_in, claims_in, fraud

RIGHT = "- Accuracy: 0.960\n- Precision: 0.571\n- Recall: 0.800\n"
OTHER = "- Accuracy: 0.941\n- Precision: 0.449\n- Recall: 0.740\n"
SAME_RECALL = OTHER.replace("0.740", "0.800")
BY_CLASS = """\
| Class | Precision | Recall | F1 |
|---|---|---|---|
| legitimate | 0.99 | 0.97 | 0.98 |
| fraud | {} | 0.80 | {} |
"""
CANDIDATES = """\
| Model | Accuracy |
|---|---|
| Logistic regression | 0.921 |
| Random forest | 0.941 |
"""

ABOUT_SOMETHING_ELSE = {
    "untuned row": CANDIDATES + "| Random forest (tuned) | 0.960 |\n",
    "untuned row, two digits": CANDIDATES + "| Tuned random forest | 0.96 |\n",
    "tuned later": "The random forest has an accuracy of 0.941.\n\n"
    "After tuning, the random forest has an accuracy of 0.960.",
    "tuned section": f"## Random forest\n\n{OTHER}\n## Tuned random forest\n\n{RIGHT}",
    "one value in common": f"## Random forest\n\n{SAME_RECALL}\n## With SMOTE\n\n{RIGHT}",
    "candidates, then the final model": f"## Comparison\n\n{CANDIDATES}\n## Final model\n\n{RIGHT}",
    "candidates, then results": "## Comparison\n\n| Model | Accuracy | Precision |\n|---|---|---|\n"
    f"| SVM | 0.921 | 0.401 |\n| Random forest | 0.941 | 0.449 |\n\n## Results\n\n{RIGHT}",
    "before and after": "| Metric | Before | After |\n|-|-|-|\n| Accuracy | 0.941 | 0.960 |\n",
    "from and to": "Accuracy rose from 0.941 to 0.960.",
    "numbered experiments": f"## Experiment 1\n\n{OTHER}\n## Experiment 2\n\n{RIGHT}",
    "numbered runs": f"Run 1:\n\n{OTHER}\nRun 2:\n\n{RIGHT}",
    "two lists, no words": f"## Results\n\n{OTHER}\nAnd then:\n\n{RIGHT}",
    "cross-validation beside test": "| Model | CV accuracy | Test accuracy |\n|---|---|---|\n"
    "| Random forest | 0.941 | 0.960 |\n",
    "cross-validation section": f"## Cross-validation\n\n{OTHER}\n## Results\n\n{RIGHT}",
    "another data set": f"## Results\n\n{RIGHT}\n## Results on PaySim\n\n{OTHER}",
    "other metrics on another data set": f"## Results\n\n{RIGHT}\n## External cohort\n\n"
    "- MCC: 0.412\n- Specificity: 0.902\n",
    "a subset": f"## Results\n\n{RIGHT}\nFor amounts over $500:\n\n{OTHER}",
    "another threshold": f"## Results\n\n{RIGHT}\n## Cost-sensitive policy\n\n{OTHER}",
    "a validation figure taken up again": "| Validation accuracy |\n|---|\n| 0.941 |\n\n"
    "## Discussion\n\nAn accuracy of 0.941 is high.",
    "only the area in common": "## Random forest\n\n- ROC-AUC: 0.884\n- Recall: 0.740\n\n"
    "## Optimised for cost\n\n- Recall: 0.800\n",
    "a bound under unknown words": "## Lessons from rival teams\n\nAccuracy is above 0.98.",
    "short values in common": f"## Default settings\n\n{BY_CLASS.format('0.51', '0.62')}\n"
    f"## With SMOTE\n\n{BY_CLASS.format('0.57', '0.67')}",
    "a second evaluation": "Accuracy is 0.960. Accuracy is 0.941.",
    "a printout of other rows": """
```
              precision    recall  f1-score   support

           0       0.97      0.93      0.95      3800
           1       0.25      0.45      0.32       200

    accuracy                           0.91      4000
```
""",
}

WRONG = {
    "abstract": f"## Abstract\n\nThe accuracy is 0.941.\n\n## Results\n\n{RIGHT}",
    "abstract with unknown words": "## Abstract\n\nWe present a detector of card fraud. "
    f"On the test set it has an accuracy of 0.941.\n\n## Results\n\n{RIGHT}",
    "conclusion": f"## Results\n\n{RIGHT}\n## Conclusion\n\nOur model has an accuracy of 0.941.",
    "misquoted below": f"## Results\n\n{RIGHT}\nThe random forest has an accuracy of 0.941.",
    "one slip under unknown words": f"## Results\n\n{RIGHT}\n## Executive takeaways\n\n"
    + RIGHT.replace("0.960", "0.941"),
    "the only result, under unknown words": "## Card payments\n\nThe accuracy is 0.941.",
    "a validation figure given as a test result": "The validation accuracy is 0.941.\n\n"
    "The test accuracy is 0.941.",
    "a split that the neighbours settle": "We chose the model by cross-validation.\n\n"
    + RIGHT.replace("0.960", "0.941"),
    "a row whose neighbours match": "## Morning round\n\n| Model | Accuracy |\n|---|---|\n"
    "| Majority baseline | 0.950 |\n| Random forest | 0.941 |\n\n"
    "## Notes\n\n- The random forest has an accuracy of 0.960.",
    "table against the text": f"## Summary\n\nThe accuracy is 0.960.\n\n## Results\n\n{CANDIDATES}",
}


@pytest.mark.parametrize("name", ABOUT_SOMETHING_ELSE)
def test_a_number_about_something_else_is_not_accused(project, name):
    assert accused_in(project, ABOUT_SOMETHING_ELSE[name], fraud(project)) == []


@pytest.mark.parametrize("name", WRONG)
def test_a_slip_is_still_caught(project, name):
    assert accused_in(project, WRONG[name], fraud(project)) == ["0.941"]


def test_a_report_that_is_wrong_throughout_is_caught(project):
    report = f"## Card payments\n\n{OTHER}"
    assert accused_in(project, report, fraud(project)) == ["0.941", "0.449", "0.740"]


@pytest.mark.parametrize("name", ["another data set", "untuned row", "tuned later"])
def test_an_error_is_lowered_to_one_warning_and_never_to_silence(project, name):
    claim = claims_in(project, ABOUT_SOMETHING_ELSE[name], fraud(project))["0.941"]
    assert claim["verdict"] == "unchecked"
    rules = [finding["rule"] for finding in project.check()["findings"]]
    assert rules.count("doubtful-number") == 1
