"""A report's results as it printed them, beside what they are now.

After retraining, the old numbers still agree with each other. That shows what a number was meant
to be where its words leave it open.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import BASELINE, OURS, RIVAL
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.comparing.matching import scales
from metricaudit.verify.verdicts import Verdict

ROLES = (None, OURS, RIVAL, BASELINE)  # words that may stand for any model
# These doubts are about which of our results a number is, and not about whether it is one.
_OF_BINDING = {
    doubt.id
    for doubt in (
        *(doubts.STARTING_VALUE, doubts.RIVALS_VALUE, doubts.CHANCE_MATCH, doubts.OTHER_VERSION),
        *(doubts.FAR_METRIC, doubts.NO_METRIC),
    )
}


@dataclass(frozen=True, eq=False)
class Stated:
    verdict: Verdict
    old: float
    leeway: float  # how far rounding may have moved it
    new: float
    is_stale: bool

    @property
    def reading(self) -> Reading:
        return self.verdict.reading

    def shares_passage(self, claim: Claim) -> bool:
        return self.verdict.claim.position == claim.position

    def may_be(self, claim: Claim) -> bool:
        """Whether the claim's words allow this metric and data set, whatever the model."""
        parts = ("metric", "variant", "evaluation", "slice", "fold")
        return any(
            all(getattr(said, part) in (None, "", getattr(self.reading, part)) for part in parts)
            for said in claim.readings
        )


def stated_results(verdicts: Iterable[Verdict], replaced: Container[Claim]) -> list[Stated]:
    results = []
    for verdict in verdicts:
        number, scale, is_stale = verdict.claim.number, verdict.scale, verdict.claim in replaced
        if verdict.recomputed is not None and (is_stale or verdict.is_accepted):
            old, leeway = float(number.value) / scale, float(number.unit) / 2 / scale
            # One that is right by another definition stays as it is.
            new = old if verdict.causes and not is_stale else verdict.recomputed
            results.append(Stated(verdict, old, leeway, new, is_stale))
    return results


def is_loosely_bound(verdict: Verdict) -> bool:
    raised = {verdict.doubt.id, verdict.claim.doubt.id or verdict.doubt.id}
    return verdict.is_doubtful and raised <= _OF_BINDING


def repeated_value(verdict: Verdict, results: Sequence[Stated]) -> str | None:
    """The new value of the one stale result that a number repeats."""
    claim, number = verdict.claim, verdict.claim.number
    scale = scales(number, claim.reading.metric)[0]
    models = {reading.model for reading in claim.readings}
    repeated = [
        result
        for result in results
        if result.may_be(claim) and number.rounds_from(result.old * scale)
        if not models.isdisjoint((*ROLES, result.reading.model))
    ]
    values = {number.like(result.new * scale) for result in repeated}
    is_telling = number.digits >= TELLING_DIGITS and all(result.is_stale for result in repeated)
    return values.pop() if is_telling and len(values) == 1 else None
