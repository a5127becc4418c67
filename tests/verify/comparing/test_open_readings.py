"""Means over evaluations and folds, what the output says of them, and reports of another run."""

import numpy as np
import pytest
from sklearn import metrics as sk

from tests.support import confusion_table, table
from tests.verify.support import claims_in, fraud, two_models, verdicts_in

STALE = """\
| Class | Precision | Recall | F1 | Support |
|---|---|---|---|---|
| legitimate | 0.96 | 0.93 | 0.94 | 1140 |
| fraud | 0.26 | 0.45 | 0.33 | 60 |
"""


@pytest.fixture
def data_sets(project):
    """Mix is right on 90% and 70% of their rows, and KNN on 80% and 50%."""
    for name, mix, knn in (("birds", 90, 80), ("cars", 70, 50)):
        answers = {"mix": mix, "knn": knn}
        columns = {key: ["a"] * right + ["b"] * (100 - right) for key, right in answers.items()}
        project.write(f"{name}.csv", table(y=["a"] * 100, **columns))
    return (
        "task: multiclass\nprimary: accuracy\ncolumns: {truth: y}\npredictions:\n"
        "  - {model: Mix, file: '{evaluation}.csv', columns: {prediction: mix}}\n"
        "  - {model: KNN, file: '{evaluation}.csv', columns: {prediction: knn}}\n"
        "evaluations: [{name: birds}, {name: cars}]\n"
    )


@pytest.mark.parametrize(
    ("report", "right", "wrong"),
    [
        ("On average, Mix has an accuracy of {}.", "80.0%", "77.0%"),
        ("Mix has an accuracy of {}.", "80.0%", "77.0%"),
        ("| Model | Birds | Cars | Avg. |\n|-|-|-|-|\n| KNN | 80.0 | 50.0 | {} |", "65.0", "62.0"),
        ("Mix beats KNN by {} points of accuracy on average.", "15.0", "12.0"),
        ("On Cars, Mix improves accuracy over KNN from {} to 70.0%.", "50.0%", "47.0%"),
    ],
)
def test_results_across_data_sets(project, data_sets, report, right, wrong):
    report = f"Accuracy:\n\n{report}"
    assert verdicts_in(project, report.format(right), data_sets)[right] == "verified"
    assert verdicts_in(project, report.format(wrong), data_sets)[wrong] == "mismatch"


def test_a_row_of_differences(project, data_sets):
    report = (
        "| Model | Birds | Cars |\n|-|-|-|\n| Mix | 90.0 | 70.0 |\n| Δ vs. KNN | +10.0 | +17.0 |"
    )
    verdicts = verdicts_in(project, report, data_sets)
    assert (verdicts["+10.0"], verdicts["+17.0"]) == ("verified", "mismatch")


def test_a_difference_between_percentages_is_in_points(project, data_sets):
    report = "| Model | Birds |\n|-|-|\n| Mix | 90.0 |\n| Δ vs. KNN | +0.1 |"
    assert verdicts_in(project, report, data_sets)["+0.1"] == "mismatch"


def test_a_mean_over_data_sets_that_we_do_not_hold_is_not_accused(project, data_sets):
    report = "Accuracy:\n\n| Model | Birds | Pets | Avg. |\n|-|-|-|-|\n| Mix | 90.0 | 60.0 | 75.0 |"
    assert claims_in(project, report, data_sets)["75.0"]["doubt"] == "other-data-sets"


def test_the_output_says_which_reading_it_took(project):
    models = two_models(project, "fold: part")
    folds = [
        sk.roc_auc_score(models.y[models.fold == fold], models.forest[models.fold == fold])
        for fold in range(1, 6)
    ]
    pooled = f"{sk.roc_auc_score(models.y, models.forest):.5f}"
    mean, spread = f"{np.mean(folds):.5f}", f"{np.std(folds):.5f}"
    report = f"The ROC-AUC is {pooled}.\n\nThe ROC-AUC is {mean} ± {spread}."
    assert [claim["basis"] for claim in claims_in(project, report, models.manifest).values()] == [
        "pooled over the folds",
        "the mean over 5 folds",
        "the standard deviation (divisor n) over 5 folds",
    ]
    assert "(divisor n) over 5 folds" in project.run("check", "--verbose").stdout


def test_an_undefined_fold_is_not_a_zero(project):
    project.write(
        "t.csv", table(y_true=[0, 1, 0, 1, 0, 0], y_score=[0.1, 0.9] * 3, f=list("112233"))
    )
    manifest = "task: binary\npositive: 1\ncolumns: {fold: f}\npredictions: [{file: t.csv}]\n"
    claim = claims_in(project, "The mean ROC-AUC is 0.667.", manifest)["0.667"]
    assert (claim["verdict"], claim["causes"][0]) == ("mismatch", "undefined-as-zero")
    assert "undefined-metric" in [finding["rule"] for finding in project.check()["findings"]]


def test_a_mean_is_not_one_run(project):
    for seed, tp in enumerate((30, 40, 47)):
        project.write(f"seed{seed}.csv", confusion_table(tp, 50 - tp))
    manifest = "task: binary\npositive: 1\nthreshold: 0.5\npredictions: [{file: 'seed{run}.csv'}]\n"
    report = "All results are means over 3 seeds.\n\nThe recall is 0.940."
    assert claims_in(project, report, manifest)["0.940"]["doubt"] == "rivals-value"


def test_a_table_from_another_run_gets_one_diagnosis(project):
    claims_in(project, STALE, fraud(project))
    shown = project.run("check", "--select", "wrong-number,wrong-count").stdout
    assert shown.count("error[") == 1
    assert "this table seems to be from another run" in shown
    assert "it counts 1,200 examples, and they hold 1,000" in shown
    assert "recall for fraud is 0.80, not 0.45" in shown
    project.run("review", ".", "--output", "pages")
    pages = "".join(page.read_text() for page in (project.folder / "pages").rglob("*.html"))
    assert pages.count("<b>this table seems to be from another run") == 1


def test_programs_still_get_each_number_of_a_diagnosis(project):
    claims_in(project, STALE, fraud(project))
    findings = project.check("--select", "wrong-number")["findings"]
    assert sum(len(finding["claims"]) for finding in findings) == 6
    assert all("another run" in finding["notes"]["diagnosis"] for finding in findings)


def test_four_counts_show_the_size_of_another_run(project):
    report = "Precision 0.841, recall 0.928 (TP=90, TN=1,086, FP=17, FN=7)."
    claims_in(project, report, fraud(project))
    shown = project.run("check", "--select", "wrong-number,wrong-count,doubtful-number").stdout
    assert shown.count("error[") + shown.count("warning[") == 1
    assert "it counts 1,200 examples, and they hold 1,000" in shown
