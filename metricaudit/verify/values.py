"""The verdict on a metric's value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from metricaudit.claims.statements import Claim, Doubt, Grade
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue, Undefined
from metricaudit.verify.binding import Candidate, candidates
from metricaudit.verify.conventions import conventions
from metricaudit.verify.judging import Outcome, judge
from metricaudit.verify.matching import Match, exacting, match_claim, scales
from metricaudit.verify.rounding import within_stored_rounding
from metricaudit.verify.verdicts import Cause, Verdict

_ERRORS = ("mae", "mse", "rmse")


def verify_value(claim: Claim, evaluations: Sequence[Results], has_spread: bool) -> Verdict:
    options = candidates(claim, evaluations)
    verdict = judge(claim, options, partial(_outcomes, claim, has_spread))
    if verdict.status == "mismatch" or verdict.is_doubtful:
        # Only a number that is about to be accused is worth the search for an excuse.
        excused = judge(claim, options, partial(_excuses, claim))
        if excused.is_accepted:
            return excused
        _weigh_protocol(verdict)
    return verdict


def _outcome(claim: Claim, candidate: Candidate, value: float) -> Outcome:
    metric = candidate.reading.metric
    if found := match_claim(claim, value, metric):
        return Outcome(candidate, value, found[1], found[0])
    return Outcome(candidate, value, scales(exacting(claim), metric)[0])


def _outcomes(claim: Claim, has_spread: bool, candidate: Candidate) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    try:
        value = results.value(reading)
    except Undefined as why:
        if claim.number.value == 0:
            yield Outcome(candidate, 0, match=Match("close", f"it is undefined: {why}"))
            return
        raise Undefined(f"{results.title(reading)} is undefined: {why}") from None
    whole = _outcome(claim, candidate, value)
    repeats = results.repeats(reading)
    if not repeats:
        yield replace(whole, doubt=_mean_doubt(claim, candidate, has_spread))
        return
    parts = [(own, results.value_or_none(own)) for own in repeats]
    if results.each_run(reading) or any(part is None for _, part in parts):
        yield whole
    else:
        mean = _outcome(claim, candidate, fmean(part or 0 for _, part in parts))
        if has_spread or "mean" in claim.cues:
            yield from (
                mean,
                _as_convention(
                    whole, mean, "pooled", "the value pooled over the folds, not their mean"
                ),
            )
        elif "overall" in claim.cues:
            yield from (
                whole,
                _as_convention(
                    mean, whole, "fold-mean", "the mean over the folds, not the pooled value"
                ),
            )
        else:
            yield from (whole, mean)
    defined = [part for _, part in parts if part is not None]
    for own, part in parts if not has_spread and "mean" not in claim.cues else ():
        is_extreme = part in (max(defined, default=None), min(defined, default=None))
        if part is not None and (claim.number.digits >= 3 or is_extreme):
            yield _outcome(claim, replace(candidate, reading=own, is_extra=True), part)


def _as_convention(outcome: Outcome, meant: Outcome, name: str, description: str) -> Outcome:
    if outcome.match is None:
        return meant
    cause = Cause(name, description, outcome.value, is_convention=True)
    return replace(meant, match=Match("close", f"it is {description}"), cause=cause)


def _mean_doubt(claim: Claim, candidate: Candidate, has_spread: bool) -> Doubt:
    reading = candidate.reading
    if reading.fold is not None or reading.param("run") is not None:
        return Doubt()
    if reading.split == "cv" and "overall" not in claim.cues:
        return Doubt(
            Grade.OPEN, "it may be a mean over folds, and the predictions have no `fold` column"
        )
    if has_spread and not claim.cues & {"interval", "bootstrap", "standard_error"}:
        return Doubt(
            Grade.LOOSE, "it may be a mean over folds or runs, and the predictions hold one run"
        )
    return Doubt()


def _excuses(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    meant = _outcome(claim, candidate, results.value(reading))
    if claim.relation in ("<", ">"):
        raise NoValue
    for cause in conventions(results, reading):
        if match_claim(claim, cause.value, reading.metric):
            yield replace(meant, match=Match("close", f"it is {cause.description}"), cause=cause)
            return
    if reason := within_stored_rounding(claim, results, reading):
        yield replace(meant, match=Match("close", reason))


def _weigh_protocol(verdict: Verdict) -> None:
    claim, results = verdict.claim, verdict.results
    assert results is not None and verdict.recomputed is not None
    is_ultralytics = results.evaluation.protocol == "ultralytics" or "ultralytics" in claim.cues
    if results.task == "detection" and is_ultralytics:
        verdict.withdraw(
            f"Ultralytics computes mAP its own way; COCO's protocol gives {verdict.shown()}"
        )
    elif claim.number.percent and not METRICS[verdict.reading.metric].is_share:
        verdict.withdraw("it is in another unit")
    elif verdict.reading.metric in _ERRORS and verdict.recomputed and claim.number.value > 0:
        ratio = abs(float(claim.number.value) / verdict.recomputed)
        is_marked = bool(claim.unit) or "unit" in claim.cues
        is_square = verdict.reading.metric != "mae" and any(
            match_claim(claim, verdict.recomputed**power, "mse") for power in (0.5, 2)
        )
        if not is_square and not (0.5 < ratio < 2 if is_marked else 0.005 < ratio < 200):
            verdict.withdraw("it seems to be in another unit", verdict.is_doubtful or not is_marked)
    elif claim.number.value < 0 and verdict.reading.metric in (
        *_ERRORS,
        "log_loss",
        "brier",
        "mape",
    ):
        verdict.withdraw("a negative error is one of scikit-learn's negated scores")
