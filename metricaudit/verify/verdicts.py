"""What was concluded about one claim. A later step makes a new verdict, and changes none."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace

from metricaudit.claims.doubts import SURE, UNACCOUNTED, Doubt, Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Cause, Evidence

VERDICTS = ("verified", "close", "mismatch", "impossible", "unchecked")


@dataclass(frozen=True)
class OtherRun:
    """A part of a report in which most numbers are wrong."""

    place: Hashable
    name: str  # such as `table`
    wrong: int
    compared: int
    sizes: tuple[int, int] | None  # the examples that it counts, and that the predictions hold


@dataclass(frozen=True, eq=False)
class Verdict:
    claim: Claim
    reading: Reading  # as it was bound, with the defaults filled in
    status: str = "unchecked"
    reason: str | None = None
    doubt: Doubt = SURE
    recomputed: float | None = None
    scale: float = 1  # 100 where the claim is a percentage of the recomputed value
    basis: str | None = None  # how it was recomputed, where the words allow several ways
    evidence: Evidence | None = None
    is_over_evaluations: bool = False
    against: str | None = None
    causes: tuple[Cause, ...] = ()
    fits: tuple[Reading, ...] = ()  # every open reading that the value matches
    related: tuple[Claim, ...] = ()
    other_run: OtherRun | None = None

    @property
    def is_accepted(self) -> bool:
        return self.status in ("verified", "close")

    @property
    def is_accused(self) -> bool:
        return self.status in ("mismatch", "impossible")

    @property
    def is_doubtful(self) -> bool:
        """It differs from the predictions, but may be about something else."""
        return self.status == "unchecked" and self.doubt.grade == Grade.LIKELY

    @property
    def differs(self) -> bool:
        return self.status == "mismatch" or self.is_doubtful

    @property
    def was_checked(self) -> bool:
        """Whether its own words led to a comparison."""
        return self.status != "unchecked" or (self.is_doubtful and self.doubt.id != UNACCOUNTED.id)

    def shown(self, extra_digits: int = 0) -> str:
        """The recomputed value, written the way the claim is."""
        return self.claim.number.like((self.recomputed or 0) * self.scale, extra_digits)

    def failing(self, doubt: Doubt) -> Verdict:
        """The verdict on a number that differs: an error if nothing is in doubt."""
        if doubt.grade == Grade.FIRM:
            return replace(self, status="mismatch", reason=None, doubt=doubt)
        return replace(self, status="unchecked", reason=doubt.reason, doubt=doubt)
