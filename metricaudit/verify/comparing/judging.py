"""From the values that a claim could be, to its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import isclose

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import RIVAL
from metricaudit.claims.doubts import SURE, Doubt, Grade, gravest
from metricaudit.claims.statements import Binding, Claim
from metricaudit.core.reading import MEAN_SCORE
from metricaudit.evidence.interface import Cause
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding.candidates import Candidate, Standing, displayed
from metricaudit.verify.comparing.matching import Match, exacting, match_claim, scales
from metricaudit.verify.describe import describe_reading
from metricaudit.verify.verdicts import Verdict

TELLING_DIGITS = 3  # fewer match by chance


@dataclass(frozen=True)
class Outcome:
    """How a claim fares against one value."""

    candidate: Candidate
    value: float
    scale: float = 1
    match: Match | None = None
    basis: str | None = None
    cause: Cause | None = None
    against: str | None = None
    doubt: Doubt = SURE

    @property
    def is_exact(self) -> bool:
        return self.match is not None and self.match.status == "verified"


@dataclass(frozen=True)
class Trial:
    """A claim, held against every value that its words allow."""

    claim: Claim
    doubt: Doubt
    options: Sequence[Candidate]
    outcomes: Sequence[Outcome] = ()
    lacks: Sequence[str] = ()  # why some meant candidates have no value

    @property
    def matches(self) -> list[Outcome]:
        is_point = self.claim.relation in ("=", "~")
        return [
            outcome
            for outcome in self.outcomes
            if (outcome.match and outcome.candidate.standing < Standing.UNNAMED)
            or (outcome.candidate.standing == Standing.UNNAMED and outcome.is_exact and is_point)
        ]


def try_claim(
    claim: Claim,
    doubt: Doubt,
    options: Sequence[Candidate],
    compare: Callable[[Candidate], Iterable[Outcome]],
) -> Trial:
    """`compare` raises NoValue for a candidate that we hold no value for."""
    outcomes: list[Outcome] = []
    lacks = []
    for candidate in options if doubt.grade < Grade.FOREIGN else ():
        try:
            if candidate.doubt.grade == Grade.FOREIGN:
                raise NoValue(candidate.doubt.reason)
            outcomes += compare(candidate)
        except NoValue as why:
            if candidate.standing == Standing.MEANT:
                lacks.append(str(why))
    if claim.locked and (as_locked := _as_locked(outcomes, claim.locked, claim.against)):
        return Trial(claim, SURE, [outcome.candidate for outcome in as_locked], as_locked)
    return Trial(claim, doubt, options, outcomes, lacks)


def _as_locked(outcomes: Sequence[Outcome], locked: Binding, against: str | None) -> list[Outcome]:
    """No other reading can take a locked number. A new model may have a new threshold, though."""
    kept = [
        replace(
            one, candidate=replace(one.candidate, doubt=SURE, standing=Standing.MEANT), doubt=SURE
        )
        for one in outcomes
        if one.candidate.reading.but(threshold=None) == locked.reading.but(threshold=None)
    ]
    if against == RIVAL and (of_others := _with_new_rival(kept, locked)):
        return of_others
    kept = [one for one in kept if one.against in (None, locked.against)]
    kept = [one for one in kept if one.candidate.reading == locked.reading] or kept
    return [one for one in kept if one.basis == locked.basis] or kept


def _with_new_rival(outcomes: Sequence[Outcome], locked: Binding) -> list[Outcome]:
    """After retraining, or once a nearer rival appears, "the best baseline" may be another."""
    if (earlier := locked.earlier_value) is None:
        return []
    alike = [one for one in outcomes if one.basis == locked.basis]
    own = [one for one in alike if one.against == locked.against]
    if any(one.match for one in own):
        return []
    has_moved = not any(isclose(one.value, earlier, abs_tol=1e-6) for one in own)
    return [one for one in alike if one.is_exact and (has_moved or one.value < earlier)]


def outcome_of(
    claim: Claim, candidate: Candidate, value: float, basis: str | None = None
) -> Outcome:
    """How a metric's printed value fares."""
    metric = candidate.reading.metric
    possible = scales(exacting(claim), metric)
    if metric == MEAN_SCORE:  # it may be a share, or on a scale of its own
        possible = (min(possible, key=lambda one: abs(value * one - float(claim.number.value))),)
    match, scale = match_claim(claim, value, metric) or (None, possible[0])
    return Outcome(candidate, value, scale, match, basis)


def judge(trial: Trial) -> Verdict:
    """The doubt is settled before any match is looked at, so that it is the same either way."""
    claim = trial.claim
    usable = [one for one in trial.outcomes if one.candidate.standing < Standing.RULED_OUT]
    if not usable:
        reason = trial.lacks[0] if trial.lacks else "there are no predictions"
        is_foreign = trial.doubt.grade == Grade.FOREIGN
        return unchecked(
            claim, trial.options, trial.doubt if is_foreign else doubts.NOT_HELD.about(reason)
        )
    meant = [one for one in usable if one.candidate.standing == Standing.MEANT] or usable
    doubt = gravest(
        trial.doubt,
        *(gravest(outcome.doubt, outcome.candidate.doubt) for outcome in meant),
        *(doubts.MAYBE_NOT_HELD.about(reason) for reason in trial.lacks),
    )
    if matches := trial.matches:
        return _accepted(claim, matches, doubt)
    for outcome in trial.outcomes:
        if outcome.is_exact:
            other = describe_reading(outcome.candidate.reading, outcome.candidate.evidence)
            doubt = gravest(doubt, doubts.RIVALS_VALUE.about(other))
    return verdict_of(claim, _likeliest(claim, meant)).failing(doubt)


def unchecked(claim: Claim, options: Sequence[Candidate], doubt: Doubt) -> Verdict:
    evidence = options[0].evidence if options else None
    reading = displayed(claim.reading, evidence)
    verdict = Verdict(claim, reading, reason=doubt.reason, evidence=evidence, against=claim.against)
    return replace(verdict, doubt=doubt)


def verdict_of(claim: Claim, outcome: Outcome) -> Verdict:
    return Verdict(
        claim,
        outcome.candidate.reading,
        recomputed=outcome.value,
        scale=outcome.scale,
        basis=outcome.basis,
        evidence=outcome.candidate.evidence,
        is_over_evaluations=bool(outcome.candidate.parts),
        against=outcome.against or claim.against,
    )


def _accepted(claim: Claim, matches: list[Outcome], doubt: Doubt) -> Verdict:
    # The named reading, even if only close, goes before one that the value alone points to.
    named = [outcome for outcome in matches if outcome.candidate.standing < Standing.UNNAMED]
    best = max(named or matches, key=lambda outcome: outcome.is_exact)
    assert best.match is not None
    as_good = (other.candidate.reading for other in matches if other.is_exact == best.is_exact)
    return replace(
        verdict_of(claim, best),
        status=best.match.status,
        reason=best.match.reason,
        doubt=doubt,
        causes=(best.cause,) if best.cause else (),
        fits=tuple(dict.fromkeys(as_good)),
    )


def _likeliest(claim: Claim, outcomes: list[Outcome]) -> Outcome:
    """The first reading. Where the words leave the evaluation open, in the one that is nearest."""
    first = {outcome.candidate.reading.evaluation: outcome for outcome in reversed(outcomes)}
    stated = float(claim.number.value)
    return min(first.values(), key=lambda outcome: abs(outcome.value * outcome.scale - stated))
