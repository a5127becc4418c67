"""The readings that `metricaudit metrics` prints for a task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from metricaudit.core.reading import Param, Reading
from metricaudit.metrics.registry import METRICS, Metric, Needs, metric_of
from metricaudit.metrics.results import MOST_SLICE_VALUES, Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.sets import BLANK

if TYPE_CHECKING:
    from metricaudit.tasks.task import Task


def primary_reading(results: Results) -> Reading | None:
    """The declared primary metric, if it is one that can be recomputed."""
    primary = results.evaluation.primary
    if primary is None or not _is_recomputed(results, primary.reading):
        return None
    reading, metric = primary.reading, metric_of(primary.reading)
    if metric.is_at_k and not metric.needs_queries and reading.param("k") is None:
        reading = reading.with_params(k=results.evaluation.review_capacity)
    return results.complete(reading)


def _is_recomputed(results: Results, reading: Reading) -> bool:
    return metric_of(reading).needs is not None or results.traits.has_metric(reading.metric)


def leading_reading(results: Results) -> Reading:
    """The primary metric or, with none declared, a sound one for the task."""
    stand_in = next(iter(held_readings(results, results.headline)), results.traits.usual_primary)
    if results.traits.fitting_metrics and results.sets:
        stand_in = Reading(results.traits.fitting_metrics(results)[0])
    if metric_of(stand_in).needs_queries and all(data.query is None for data in results.sets):
        stand_in = Reading("pr_auc")
    return primary_reading(results) or results.complete(stand_in)


def held_readings(results: Results, subject: Reading) -> list[Reading]:
    """The metrics whose scores a model's file holds."""
    held = results.traits.held_readings
    return list(held(results.scored(subject).data)) if held and _holds(results, subject) else []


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
    is_new = results.trivial_baseline not in results.models
    if is_new and _holds(results, trivial):
        found.append(trivial)
    return found


def slice_names(results: Results) -> list[str]:
    """Each slice by its value or, where that alone is unclear, as `column=value`."""
    uses = Counter(label_key(value) for values in results.slices.values() for value in values)
    names = {}
    for column, values in results.slices.items():
        for value in values:
            key = label_key(value)
            is_clear = uses[key] == 1 and not key[:1].isdigit()
            names[column, key] = value if is_clear else f"{column}={value}"
    return list(names.values())


def overall_readings(
    results: Results, subject: Reading, only: Collection[str] = ()
) -> Iterator[Reading]:
    """`only` spares the work on other metrics than these and the primary."""
    primary = primary_reading(results)
    wanted = [] if primary is None else [primary.but(model=None, split=None, threshold=None)]
    wanted += held_readings(results, subject)
    if results.traits.fitting_metrics and results.sets:
        wanted += map(Reading, results.traits.fitting_metrics(results))
    for key in () if results.traits.has_stored_scores else results.traits.metrics:
        if key in results.traits.loose_metrics or (only and key not in only):
            continue
        for params in _listed_params(results, METRICS[key]):
            for variant in _listed_variants(results.traits, METRICS[key]):
                wanted.append(Reading(key, variant).with_params(**params))
    readings = dict.fromkeys(results.complete(reading.over(subject)) for reading in wanted)
    return (reading for reading in readings if _is_offered(results, reading))


def class_readings(results: Results, subject: Reading) -> Iterator[Reading]:
    wanted = []
    for key in results.traits.class_metrics:
        wanted.append(subject.but(metric=key))
        if "iou" in METRICS[key].params:
            wanted.append(subject.but(metric=key).with_params(iou=0.5))
    for label in results.scored(subject).data.classes:
        if label not in (BLANK, results.positive):
            readings = (results.complete(reading.but(label=label)) for reading in wanted)
            yield from (reading for reading in readings if _is_offered(results, reading))


def _listed_variants(task: Task, metric: Metric) -> list[str | None]:
    if not (metric.has_variants and task.averages):
        return [None]
    of_positive: list[str | None] = ["binary"] if task.has_positive_class else []
    if "beta" in metric.params:
        return of_positive
    if metric.uses_threshold and not metric.is_often_averaged:
        return of_positive or ["macro"]
    variants = [*of_positive, *task.averages]
    if task.has_label_sets and metric.uses_threshold:
        variants.append("samples")
    return variants


def _listed_params(results: Results, metric: Metric) -> list[Mapping[str, Param]]:
    usual, capacity = list(metric.usual_params), results.evaluation.review_capacity
    if metric.needs is Needs.RANKED_CLASSES:
        return [params for params in usual if int(params["k"]) < len(results.classes)]
    if not metric.is_at_k:
        return usual
    if metric.needs_queries and not results.traits.has_queries:
        return []
    if capacity:  # it takes the place of every usual k
        return [{"k": capacity} if params else {} for params in usual]
    # The first five or ten places matter in a search, and seldom among a classifier's examples.
    return usual if results.traits.has_queries or not metric.is_per_query else []


def _is_offered(results: Results, reading: Reading) -> bool:
    """An undefined metric is listed with its reason. One that lacks its input is left out."""
    if reading.model not in results.models:
        # A trivial baseline has labels and scores even where the models lack one or the other.
        of_models = (results.complete(reading.but(model=model)) for model in results.models)
        if not any(_is_offered(results, of_model) for of_model in of_models):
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
