"""Which variants of a metric are usual for these rows, and how far its library strays."""

from __future__ import annotations

import math

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.screening import probes

# In standard errors. The median of 1,000 resampled means strays by 0.04, or more with a skew.
_STRAY = 0.15


def usual_and_rare(results: Results, reading: Reading) -> tuple[list[str], list[str]]:
    if results.traits.variant_names:
        return results.traits.variant_names(results.scored(reading).data, reading)
    data, table = results.scored(reading).data, results.traits.variants.get(reading.metric, ())
    usual = [variant.name for variant in table if variant.is_usual_for(data)]
    return usual, [variant.name for variant in table if variant.name not in usual]


def library_noise(results: Results, reading: Reading) -> float:
    if not metric_of(reading).is_given_resampled:
        return 0
    error = float(np.nanstd(probes(results.estimator(reading, results.scored(reading)))))
    return _STRAY * error if math.isfinite(error) else 0
