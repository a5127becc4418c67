"""Confidence intervals: Wilson for proportions, DeLong for ROC-AUC, else the bootstrap."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.from_labels import PROPORTIONS
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.resampling import percentiles, resampled
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Counts, Curve, Estimator, NoValue, Tally
from metricaudit.predictions.columns import Array


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    method: str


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
    area = curve.positives @ of_positives / positives
    among_positives = curve.positives @ (of_positives - area) ** 2
    among_negatives = curve.tied @ (of_tied - area) ** 2 + curve.above @ (of_between - area) ** 2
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
    is_averaged = reading.variant not in (None, "binary")
    if reading.metric not in PROPORTIONS or is_averaged:
        return None
    if reading.label is None and reading.variant is None:
        size = scored.data.size
        return round(METRICS[reading.metric].estimator(scored, reading).value() * size), size
    counts: Counts = scored.counts(scored.cut(reading)).observed.pick(
        scored.position(reading.label)
    )
    hits, total = PROPORTIONS[reading.metric](counts)
    return float(hits), float(total)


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
    to_resample: dict[tuple[Scored, Tally[object]], dict[Reading, Estimator]] = {}
    for reading in readings:
        try:
            scored, estimator = _single_run(results, reading)
            if not bootstrap and (exact := _closed_form(reading, scored, estimator, level)):
                found[reading] = exact
            else:
                to_resample.setdefault((scored, estimator.tally), {})[reading] = estimator
        except NoValue as why:
            found[reading] = why
    for (scored, _), estimators in to_resample.items():
        method = "bootstrap" + " by group" * (scored.data.group is not None)
        values = None
        for index, reading in enumerate(estimators):
            try:
                values = (
                    resampled([*estimators.values()], scored.data) if values is None else values
                )
                found[reading] = Interval(*percentiles(values[index], level), method)
            except NoValue as why:
                found[reading] = why
    return [found[reading] for reading in readings]


def _single_run(results: Results, reading: Reading) -> tuple[Scored, Estimator]:
    results.value(reading)
    scored, *others = results.runs(reading)
    if why := METRICS[reading.metric].no_interval:
        raise NoValue(why)
    if others:
        raise NoValue("runs are never pooled, so each has its own interval")
    if reading.metric in ("ndcg", "mrr") and scored.data.query is None:
        raise NoValue("a single list has no queries to resample")
    return scored, results.estimator(reading, scored)


def _closed_form(
    reading: Reading, scored: Scored, estimator: Estimator, level: float
) -> Interval | None:
    if scored.data.group is not None or scored.data.query is not None:
        return None
    if proportion := as_proportion(reading, scored):
        return wilson(*proportion, level)
    if reading.metric == "roc_auc" and isinstance(curve := estimator.tally.observed, Curve):
        return delong(estimator.value(), delong_variance(curve), level)
    return None
