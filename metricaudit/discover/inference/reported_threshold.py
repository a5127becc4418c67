"""The threshold behind a report's numbers, where the files hold scores alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metricaudit.claims.statements import Claim, Grade
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS, estimator
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.sweep import counts_at
from metricaudit.metrics.tallies import Counts
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

_USUAL = 0.5
_TRIED = np.linspace(0.001, 0.999, 999)


def reported_cut(
    sets: Sequence[PredictionSet], claims: Sequence[Claim], stated: Sequence[float]
) -> tuple[float, str] | None:
    """A threshold with what it rests on, or None if holding the report to one could be unfair.

    Only a stated threshold or the usual one is offered. To fit a threshold to the numbers would
    be to verify them against themselves.
    """
    stated = [own for own in dict.fromkeys(stated) if 0 < own < 1]
    if any(data.score_kind != "probability" for data in sets):
        return None
    if sets[0].task != "binary":
        return (stated[0], "the report states it") if len(stated) == 1 else None
    offered = list(dict.fromkeys([*stated, _USUAL]))
    matches = np.array([_matches(data, claims, np.r_[offered, _TRIED]) for data in sets])
    best = int(matches.sum(axis=0)[: len(offered)].argmax())
    is_beaten = (matches.max(axis=1) > matches[:, best]).any()
    is_binding = stated == [offered[best]] and len(sets) == 1
    is_arbitrary = len(stated) > 1 and not matches.any()
    if (is_beaten and not is_binding) or is_arbitrary:
        return None
    is_stated = offered[best] in stated
    return offered[best], "the report states it" if is_stated else "no other fits the report better"


def _matches(data: PredictionSet, claims: Sequence[Claim], thresholds: Array) -> Array:
    """At each threshold, how many of the numbers that may be this model's it would give."""
    scored = Scored(data)
    counts, total = counts_at(scored, thresholds), np.zeros(len(thresholds), int)
    for claim in claims:
        reading, metric = claim.reading, METRICS.get(claim.reading.metric)
        is_open = reading.threshold is None and reading.split in (None, data.split)
        if metric and metric.uses_threshold and is_open and claim.doubt.grade < Grade.FOREIGN:
            number = claim.number
            span = number.span(100 if number.percent or number.value > 1 else 1)
            values = _values(scored, reading, counts)
            total += ((values >= float(span.low)) & (values < float(span.high))).any(axis=0)
    return total


def _values(scored: Scored, reading: Reading, counts: Counts) -> Array:
    """One row for each variant that the words leave open."""
    metric = METRICS[reading.metric]
    whole = Reading(reading.metric, params=reading.params, threshold=_USUAL)
    readings = [whole]
    if metric.has_variants and reading.variant not in (None, "binary", "samples"):
        readings = [whole.but(variant=reading.variant)]
    elif metric.has_variants:
        readings = [whole.but(variant="binary", label=own) for own in scored.data.classes]
        readings += [whole.but(variant=own) for own in ("macro", "weighted") if not reading.label]
    return np.array([estimator(scored, own).formula(counts) for own in readings])
