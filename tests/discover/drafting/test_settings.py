"""The positive class, class names, threshold, baseline, slices and headline model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metricaudit.discover.inference.threshold_range import ThresholdRange
from tests.discover.drafts import (
    AMOUNTS,
    AUC,
    BETTER,
    BETTER_SCORES,
    ESTIMATES,
    LABELS,
    PET_LABELS,
    PET_NUMBERS,
    PET_SCORES,
    PETS,
    SCORES,
    TRUTH,
    array_file,
    comments,
    drafted,
)
from tests.support import confusion_table, table

MAIL = {0: "ham", 1: "spam"}


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.2, 0.7, "0.5"),
        (0.2987, 0.3004, "0.3"),
        (0.04749, 0.04751, "0.0475"),
        (0.3, 0.36, "0.36"),
        (0.35, 0.35, "0.35"),
        (-1.3, -0.9, "-1"),
        (0.6, 0.4, None),
        (0.7, np.inf, None),
    ],
)
def test_the_plainest_threshold(low, high, expected):
    assert ThresholdRange(low, high).plainest() == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.floats(0.51, 1), min_size=2, max_size=8, unique=True))
def test_a_guessed_threshold_gives_the_stored_labels(scores):
    scores = np.array(scores)
    labels = scores >= np.sort(scores)[len(scores) // 2]
    assert np.array_equal(
        scores >= float(ThresholdRange.between(scores, labels).plainest()), labels
    )


def test_the_threshold_comes_from_labels_and_scores(project):
    project.write("out.csv", table(y_true=TRUTH, y_pred=LABELS, y_score=SCORES))
    assert drafted(project)["threshold"] == "0.3"
    assert "above 0.280 and up to 0.310" in comments(project)


def test_labels_in_a_file_of_their_own_give_the_threshold(project):
    for name, values in {"y_test": TRUTH, "y_pred": LABELS, "y_prob": SCORES}.items():
        project.write(f"{name}.npy", array_file(values))
    manifest = drafted(project)
    assert manifest["threshold"] == "0.3"
    assert manifest["predictions"] == [{"file": "y_prob.npy", "truth_file": "y_test.npy"}]


def test_each_model_may_have_its_own_threshold(project):
    high = [0.9 if label else 0.7 for label in BETTER]
    project.write(
        "out.csv", table(y=TRUTH, a_pred=LABELS, a_prob=SCORES, b_pred=BETTER, b_prob=high)
    )
    assert [entry["threshold"] for entry in drafted(project)["predictions"]] == ["0.3", "0.9"]


def test_each_label_may_have_its_own_threshold(project):
    high = [0.9 if label else 0.7 for label in BETTER]
    columns = {"pred_a": LABELS, "pred_b": BETTER, "prob_a": SCORES, "prob_b": high}
    project.write("out.csv", table(true_a=TRUTH, true_b=BETTER, **columns))
    assert drafted(project)["threshold"] == {"value": {"a": "0.3", "b": "0.9"}}


def test_scores_alone_give_no_threshold(project):
    project.write("out.csv", table(y_true=TRUTH, y_score=SCORES))
    assert "threshold" not in drafted(project)
    assert "CHECK: Which threshold" in comments(project)


def test_labels_that_no_threshold_quite_gives_are_doubted(project):
    labels = [1] * 5 + [0, 1, 0] + LABELS[8:]
    project.write("out.csv", table(y_true=TRUTH, y_pred=labels, y_score=SCORES))
    assert "threshold" not in drafted(project)
    assert "No threshold gives its labels" in comments(project)


@pytest.mark.parametrize(
    "column",
    [
        {"probability": [max(score, 1 - score) for score in SCORES]},
        {"prob_0": [1 - score for score in SCORES]},
        {"prob_benign": [1 - score for score in SCORES]},
        {"true_class_prob": [s if y else 1 - s for y, s in zip(TRUTH, SCORES, strict=True)]},
    ],
    ids=lambda column: next(iter(column)),
)
def test_a_score_that_is_not_the_positive_class_s_accuses_nobody(project, column):
    project.write("out.csv", table(label=TRUTH, prediction=LABELS, **column))
    project.write("report.md", f"The accuracy is 0.75 and the ROC-AUC is {AUC:.3f}.\n")
    drafted(project)
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["verified", "unchecked"]


def test_a_score_names_the_positive_class(project):
    project.write("out.csv", table(label=map(MAIL.get, TRUTH), prob_ham=[1 - s for s in SCORES]))
    assert drafted(project)["positive"] == "ham"


def test_an_unsure_positive_class_is_left_undeclared(project):
    project.write("out.csv", table(label=map(MAIL.get, TRUTH), pred=map(MAIL.get, LABELS)))
    assert "positive" not in drafted(project)
    assert "Is `spam` the positive class?" in comments(project)


@pytest.mark.parametrize(
    ("columns", "classes"),
    [
        ({"is_late": TRUTH, "late_prob": SCORES}, {"1": "late"}),
        (
            {"label": PET_NUMBERS, "label_name": PETS, "pred": map(PETS.index, PET_LABELS)},
            {"0": "bird", "1": "cat", "2": "dog"},
        ),
        (
            {"y": PET_NUMBERS} | {f"p_{pet}": PET_SCORES[:, PETS.index(pet)] for pet in PETS},
            {"0": "bird", "1": "cat", "2": "dog"},
        ),
    ],
)
def test_class_names(project, columns, classes):
    project.write("out.csv", table(**columns))
    assert drafted(project)["classes"] == classes


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("classes.txt", "bird\ncat\ndog\n"),
        ("class_names.json", '["bird", "cat", "dog"]'),
        ("label_map.json", '{"dog": 2, "bird": 0, "cat": 1}'),
        ("id2label.json", '{"0": "bird", "1": "cat", "2": "dog"}'),
    ],
)
def test_class_names_from_a_list_of_them(project, name, content):
    project.write("out.csv", table(y_true=PET_NUMBERS, y_pred=map(PETS.index, PET_LABELS)))
    project.write(name, content)
    assert drafted(project)["classes"] == {"0": "bird", "1": "cat", "2": "dog"}


def test_a_baseline_column_is_the_baseline_and_not_the_headline(project):
    lagged = [amount + 5.5 for amount in AMOUNTS]
    project.write("out.csv", table(y_true=AMOUNTS, baseline_naive=lagged, y_pred=ESTIMATES))
    manifest = drafted(project)
    assert manifest["baseline"] == "naive"
    assert manifest["predictions"][0]["columns"] == {"prediction": "y_pred"}


def test_the_headline_is_the_model_that_the_report_dwells_on(project):
    project.write("out.csv", table(y=TRUTH, Prob_SVM=SCORES, Prob_Random_Forest=BETTER_SCORES))
    project.write("report.md", "Random Forest has a ROC-AUC of 0.86 and a recall of 0.88.\n")
    assert [entry["model"] for entry in drafted(project)["predictions"]] == ["Random Forest", "SVM"]


def test_the_headline_may_be_any_value_of_a_model_column(project):
    models = ["svm"] * 20 + ["knn"] * 20
    project.write("out.csv", table(model=models, y=TRUTH * 2, pred=LABELS + BETTER))
    project.write("report.md", "The KNN has an accuracy of 0.90.\n")
    assert [entry["model"] for entry in drafted(project)["predictions"]] == ["knn", "svm"]


def test_the_last_of_a_series_is_the_headline(project):
    project.write("preds_epoch9.csv", table(y=TRUTH, pred=LABELS))
    project.write("preds_epoch10.csv", table(y=TRUTH, pred=BETTER))
    assert drafted(project)["predictions"][0]["model"] == "epoch10"


def test_data_sets_in_one_file_are_slices(project):
    project.write("out.csv", table(dataset=["cora", "pubmed"] * 10, y=TRUTH, pred=LABELS))
    assert drafted(project)["predictions"][0]["columns"]["slices"] == ["dataset"]
    assert "pool every `dataset`" in comments(project)


def test_a_column_that_the_report_breaks_results_down_by_is_a_slice(project):
    sites, shifts = ["Leeds"] * 10 + ["York"] * 10, ["early", "late"] * 10
    project.write("out.csv", table(site=sites, shift=shifts, y_true=TRUTH, y_pred=LABELS))
    project.write("report.md", "| Site | Accuracy |\n|-|-|\n| Leeds | 0.60 |\n| York | 0.90 |\n")
    assert drafted(project)["predictions"][0]["columns"]["slices"] == ["site"]
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["verified"] * 2


@pytest.mark.parametrize(
    ("rows", "suggested"),
    [
        (confusion_table(), "Consider pr_auc: the largest class is 95%"),
        (table(y_true=TRUTH, y_pred=LABELS), "Consider accuracy"),
        (table(y_true=[0] * 9 + [1], y_pred=[0] * 10), "Consider f1: the largest class is 90%"),
        (table(y_true=AMOUNTS, y_pred=ESTIMATES), "Consider mae"),
    ],
    ids=["rare positives", "even", "rare, with no scores", "regression"],
)
def test_the_primary_metric_is_only_suggested(project, rows, suggested):
    project.write("out.csv", rows)
    assert "primary" not in drafted(project)
    assert suggested in comments(project)
