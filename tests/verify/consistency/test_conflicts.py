"""Each trigger of `impossible-number`, beside a twin that is possible."""

import pytest

from tests.verify.support import accused_in, claims_in, fraud, verdicts_in

CLASSES = "The test set has 50 positives and 950 negatives. "
PRINTOUT = """
    ```
                  precision    recall  f1-score   support

             cat       {precision}      0.80      {f1}        50
             dog       0.70      0.70      0.70        30
             fox       0.50      0.60      0.55        20

        accuracy                           {accuracy}       {total}
       macro avg       {macro}      0.70      0.69       {total}
    weighted avg       {weighted}      0.73      0.74       {total}
    ```
"""
SOUND = {
    "precision": "0.87",
    "f1": "0.83",
    "accuracy": "0.73",
    "total": "100",
    "macro": "0.69",
    "weighted": "0.74",
}
MATRIX = """
    | | Predicted negative | Predicted positive |
    |---|---|---|
    | Actual negative | 920 | 30 |
    | Actual positive | 10 | 40 |

"""

# A report, the number that cannot stand in it, one that can, and the arithmetic.
CASES = [
    (
        CLASSES + "Precision is 0.57, recall is 0.80 and macro-F1 is {}.",
        ("0.72", "0.82"),
        "no confusion matrix with 50 positive and 950 negative examples gives it together with "
        "precision 0.57 and recall 0.80, which allow 0.82",
    ),
    (
        "Recall is {} (support 60).",
        ("0.44", "0.43"),
        "with 60 examples, recall can be 0.43 or 0.45",
    ),
    ("Recall is {} on the 60 positive examples.", ("0.44", "0.45"), "with 60 examples"),
    (
        "The model has an MSE of {} and an MAE of 70.",
        ("90", "9000"),
        "it cannot be under MAE 70 squared, which is 4900",
    ),
    (
        "Sensitivity is 0.95, specificity is 0.90 and balanced accuracy is {}.",
        ("0.91", "0.92"),
        "it is the mean of sensitivity 0.95 and specificity 0.90, which is 0.925",
    ),
    ("The accuracy is {}.", ("104.2%", "94.2%"), "accuracy cannot be over 100%"),
    ("The macro-F1 is {}.", ("1.12", "0.12"), "F1 cannot be over 1"),
    ("R² = {}", ("1.04", "-1.04"), "R² cannot be over 1"),
    ("MCC = {}", ("-1.3", "-0.3"), "MCC cannot be under -1"),
    ("RMSE = {}", ("-3.2", "3.2"), "RMSE cannot be under 0"),
    (
        "The test set has 40 examples. The test accuracy is {}.",
        ("93.7%", "92.5%"),
        "with 40 examples, accuracy can be 92.5% or 95.0%",
    ),
    (
        "Precision is 0.60, recall is 0.80 and F1 is {}.",
        ("0.75", "0.69"),
        "precision 0.60 and recall 0.80 give an F1 of at most 0.69",
    ),
    (
        "| Class | Precision | Recall | F1 |\n|---|---|---|---|\n| spam | 0.60 | 0.80 | {} |\n",
        ("0.64", "0.69"),
        "precision 0.60 and recall 0.80 give an F1 of 0.69",
    ),
    (
        "Micro precision is 89.62%, micro recall is 52.58% and micro-F1 is {}.",
        ("66.10%", "66.26%"),
        "precision 89.62% and recall 52.58% give an F1 of 66.28%",
    ),
    (
        "Macro precision is 0.90, macro recall is 0.80 and macro-F1 is {}.",
        ("0.62", "0.75"),
        "precision 0.90 and recall 0.80 give an F1 of at least 0.70",
    ),
    (
        "This is a binary task. Sensitivity is 0.80, specificity is 0.90 and accuracy is {}.",
        ("0.94", "0.88"),
        "it must lie between sensitivity 0.80 and specificity 0.90",
    ),
    (
        "Specificity is 0.90 and the false-positive rate is {}.",
        ("0.15", "0.10"),
        "it is 1 − specificity 0.90, which is 0.10",
    ),
    (
        "TP = 40, FN = 10, FP = 30, TN = 920, precision = {}",
        ("0.62", "0.57"),
        "the confusion counts printed with it give 0.57",
    ),
    (
        MATRIX + "    The accuracy is {}.",
        ("0.98", "0.96"),
        "the confusion counts printed with it give 0.96",
    ),
    ("The RMSE is {} and the MAE is 4.5.", ("3.9", "4.5"), "it cannot be under MAE 4.5"),
    ("The RMSE is 3.0 and the MSE is {}.", ("12.0", "9.2"), "RMSE 3.0 squared is 9.0"),
    (
        "The ROC-AUC is {} (95% CI 0.77 to 0.85).",
        ("0.89", "0.81"),
        "it lies outside its own interval, 0.77 to 0.85",
    ),
    (
        "The test set has 5,000,000 positives and 5,000,000 negatives. "
        "Precision is 0.8001, recall is 0.6001 and MCC is {}.",
        ("0.4702", "0.4649"),
        "no confusion matrix with 5,000,000 positive and 5,000,000 negative examples",
    ),
    (
        "This is a binary task. The test set has 1,000 examples, with 50 positives. "
        "Precision is 0.57, recall is 0.80 and accuracy is {}.",
        ("0.90", "0.96"),
        "no confusion matrix with 50 positive and 950 other examples",
    ),
]


@pytest.mark.parametrize(("report", "texts", "arithmetic"), CASES)
def test_a_trigger_and_its_twin(project, report, texts, arithmetic):
    impossible, possible = texts
    claims = claims_in(project, report.format(impossible))
    assert [text for text, claim in claims.items() if claim["verdict"] != "unchecked"] == [
        impossible
    ]
    assert claims[impossible]["verdict"] == "impossible"
    assert arithmetic in claims[impossible]["reason"]
    assert accused_in(project, report.format(possible)) == []


@pytest.mark.parametrize(
    ("changes", "blamed", "arithmetic"),
    [
        ({"macro": "0.77"}, "0.77", "the macro average of the classes' precision is 0.69"),
        ({"weighted": "0.79"}, "0.79", "the weighted average of the classes' precision is 0.75"),
        ({"accuracy": "0.78"}, "0.78", "the weighted average of the classes' recall is 0.73"),
        ({"total": "120"}, "120", "the supports add up to 100"),
        (
            {"precision": "0.98", "f1": "0.88", "macro": "0.73", "weighted": "0.80"},
            "0.98",
            "predictions for 100 examples",
        ),
    ],
)
def test_a_per_class_table(project, changes, blamed, arithmetic):
    assert accused_in(project, PRINTOUT.format(**SOUND)) == []
    project.write("report.md", PRINTOUT.format(**SOUND | changes))
    reasons = [
        claim["reason"] for claim in project.check("report.md")["claims"] if claim["text"] == blamed
    ]
    assert any(arithmetic in reason for reason in reasons), reasons


@pytest.mark.parametrize(
    ("report", "blamed"),
    [
        ("MAE is 5.0, RMSE is 4.0 and MSE is 16.0.", ["4.0", "16.0"]),
        ("MAE is 3.0, RMSE is 4.0 and MSE is 25.0.", ["25.0"]),
        ("F1 is 0.90, precision is 0.60 and recall is 0.80.", ["0.90"]),
        (
            CLASSES + "Precision is 0.57, recall is 0.80, accuracy is 0.96 and macro-F1 is 0.72.",
            ["0.72"],
        ),
    ],
)
def test_the_most_derived_number_takes_the_verdict(project, report, blamed):
    assert accused_in(project, report) == blamed


def test_the_finding_points_at_the_rest_of_the_set(project):
    project.write("report.md", "- Precision: 0.60\n- Recall: 0.80\n- F1: 0.90\n")
    [finding] = [f for f in project.check("report.md")["findings"] if "impossible" in f["rule"]]
    assert [place["line"] for place in (finding["location"], *finding["related"])] == [3, 1, 2]


def test_only_an_unchecked_claim_can_be_impossible(project):
    report = "Precision is 0.57, recall is 0.80 and F1 is 0.90."
    assert verdicts_in(project, report, fraud(project))["0.90"] == "mismatch"
    assert verdicts_in(project, "On the validation set, " + report)["0.90"] == "impossible"


@pytest.mark.parametrize(
    "report",
    [
        "Validation precision is 0.60, test recall is 0.80 and training F1 is 0.90.",
        "The SVM has a precision of 0.60 and a recall of 0.80, and XGBoost has an F1 of 0.90.",
        "Precision is 0.57, recall is 0.80 and weighted F1 is 0.96.",
        "The test set has 40 examples. The mean accuracy over 5 runs is 93.7%.",
        "The test set has 40 examples. The test accuracy is 93.7% ± 1.2%.",
        "The training set has 40 examples. The test accuracy is 93.7%.",
        "# Data\n\nThe test set has 40 examples.\n\n# Transfer\n\nThe test accuracy is 93.7%.",
        "Over the folds, the mean RMSE is 3.0 and the mean MSE is 9.8.",
        "The MSE is 0.0021 and the MAE is 350.2.",
        "Precision is 57.00%, recall is 80.00% and F1 is 67.00%.",
        "Accuracy is 99.2 and the error rate is 0.8.",
        "MAE = -2.1, RMSE = -3.2",
        "The ROC-AUC is 0.81, and the SVM has a ROC-AUC of 0.70 (95% CI 0.77 to 0.85).",
        "We ran GridSearchCV with a negative score, and the RMSE = -3.2",
        "Our target is a precision of 0.60, a recall of 0.80 and an F1 of 0.90. Accuracy is 0.9.",
        MATRIX.replace("920", "97").replace("30", "3").replace("10", "20").replace("40", "80")
        + "    The accuracy is 0.96.",
        """
        | Class | Recall | Support |
        |---|---|---|
        | cat | 0.80 | 50 |
        | dog | 0.1 | 10 |
        | Average | 0.44 | 60 |
        """,
        """
        | Class | F1 |
        |---|---|
        | cat | 0.90 |
        | dog | 0.80 |
        | ... | ... |
        | macro avg | 0.55 |
        """,
    ],
)
def test_numbers_that_only_look_impossible(project, report):
    assert accused_in(project, report) == []


@pytest.mark.parametrize(("between", "blamed"), [(2, ["0.90"]), (3, [])])
def test_a_matrix_is_a_results_own_only_within_three_blocks(project, between, blamed):
    report = MATRIX + "    See above.\n\n" * between + "    The accuracy is 0.90."
    assert accused_in(project, report) == blamed


@pytest.mark.parametrize(("classes", "is_blamed"), [(10, True), (11, False)])
def test_a_table_of_over_ten_classes_may_leave_some_out(project, classes, is_blamed):
    rows = "".join(f"| {name * 3} | 0.80 | 10 |\n" for name in "bcdfghjklmn"[:classes])
    report = f"| Class | Recall | Support |\n|---|---|---|\n{rows}| macro avg | 0.80 | 500 |\n"
    assert ("500" in accused_in(project, report)) == is_blamed
