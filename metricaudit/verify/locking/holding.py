"""The last word on a locked number: its reading is firm, and its value may come from the lock."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE
from metricaudit.claims.statements import Claim
from metricaudit.evidence.interface import Cause, Evidence
from metricaudit.evidence.lock.evidence import Locked
from metricaudit.evidence.lock.model import DOUBTFUL, RIGHT, LockedNumber
from metricaudit.verify.comparing.matching import match, match_claim
from metricaudit.verify.verdicts import Verdict

_STALE = "what the predictions gave when it was locked"


def under_lock(verdict: Verdict, number: LockedNumber | None, held: Sequence[Evidence]) -> Verdict:
    claim = verdict.claim
    if number is not None:
        name = number.reading.evaluation
        own = (
            one for one in held if isinstance(one, Locked) and name in (None, one.evaluation.name)
        )
        if lock := next(own, None):
            verdict = _from_lock(claim, number, lock)
        elif claim.locked and verdict.status == "unchecked" and verdict.recomputed is not None:
            verdict = verdict.failing(SURE)
        if verdict.status == "mismatch" and claim.number.text == number.text:
            verdict = _as_stale(verdict)
    if verdict.is_accepted and isinstance(verdict.evidence, Locked):
        return replace(verdict, status="logged")
    return verdict


def _from_lock(claim: Claim, number: LockedNumber, lock: Locked) -> Verdict:
    verdict = Verdict(
        claim,
        number.reading,
        status="verified",
        recomputed=number.value,
        scale=number.scale,
        basis=number.basis,
        evidence=lock,
        is_over_evaluations=number.reading.evaluation != lock.evaluation.name,
        against=number.against,
    )
    # It may have been right by a convention or a rounding that only the rows can show.
    if number.state == RIGHT and claim.number.text == number.text:
        return verdict
    if claim.kind == "metric":
        if found := match_claim(claim, number.value, number.reading.metric):
            return replace(verdict, scale=found[1])
    else:
        unsigned = replace(claim.number, value=abs(claim.number.value))
        if match(unsigned, claim.relation, abs(number.value) * number.scale):
            return verdict
    is_doubtful = number.state == DOUBTFUL
    return verdict.failing(doubts.OTHER_DEFINITION.about(number.doubt) if is_doubtful else SURE)


def _as_stale(verdict: Verdict) -> Verdict:
    """A cause from the history says more, since it names the commit."""
    stale = Cause("stale", _STALE, float(verdict.claim.number.value) / verdict.scale)
    known = [cause for cause in verdict.causes if cause.name == stale.name]
    return replace(verdict, causes=tuple(known or [stale]))
