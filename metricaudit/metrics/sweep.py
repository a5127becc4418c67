"""A binary metric at many thresholds, from one sort of the scores."""

from __future__ import annotations

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Counts, binary_counts
from metricaudit.predictions.columns import Array


def counts_at(scored: Scored, thresholds: Array) -> Counts:
    """Both classes' counts at each threshold, along the first axis."""
    data = scored.data
    scores, is_positive = scored.comparable_scores(data.threshold), scored.is_class(data.positive)
    order = np.argsort(thresholds)
    passed = np.searchsorted(thresholds[order], scores, "right")
    flagged = []
    for rows in (is_positive, ~is_positive):
        per_step = np.bincount(passed[rows], scored.rows.weights[rows], len(thresholds) + 1)
        flagged.append(np.cumsum(per_step[::-1])[::-1][1:][np.argsort(order)])
    sizes = (int(scored.support[position]) for position in (data.positive, 1 - data.positive))
    counts = binary_counts(flagged[0], flagged[1], *sizes)
    return counts.pick(np.array([1, 0])) if data.positive else counts


def sweep(results: Results, reading: Reading, thresholds: Array) -> Array:
    scored = results.scored(reading)
    formula = results.estimator(reading.but(threshold=reading.threshold or 0.5), scored).formula
    return formula(counts_at(scored, thresholds))
