"""What every registered metric must hold to."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from metricaudit.core.reading import Reading
from metricaudit.metrics import tallies
from metricaudit.metrics.registry import METRICS, title
from metricaudit.metrics.tallies import Undefined
from metricaudit.tasks import TASKS
from tests.metrics.examples import (
    TABLE_TASKS,
    any_set,
    every_reading,
    random_set,
    results_of,
    seeded,
)
from tests.metrics.oracles import ORACLES, SCORE_ORACLES
from tests.support import table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")


def values(data):
    results = results_of(data)
    found = {reading: results.value_or_none(reading) for reading in every_reading(results)}
    return {reading: value for reading, value in found.items() if value is not None}


def test_no_metric_is_left_out():
    held_to_pycocotools = set(TASKS["detection"].metrics)
    assert held_to_pycocotools == {"map", "mar"}
    recomputed = {name for task in TASKS.values() for name in task.metrics}
    held_to_libraries_of_text = set(TASKS["text"].metrics)  # in estimators/test_texts.py
    assert set(TASKS["scores"].metrics) == set(SCORE_ORACLES)
    recomputed -= set(SCORE_ORACLES)
    assert recomputed == set(ORACLES) | held_to_pycocotools | held_to_libraries_of_text
    defined = {
        (task, reading.metric) for task in TABLE_TASKS for reading in values(random_set(task, 1))
    }
    assert defined == {(task, name) for task in TABLE_TASKS for name in TASKS[task].metrics}


@pytest.mark.filterwarnings("ignore::RuntimeWarning:tests.metrics.oracles")
@pytest.mark.parametrize("task", TABLE_TASKS)
def test_every_metric_agrees_with_its_oracle(task):
    @seeded(10)
    @given(any_set(task))
    def agrees(data):
        results = results_of(data)
        for reading in every_reading(results):
            expected, metric = ORACLES[reading.metric](data, reading), METRICS[reading.metric]
            if math.isnan(expected):
                with pytest.raises(Undefined, match=r"\w \w"):
                    results.value(reading)
            else:
                assert results.value(reading) == pytest.approx(expected, 1e-9, 1e-9), reading
                assert metric.low - 1e-12 <= results.value(reading) <= metric.high + 1e-12

    agrees()


@pytest.mark.parametrize("task", TABLE_TASKS)
def test_the_order_of_rows_does_not_matter(task):
    @seeded(4)
    @given(any_set(task))
    def holds(data):
        shuffled = data.subset(np.random.default_rng(0).permutation(data.rows))
        assert values(shuffled) == pytest.approx(values(data), 1e-9, 1e-9)

    holds()


@pytest.mark.parametrize("task", TABLE_TASKS)
def test_a_count_stands_for_that_many_rows(task):
    @seeded(4)
    @given(any_set(task))
    def holds(data):
        data = data.but(query=None)
        count = np.random.default_rng(0).integers(1, 5, data.rows)
        counted = values(data.but(count=count.astype(float)))
        repeated = values(data.subset(np.repeat(np.arange(data.rows), count)))
        repeated = {
            reading: repeated[reading]
            for reading in repeated
            if not METRICS[reading.metric].needs_queries
        }
        assert counted == pytest.approx(repeated, 1e-9, 1e-9)

    holds()


@pytest.mark.parametrize("task", TABLE_TASKS)
def test_the_size_of_a_block_does_not_matter(task, monkeypatch):
    data = random_set(task, 3, rows=60, decimals=2)
    whole = values(data)
    monkeypatch.setattr(tallies, "_BLOCK", 7)
    assert values(data) == pytest.approx(whole, 1e-9, 1e-9)


@pytest.mark.parametrize("task", TABLE_TASKS)
def test_a_batch_of_weights_gives_what_repeating_the_rows_gives(task):
    """The bootstrap rests on this."""
    data = random_set(task, 3, rows=60).but(query=None)
    if task == "regression":  # so that every logarithm is defined
        data = data.but(prediction=abs(data.prediction))
    counts = np.random.default_rng(0).integers(0, 4, (2, data.rows))
    expected = [values(data.subset(np.repeat(np.arange(data.rows), count))) for count in counts]
    results = results_of(data)
    for reading in every_reading(results):
        is_resampled = reading.metric != "ece" and not METRICS[reading.metric].needs_queries
        if is_resampled and reading in expected[0]:
            estimator = results.estimator(reading, results.scored(reading))
            tally = estimator.tally
            weights = tallies.regroup(counts.astype(float), tally.cells, len(tally.weights))
            found = estimator.formula(tally.summarise(weights))
            assert list(found) == pytest.approx([of_draw[reading] for of_draw in expected], 1e-9), (
                reading
            )


@pytest.mark.parametrize(
    ("task", "names"),
    [
        ("binary", ["no", "yes"]),
        ("binary", ["False", "True"]),
        ("binary", ["-1", "1"]),
        ("binary", ["0.0", "1.0"]),
        ("multiclass", ["zebra", "NA", "ant"]),
        ("multiclass", ["10", "9", "-3"]),
    ],
)
def test_the_type_of_the_labels_does_not_matter(project, task, names):
    data = random_set(task, 5, decimals=6)
    labels = data.score.argmax(axis=1) if task == "multiclass" else (data.score >= 0.5) * 1
    project.manifest(f"task: {task}\npredictions: [{{file: rows.csv}}]")

    def listed(names):
        named = np.array(names)
        project.write("rows.csv", table(y_true=named[data.truth], y_pred=named[labels]))
        rows = project.json("metrics")["metrics"]
        return Counter(
            (row["metric"], row["variant"], round(row["value"], 9))
            for row in rows
            if row["model"] == "model"
        )

    assert listed(names) == listed(["0", "1", "2"])


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (Reading("f1", "macro"), "macro-F1"),
        (Reading("f1", "weighted"), "weighted F1"),
        (Reading("recall", "binary", "1"), "recall for class 1"),
        (Reading("fbeta", "binary", "fraud").with_params(beta=0.5), "F0.5 for fraud"),
        (Reading("top_k_accuracy").with_params(k=5), "top-5 accuracy"),
        (Reading("lift").with_params(k="10%"), "lift@10%"),
        (Reading("ndcg"), "NDCG"),
        (Reading("ece").with_params(bins=15), "ECE on 15 bins"),
        (Reading("map").with_params(iou=0.5, area="small"), "mAP@0.5, small objects"),
        (Reading("map", label="cat").with_params(iou=0.5), "AP@0.5 for cat"),
        (Reading("mar").with_params(iou="0.5:0.95", max_dets=1), "mAR@0.5:0.95, maxDets=1"),
    ],
)
def test_a_title_names_the_variant(reading, expected):
    assert title(reading) == expected


@pytest.mark.parametrize("metric", SCORE_ORACLES)
def test_every_stored_score_agrees_with_its_oracle(project, metric):
    name, scores, oracle = SCORE_ORACLES[metric]
    tries = np.random.default_rng(0).choice(scores, (20, 6)).tolist()
    rows = [(question, score) for question, own in enumerate(tries) for score in own]
    project.write("s.csv", table(id=[row[0] for row in rows], x=[row[1] for row in rows]))
    columns = f"columns: {{id: id, scores: {{{name}: x}}}}"
    project.manifest(f"task: scores\npredictions: [{{file: s.csv}}]\n{columns}")
    first = project.json("metrics")["metrics"][0]
    assert (first["metric"], first["value"]) == (metric, pytest.approx(oracle(tries)))
