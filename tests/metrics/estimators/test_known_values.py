"""Cases worked by hand, among them those that broke other tools."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from metricaudit.metrics.estimators.calibration import reliability
from metricaudit.metrics.mistakes import weakest_class, worst_mistakes
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.sweep import sweep
from metricaudit.metrics.tallies import NoValue, Undefined
from metricaudit.predictions.sets import BLANK
from tests.metrics.examples import (
    from_counts,
    predictions,
    random_set,
    reading_of,
    results_of,
    value_of,
)
from tests.support import confusion_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")


def test_the_worked_case(project):
    project.write("rows.csv", confusion_table(tp=40, fn=10, fp=30, tn=920))
    project.manifest("task: binary\nthreshold: 0.5\npredictions: [{file: rows.csv}]")
    found = {
        (row["model"], row["metric"], row["variant"]): row["value"]
        for row in project.json("metrics")["metrics"]
        if row["class"] != "0"
    }
    expected = {
        ("model", "accuracy", None): 0.96,
        ("majority", "accuracy", None): 0.95,
        ("model", "precision", "binary"): 0.571,
        ("model", "recall", "binary"): 0.8,
        ("model", "f1", "binary"): 0.667,
        ("model", "f1", "macro"): 0.823,
        ("model", "f1", "weighted"): 0.963,
    }
    assert {key: round(found[key], 3) for key in expected} == expected


def test_one_large_error_parts_rmse_from_mae():
    data = predictions("regression", [10, 20, 30, 40], prediction=[12, 17, 32, 65])
    assert value_of(data, "mae") == 8
    assert round(value_of(data, "rmse"), 2) == 12.67


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_tie_counts_half_in_any_order(order):
    data = predictions("binary", [0, 1, 1], score=[0.5, 0.9, 0.5])
    assert value_of(data.subset(np.array(order)), "roc_auc") == 0.75


def test_logits_near_100_keep_their_ranking():
    logits = np.array([98.0, 99, 100, 101])
    binary = predictions("binary", [0, 1, 0, 1], score=logits, score_kind="logit")
    assert value_of(binary, "roc_auc") == 0.75
    columns = np.column_stack([0 * logits, logits, 0 * logits])
    several = predictions("multiclass", [0, 1, 2, 1], score=columns, score_kind="logit")
    assert value_of(several, "roc_auc", label="1") == 0.75
    truth = np.array([[0, 1], [0, 1]], bool)
    labels = predictions("multilabel", truth, score=logits.reshape(2, 2), score_kind="logit")
    assert value_of(labels, "roc_auc", "micro") == 0.75


def test_logits_are_scored_as_their_probabilities():
    random = np.random.default_rng(0)
    truth, logits = random.integers(3, size=50), random.normal(size=(50, 3))
    data = predictions("multiclass", truth, score=logits, score_kind="logit")
    assert value_of(data, "log_loss") == pytest.approx(sk.log_loss(truth, softmax(logits, 1)))
    expected = sk.roc_auc_score(truth, softmax(logits, 1), multi_class="ovr")
    assert value_of(data, "roc_auc") == pytest.approx(expected)
    data = predictions("binary", truth % 2, score=logits[:, 0], score_kind="logit", threshold=0.7)
    assert value_of(data, "f1") == pytest.approx(sk.f1_score(truth % 2, expit(logits[:, 0]) >= 0.7))


def test_mcc_does_not_overflow():
    assert round(value_of(from_counts(50_000, 5_000, 5_000, 50_000), "mcc"), 4) == 0.8182
    huge = from_counts(5e12, 5e11, 5e11, 5e12)
    assert value_of(huge, "mcc") == pytest.approx(9 / 11)
    assert value_of(huge, "kappa") == pytest.approx(9 / 11)


def test_constant_scores_give_the_share_of_positives():
    data = predictions("binary", [1] * 3 + [0] * 17, score=[0.4] * 20)
    assert (value_of(data, "pr_auc"), value_of(data, "roc_auc")) == (0.15, 0.5)


def test_large_close_values_keep_their_digits():
    truth = 1e9 + np.array([0.0, 1, 2, 3])
    data = predictions("regression", truth, prediction=truth + np.array([0.5, -0.5, 0.5, -0.5]))
    assert value_of(data, "r2") == pytest.approx(1 - 0.25 / 1.25, 1e-9)


def test_a_thousand_classes():
    random = np.random.default_rng(0)
    truth, labels = random.integers(1000, size=(2, 3000)).astype(np.int16)
    labels[::2] = truth[::2]
    data = predictions("multiclass", truth, prediction=labels, classes=tuple(map(str, range(1000))))
    assert value_of(data, "f1") == pytest.approx(sk.f1_score(truth, labels, average="macro"), 1e-9)


@pytest.mark.parametrize(
    ("data", "metric", "reason"),
    [
        (predictions("regression", [3, 3], prediction=[2, 4]), "r2", "true values are all the"),
        (predictions("regression", [2, 4], prediction=[3, 3]), "pearson", "predictions are all"),
        (predictions("regression", [0, 4], prediction=[1, 3]), "mape", "a true value is 0"),
        (predictions("regression", [0, 1], prediction=[1e200, 1]), "mse", "too large"),
        (predictions("binary", [0, 1], prediction=[0, 0]), "precision", "never predicted"),
        (predictions("binary", [0, 0], prediction=[0, 1]), "recall", "has no example"),
        (predictions("binary", [1, 1], prediction=[0, 1]), "specificity", "every example is"),
        (predictions("binary", [0, 0], prediction=[0, 0]), "f1", "absent and never predicted"),
        (predictions("binary", [0, 1], prediction=[1, 1]), "mcc", "only one class"),
        (predictions("binary", [1, 1], score=[0.2, 0.7]), "roc_auc", "only one class"),
        (predictions("binary", [0, 0], score=[0.2, 0.7]), "pr_auc", "only one class"),
        (predictions("multiclass", [0, 2], score=np.eye(3)[:2]), "roc_auc", "class `1` has no"),
    ],
)
def test_an_undefined_metric_says_why(data, metric, reason):
    with pytest.raises(Undefined, match=reason):
        value_of(data, metric)


@pytest.mark.parametrize(
    ("fields", "metric", "reason"),
    [
        ({"prediction": [0, 1]}, "roc_auc", "have no scores"),
        ({"score": [0.1, 0.9], "threshold": None}, "f1", "no threshold is declared"),
        ({"score": [-3, 8], "score_kind": "raw"}, "brier", "not probabilities"),
        ({"score": [0.1, 0.9]}, "precision_at_k", "needs its k"),
        ({"score": [0.1, 0.9]}, "fbeta", "needs its beta"),
        ({"score": [0.1, 0.9]}, "mae", "not a metric of a binary task"),
    ],
)
def test_a_metric_that_lacks_its_input_is_not_called_undefined(fields, metric, reason):
    with pytest.raises(NoValue, match=reason) as raised:
        value_of(predictions("binary", [0, 1], **fields), metric)
    assert not isinstance(raised.value, Undefined)


def test_stored_labels_win_except_at_another_threshold():
    data = predictions("binary", [0, 1, 1], prediction=[0, 1, 1], score=[0.1, 0.3, 0.9])
    assert value_of(data, "recall", threshold=0.5) == 1
    assert value_of(data, "recall", threshold=0.4) == 0.5
    assert value_of(data, "recall", threshold=0.3) == 1


def test_the_positive_class_may_come_first():
    data = predictions(
        "binary", [0, 0, 1, 1], score=[0.9, 0.4, 0.6, 0.7], classes=("fraud", "ok"), positive=0
    )
    found = [value_of(data, name) for name in ("precision", "recall", "roc_auc", "brier")]
    assert found == pytest.approx([1 / 3, 1 / 2, 1 / 2, (0.01 + 0.36 + 0.36 + 0.49) / 4])


def test_each_label_has_its_own_threshold():
    data = random_set("multilabel", 0).but(threshold=(0.2, 0.5, 0.8))
    expected = sk.f1_score(data.truth, data.score >= [0.2, 0.5, 0.8], average="macro")
    assert value_of(data, "f1") == pytest.approx(expected)


def test_a_blank_prediction_is_wrong_and_is_no_class():
    classes = ("0", "1", "2", BLANK)
    data = predictions("multiclass", [0, 1, 2, 2], prediction=[0, 1, 2, 3], classes=classes)
    assert value_of(data, "accuracy") == 0.75
    assert value_of(data, "f1", "macro") == pytest.approx((1 + 1 + 2 / 3) / 3)


def test_other_conventions():
    data = random_set("binary", 0)
    precision, recall, _ = sk.precision_recall_curve(data.truth, data.score)
    assert value_of(data, "pr_auc", form="trapezoid") == pytest.approx(sk.auc(recall, precision))

    data = random_set("binary", 0, rows=40, decimals=9)
    observed, expected = calibration_curve(data.truth, data.score, n_bins=10, strategy="quantile")
    assert value_of(data, "ece", form="equal_mass") == pytest.approx(
        abs(observed - expected).mean()
    )

    data = random_set("multiclass", 0)
    pairwise = sk.roc_auc_score(data.truth, data.score, multi_class="ovo")
    assert value_of(data, "roc_auc", form="one_vs_one") == pytest.approx(pairwise)

    data = random_set("ranking", 0)
    exponential = sk.ndcg_score([2**data.truth - 1], [data.score])
    assert value_of(data, "ndcg", form="exponential") == pytest.approx(exponential)


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("true_classes", {"labels": [0, 1, 2], "zero_division": 0}),
        ("all_classes", {"labels": range(5), "zero_division": 0}),
        ("skip_undefined", {"zero_division": np.nan}),
        ("undefined_as_one", {"zero_division": 1}),
    ],
)
def test_other_sets_of_classes(form, options):
    truth, labels = [0, 0, 1, 1, 2], [0, 1, 1, 3, 0]
    data = predictions("multiclass", truth, prediction=labels, classes=tuple("01234"))
    expected = sk.precision_score(truth, labels, average="macro", **options)
    assert value_of(data, "precision", "macro", form=form) == pytest.approx(expected)


def test_roc_auc_over_samples():
    data = random_set("multilabel", 0, width=4)
    data = data.subset(data.truth.any(axis=1) & ~data.truth.all(axis=1))
    expected = sk.roc_auc_score(data.truth, data.score, average="samples")
    assert value_of(data, "roc_auc", "samples") == pytest.approx(expected, 1e-9)


@pytest.mark.parametrize("bins", [10, 40])
def test_reliability_bins(bins):
    data = random_set("binary", 0, rows=200)
    found = reliability(Scored(data), bins)
    used = found.examples > 0
    observed, expected = calibration_curve(data.truth, data.score, n_bins=bins)
    assert found.observed[used] / found.examples[used] == pytest.approx(observed)
    assert found.expected[used] / found.examples[used] == pytest.approx(expected)


@pytest.mark.parametrize("positive", [0, 1])
def test_a_sweep_gives_the_value_at_each_threshold(positive):
    data, cuts = random_set("binary", 0).but(positive=positive), np.array([0.7, 0.2, 0.5])
    results = results_of(data)
    expected = [sk.f1_score(data.truth == positive, data.score >= cut) for cut in cuts]
    assert sweep(results, reading_of(results, "f1"), cuts) == pytest.approx(expected)


def test_the_worst_mistakes_come_first():
    results = results_of(predictions("binary", [1, 0, 1, 0, 0], score=[0.4, 0.99, 0.1, 0.2, 0.1]))
    worst = worst_mistakes(results, results.headline, 2)
    assert [(mistake.name, mistake.size) for mistake in worst] == [("row 2", 0.99), ("row 3", 0.1)]
    assert weakest_class(results, results.headline).label == "1"
    results = results_of(predictions("regression", [1, 2, 3], prediction=[1, 9, 1], ids="abc"))
    worst = worst_mistakes(results, results.headline, 5)
    assert [(mistake.name, mistake.size) for mistake in worst] == [("id b", 7), ("id c", 2)]


def test_the_worst_mistakes_of_a_ranking_outrank_something_relevant():
    data = predictions("ranking", [0, 0, 1, 1, 0], score=[4, 5, 1, 9, 8], query="aaabb")
    results = results_of(data)
    assert [mistake[1:] for mistake in worst_mistakes(results, results.headline, 5)] == [
        ("row 2", "not relevant", "place 1 of query a", 5),
        ("row 1", "not relevant", "place 2 of query a", 4),
    ]
