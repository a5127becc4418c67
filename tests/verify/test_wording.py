"""Each kind of wording, with its right value and with a wrong one.

The predictions have TP 40, FN 10, FP 30 and TN 920: accuracy 0.960, recall 0.800, precision 0.571.
"""

import re

import numpy as np
import pytest
from sklearn import metrics as sk

from tests.support import table
from tests.verify.support import claims_in, fraud, prices, two_models, verdicts_in

OURS = [
    ("After hyperparameter tuning, the random forest reached an accuracy of {}.", "0.960", "0.931"),
    ("In this thesis, the random forest has a recall of {}.", "0.800", "0.740"),
    ("In our paper, the random forest has a recall of {}.", "0.800", "0.740"),
    ("The random forest achieves a state-of-the-art recall of {}.", "0.800", "0.740"),
    ("The random forest met our goal, reaching {} recall.", "80.0%", "74.0%"),
    ("The requirement is met: the recall is {}.", "0.800", "0.740"),
    ("## Results (test set, seed 42)\n\nRecall: {}", "0.800", "0.740"),
    (
        "Search:\n\n- 3-fold cross-validation, F1 scoring\n\n## End\n\n- Recall: {}",
        "0.800",
        "0.740",
    ),
    ("The recall of class fraud is {}.", "0.800", "0.740"),
    ("The random forest labels {} of the test cases correctly.", "96.0%", "93.1%"),
    ("The random forest misclassifies {} of the test cases.", "4.0%", "6.9%"),
    ("The random forest detects {} of the frauds.", "80%", "74%"),
    ("The random forest correctly classified {} out of 1,000 test cases.", "960", "931"),
    ("![](https://img.shields.io/badge/Macro--F1%20score-{}-green)", "0.823", "0.791"),
    ("The model is {} sensitive.", "80%", "74%"),
    ("Recall, computed on the test set, is {}.", "0.800", "0.740"),
    ("| Metric | Score |\n|---|---|\n| Accuracy | {}+ |", "0.95", "0.98"),
    (
        "| Model | Pretrained | Recall |\n|---|---|---|\n| Random Forest | No | {} |",
        "0.800",
        "0.740",
    ),
    ("| Model | Recall |\n|---|---|\n| Random Forest (tuned) | {} |", "0.800", "0.740"),
    ("| Metric | Observed figure |\n|---|---|\n| Recall | {} |", "0.800", "0.740"),
    (
        "| Model | Support | Confidence | Recall |\n|---|---|---|---|\n| Ours | | 0.93 | {} |",
        "0.800",
        "0.740",
    ),
    (
        "## Set-up\n\nHyperparameter tuning: recall was 0.52 at first.\n\n## Results\n\n"
        "| Model | Recall |\n|---|---|\n| Random Forest | {} |",
        "0.800",
        "0.740",
    ),
    ("The classes are legitimate and fraud.\n\n- False positives: {}", "30", "10"),
    ("The majority baseline has a recall of 0. The model has a recall of {}.", "0.800", "0.740"),
]
PERHAPS_OURS = [
    ("The recall for the elderly is {}.", "qualifier"),
    ("The random forest has an encouraging recall of {}.", "qualifier"),
    ("We shuffled the labels as a check. Recall was {}.", "follows-on"),
    ("## Ablation\n\nRecall is {}.", "tuning"),
    ("## Results on PaySim\n\nRecall is {}.", "qualifier"),
    ("| Model | Recall |\n|---|---|\n| BoostNet | {} |", "undeclared-model"),
    ("| When | Recall |\n|---|---|\n| Peak hours | {} |", "qualifier"),
    ("| Inputs | Recall | Note |\n|---|---|---|\n| No weather | {} | Same F1 |", "qualifier"),
    ("If we keep scores of at least 0.55, recall is {}.", "qualifier"),
]
NO_RESULTS = [
    "Only 1 class falls below an F1 of 0.70.",
    "Costs:\n\n- False negative = $5,000",
    "- **Recall (60%):** catches frauds\n- **Stability (40%):** holds up",
    "We rank models by 0.7 × recall + 0.3 × precision.",
    "Success requires accuracy ≥ 0.78 (we hope), recall ≥ 0.95.",
    "The model gets ~3 out of 4 cases right.",
    "We drop columns with 90% missing values.",
]


@pytest.mark.parametrize(("report", "right", "wrong"), OURS)
def test_our_result_is_verified_or_an_error(project, report, right, wrong):
    manifest = fraud(project)
    assert verdicts_in(project, report.format(right), manifest)[right] == "verified"
    assert verdicts_in(project, report.format(wrong), manifest)[wrong] == "mismatch"


@pytest.mark.parametrize(("report", "doubt"), PERHAPS_OURS)
def test_what_may_be_our_result_is_verified_or_doubted(project, report, doubt):
    manifest = fraud(project)
    assert verdicts_in(project, report.format("0.800"), manifest)["0.800"] == "verified"
    claim = claims_in(project, report.format("0.740"), manifest)["0.740"]
    assert (claim["verdict"], claim["doubt"], claim["recomputed"]) == ("unchecked", doubt, 0.8)


@pytest.mark.parametrize("report", NO_RESULTS)
def test_what_reports_nothing_is_no_claim(project, report):
    assert verdicts_in(project, report, fraud(project)) == {}


@pytest.mark.parametrize(("report", "doubt"), PERHAPS_OURS)
def test_each_remedy_can_be_pasted(project, report, doubt):
    claims_in(project, report.format("0.740"), fraud(project))
    [finding] = project.check("--select", "doubtful-number")["findings"]
    comments = re.findall(r"`(<!--.*?-->)`", finding["help"])
    assert comments
    for comment in comments:
        project.write("report.md", report.format(f"0.740 {comment}"))
        findings = project.check("--select", "doubtful-number,wrong-number")["findings"]
        left = [finding["rule"] for finding in findings if not finding["waived"]]
        assert left == ([] if "ignore" in comment else ["wrong-number"])


@pytest.mark.parametrize(
    "report",
    [
        "On the test set it is usually right, but it identified only 1 of the 8 odd cases.",
        "Accuracy is 0.960, and a naive rule that expects 82% legitimate does well too.",
        "The ROC-AUC rose from 0.70 to 0.81 (95% CI 0.77 to 0.85) on another cohort.",
    ],
)
def test_a_number_that_may_be_about_something_else_is_not_accused(project, report):
    verdicts = verdicts_in(project, report, fraud(project))
    assert verdicts
    assert not {"mismatch", "impossible"} & set(verdicts.values())


def test_a_row_beside_the_one_that_matches_is_about_something_else(project):
    report = "| Group | Recall |\n|---|---|\n| Overall | 0.800 |\n| Women | 0.740 |"
    assert claims_in(project, report, fraud(project))["0.740"]["doubt"] == "other-row"


def test_right_numbers_show_that_unknown_words_change_nothing(project):
    report = "At the clinic, accuracy is 0.960, precision is 0.571 and recall is 0.740."
    assert verdicts_in(project, report, fraud(project))["0.740"] == "mismatch"


@pytest.mark.parametrize(
    "report",
    [
        "We tried an SVM and a random forest. The former has {1} accuracy and the latter {0}.",
        "We report accuracy. The SVM and the random forest reach {1} and {0}, respectively.",
        "Compared with the SVM, the random forest improves accuracy from {1} to {0}.",
        "The SVM is less accurate than the random forest ({1} vs. {0}).",
        "We tested both, and their accuracies were {0} (random forest) and {1} (SVM).",
        "- SVM: {1} accuracy\n- Random Forest: {0}",
    ],
)
def test_two_models_scores_cannot_be_swapped(project, report):
    models = two_models(project)
    texts = [f"{sk.accuracy_score(models.y, s >= 0.5):.1%}" for s in (models.forest, models.svm)]
    right = verdicts_in(project, report.format(*texts), models.manifest)
    assert right == dict.fromkeys(texts, "verified")
    assert (
        "verified"
        not in verdicts_in(project, report.format(*texts[::-1]), models.manifest).values()
    )


@pytest.mark.parametrize("join", [" and", ", and"])
def test_a_metric_after_a_list_names_every_figure_in_it(project, join):
    report = f"It has 91.1%, 92.2%{join} 96.0% accuracy on the training, validation and test sets."
    claims = claims_in(project, report, fraud(project))
    assert {text: claim["split"] for text, claim in claims.items()} == {
        "91.1%": "train",
        "92.2%": "validation",
        "96.0%": "test",
    }


def test_errors_in_plain_words(project):
    model = prices(project)
    mae, r2 = (
        sk.mean_absolute_error(model.y, model.predicted),
        sk.r2_score(model.y, model.predicted),
    )
    report = (
        f"On average, the predictions are off by {mae:.1f} euros.\n\n"
        f"The model explains {r2:.0%} of the variance."
    )
    claims = claims_in(project, report, model.manifest).values()
    assert [(c["metric"], c["verdict"]) for c in claims] == [
        ("mae", "verified"),
        ("r2", "verified"),
    ]


def test_entity_f1_is_not_held_against_token_tags(project):
    project.write("t.csv", table(y_true=["O", "B-X", "I-X", "O"], y_pred=["O", "B-X", "O", "O"]))
    manifest = "task: multiclass\npredictions: [{file: t.csv}]\n"
    assert (
        claims_in(project, "The micro-F1 is 0.10.", manifest)["0.10"]["doubt"] == "other-definition"
    )


def test_a_mean_over_series(project):
    errors = np.array([1, 1, 3, 3])
    project.write("t.csv", table(y_true=[9] * 4, y_pred=9 + errors, series=list("aabb")))
    manifest = "task: regression\ncolumns: {group: series}\npredictions: [{file: t.csv}]\n"
    claim = claims_in(project, "The mean RMSE is 2.00.", manifest)["2.00"]
    assert (claim["verdict"], claim["basis"]) == ("verified", "the mean over groups")
