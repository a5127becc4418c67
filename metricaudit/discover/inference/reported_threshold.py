"""The threshold behind a report's numbers, where the files hold scores alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.discover.inference.threshold_range import USUAL_THRESHOLD
from metricaudit.metrics.registry import estimator, metric_of
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.sweep import counts_at
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

_ALL_THRESHOLDS = np.linspace(0.001, 0.999, 999)
_STATED = "the report states it"


def reported_threshold(
    sets: Sequence[PredictionSet], claims: Sequence[Claim], stated: Sequence[float]
) -> tuple[float, str] | None:
    """A threshold with what it rests on, or None if holding the report to one could be unfair.

    Only a stated threshold or the usual one is offered. A threshold fitted to the numbers would
    verify them against themselves.
    """
    stated = [threshold for threshold in dict.fromkeys(stated) if 0 < threshold < 1]
    if any(data.score_kind != "probability" for data in sets):
        return None
    if not sets[0].traits.has_positive_class:
        return (stated[0], _STATED) if len(stated) == 1 else None
    offered = list(dict.fromkeys([*stated, USUAL_THRESHOLD]))
    tried = np.concatenate([offered, _ALL_THRESHOLDS])
    matches = np.array([_matches(data, claims, tried) for data in sets])
    best = int(matches.sum(axis=0)[: len(offered)].argmax())
    another_fits_better = (matches.max(axis=1) > matches[:, best]).any()
    is_the_one_stated = stated == [offered[best]] and len(sets) == 1
    is_arbitrary = len(stated) > 1 and not matches.any()
    if (another_fits_better and not is_the_one_stated) or is_arbitrary:
        return None
    return offered[best], _STATED if offered[best] in stated else "no other fits the report better"


def _matches(data: PredictionSet, claims: Sequence[Claim], thresholds: Array) -> Array:
    """At each threshold, how many of the numbers that may be this model's it would give."""
    scored = Scored(data)
    counts, total = counts_at(scored, thresholds), np.zeros(len(thresholds), int)
    for claim in claims:
        reading, number = claim.reading, claim.number
        is_open = reading.threshold is None and reading.split in (None, data.split)
        if metric_of(reading).uses_threshold and is_open and claim.doubt.grade < Grade.FOREIGN:
            span = number.span(100 if number.percent or number.value > 1 else 1)
            variants = _open_variants(reading, data.classes)
            values = np.array([estimator(scored, variant).formula(counts) for variant in variants])
            total += ((values >= float(span.low)) & (values < float(span.high))).any(axis=0)
    return total


def _open_variants(stated: Reading, classes: Sequence[str]) -> list[Reading]:
    reading = Reading(stated.metric, params=stated.params, threshold=USUAL_THRESHOLD)
    if not metric_of(stated).has_variants:
        return [reading]
    if stated.variant not in (None, "binary", "samples"):
        return [reading.but(variant=stated.variant)]
    variants = [reading.but(variant="binary", label=label) for label in classes]
    if not stated.label:
        variants += [reading.but(variant="macro"), reading.but(variant="weighted")]
    return variants
