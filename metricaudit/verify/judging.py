"""From the values that a claim could be, to its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding import Candidate, displayed
from metricaudit.verify.matching import Match
from metricaudit.verify.verdicts import Cause, Verdict

_TELLING_DIGITS = 3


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


def judge(
    claim: Claim, options: Sequence[Candidate], compare: Callable[[Candidate], Iterable[Outcome]]
) -> Verdict:
    """`compare` raises NoValue for a candidate that we hold no value for."""
    results = options[0].results if options else None
    verdict = Verdict(
        claim, displayed(claim.reading, results), results=results, against=claim.against
    )
    if claim.doubt.grade == Grade.FOREIGN or not options:
        verdict.reason = (
            claim.doubt.reason if claim.doubt.grade == Grade.FOREIGN else "there are no predictions"
        )
        return verdict
    outcomes: list[Outcome] = []
    lacks: list[Doubt] = []
    for candidate in options:
        try:
            if candidate.doubt.grade == Grade.FOREIGN:
                raise NoValue(candidate.doubt.reason)
            outcomes += compare(candidate)
        except NoValue as why:
            lacks += [Doubt(Grade.OPEN, str(why))] * (not candidate.is_extra)

    def doubt_of(outcome: Outcome) -> Doubt:
        return gravest(claim.doubt, outcome.candidate.doubt, outcome.doubt)

    is_telling = claim.number.digits >= _TELLING_DIGITS and claim.relation in ("=", "~")
    matches = [
        own for own in outcomes if own.match and (is_telling or doubt_of(own).grade < Grade.UNSURE)
    ]
    if matches:
        best = max(
            matches, key=lambda own: own.match is not None and own.match.status == "verified"
        )
        assert best.match is not None
        _take(verdict, best)
        verdict.status, verdict.reason = best.match
        verdict.causes = [best.cause] if best.cause else []
        verdict.fits = list(
            dict.fromkeys(
                own.candidate.reading
                for own in matches
                if own.match and own.match.status == verdict.status
            )
        )
        verdict.is_tied = doubt_of(best).grade == Grade.FIRM
        return verdict
    own = [outcome for outcome in outcomes if not outcome.candidate.is_extra]
    if not own:
        verdict.reason = gravest(*lacks).reason or "there are no predictions for it"
        return verdict
    doubt = gravest(*map(doubt_of, own), *lacks)
    if doubt.grade <= Grade.LOOSE:
        _take(verdict, own[0])
    if doubt.grade == Grade.FIRM:
        verdict.status, verdict.is_tied = "mismatch", True
    else:
        verdict.withdraw(doubt.reason, doubt.grade == Grade.LOOSE)
    return verdict


def _take(verdict: Verdict, outcome: Outcome) -> None:
    verdict.reading, verdict.results = outcome.candidate.reading, outcome.candidate.results
    verdict.recomputed, verdict.scale = outcome.value, outcome.scale
    verdict.against = outcome.against or verdict.against
