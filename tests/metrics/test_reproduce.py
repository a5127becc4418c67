"""The calls printed under "reproduce", and `--cross-check`."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, softmax
from sklearn import metrics

from metricaudit.metrics import registry
from metricaudit.metrics.estimators import from_labels
from metricaudit.metrics.reproduce import cross_check, reproducing_call
from metricaudit.predictions.sets import BLANK
from tests.metrics.examples import (
    TABLE_TASKS,
    every_reading,
    predictions,
    random_set,
    reading_of,
    results_of,
)
from tests.support import confusion_table, table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")

# What scikit-learn and SciPy have no function for.
NO_CALL = {"ece", "precision_at_k", "recall_at_k", "lift", "gain", "mrr"}
NO_CALL |= {"map_at_k", "r_precision", "hits_at_k", "wape", "smape"}


def as_logits(data):
    return data.but(score=(data.score * 6 - 3).round(1), score_kind="logit")


def counted(data):
    return data.but(count=1.0 + np.arange(data.rows) % 3, query=None)


def with_stored_labels(data):
    return data.but(prediction=(data.score >= 0.4).astype(data.truth.dtype))


BINARY, MULTICLASS, MULTILABEL, REGRESSION, RANKING = (random_set(task, 1) for task in TABLE_TASKS)
SETS = {
    "binary": BINARY,
    "binary in words": BINARY.but(classes=("it's fraud", "ok"), positive=0),
    "binary as 1 and 2": with_stored_labels(BINARY).but(classes=("1", "2")),
    "binary counted": counted(BINARY),
    "binary logits": as_logits(BINARY),
    "binary with no positive": BINARY.subset(BINARY.truth == 0),
    "multiclass": MULTICLASS,
    "multiclass in words": counted(MULTICLASS).but(classes=("ant", "bee", "cat")),
    "multiclass logits": as_logits(MULTICLASS),
    "multiclass with a class absent": MULTICLASS.subset(MULTICLASS.truth != 0),
    "multiclass with blanks": predictions(
        "multiclass", [0, 1, 2, 2, 1], prediction=[0, 1, 2, 3, 0], classes=("0", "1", "2", BLANK)
    ),
    "multiclass of two": random_set("multiclass", 1, width=2),
    "multilabel": MULTILABEL.but(threshold=(0.3, 0.5, 0.6)),
    "regression": REGRESSION,
    "regression counted": counted(REGRESSION),
    "ranking": RANKING,
    "ranking of one list": RANKING.but(query=None),
}


def as_a_user_holds(data):
    """The rows in the file's own labels, with probabilities for logits."""
    score, truth, labels = data.score, data.truth, data.prediction
    if data.score_kind == "logit":
        score = softmax(score, axis=1) if data.task == "multiclass" else expit(score)
    if data.task == "multiclass" and labels is None:
        labels = score.argmax(axis=1)
    if data.task in ("binary", "multiclass"):
        names = [
            -1 if name == BLANK else int(name) if name.isdigit() else name for name in data.classes
        ]
        truth, labels = (
            side if side is None else np.array(names)[side] for side in (truth, labels)
        )
    query = data.query and data.query.codes
    rows = {"y_true": truth, "y_pred": labels, "y_score": score, "count": data.count}
    return {**vars(stats), **vars(metrics), "np": np, "query": query, **rows}


@pytest.mark.parametrize("name", SETS)
def test_every_printed_call_gives_our_number_and_the_cross_check_agrees(name):
    results, names, called = results_of(SETS[name]), as_a_user_holds(SETS[name]), 0
    for reading in every_reading(results):
        ours = results.value_or_none(reading)
        if ours is not None and (call := reproducing_call(results, reading)):
            assert eval(call, names) == pytest.approx(ours, 1e-9, 1e-9), call
            assert cross_check(results, reading), call
            called += 1
    assert called >= 3


@pytest.mark.parametrize("data", [BINARY, MULTICLASS, MULTILABEL, REGRESSION, RANKING])
def test_each_metric_that_scikit_learn_has_gets_a_call(data):
    results = results_of(data)
    readings = [
        reading for reading in every_reading(results) if results.value_or_none(reading) is not None
    ]
    with_call = {reading.metric for reading in readings if reproducing_call(results, reading)}
    assert with_call == {reading.metric for reading in readings} - NO_CALL


def test_a_call_reads_as_a_user_would_write_it():
    results = results_of(BINARY)
    call = reproducing_call(results, reading_of(results, "f1", "macro"))
    assert call == 'f1_score(y_true, y_score >= 0.5, average="macro")'


def test_a_label_is_never_evaluated():
    results = results_of(BINARY.but(classes=("') or 1/0 or ('", "1/0")))
    assert cross_check(results, reading_of(results, "f1"))


def test_rows_that_scikit_learn_refuses_are_not_a_disagreement():
    results = results_of(predictions("binary", [0, 1], score=[0.2, 1.0000001]))
    assert not cross_check(results, reading_of(results, "brier"))


@pytest.mark.parametrize(
    ("keys", "columns", "claim"),
    [
        (
            "task: binary\nthreshold: 0.5",
            {"y_true": [0, 1, 1], "y_score": [0.5, 0.9, 0.5]},
            "{metric: roc_auc, value: 0.75}",
        ),
        (
            "task: multiclass",
            {"y_true": "abcc", "y_pred": "abca"},
            "{metric: recall, variant: macro, value: 0.83}",
        ),
        (
            "task: multilabel\ncolumns: {truth: [a, b], prediction: [pa, pb]}",
            {"a": [1, 0], "b": [1, 1], "pa": [1, 0], "pb": [0, 1]},
            "{metric: f1, variant: micro, value: 0.80}",
        ),
        ("task: regression", {"y_true": [1, 2], "y_pred": [2, 4]}, "{metric: mae, value: 1.5}"),
        (
            "task: ranking\ncolumns: {query: q}",
            {"q": "aabb", "y_true": [1, 0, 1, 0], "y_score": [2, 1, 1, 2]},
            "{metric: ndcg, value: 0.815}",
        ),
    ],
)
def test_the_command_agrees_on_every_task(project, keys, columns, claim):
    project.write("rows.csv", table(**columns))
    project.manifest(f"{keys}\npredictions: [{{file: rows.csv}}]\nclaims: [{claim}]")
    result = project.run("check", "--cross-check")
    assert "scikit-learn agrees on 1 recomputed value" in result.output
    assert "1 verified" in result.stdout


def test_the_command_fails_loudly_on_a_difference(project, monkeypatch):
    def slightly_off(scored, reading):
        return from_labels.overall(scored, reading).then(lambda value: value + 1e-7)

    faulty = replace(registry.METRICS["accuracy"], estimator=slightly_off)
    monkeypatch.setitem(registry.METRICS, "accuracy", faulty)
    project.write("rows.csv", confusion_table())
    project.manifest("""
        task: binary
        threshold: 0.5
        predictions: [{file: rows.csv}]
        claims: [{metric: accuracy, value: 0.96}]
    """)
    result = project.run("check", "--cross-check")
    assert result.exit_code == 2
    assert "cross-check failed: accuracy" in result.stderr
    assert "0.96 by `accuracy_score(y_true, y_score >= 0.5)`" in result.stderr
