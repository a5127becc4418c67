"""Baselines, slices, folds and runs."""

import numpy as np
import pytest
from sklearn import metrics as sk
from sklearn.dummy import DummyClassifier

from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.listing import slice_names
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Labels
from tests.metrics.examples import (
    from_counts,
    predictions,
    random_set,
    reading_of,
    results_of,
    value_of,
)


@pytest.mark.parametrize("task", ["binary", "multiclass"])
def test_the_majority_baseline_is_scikit_learns_dummy(task):
    data = random_set(task, 2)
    dummy = DummyClassifier(strategy="prior").fit(data.score, data.truth)
    labels, shares = dummy.predict(data.score), dummy.predict_proba(data.score)
    expected = {
        ("accuracy",): sk.accuracy_score(data.truth, labels),
        ("f1", "macro"): sk.f1_score(data.truth, labels, average="macro"),
        ("log_loss",): sk.log_loss(data.truth, shares),
        ("roc_auc",): 0.5,
        ("pr_auc",): data.truth.mean() if task == "binary" else 1 / 3,
    }
    assert {parts: value_of(data, *parts, model="majority") for parts in expected} == pytest.approx(
        expected
    )


def test_a_baseline_has_no_threshold():
    data = from_counts(40, 10, 30, 920)
    assert value_of(data, "accuracy", model="majority", threshold=0.01) == 0.95
    assert value_of(data, "f1", model=ALWAYS_POSITIVE) == pytest.approx(100 / 1050)


def test_the_multilabel_baseline_answers_each_label_by_its_majority():
    truth = np.array([[1, 0], [1, 0], [1, 1], [0, 0]], bool)
    data = predictions("multilabel", truth, prediction=truth)
    assert value_of(data, "accuracy", model="majority") == 0.5


def test_the_ranking_baseline_is_a_random_order():
    data = predictions("ranking", [1, 0, 0], score=[3, 2, 1], query="aaa")
    assert value_of(data, "mrr", model="majority") == pytest.approx((1 + 1 / 2 + 1 / 3) / 3)


def test_the_mean_and_median_come_from_the_training_rows_if_known():
    test = predictions("regression", [1, 2, 9], prediction=[0, 0, 0])
    assert value_of(test, "mae", model="mean") == pytest.approx(10 / 3)
    assert value_of(test, "mae", model="median") == pytest.approx(8 / 3)
    assert value_of(test.but(count=np.array([2.0, 1, 3])), "mae", model="median") == 23 / 6
    train = predictions("regression", [10, 12], prediction=[0, 0]).but(split="train")
    results = results_of(test, train)
    assert results.value(reading_of(results, "mae", model="mean")) == 7


def test_a_task_has_only_its_own_baselines():
    with pytest.raises(NoValue, match="a binary task has no `mean` baseline"):
        value_of(from_counts(1, 1, 1, 1), "accuracy", model="mean")


def sliced():
    slices = {
        "unit": Labels.of(["R & D", "R & D", "Sales", "Sales"]),
        "remote": Labels.of(["yes", "no", "yes", "no"]),
        "senior": Labels.of(["Yes", "Yes", "Yes", "No"]),
    }
    return predictions("regression", [0, 0, 0, 0], prediction=[1, 2, 4, 8], slices=slices)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("sales", 6), ("R & D", 1.5), ("remote=yes", 2.5), ("Sales & remote=no", 8)],
)
def test_a_slice_is_its_rows(name, expected):
    assert value_of(sliced(), "mae", slice=name) == expected


@pytest.mark.parametrize(("name", "reason"), [("yes", "several slices"), ("HR", "no slice is")])
def test_an_unclear_slice_has_no_value(name, reason):
    with pytest.raises(NoValue, match=reason):
        value_of(sliced(), "mae", slice=name)


def test_a_value_that_two_columns_share_is_listed_with_its_column():
    names = ["R & D", "Sales", "remote=no", "remote=yes", "senior=No", "senior=Yes"]
    assert slice_names(results_of(sliced())) == names


def test_folds_are_pooled_and_can_be_had_one_by_one():
    data = predictions("regression", [0] * 4, prediction=[1, 2, 3, 10], fold=[10, 10, 10, 2])
    results = results_of(data)
    whole = reading_of(results, "mae")
    assert results.value(whole) == 4
    assert {repeat.fold: results.value(repeat) for repeat in results.repeats(whole)} == {
        "2": 10,
        "10": 2,
    }
    assert [repeat.fold for repeat in results.folds(whole)] == ["2", "10"]
    with pytest.raises(NoValue, match="no predictions for fold 3"):
        results.value(whole.but(fold="3"))


def test_runs_are_averaged_and_never_pooled():
    results = results_of(
        predictions("regression", [0, 0], prediction=[1, 1], run="0"),
        predictions("regression", [0, 0], prediction=[7, 7], run="1"),
    )
    whole = reading_of(results, "rmse")
    assert results.value(whole) == 4  # pooled, it would be 5
    assert [results.value(repeat) for repeat in results.repeats(whole)] == [1, 7]
    assert not results.each_run(whole.but(model="mean"))


def test_runs_on_their_own_test_sets_each_have_a_baseline():
    results = results_of(
        predictions("binary", [0, 0, 0, 1], prediction=[0] * 4, run="0"),
        predictions("binary", [0, 0, 1, 1], prediction=[0] * 4, run="1"),
    )
    assert results.value(reading_of(results, "accuracy", model="majority")) == 0.625
