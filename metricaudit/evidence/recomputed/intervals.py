"""An interval by each method that a report may have used."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from statistics import fmean, stdev

from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Interval
from metricaudit.evidence.recomputed.repeats import series
from metricaudit.evidence.recomputed.spreads import spreads
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import Curve, NoValue
from metricaudit.metrics.uncertainty import intervals

_MOST_RESAMPLED_ROWS = 1_000_000


@lru_cache(maxsize=2)  # both ends ask
def every_interval(results: Results, reading: Reading, level: float) -> list[Interval]:
    found = []
    for values, _ in series(results, reading):
        mean, error = fmean(values), stdev(values) / math.sqrt(len(values))
        for factor in (intervals.t_score(level, len(values)), intervals.z_score(level)):
            found.append(Interval(mean - factor * error, mean + factor * error, "repeats"))
    found += by_formula(results, reading, level)
    is_small = results.scored(reading).data.rows <= _MOST_RESAMPLED_ROWS
    if is_small or METRICS[reading.metric].uses_threshold:
        [resampled] = intervals.intervals(results, [reading], level, bootstrap=True)
        if not isinstance(resampled, NoValue):
            found.append(Interval(resampled.low, resampled.high, "bootstrap"))
    return found


def by_formula(results: Results, reading: Reading, level: float) -> Iterator[Interval]:
    if results.each_run(reading):
        return
    z, value, scored = intervals.z_score(level), results.value(reading), results.scored(reading)

    def around(error: float, method: str) -> Iterator[Interval]:
        yield Interval(max(value - z * error, 0), min(value + z * error, 1), method)
        yield Interval(value - z * error, value + z * error, method)

    for spread in islice(spreads(results, reading), 1):
        for factor in (z, intervals.t_score(level, scored.data.rows)):
            yield Interval(value - factor * spread.value, value + factor * spread.value, "wald")
    if proportion := intervals.as_proportion(reading, scored):
        hits, total = proportion
        wilson = intervals.wilson(hits, total, level)
        yield Interval(wilson.low, wilson.high, "wilson")
        # With the correction for continuity, which R's prop.test makes by default.
        shifted = max(hits - 0.5, 0), min(hits + 0.5, total)
        lower, upper = (intervals.wilson(count, total, level) for count in shifted)
        yield Interval(lower.low, upper.high, "wilson")
        yield from around(math.sqrt(value * (1 - value) / total), "wald")
        yield Interval(*_clopper_pearson(hits, total, level), "clopper_pearson")
    elif reading.metric == "roc_auc" and isinstance(
        curve := results.estimator(reading, scored).tally.observed, Curve
    ):
        with suppress(NoValue):
            variance = intervals.delong_variance(curve)
            yield from around(math.sqrt(variance), "delong")
            logit = intervals.delong(value, variance, level)
            yield Interval(logit.low, logit.high, "delong")


def _clopper_pearson(hits: float, total: float, level: float) -> tuple[float, float]:
    from scipy.special import betaincinv

    low = float(betaincinv(hits, total - hits + 1, (1 - level) / 2)) if hits else 0.0
    return low, float(betaincinv(hits + 1, total - hits, (1 + level) / 2)) if hits < total else 1.0
