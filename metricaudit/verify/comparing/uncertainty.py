"""The verdict on a spread or an end of an interval, once its own number is bound."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from statistics import pstdev, stdev

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, gravest
from metricaudit.claims.statements import Claim
from metricaudit.evidence.interface import Spread
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import t_score, z_score
from metricaudit.verify.binding.candidates import Candidate
from metricaudit.verify.comparing.differences import named_test
from metricaudit.verify.comparing.judging import Outcome, judge, try_claim
from metricaudit.verify.comparing.matching import FROM_ROUNDED, RESAMPLED, TRUNCATED, Match, match
from metricaudit.verify.verdicts import Verdict

_OTHER_WAY = doubts.OTHER_DEFINITION.about(
    "the number that it belongs to was worked out another way"
)
# Two bootstraps with different seeds differ by less than this share of the interval's width.
_RESAMPLING_NOISE = 0.1


def verify_uncertainty(claim: Claim, owner: Verdict) -> Verdict:
    reason = None
    is_of_difference = (owner.claim.kind, claim.kind) == ("difference", "interval")
    if owner.claim.kind != "metric" and not is_of_difference:
        reason = f"the {claim.kind} of a {owner.claim.kind.replace('_', '-')} is not checked"
    elif owner.is_over_evaluations:
        reason = f"the {claim.kind} of a mean over evaluations is not checked"
    elif owner.is_accused:
        reason = "the number that it belongs to is wrong"
    if reason or not owner.is_accepted or owner.evidence is None:
        doubt = doubts.NOT_HELD.about(reason or owner.reason)
        return Verdict(
            claim, owner.reading, reason=doubt.reason, doubt=doubt, evidence=owner.evidence
        )
    compare = partial(_spreads if claim.kind == "spread" else _ends, claim, owner.scale)
    if is_of_difference:
        compare = partial(_difference_ends, claim, owner)
    is_ours = owner.reason in (None, TRUNCATED) or any(
        cause.name == "pooled" for cause in owner.causes
    )
    doubt = SURE if is_ours else _OTHER_WAY
    doubt = gravest(doubt, SURE if owner.doubt == doubts.ONE_RUN else owner.doubt)
    return judge(try_claim(claim, doubt, [Candidate(owner.evidence, owner.reading)], compare))


def _spreads(claim: Claim, scale: float, candidate: Candidate) -> Iterator[Outcome]:
    level = claim.level or 0.95
    repeated = candidate.evidence.series(candidate.reading)
    over_examples = list(_over_examples(claim, scale, candidate))
    yield from over_examples
    if not repeated:
        if over_examples and any(outcome.match for outcome in over_examples):
            return
        if "deviation" in claim.cues and "bootstrap" not in claim.cues:
            if over_examples:
                return
            raise NoValue("the predictions hold no folds or runs to take a spread over")
        for low, high, method in candidate.evidence.intervals(
            candidate.reading, level, resample=True
        ):
            for value in ((high - low) / 2, (high - low) / 2 / z_score(level)):
                found = _near(claim, value, scale, method, value)
                yield Outcome(candidate, value, scale, found, f"by {method}", doubt=doubts.ONE_RUN)
        return
    named = claim.cues & {"deviation", "standard_error", "interval"}
    is_sure = "interval" not in named if named else "plus_minus" in claim.cues
    doubt = SURE if is_sure and "bootstrap" not in claim.cues else doubts.NO_METHOD
    for values, over in repeated:
        rounded = [round(value * scale, (claim.of or claim).number.decimals) for value in values]
        by_hand = (value for *_, value in _spread_forms(rounded, level))
        for (kind, name, value), from_rounded in zip(
            _spread_forms(values, level), by_hand, strict=True
        ):
            if kind in named or not named:
                # A percentage may have a spread that is still a fraction.
                found = match(claim.number, "=", value * scale) or match(claim.number, "=", value)
                found = found or (FROM_ROUNDED if claim.number.rounds_from(from_rounded) else None)
                yield Outcome(candidate, value, scale, found, f"{name} over {over}", doubt=doubt)


def _over_examples(claim: Claim, scale: float, candidate: Candidate) -> Iterator[Outcome]:
    """The nearest comes first, since a bare ± may be a deviation, an error or half an interval."""
    spreads = candidate.evidence.spreads(candidate.reading)
    z = z_score(claim.level or 0.95)
    errors = [spread for spread in spreads if spread.kind == "standard_error"]
    spreads += [Spread("interval", f"{z:.3g} times {name}", z * error) for _, name, error in errors]
    named = claim.cues & {"deviation", "standard_error", "interval"}
    spreads.sort(key=lambda spread: abs(spread.value * scale - float(claim.number.value)))
    for kind, name, value in spreads:
        if kind in named or not named:
            found = match(claim.number, "=", value * scale) or match(claim.number, "=", value)
            yield Outcome(candidate, value, scale, found, name, doubt=doubts.NO_METHOD)


def _spread_forms(values: list[float], level: float) -> Iterator[tuple[str, str, float]]:
    """Each kind of spread, with its name and value."""
    divisors = {"divisor n − 1": stdev(values), "divisor n": pstdev(values)}
    deviations = {f"standard deviation ({name})": value for name, value in divisors.items()}
    root = math.sqrt(len(values))
    errors = {f"standard error ({name})": value / root for name, value in divisors.items()}
    yield from (("deviation", f"the {name}", value) for name, value in deviations.items())
    yield from (("standard_error", f"the {name}", value) for name, value in errors.items())
    for factor in (t_score(level, len(values)), z_score(level), 2):
        for name, value in (errors | deviations).items():
            yield "interval", f"{factor:.3g} times the {name}", factor * value


def _ends(claim: Claim, scale: float, candidate: Candidate) -> Iterator[Outcome]:
    if claim.number.percent or (scale == 100 and claim.number.value <= 1):
        scale = 100 if claim.number.percent else 1
    level = claim.level or 0.95
    by_formula = candidate.evidence.intervals(candidate.reading, level, resample=False)
    named = [interval for interval in by_formula if interval.method in claim.cues]
    is_sure = bool(named) and "bootstrap" not in claim.cues
    found = (
        named if is_sure else candidate.evidence.intervals(candidate.reading, level, resample=True)
    )
    if not found:
        raise NoValue("no interval is recomputed for it")
    for low, high, method in found:
        value = low if "low" in claim.cues else high
        near = _near(claim, value, scale, method, high - low)
        yield Outcome(
            candidate,
            value,
            scale,
            near,
            f"by {method}",
            doubt=SURE if is_sure else doubts.NO_METHOD,
        )


def _difference_ends(claim: Claim, owner: Verdict, candidate: Candidate) -> Iterator[Outcome]:
    if claim.level not in (None, 0.95):
        raise NoValue("the interval of a difference is recomputed at 95% only")
    evidence, reading, against = candidate.evidence, candidate.reading, str(owner.against)
    if against == evidence.headline.model:
        # The resamples depend on which model comes first, and `compare` puts the headline there.
        reading, against = evidence.rival(reading, against), str(reading.model)
    test = evidence.paired_test(reading, against, named_test(claim.cues))
    # The words need not say which model is subtracted from which.
    for low, high in ((test.low, test.high), (-test.high, -test.low)):
        value = low if "low" in claim.cues else high
        near = _near(claim, value, owner.scale, test.test, high - low)
        yield Outcome(
            candidate, value, owner.scale, near, against=owner.against, doubt=doubts.NO_METHOD
        )


def _near(claim: Claim, value: float, scale: float, method: str, width: float) -> Match | None:
    found = match(claim.number, "=", value * scale)
    gap = abs(float(claim.number.value) / scale - value) - float(claim.number.unit) / 2 / scale
    if found is None and "bootstrap" in method and gap <= _RESAMPLING_NOISE * width:
        return RESAMPLED
    return found
