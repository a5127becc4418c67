"""Numbers that differ because they were measured another way, or are in another unit."""

from __future__ import annotations

from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.verdicts import Verdict

_WITH_UNIT = ("mae", "mse", "rmse")
# How many times larger or smaller an error may be, and still be taken for the same unit.
_NAMED_UNIT_FACTOR, _FACTOR = 2, 8
_CLIPPED = 1e-7


def weigh_protocol(verdict: Verdict) -> None:
    """Withdraw a mismatch that is no fault."""
    claim, results, name = verdict.claim, verdict.results, verdict.reading.metric
    assert results is not None
    metric = METRICS[name]
    is_ultralytics = results.evaluation.protocol == "ultralytics" or "ultralytics" in claim.cues
    if results.task == "detection" and is_ultralytics:
        reason = f"Ultralytics computes mAP its own way; COCO's protocol gives {verdict.shown()}"
        verdict.withdraw(reason)
    elif claim.number.value < 0 and not metric.higher_is_better:
        verdict.withdraw("a negative error is one of scikit-learn's negated scores")
    elif claim.number.percent and not metric.is_share and name != "brier":
        verdict.withdraw("it is in another unit")
    elif name in _WITH_UNIT:
        _weigh_unit(verdict)
    elif name == "log_loss" and _has_certain_miss(results, verdict):
        verdict.withdraw("a true class has probability 0, so the value depends on the clipping")


def _weigh_unit(verdict: Verdict) -> None:
    claim, value, name = verdict.claim, verdict.recomputed, verdict.reading.metric
    if not value or claim.number.value == 0:
        return
    root = {"mse": value**0.5, "rmse": value**2}.get(name)
    if root is not None and match_claim(claim, root, name):
        return
    ratio = (float(claim.number.value) / value) ** (0.5 if name == "mse" else 1)
    is_named = bool(claim.unit) or "unit" in claim.cues
    if max(ratio, 1 / ratio) >= (_NAMED_UNIT_FACTOR if is_named else _FACTOR):
        verdict.withdraw("it seems to be in another unit", is_doubtful=not is_named)


def _has_certain_miss(results: Results, verdict: Verdict) -> bool:
    scored = results.scored(verdict.reading)
    if scored.data.score_kind != "probability":
        return False
    if scored.data.task == "binary":
        scores, is_positive = scored.scores(), scored.is_class(scored.data.positive)
        return bool((abs(scores - is_positive) > 1 - _CLIPPED).any())
    columns = range(scored.scores().shape[1])
    return any((scored.scores()[scored.is_class(own), own] < _CLIPPED).any() for own in columns)
