"""Predictions made in memory, and strategies that draw them."""

import numpy as np
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from metricaudit.core.location import Location
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.predictions.columns import Labels
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import TASKS

TABLE_TASKS = ("binary", "multiclass", "multilabel", "regression", "ranking")


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # a seed cannot be shrunk
        suppress_health_check=list(HealthCheck),
    )


def predictions(task, truth, model="A", **fields):
    """Keys such as `group` and `fold` are given as plain values."""
    truth = np.asarray(truth, float if task in ("regression", "ranking") else None)
    for name, values in fields.items():
        if name in ("ids", "fold", "group", "query"):
            fields[name] = Labels.of(map(str, values))
        elif name in ("score", "count") or (name, task) == ("prediction", "regression"):
            fields[name] = np.asarray(values, float)
        elif name == "prediction":
            fields[name] = np.asarray(values)
    if task in ("binary", "multiclass", "multilabel"):
        size = truth.shape[1] if task == "multilabel" else max(truth.max() + 1, 2)
        fields.setdefault("classes", tuple(map(str, range(size))))
    if task in ("binary", "multilabel") and "score" in fields:
        fields.setdefault("threshold", 0.5)
    return PredictionSet(
        TASKS[task], model, "test", "rows.csv", truth, lambda _: Location("x"), **fields
    )


def results_of(*sets):
    return Results(
        Evaluation(sets[0].task, {"": Location("metricaudit.yaml")}), sets[0].traits, sets
    )


def reading_of(results, metric, variant=None, label=None, **parts):
    params = {name: parts.pop(name) for name in list(parts) if not hasattr(Reading, name)}
    return results.complete(Reading(metric, variant, label, **parts).with_params(**params))


def value_of(data, *reading, **parts):
    results = results_of(data)
    return results.value(reading_of(results, *reading, **parts))


def from_counts(tp, fn, fp, tn):
    return predictions("binary", [1, 1, 0, 0], prediction=[1, 0, 1, 0], count=[tp, fn, fp, tn])


def random_set(task, seed, rows=30, width=3, decimals=1):
    """Few decimals give ties, and few rows give classes that are absent or never predicted."""
    random = np.random.default_rng(seed)
    if task == "regression":
        truth = random.normal(5, 2, rows).round(decimals)
        guesses = (truth + random.normal(0, 2, rows)).round(decimals)
        return predictions(task, truth, prediction=guesses)
    if task == "multiclass":
        truth = random.choice(width, rows, p=random.dirichlet(np.full(width, 3)))
        score = random.random((rows, width)).round(decimals) + 0.125
        score[np.arange(rows), truth] += 0.25
        classes = tuple(map(str, range(width)))
        return predictions(task, truth, score=score / score.sum(1, keepdims=True), classes=classes)
    shape = (rows, width) if task == "multilabel" else rows
    truth = random.random(shape) < random.uniform(0.15, 0.7)
    score = (0.8 * random.random(shape) + 0.2 * truth).round(decimals)
    if task == "ranking":
        grades = truth * random.integers(1, 4, rows)
        queries = {"query": random.permutation(np.arange(rows) % width)} if seed % 3 else {}
        return predictions(task, grades, score=score, **queries)
    if task == "binary":
        return predictions(task, truth.astype(np.int8), score=score, positive=1)
    return predictions(task, truth, score=score)


def any_set(task):
    seeds, rows = st.integers(0, 10**6), st.sampled_from([30, 8, 12, 60])
    return st.builds(
        random_set, st.just(task), seeds, rows, st.integers(3, 4), st.sampled_from([1, 2, 12])
    )


_PARAMS = {
    "fbeta": [{"beta": 2.0}],
    "top_k_accuracy": [{"k": 1}, {"k": 2}],
    "kappa": [{}, {"weights": "linear"}, {"weights": "quadratic"}],
    "ece": [{}, {"bins": 15}],
    "ndcg": [{}, {"k": 3}],
    "mrr": [{}, {"k": 2}],
    "map_at_k": [{}, {"k": 3}],
    "hits_at_k": [{"k": 2}],
    **{
        name: [{"k": 3}, {"k": "25%"}] for name in ("precision_at_k", "recall_at_k", "lift", "gain")
    },
}


def every_reading(results):
    """Each metric of the task in each variant, for the first and last class, at two thresholds."""
    task, found = results.task, []
    labels = [results.classes[0], results.classes[-1]] if results.classes else []
    for name, metric in METRICS.items():
        if name not in results.traits.metrics:
            continue
        ways = [(None, None)]
        if task != "binary" or metric.has_variants:
            ways += [(None, label) for label in labels]
        if metric.has_variants:
            averages = ["macro", "micro", "weighted", *["samples"] * (task == "multilabel")]
            ways += [(average, None) for average in averages]
        cuts = [None, 0.3] if metric.uses_threshold and task != "multiclass" else [None]
        found += [
            reading_of(results, name, *way, threshold=cut, **params)
            for way in ways
            for cut in cuts
            for params in _PARAMS.get(name, [{}])
        ]
    return list(dict.fromkeys(found))
