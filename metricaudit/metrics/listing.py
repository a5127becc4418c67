"""The readings that `metricaudit metrics` prints for a task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from metricaudit.core.reading import Reading
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.estimators.detection import ALL_IOUS, AREAS, MAX_DETS
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import MOST_SLICE_VALUES, Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.sets import BLANK

_AT_K = ("precision_at_k", "recall_at_k", "lift", "gain")
_DEFAULT_PRIMARY = {"regression": "mae", "detection": "map", "ranking": "ndcg"}


def primary_reading(results: Results) -> Reading | None:
    """The declared primary metric, if it is one that can be recomputed."""
    primary = results.evaluation.primary
    if primary is None or primary.reading.metric not in METRICS:
        return None
    reading = primary.reading
    if reading.metric in _AT_K and reading.param("k") is None:
        reading = reading.with_params(k=results.evaluation.review_capacity)
    return results.complete(reading)


def leading_reading(results: Results) -> Reading:
    """The primary metric or, with none declared, a sound one for the task."""
    metric = _DEFAULT_PRIMARY.get(results.task, "f1")
    if metric == "ndcg" and all(data.query is None for data in results.sets):
        metric = "pr_auc"
    stand_in = Reading(metric, "macro" if results.task != "binary" else None)
    return primary_reading(results) or results.complete(stand_in)


def all_readings(results: Results) -> Iterator[Reading]:
    slices = slice_names(results)
    for subject in subjects(results):
        whole = list(overall_readings(results, subject))
        yield from dict.fromkeys([*whole, *class_readings(results, subject)])
        repeats = results.repeats(subject)[:MOST_SLICE_VALUES]
        for part in (*(subject.but(slice=name) for name in slices), *repeats):
            if _holds(results, part):
                yield from (
                    reading.but(slice=part.slice, fold=part.fold).with_params(run=part.param("run"))
                    for reading in whole
                )


def subjects(results: Results) -> list[Reading]:
    """Every model on every split, and last the trivial baseline."""
    pairs = dict.fromkeys((data.model, data.split) for data in results.sets)
    found = [results.headline.but(model=model, split=split) for model, split in pairs]
    trivial = results.headline.but(model=results.trivial_baseline)
    is_new = results.trivial_baseline in set(TRIVIAL_BASELINES) - set(results.models)
    return found + [trivial] * (is_new and _holds(results, trivial))


def slice_names(results: Results) -> list[str]:
    """Each slice by its value or, where that alone is unclear, as `column=value`."""
    uses = Counter(label_key(value) for own in results.slices.values() for value in own)
    names = {
        (column, label_key(value)): value
        if uses[label_key(value)] == 1 and not label_key(value)[:1].isdigit()
        else f"{column}={value}"
        for column, own in results.slices.items()
        for value in own
    }
    return list(names.values())


def overall_readings(results: Results, subject: Reading) -> Iterator[Reading]:
    primary = primary_reading(results)
    found = [] if primary is None else [primary.but(model=None, split=None, threshold=None)]
    for name, metric in METRICS.items():
        if results.task in metric.tasks:
            for reading in _with_params(results, Reading(name)):
                variants = _variants(results.task, name) if metric.has_variants else [None]
                found += [reading.but(variant=variant) for variant in variants]
    readings = (results.complete(r.over(subject)) for r in found)
    return (reading for reading in dict.fromkeys(readings) if _is_offered(results, reading))


def class_readings(results: Results, subject: Reading) -> Iterator[Reading]:
    metrics = {
        "binary": ("precision", "recall", "f1"),
        "detection": ("map",),
    }.get(results.task, ("precision", "recall", "specificity", "f1", "roc_auc", "pr_auc"))
    for label in results.scored(subject).data.classes:
        if label not in (BLANK, results.positive):
            for metric in metrics:
                own = subject.but(metric=metric, label=label)
                for reading in [own, own.with_params(iou=0.5)] if metric == "map" else [own]:
                    if _is_offered(results, reading := results.complete(reading)):
                        yield reading


def _variants(task: str, metric: str) -> list[str | None]:
    first: list[str | None] = ["binary"] if task == "binary" else []
    if metric in ("specificity", "npv", "fpr", "fnr"):
        return first or ["macro"]
    if metric == "fbeta":
        return ["binary"]
    has_samples = task == "multilabel" and METRICS[metric].uses_threshold
    return [*first, "macro", "weighted", "micro", *["samples"] * has_samples]


def _with_params(results: Results, reading: Reading) -> list[Reading]:
    metric, capacity = reading.metric, results.evaluation.review_capacity
    if metric == "fbeta":
        return [reading.with_params(beta=beta) for beta in (0.5, 2.0) if results.task == "binary"]
    if metric == "top_k_accuracy":
        return [reading.with_params(k=k) for k in (2, 3, 5) if k < len(results.classes)]
    if metric in ("ndcg", "mrr"):
        ks = [None] if metric == "mrr" else [None, *([capacity] if capacity else [5, 10])]
        return [reading.with_params(k=k) for k in ks] if results.task == "ranking" else []
    if metric in _AT_K:
        is_ranking = results.task == "ranking"
        usual: list[int | str] = ["10%"] if metric in ("lift", "gain") else [5, 10] * is_ranking
        return [reading.with_params(k=k) for k in ([capacity] if capacity else usual)]
    if metric == "map":
        whole = [reading.with_params(iou=iou) for iou in (ALL_IOUS, 0.5, 0.75)]
    elif metric == "mar":
        whole = [reading.with_params(max_dets=most) for most in MAX_DETS]
    else:
        return [reading]
    return whole + [reading.with_params(area=area) for area in AREAS[1:]]


def _is_offered(results: Results, reading: Reading) -> bool:
    """An undefined metric is listed with its reason. One that lacks its input is left out."""
    if reading.model not in results.models:
        # A trivial baseline has labels and scores even where the models lack one or the other.
        beside = (results.complete(reading.but(model=model)) for model in results.models)
        if not any(_is_offered(results, own) for own in beside):
            return False
    try:
        results.value(reading)
    except NoValue as why:
        return type(why) is not NoValue
    return True


def _holds(results: Results, subject: Reading) -> bool:
    try:
        return bool(results.runs(subject))
    except NoValue:
        return False
