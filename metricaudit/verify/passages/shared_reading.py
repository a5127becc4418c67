"""Numbers that are given together settle what each other's words leave open."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from metricaudit.claims.context.scope import OURS
from metricaudit.claims.statements import Claim, Grade
from metricaudit.core.reading import Reading
from metricaudit.verify.binding.candidates import bind
from metricaudit.verify.passages.index import bear_out, passage_of
from metricaudit.verify.verdicts import Verdict

# The verdict on the first claim, if it is read as the second.
VerdictOn = Callable[[Claim, Claim], Verdict]


def settle(verdicts: Sequence[Verdict], verdict_on: VerdictOn) -> list[Verdict]:
    verified: dict[object, list[Verdict]] = defaultdict(list)
    thresholds: dict[object, set[float | None]] = defaultdict(set)
    for verdict in verdicts:
        thresholds[verdict.claim.group].add(verdict.claim.reading.threshold)
        if verdict.status == "verified":
            verified[passage_of(verdict.claim)].append(verdict)

    def settled(verdict: Verdict) -> Verdict:
        claim, right = verdict.claim, verified[passage_of(verdict.claim)]
        if verdict.is_accepted or claim.spot is None:
            return verdict
        if narrowed := _with_their_model(verdict, right) or _with_their_rows(verdict, right):
            verdict = verdict_on(claim, narrowed)
        named = thresholds[claim.group] - {None}
        if verdict.status == "mismatch" and claim.reading.threshold is None and len(named) == 1:
            # A threshold that is named for one number may hold for those beside it.
            at_theirs = replace(claim, reading=claim.reading.but(threshold=named.pop()))
            if (other := verdict_on(claim, at_theirs)).is_accepted:
                return other
        return verdict

    return list(map(settled, verdicts))


def _with_their_model(verdict: Verdict, right: Sequence[Verdict]) -> Claim | None:
    """Where no model is named, a wrong number is of the one that its neighbours match."""
    claim = verdict.claim
    votes = Counter(fit.model for own in right for fit in own.fits)
    is_unnamed = claim.reading.model in (None, OURS)
    if verdict.status != "mismatch" or not is_unnamed or not votes or votes[verdict.reading.model]:
        return None
    return replace(claim, reading=claim.reading.but(model=votes.most_common(1)[0][0]))


def _with_their_rows(verdict: Verdict, right: Sequence[Verdict]) -> Claim | None:
    """Of the readings that the words allow, those that the neighbours turned out to have."""
    claim = verdict.claim
    right = [own for own in right if own.claim.doubt == claim.doubt and own.results]
    if not claim.alternatives or claim.doubt.grade > Grade.LOOSE or not bear_out(right, claim):
        return None
    theirs = {_rows(own.reading) for own in right}
    evaluations = list(dict.fromkeys(own.results for own in right if own.results))
    cuts = {None, *(own.reading.threshold for own in right)}
    kept = [
        reading
        for reading in claim.readings
        if reading.threshold in cuts
        and any(_rows(own.reading) in theirs for own in bind([reading], claim.cues, evaluations))
    ]
    if verdict.status == "mismatch" or not kept or len(theirs) > 1:
        return None
    return replace(claim, reading=kept[0], alternatives=tuple(kept[1:]))


def _rows(reading: Reading) -> Reading:
    return reading.of("").but(threshold=None)
