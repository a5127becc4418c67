"""Tolerance comes from the printed digits, and from the digits that were stored."""

import numpy as np
import pytest
from sklearn import metrics as sk

from tests.support import confusion_table, table
from tests.verify.support import claims_in, fraud, noisy_scores, prices, verdicts_in


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("0.82", "verified"),
        ("0.8", "verified"),
        ("82.27%", "verified"),
        ("82.3", "verified"),
        ("0.822", "close"),
        ("0.80", "mismatch"),
        ("0.81", "mismatch"),
        ("0.820", "mismatch"),
        ("about 80%", "close"),
        ("about 0.83", "close"),
        ("about 0.85", "mismatch"),
        ("about 0.70", "mismatch"),
        ("above 0.8", "verified"),
        ("above 0.85", "mismatch"),
        ("below 0.9", "verified"),
        ("below 0.80", "mismatch"),
    ],
)
def test_a_macro_f1_of_0_8227(project, words, verdict):
    verdicts = verdicts_in(project, f"The macro-F1 is {words}.", fraud(project))
    assert list(verdicts.values()) == [verdict]


def test_a_range_is_two_bounds(project):
    verdicts = verdicts_in(project, "Accuracy is 94-97% and recall is 70-75%.", fraud(project))
    assert list(verdicts.values()) == ["verified", "verified", "verified", "mismatch"]


@pytest.mark.parametrize("text", ["0.62", "0.63"])
def test_a_tie_at_the_half_passes_either_way(project, text):
    manifest = fraud(project)
    project.write("test.csv", confusion_table(tp=25, fn=15))
    assert verdicts_in(project, f"Recall is {text}.", manifest) == {text: "verified"}


def test_a_bare_1_is_not_every_value_that_rounds_to_it(project):
    assert verdicts_in(project, "Recall = 1", fraud(project)) == {"1": "mismatch"}


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("$18,437", "verified"),
        ("18.4k", "verified"),
        ("18,400", "close"),
        ("18,600", "mismatch"),
        ("0.13", "unchecked"),
        ("12.5%", "unchecked"),
    ],
)
def test_an_mae_of_18_437(project, words, verdict):
    project.write("test.csv", table(y_true=[100_000.5, 200_000], y_pred=[118_437.5, 181_563]))
    manifest = "task: regression\npredictions: [{file: test.csv}]\n"
    assert list(verdicts_in(project, f"The MAE is {words}.", manifest).values()) == [verdict]


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_predictions_that_were_rounded_when_saved(project, decimals):
    made = prices(project, decimals)
    error = sk.root_mean_squared_error(made.y, made.predicted)
    for value, verdict in ((error, "close"), (error * 1.03, "mismatch")):
        verdicts = verdicts_in(project, f"The RMSE is {value:.6f}.", made.manifest)
        assert list(verdicts.values()) == [verdict]


@pytest.mark.parametrize("seed", range(5))
def test_scores_that_were_rounded_when_saved(project, seed):
    random = np.random.default_rng(seed)
    y = (random.random(400) < 0.3).astype(int)
    scores = noisy_scores(random, y, 0.8)
    project.write("test.csv", table(y_true=y, y_score=scores.round(2)))
    manifest = "task: binary\npositive: 1\nthreshold: 0.5\npredictions: [{file: test.csv}]\n"
    report = f"""
        ROC-AUC: {sk.roc_auc_score(y, scores):.5f}, Brier: {sk.brier_score_loss(y, scores):.5f},
        PR-AUC: {sk.average_precision_score(y, scores):.5f}, F1: {sk.f1_score(y, scores >= 0.5):.5f}
    """
    verdicts = list(verdicts_in(project, report, manifest).values())
    assert len(verdicts) == 4
    assert set(verdicts) <= {"verified", "close"}


def test_tied_scores_at_the_cut_may_stand_in_any_order(project):
    project.write(
        "test.csv", table(y_true=[1] * 20 + [0] * 20, y_score=[1] * 19 + [0.5] * 2 + [0] * 19)
    )
    manifest = "task: binary\npositive: 1\npredictions: [{file: test.csv}]\n"
    claim = claims_in(project, "Precision@20 is 0.950.", manifest)["0.950"]
    assert (claim["verdict"], claim["reason"]) == ("close", "it is within the order of tied scores")


def test_a_threshold_that_was_rounded_for_print(project):
    scores = [0.9] * 38 + [0.4368] * 2 + [0.1] * 60
    project.write("test.csv", table(y_true=[1] * 50 + [0] * 50, y_score=scores))
    manifest = "task: binary\npositive: 1\nthreshold: 0.437\npredictions: [{file: test.csv}]\n"
    assert verdicts_in(project, "Recall is 0.80.", manifest) == {"0.80": "close"}


def test_a_log_loss_that_depends_on_the_clipping_is_unchecked(project):
    project.write("test.csv", table(y_true=[1, 1, 0, 0], y_score=[0, 0.8, 0.3, 0.1]))
    manifest = "task: binary\npositive: 1\npredictions: [{file: test.csv}]\n"
    claim = claims_in(project, "The log loss is 4.2008.", manifest)["4.2008"]
    assert claim["verdict"] == "unchecked"
    assert "clipping" in claim["reason"]


def test_an_undefined_value_may_be_printed_as_0(project):
    manifest = fraud(project)
    project.write("test.csv", confusion_table(tp=0, fn=50, fp=0))
    assert verdicts_in(project, "Precision for fraud is 0.00.", manifest) == {"0.00": "close"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("F1 for fraud", 2 * 0.57 * 0.80 / (0.57 + 0.80)),
        ("balanced accuracy", (0.80 + 0.97) / 2),
        ("macro-F1", (0.67 + 0.98) / 2),
    ],
)
def test_a_number_worked_from_rounded_ones(project, name, value):
    [claim] = claims_in(project, f"The {name} is {value:.4f}.", fraud(project)).values()
    assert (claim["verdict"], claim["reason"]) == ("close", "it was worked from rounded values")
