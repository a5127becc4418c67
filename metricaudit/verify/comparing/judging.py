"""From the values that a claim could be, to its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding.candidates import Candidate, displayed
from metricaudit.verify.comparing.matching import Match, exacting, match_claim, scales
from metricaudit.verify.verdicts import Cause, Verdict

TELLING_DIGITS = 3  # fewer match by chance

_NOT_NAMED = Doubt(Grade.OPEN, "it holds for another model, run or fold, and names none")


@dataclass(frozen=True)
class Outcome:
    """How a claim fares against one value."""

    candidate: Candidate
    value: float
    scale: float = 1
    match: Match | None = None
    cause: Cause | None = None
    against: str | None = None
    doubt: Doubt = Doubt()


def outcome_of(claim: Claim, candidate: Candidate, value: float) -> Outcome:
    """How a metric's printed value fares."""
    metric = candidate.reading.metric
    if found := match_claim(claim, value, metric):
        return Outcome(candidate, value, found[1], found[0])
    return Outcome(candidate, value, scales(exacting(claim), metric)[0])


def judge(
    claim: Claim, options: Sequence[Candidate], compare: Callable[[Candidate], Iterable[Outcome]]
) -> Verdict:
    """`compare` raises NoValue for a candidate that we hold no value for."""
    if claim.doubt.grade == Grade.FOREIGN:
        return unchecked(claim, options, claim.doubt.reason)
    outcomes, lacks = _compared(claim, options, compare)
    matches = [own for own in outcomes if own.match]
    if telling := [own for own in matches if _is_telling(claim, own)]:
        return _accepted(claim, telling)
    meant = [own for own in outcomes if not own.candidate.is_extra]
    if not meant:
        return unchecked(claim, options, lacks[0].reason if lacks else "there are no predictions")
    unnamed = [_NOT_NAMED for own in matches if own.candidate.is_unnamed and claim.relation != "="]
    doubt = gravest(*(own.doubt for own in meant), *lacks, *unnamed)
    if doubt.grade > Grade.LOOSE:
        verdict = unchecked(claim, options, doubt.reason)
        verdict.resembles = matches[0].candidate.reading if matches else None
        return verdict
    verdict = _verdict(claim, _likeliest(claim, meant))
    if doubt.grade == Grade.FIRM:
        verdict.status, verdict.is_tied = "mismatch", True
    else:
        verdict.withdraw(doubt.reason, is_doubtful=True)
    return verdict


def unchecked(claim: Claim, options: Sequence[Candidate], reason: str) -> Verdict:
    results = options[0].results if options else None
    reading = displayed(claim.reading, results)
    return Verdict(claim, reading, reason=reason, results=results, against=claim.against)


def _compared(
    claim: Claim, options: Sequence[Candidate], compare: Callable[[Candidate], Iterable[Outcome]]
) -> tuple[list[Outcome], list[Doubt]]:
    """The outcomes, each under all its doubts, and why the other candidates have none."""
    outcomes, lacks = [], []
    for candidate in options:
        try:
            if candidate.doubt.grade == Grade.FOREIGN:
                raise NoValue(candidate.doubt.reason)
            for own in compare(candidate):
                doubt = gravest(claim.doubt, candidate.doubt, own.doubt)
                outcomes.append(replace(own, doubt=doubt))
        except NoValue as why:
            if not candidate.is_extra:
                lacks.append(Doubt(Grade.OPEN, str(why)))
    return outcomes, lacks


def _is_telling(claim: Claim, outcome: Outcome) -> bool:
    """The further a reading is from the words, the better the value must fit it."""
    is_point = claim.relation in ("=", "~")
    if outcome.candidate.is_unnamed and not (is_point and _is_exact(outcome)):
        return False
    is_precise = is_point and claim.number.digits >= TELLING_DIGITS
    return outcome.doubt.grade < Grade.UNSURE or is_precise


def _is_exact(outcome: Outcome) -> bool:
    return outcome.match is not None and outcome.match.status == "verified"


def _accepted(claim: Claim, matches: list[Outcome]) -> Verdict:
    # The named reading, even if only close, goes before one that the value alone points to.
    named = [own for own in matches if not own.candidate.is_unnamed]
    best = max(named or matches, key=_is_exact)
    assert best.match is not None
    verdict = _verdict(claim, best)
    verdict.status, verdict.reason = best.match
    verdict.causes = [best.cause] if best.cause else []
    as_good = (own.candidate.reading for own in matches if _is_exact(own) == _is_exact(best))
    verdict.fits = list(dict.fromkeys(as_good))
    verdict.is_tied = best.doubt.grade == Grade.FIRM
    return verdict


def _likeliest(claim: Claim, outcomes: list[Outcome]) -> Outcome:
    """The first reading. Where the words leave the evaluation open, in the one that is nearest."""
    first = {own.candidate.results: own for own in reversed(outcomes)}
    stated = float(claim.number.value)
    return min(first.values(), key=lambda own: abs(own.value * own.scale - stated))


def _verdict(claim: Claim, outcome: Outcome) -> Verdict:
    return Verdict(
        claim,
        outcome.candidate.reading,
        recomputed=outcome.value,
        scale=outcome.scale,
        results=outcome.candidate.results,
        against=outcome.against or claim.against,
    )
