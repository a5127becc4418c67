"""Confidence intervals: Wilson for proportions, DeLong for ROC-AUC, else the bootstrap."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.from_labels import PROPORTIONS
from metricaudit.metrics.estimators.stored import right_or_wrong
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Curve, Estimator, NoValue, Tally, dot
from metricaudit.metrics.uncertainty.resampling import (
    percentiles,
    replicates,
    require_uncertainty,
    unit_of,
)
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    method: str


def t_score(level: float, size: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(size - 1, (1 + level) / 2))


def z_score(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def wilson(hits: float, total: float, level: float = 0.95) -> Interval:
    z = z_score(level)
    centre = (hits + z**2 / 2) / (total + z**2)
    half = z * math.sqrt(hits * (total - hits) / total + z**2 / 4) / (total + z**2)
    return Interval(max(centre - half, 0), min(centre + half, 1), "Wilson")


def placements(curve: Curve) -> tuple[Array, Array, Array]:
    """For each cell of a curve, the share of the other class that it is rightly ranked against."""
    return (
        1 - (curve.fp - curve.tied / 2) / curve.all_negatives,
        (curve.tp - curve.positives / 2) / curve.all_positives,
        np.append(0, curve.tp) / curve.all_positives,
    )


def delong_variance(curve: Curve) -> float:
    positives, negatives = float(curve.all_positives), float(curve.all_negatives)
    if min(positives, negatives) < 2:
        raise NoValue("DeLong's method needs two examples of each class")
    of_positives, of_tied, of_between = placements(curve)
    area = dot(curve.positives, of_positives) / positives
    among_positives = dot(curve.positives, (of_positives - area) ** 2)
    among_negatives = dot(curve.tied, (of_tied - area) ** 2)
    among_negatives += dot(curve.above, (of_between - area) ** 2)
    return float(
        among_positives / (positives * (positives - 1))
        + among_negatives / (negatives * (negatives - 1))
    )


def delong(area: float, variance: float, level: float = 0.95) -> Interval:
    """On the logit scale, which keeps the interval inside [0, 1] and covers better near 1."""
    if not 0 < area < 1 or variance == 0:
        return Interval(area, area, "DeLong")
    half = min(z_score(level) * math.sqrt(variance) / (area * (1 - area)), 500)
    odds = area / (1 - area)
    low, high = (odds * math.exp(shift) for shift in (-half, half))
    return Interval(low / (1 + low), high / (1 + high), "DeLong")


def as_proportion(reading: Reading, scored: Scored) -> tuple[float, float] | None:
    """The two counts whose ratio the metric is, if it is one."""
    if scored.data.traits.has_stored_scores:
        right = right_or_wrong(scored.data, reading)
        return None if right is None else (scored.examples_in(right), scored.data.size)
    if _is_accuracy(reading, scored):
        reading = reading.of("accuracy")
    is_averaged = reading.variant not in (None, "binary")
    if reading.metric not in PROPORTIONS or is_averaged or not scored.data.traits.has_classes:
        return None
    if reading.label is None and reading.variant is None:
        is_right = scored.is_right(scored.cut(reading))
        hits = scored.examples_in(is_right if reading.metric == "accuracy" else ~is_right)
        return hits, scored.data.size
    counts = scored.counts(scored.cut(reading)).observed.pick(scored.position(reading.label))
    part, whole = PROPORTIONS[reading.metric](counts)
    return float(part), float(whole)


def _is_accuracy(reading: Reading, scored: Scored) -> bool:
    """Averages that equal accuracy whenever each example has one label and one prediction."""
    is_same = (reading.variant, reading.metric) == ("weighted", "recall") or (
        reading.variant == "micro" and metric_of(reading).is_often_averaged
    )
    is_whole = scored.real_classes.all() and not reading.param("form")
    return is_same and scored.data.traits.is_single_label and bool(is_whole)


def interval(results: Results, reading: Reading, level: float = 0.95) -> Interval:
    found = intervals(results, [reading], level)[0]
    if isinstance(found, NoValue):
        raise found
    return found


def intervals(
    results: Results, readings: Sequence[Reading], level: float = 0.95, bootstrap: bool = False
) -> list[Interval | NoValue]:
    """An interval for each reading, or why it has none. Readings on one tally share their draws."""
    found: dict[Reading, Interval | NoValue] = {}
    to_resample: dict[tuple[Scored, Tally[object]], list[Reading]] = {}
    for reading in readings:
        try:
            scored, estimator = _single_run(results, reading)
            if not bootstrap and (exact := _closed_form(reading, scored, estimator, level)):
                found[reading] = exact
            else:
                to_resample.setdefault((scored, estimator.tally), []).append(reading)
        except NoValue as why:
            found[reading] = why
    for (scored, _), batch in to_resample.items():
        found.update(zip(batch, _bootstrapped(results, batch, scored, level), strict=True))
    return [found[reading] for reading in readings]


def _bootstrapped(
    results: Results, readings: list[Reading], scored: Scored, level: float
) -> Iterator[Interval | NoValue]:
    try:
        values = replicates(results, [(reading, scored) for reading in readings])
    except NoValue as why:
        yield from [why] * len(readings)
        return
    for drawn in values:
        try:
            yield Interval(*percentiles(drawn, scored.data, level), bootstrap_name(scored.data))
        except NoValue as why:
            yield why


def bootstrap_name(data: PredictionSet) -> str:
    if data.group is not None:
        return "bootstrap by group"
    if any(tries.has_several for tries in data.stored.values()):
        return "bootstrap by question"
    return "bootstrap" if data.query is None else "bootstrap by query"


def _single_run(results: Results, reading: Reading) -> tuple[Scored, Estimator]:
    results.value(reading)
    scored, *others = results.runs(reading)
    require_uncertainty(reading, scored.data)
    if others:
        raise NoValue("runs are never pooled, so each has its own interval")
    return scored, results.estimator(reading, scored)


def _closed_form(
    reading: Reading, scored: Scored, estimator: Estimator, level: float
) -> Interval | None:
    if unit_of(scored.data) is not None:
        return None
    if proportion := as_proportion(reading, scored):
        return wilson(*proportion, level)
    if metric_of(reading).paired_test == "delong" and isinstance(estimator.tally.observed, Curve):
        return delong(estimator.value(), delong_variance(estimator.tally.observed), level)
    return None
