"""The readings that `metricaudit metrics` prints for a task."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.core.reading import Reading
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.detection import ALL_IOUS, AREAS, MAX_DETS
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue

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
    stand_in = Reading(metric, "macro" if results.task != "binary" else None)
    return primary_reading(results) or results.complete(stand_in)


def all_readings(results: Results) -> Iterator[Reading]:
    for subject in subjects(results):
        whole = list(overall_readings(results, subject))
        yield from whole
        yield from class_readings(results, subject)
        parts = [subject.but(slice=name) for name in slice_names(results)]
        for part in (*parts, *results.repeats(subject)):
            if _holds(results, part):
                yield from (
                    r.but(slice=part.slice, fold=part.fold).with_params(run=part.param("run"))
                    for r in whole
                )


def subjects(results: Results) -> list[Reading]:
    """Every model on every split, and last the trivial baseline."""
    pairs = dict.fromkeys((data.model, data.split) for data in results.sets)
    found = [results.headline.but(model=model, split=split) for model, split in pairs]
    trivial = results.headline.but(model=results.trivial_baseline)
    is_new = results.trivial_baseline in set(TRIVIAL_BASELINES) - set(results.models)
    return found + [trivial] * (is_new and _holds(results, trivial))


def slice_names(results: Results) -> list[str]:
    values = [value for own in results.slices.values() for value in own]
    return [
        value if values.count(value) == 1 and not value[0].isdigit() else f"{column}={value}"
        for column, own in results.slices.items()
        for value in own
    ]


def overall_readings(results: Results, subject: Reading) -> Iterator[Reading]:
    found = [] if (primary := results.evaluation.primary) is None else [primary.reading]
    for name, metric in METRICS.items():
        if results.task in metric.tasks:
            for reading in _with_params(results, Reading(name)):
                variants = _variants(results.task, name) if metric.has_variants else [None]
                found += [reading.but(variant=variant) for variant in variants]
    readings = (results.complete(r.over(subject)) for r in found if r.metric in METRICS)
    return (reading for reading in dict.fromkeys(readings) if _is_offered(results, reading))


def class_readings(results: Results, subject: Reading) -> Iterator[Reading]:
    metrics = {
        "binary": ("precision", "recall", "f1"),
        "detection": ("map",),
    }.get(results.task, ("precision", "recall", "specificity", "f1", "roc_auc", "pr_auc"))
    for label in results.scored(subject).data.classes:
        if label in results.classes and label != results.positive:
            for metric in metrics:
                own = subject.but(metric=metric, label=label)
                for reading in [own, own.with_params(iou=0.5)] if metric == "map" else [own]:
                    if _is_offered(results, reading := results.complete(reading)):
                        yield reading


def _variants(task: str, metric: str) -> list[str | None]:
    first: list[str | None] = ["binary"] if task == "binary" else []
    if metric in ("specificity", "npv", "fpr", "fnr"):
        return first or ["macro"]
    has_samples = task == "multilabel" and METRICS[metric].uses_threshold
    return [*first, "macro", "weighted", "micro", *["samples"] * has_samples]


def _with_params(results: Results, reading: Reading) -> list[Reading]:
    metric, capacity = reading.metric, results.evaluation.review_capacity
    if metric == "fbeta":
        return [reading.with_params(beta=beta) for beta in (0.5, 2.0) if results.task == "binary"]
    if metric == "top_k_accuracy":
        return [reading.with_params(k=k) for k in (2, 3, 5) if k < len(results.classes)]
    if metric in ("ndcg", "mrr"):
        ks = [None] if metric == "mrr" else [None, capacity or 5, capacity or 10]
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
