"""Numbers that differ because they were measured another way, or are in another unit."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.verdicts import Verdict

_WITH_UNIT = ("mae", "mse", "rmse")
# How many times larger or smaller an error may be, and still be taken for the same unit.
_NAMED_UNIT_FACTOR, _FACTOR = 2, 8
_CLIPPED = 1e-7


def unit_doubt(verdict: Verdict) -> Doubt:
    """Whether a number that differs may do so through no fault."""
    claim, results, name = verdict.claim, verdict.results, verdict.reading.metric
    assert results is not None
    metric = METRICS[name]
    if claim.number.value < 0 and not metric.higher_is_better:
        return doubts.OTHER_DEFINITION.about("it may be one of scikit-learn's negated scores")
    if claim.number.percent and not metric.is_share and name != "brier":
        return doubts.OTHER_UNIT
    if name in _WITH_UNIT and _is_rescaled(verdict):
        return doubts.OTHER_UNIT
    if name == "log_loss" and _has_certain_miss(results, verdict):
        reason = "a true class has probability 0, so the value depends on the clipping"
        return doubts.OTHER_DEFINITION.about(reason)
    return SURE


def _is_rescaled(verdict: Verdict) -> bool:
    claim, value, name = verdict.claim, verdict.recomputed, verdict.reading.metric
    if not value or claim.number.value == 0:
        return False
    root = {"mse": value**0.5, "rmse": value**2}.get(name)
    if root is not None and match_claim(claim, root, name):
        return False
    ratio = (float(claim.number.value) / value) ** (0.5 if name == "mse" else 1)
    is_named = bool(claim.unit) or "unit" in claim.cues
    return bool(max(ratio, 1 / ratio) >= (_NAMED_UNIT_FACTOR if is_named else _FACTOR))


def _has_certain_miss(results: Results, verdict: Verdict) -> bool:
    scored = results.scored(verdict.reading)
    if scored.data.score_kind != "probability":
        return False
    if scored.data.task == "binary":
        scores, is_positive = scored.scores(), scored.is_class(scored.data.positive)
        return bool((abs(scores - is_positive) > 1 - _CLIPPED).any())
    columns = range(scored.scores().shape[1])
    return any((scored.scores()[scored.is_class(own), own] < _CLIPPED).any() for own in columns)
