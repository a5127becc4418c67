"""Where a variant's value must lie, from a sample of the rows. On all of them it takes seconds."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from metricaudit.core.reading import SCORING, Reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator
from metricaudit.predictions.columns import Array

_SAMPLE_ROWS = 300
_FEWEST_ROWS = 3 * _SAMPLE_ROWS
_PROBES = 64
_DEVIATIONS = 5
_UNSEEN = 0.005  # what rows that are too rare to be in the sample may add


def rough_range(results: Results, reading: Reading) -> tuple[float, float] | None:
    """None where the value itself is cheap. A variant moves a sample as it moves the whole."""
    scored, *other_runs = results.runs(reading)
    is_slow = results.traits.has_texts and scored.data.rows >= _FEWEST_ROWS
    if other_runs or not is_slow or reading.param(SCORING) is None:
        return None
    usual, sample = reading.with_params(**{SCORING: None}), _sample(scored)
    ours, theirs = (results.estimator(one, sample) for one in (reading, usual))
    centre = results.value(usual) + ours.value() - theirs.value()
    reach = _DEVIATIONS * float(np.std(probes(ours) - probes(theirs))) + _UNSEEN
    return (centre - reach, centre + reach) if np.isfinite(centre + reach) else None


def probes(estimator: Estimator) -> Array:
    """A few seeded resamples: enough for the size of a standard error."""
    tally = estimator.tally
    weights = np.random.default_rng(0).poisson(tally.weights, (_PROBES, len(tally.weights)))
    return estimator.formula(tally.summarise(weights.astype(float)))


@lru_cache(maxsize=64)
def _sample(scored: Scored) -> Scored:
    rows = np.random.default_rng(0).choice(scored.data.rows, _SAMPLE_ROWS, replace=False)
    return Scored(scored.data.subset(rows))
