"""The verdict on a spread or an end of an interval, once its own number is bound."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from statistics import fmean, pstdev, stdev

from metricaudit.claims.statements import Claim, Doubt, Grade
from metricaudit.core.reading import Reading
from metricaudit.metrics import intervals
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import Curve, NoValue
from metricaudit.verify.binding import Candidate
from metricaudit.verify.judging import Outcome, judge
from metricaudit.verify.matching import Match, match
from metricaudit.verify.verdicts import Verdict

METHODS = ("wilson", "clopper_pearson", "wald", "delong")

_NO_METHOD = Doubt(Grade.OPEN, "the report names no deterministic method for it")
# Two bootstraps with different seeds differ by less than this share of the interval's width.
_RESAMPLING_NOISE = 0.1
_MOST_RESAMPLED_ROWS = 1_000_000


def verify_uncertainty(claim: Claim, owner: Verdict, stated: frozenset[str]) -> Verdict:
    """`stated` are the cues of the claim, or else what its report says of all such numbers."""
    if not owner.is_accepted or owner.results is None:
        reason = (
            owner.reason
            if owner.status == "unchecked"
            else "the number that it belongs to is wrong"
        )
        return Verdict(claim, owner.reading, reason=reason, results=owner.results)
    reading = owner.reading.but(fold=claim.reading.fold).with_params(run=claim.reading.param("run"))
    compare = _spreads if claim.kind == "spread" else _ends
    return judge(
        claim, [Candidate(owner.results, reading)], partial(compare, claim, owner.scale, stated)
    )


def _repeated(results: Results, reading: Reading) -> list[float]:
    return [results.value(own) for own in results.repeats(reading)]


def _t_half_width(values: list[float], level: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(len(values) - 1, (1 + level) / 2)) * stdev(values) / math.sqrt(len(values))


def _spreads(
    claim: Claim, scale: float, cues: frozenset[str], candidate: Candidate
) -> Iterator[Outcome]:
    level = claim.level or 0.95
    if not (values := _repeated(candidate.results, candidate.reading)):
        for low, high, method in _intervals(candidate, level, cues):
            half = (high - low) / 2
            for value in (half, half / intervals.z_score(level)):
                yield Outcome(
                    candidate,
                    value,
                    scale,
                    _near(claim, value, scale, method, value),
                    doubt=Doubt(
                        Grade.OPEN, "the predictions hold no folds or runs to take a spread over"
                    ),
                )
        return
    deviations = [stdev(values), pstdev(values)]
    errors = [deviation / math.sqrt(len(values)) for deviation in deviations]
    halves = [
        _t_half_width(values, level),
        *(intervals.z_score(level) * own for own in (*errors, *deviations)),
        *(2 * own for own in deviations),
    ]
    forms = {"deviation": deviations, "standard_error": errors, "interval": halves}
    named = [name for name in forms if name in cues]
    is_sure = bool(named and "interval" not in named) or (not named and "plus_minus" in claim.cues)
    for value in (own for name in named or forms for own in forms[name]):
        found = match(claim.number, "=", value * scale) or (
            match(claim.number, "=", value) if not claim.number.percent else None
        )
        yield Outcome(candidate, value, scale, found, doubt=Doubt() if is_sure else _NO_METHOD)


def _ends(
    claim: Claim, scale: float, cues: frozenset[str], candidate: Candidate
) -> Iterator[Outcome]:
    scale = 100 if claim.number.percent else 1 if claim.number.value <= 1 else scale
    found = list(_intervals(candidate, claim.level or 0.95, cues))
    named = [
        own for own in found if own[2] in cues and own[2] in METHODS and "bootstrap" not in cues
    ]
    for low, high, method in named or found:
        value = low if "low" in claim.cues else high
        yield Outcome(
            candidate,
            value,
            scale,
            _near(claim, value, scale, method, high - low),
            doubt=Doubt() if named else _NO_METHOD,
        )
    if not found:
        raise NoValue("no interval is recomputed for it")


def _near(claim: Claim, value: float, scale: float, method: str, width: float) -> Match | None:
    found = match(claim.number, "=", value * scale)
    gap = abs(float(claim.number.value) / scale - value) - float(claim.number.unit) / 2 / scale
    if found is None and method == "bootstrap" and gap <= _RESAMPLING_NOISE * width:
        return Match("close", "it is within the noise of resampling")
    return found


def _intervals(
    candidate: Candidate, level: float, cues: frozenset[str]
) -> Iterator[tuple[float, float, str]]:
    results, reading = candidate.results, candidate.reading
    z, value = intervals.z_score(level), results.value(reading)
    if values := _repeated(results, reading):
        for half in (_t_half_width(values, level), z * stdev(values) / math.sqrt(len(values))):
            yield fmean(values) - half, fmean(values) + half, "t"
    if results.each_run(reading):
        return
    scored = results.scored(reading)
    if proportion := intervals.as_proportion(reading, scored):
        hits, total = proportion
        own = intervals.wilson(hits, total, level)
        yield own.low, own.high, "wilson"
        half = z * math.sqrt(value * (1 - value) / total)
        yield max(value - half, 0), min(value + half, 1), "wald"
        yield value - half, value + half, "wald"
        if "wilson" not in cues:
            yield *_clopper_pearson(hits, total, level), "clopper_pearson"
    elif reading.metric == "roc_auc" and isinstance(
        curve := results.estimator(reading, scored).tally.observed, Curve
    ):
        with suppress(NoValue):
            variance = intervals.delong_variance(curve)
            own = intervals.delong(value, variance, level)
            yield own.low, own.high, "delong"
            yield max(value - z * variance**0.5, 0), min(value + z * variance**0.5, 1), "delong"
    if scored.data.rows <= _MOST_RESAMPLED_ROWS or METRICS[reading.metric].uses_threshold:
        resampled = intervals.intervals(results, [reading], level, bootstrap=True)[0]
        if not isinstance(resampled, NoValue):
            yield resampled.low, resampled.high, "bootstrap"


def _clopper_pearson(hits: float, total: float, level: float) -> tuple[float, float]:
    from scipy.special import betaincinv

    low = float(betaincinv(hits, total - hits + 1, (1 - level) / 2)) if hits else 0.0
    return low, float(betaincinv(hits + 1, total - hits, (1 + level) / 2)) if hits < total else 1.0
