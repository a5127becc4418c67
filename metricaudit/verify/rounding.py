"""Whether a difference is only the rounding of what was stored or stated."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array
from metricaudit.verify.matching import span_of

_MOST_ROWS = 200_000
_DRAWS = 12
_DECIMALS = range(2, 7)
# Rounding cannot be the cause of a gap wider than this share of the value.
_WIDEST_GAP = 0.05


def within_stored_rounding(claim: Claim, results: Results, reading: Reading) -> str | None:
    runs, value, span = results.runs(reading), results.value(reading), span_of(claim)
    if runs[1:] or abs(float(span.low) - value) > _WIDEST_GAP * max(abs(value), 0.2):
        return None
    trials = {
        "it is within the rounding of the stored predictions": [
            (reading, own) for own in _unrounded(runs[0])
        ],
        "it is within the rounding of the stated threshold": [
            (own, runs[0]) for own in _near_thresholds(reading)
        ],
    }
    for reason, pairs in trials.items():
        try:
            values = [value, *(results.value_on(*pair) for pair in pairs)]
        except NoValue:
            continue
        if span.low <= max(values) and min(values) < span.high:
            return reason
    return None


def _near_thresholds(reading: Reading) -> list[Reading]:
    """A threshold such as 0.437 was probably found by a search, and rounded for print."""
    cut = reading.threshold
    if cut is None or round(cut * 20, 9).is_integer():
        return []
    unit = 10.0 ** -next((digits for digits in _DECIMALS if round(cut, digits) == cut), 12)
    return [reading.but(threshold=cut + unit * step) for step in np.linspace(-0.5, 0.5, 9).tolist()]


@lru_cache(maxsize=4)
def _unrounded(scored: Scored) -> list[Scored]:
    """Seeded guesses at the predictions before they were rounded."""
    data = scored.data
    part = "prediction" if data.task == "regression" else "score"
    stored: Array | None = getattr(data, part)
    if stored is None or stored.size > _MOST_ROWS or data.is_trivial or data.count is not None:
        return []
    decimals = next(
        (digits for digits in range(7) if np.array_equal(stored.round(digits), stored)), 0
    )
    if decimals not in _DECIMALS:
        return []
    random, half = np.random.default_rng(0), 10.0**-decimals / 2
    guesses = [stored + random.uniform(-half, half, stored.shape) for _ in range(_DRAWS)]
    if part == "score" and data.score_kind == "probability":
        guesses = [np.clip(guess, 0, 1) for guess in guesses]
    return [Scored(data.but(**{part: guess})) for guess in guesses]
