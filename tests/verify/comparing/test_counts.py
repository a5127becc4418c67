import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from tests.support import table
from tests.verify.support import accused_in, animals, claims_in, fraud, two_models, verdicts_in

MATRIX = """
    | | Predicted legitimate | Predicted fraud |
    |---|---|---|
    | Actual legitimate | {} | {} |
    | Actual fraud | {} | {} |
"""


@pytest.mark.parametrize(
    ("report", "right", "wrong"),
    [
        ("The test set has {} transactions.", "1,000", "1,200"),
        ("The test set has about {} transactions.", "1,020", "1,500"),
        ("The test set contains {} fraud cases.", "50", "55"),
        ("In the test set, {} of transactions are fraud.", "5%", "8%"),
        ("The model makes {} false positives.", "30", "28"),
        ("FN = {}", "10", "12"),
        ("The model catches {} of the 50 frauds.", "40", "44"),
        ("| Class | Recall | Support |\n|---|---|---|\n| fraud | 0.80 | {} |\n", "50", "60"),
    ],
)
def test_a_count(project, report, right, wrong):
    manifest = fraud(project)
    assert verdicts_in(project, report.format(right), manifest)[right] in ("verified", "close")
    assert accused_in(project, report.format(wrong), manifest) == [wrong]


@pytest.mark.parametrize(
    "report",
    [
        "The training set has 4,000 transactions.",
        "The test set has 125,546 transactions.",
        "The test set has 1,459 rows. We hold out a validation set of 1,000 rows.",
        "The data hold 250 fraud cases.",
        "We read 12 false positives per reviewer.",
    ],
)
def test_a_count_of_other_rows_is_not_accused(project, report):
    assert accused_in(project, report + " Recall is 0.80.", fraud(project)) == []


def test_a_size_may_count_groups(project):
    patients = np.arange(90) // 3
    project.write("test.csv", table(y_true=patients % 2, y_pred=patients % 2, patient=patients))
    manifest = "task: binary\npredictions: [{file: test.csv, columns: {group: patient}}]\n"
    assert verdicts_in(project, "The test set has 30 patients.", manifest) == {"30": "verified"}


def test_a_matrix(project):
    manifest = fraud(project)
    assert set(verdicts_in(project, MATRIX.format(920, 30, 10, 40), manifest).values()) == {
        "verified"
    }
    assert accused_in(project, MATRIX.format(920, 30, 8, 42), manifest) == ["8", "42"]


def test_a_transposed_matrix(project):
    claims = claims_in(project, MATRIX.format(920, 10, 30, 40), fraud(project))
    assert [claim["causes"] for claim in claims.values()] == [[], *[["swapped-arguments"]] * 2, []]


@pytest.mark.parametrize("cells", [(3700, 100, 20, 180), (97, 3, 20, 80)])
def test_a_matrix_of_other_rows_or_in_percent_is_not_accused(project, cells):
    assert accused_in(project, MATRIX.format(*cells), fraud(project)) == []


def test_a_printed_matrix_may_order_its_classes_any_way(project):
    made = animals(project)
    matrix = confusion_matrix(made.y, made.predicted, labels=["fox", "cat", "owl", "dog"])
    report = "Confusion matrix:\n\n```\n{}\n```\n"
    assert set(verdicts_in(project, report.format(matrix), made.manifest).values()) == {"verified"}
    matrix[1, 1] += 4
    assert accused_in(project, report.format(matrix), made.manifest) == [str(matrix[1, 1])]


def test_a_matrix_that_names_no_model_finds_its_own(project):
    made = two_models(project)
    cells = confusion_matrix(made.y, made.svm >= 0.5).ravel()
    claims = claims_in(project, MATRIX.format(*cells), made.manifest).values()
    assert {(claim["verdict"], claim["model"]) for claim in claims} == {("verified", "SVM")}


def test_a_support_in_another_models_table_is_not_accused(project):
    report = "## SVM\n\n| Class | Recall | Support |\n|---|---|---|\n| fraud | 0.75 | 48 |\n"
    assert accused_in(project, report, fraud(project)) == []


def test_a_printed_cell_is_named_by_its_classes(project):
    claims_in(project, "Confusion matrix:\n\n```\n[[920  30]\n [ 12  40]]\n```\n", fraud(project))
    assert "the count of fraud predicted as legitimate is 10, not 12" in project.run("check").stdout
