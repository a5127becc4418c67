"""Whether predictions go with their truth any more than they would in a shuffled order."""

from __future__ import annotations

import math

import numpy as np

from metricaudit.metrics.estimators.from_scores import roc_auc_of
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue

_FEWEST_EXAMPLES = 50
_BEYOND_CHANCE = 2  # standard errors


def is_like_chance(scored: Scored) -> bool:
    """A constant answer, and one that is clearly worse than chance, are something else."""
    try:
        return scored.data.size >= _FEWEST_EXAMPLES and abs(_lead(scored)) < _BEYOND_CHANCE
    except NoValue:
        return False


def _lead(scored: Scored) -> float:
    """Over a shuffle of the rows, in its standard deviations."""
    data, size = scored.data, scored.data.size
    if data.traits.has_unit and data.count is None:
        if not (np.ptp(data.truth) and np.ptp(scored.decisions())):
            raise NoValue
        with np.errstate(all="ignore"):
            return float(np.corrcoef(data.truth, scored.decisions())[0, 1] * math.sqrt(size - 1))
    if not data.traits.has_classes:
        raise NoValue
    if data.traits.has_one_score and data.score is not None:
        curve = scored.curve(data.positive).observed
        pairs = float(curve.all_positives * curve.all_negatives)
        if not pairs or not np.ptp(data.score):
            raise NoValue
        return (float(roc_auc_of(curve)) - 0.5) * math.sqrt(12 * pairs / (size + 1))
    counts = scored.counts().observed
    true, said = counts.support / size, counts.predicted / size
    variance = (true * said * (1 - true) * (1 - said)).sum()
    if data.traits.is_single_label:  # one class's hits go with another's
        variance += (true * said).sum() ** 2 - ((true * said) ** 2).sum()
    if variance < 1e-12:
        raise NoValue
    return float((counts.tp / size - true * said).sum() * math.sqrt((size - 1) / variance))
