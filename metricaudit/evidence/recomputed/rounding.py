"""Whether a difference is only the rounding of what was stored or stated."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from statistics import fmean, stdev

import numpy as np

from metricaudit.core.printed import Span
from metricaudit.core.reading import Reading
from metricaudit.evidence.recomputed.repeats import series
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array

_MOST_DECIMALS = 6
_MOST_DRAWS, _DRAWN_VALUES = 24, 3_000_000
_DEVIATIONS = 3
# Rounding is not taken for the cause of a gap wider than this share of the value.
_WIDEST_GAP = 0.1


def within_rounding(results: Results, reading: Reading, span: Span) -> str | None:
    value = results.value(reading)
    # Rounding moves a mean over folds about as far as it moves the pooled value.
    shifts = [0, *(fmean(values) - value for values, _ in series(results, reading))]
    limits = [(float(span.low) - shift, float(span.high) - shift) for shift in shifts]
    if all(abs(low - value) > _WIDEST_GAP * max(abs(value), 0.2) for low, _ in limits):
        return None
    with suppress(NoValue):
        for reason, values in _possible_values(results, reading):
            if any(
                low <= max(value, *values) and min(value, *values) < high for low, high in limits
            ):
                return f"it is within {reason}"
    return None


def _possible_values(results: Results, reading: Reading) -> Iterator[tuple[str, list[float]]]:
    if cuts := _near_thresholds(reading.threshold):
        values = [results.value(reading.but(threshold=cut)) for cut in cuts]
        yield "the rounding of the stated threshold", values
    runs = results.runs(reading)
    is_ranked = METRICS[reading.metric].is_at_k
    draws = zip(*(_unrounded(run, len(runs), is_ranked) for run in runs), strict=False)
    if values := [fmean(results.value_on(reading, run) for run in drawn) for drawn in draws]:
        # A count moves by whole examples, and the draws show how far. A sum has tails beyond them.
        is_counted = is_ranked or reading.threshold is not None
        reach = 0 if is_counted else _DEVIATIONS * stdev(values)
        reason = (
            "the order of tied scores" if is_ranked else "the rounding of the stored predictions"
        )
        yield reason, [*values, fmean(values) - reach, fmean(values) + reach]


def _near_thresholds(cut: float | None) -> list[float]:
    """A threshold such as 0.437 was probably found by a search, and rounded for print."""
    if cut is None or round(cut * 20, 9).is_integer():
        return []
    unit = 10.0 ** -max(_decimals(np.array(cut)) or _MOST_DECIMALS, 2)
    return [cut + unit * step for step in np.linspace(-0.5, 0.5, 9).tolist()]


def _decimals(values: Array) -> int | None:
    """To how many places the values were rounded, if they were."""
    for digits in range(_MOST_DECIMALS + 1):
        # Most columns fail on their first rows.
        if all(np.array_equal(part.round(digits), part) for part in (values.flat[:100], values)):
            return digits
    return None


@lru_cache(maxsize=8)
def _unrounded(scored: Scored, runs: int, is_ranked: bool) -> list[Scored]:
    """Seeded guesses at the predictions before they were rounded, or had their ties broken."""
    data = scored.data
    part = "prediction" if data.traits.has_unit else "score"
    stored: Array | None = getattr(data, part)
    if stored is None or data.is_trivial or data.count is not None:
        return []
    if not (unit := _rounded_to(stored, scored, is_ranked)):
        return []
    random = np.random.default_rng(0)
    draws = min(max(_DRAWN_VALUES // (stored.size * runs), 2), _MOST_DRAWS)
    low, high = stored - unit / 2, stored + unit / 2
    if part == "score" and data.score_kind == "probability":
        low, high = low.clip(0, 1, low), high.clip(0, 1, high)
    return [Scored(data.but(**{part: random.uniform(low, high)})) for _ in range(draws)]


def _rounded_to(stored: Array, scored: Scored, is_ranked: bool) -> float:
    """The step between stored values, or 0. A coarse step is the model's own, as with votes."""
    decimals = _decimals(stored)
    if decimals is None:
        return 1e-9 if is_ranked and len(np.unique(stored)) < stored.size else 0
    unit = 10.0**-decimals
    if scored.data.traits.has_unit:
        return unit if unit <= 0.5 * np.abs(stored - scored.data.truth).mean() else 0
    return unit if decimals >= 2 or is_ranked else 0
