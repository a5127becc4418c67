"""Numbers that differ because they are in another unit, or negated."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.metrics.registry import METRICS
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.verdicts import Verdict

# How many times larger or smaller an error may be, and still be taken for the same unit.
_NAMED_UNIT_FACTOR, _FACTOR = 2, 8


def unit_doubt(verdict: Verdict) -> Doubt:
    """Whether a number that differs may do so through no fault."""
    claim, name = verdict.claim, verdict.reading.metric
    metric = METRICS[name]
    if claim.number.value < 0 and not metric.higher_is_better:
        if claim.number.percent and metric.unit_power:
            return doubts.UNPAIRED  # an error that fell by so much
        return doubts.OTHER_DEFINITION.about("it may be one of scikit-learn's negated scores")
    if claim.number.percent and not metric.is_share and name != "brier":
        return doubts.OTHER_UNIT
    if metric.unit_power and _is_rescaled(verdict):
        return doubts.OTHER_UNIT
    return SURE


def _is_rescaled(verdict: Verdict) -> bool:
    claim, value, name = verdict.claim, verdict.recomputed, verdict.reading.metric
    if not value or claim.number.value == 0:
        return False
    root = {"mse": value**0.5, "rmse": value**2}.get(name)
    if root is not None and match_claim(claim, root, name):
        return False
    ratio = (float(claim.number.value) / value) ** (1 / METRICS[name].unit_power)
    is_named = bool(claim.unit) or "unit" in claim.cues
    return bool(max(ratio, 1 / ratio) >= (_NAMED_UNIT_FACTOR if is_named else _FACTOR))
