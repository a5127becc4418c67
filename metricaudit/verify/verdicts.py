"""What was concluded about one claim. A later step makes a new verdict, and changes none."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace

from metricaudit.claims.doubts import SURE, UNACCOUNTED, Doubt, Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Cause, Evidence
from metricaudit.verify.report.slips import Slip

VERDICTS = ("verified", "close", "mismatch", "impossible", "unchecked", "logged")


@dataclass(frozen=True)
class OtherRun:
    """A part of a report in which most numbers are wrong."""

    place: Hashable
    name: str  # such as `table`
    wrong: int
    compared: int
    sizes: tuple[int, int] | None  # the examples that it counts, and that the predictions hold


@dataclass(frozen=True)
class Logged:
    """A number that was stored earlier, and that a claim was held against."""

    path: str
    key: str
    value: float  # on the claim's scale

    def shown(self, like: Printed) -> str:
        """In the claim's digits, but against a claim of 0.5, 0.96 is not given as 1.0."""
        return like.unlike(self.value, int(like.decimals < 2 and abs(self.value) < 1))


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
    logged: Logged | None = None
    is_suspect: bool = False  # it is impossible, unless it is misread or defined otherwise
    slip: Slip | None = None  # what the rest of its report has against it

    @property
    def is_accepted(self) -> bool:
        return self.status in ("verified", "close", "logged")

    @property
    def is_accused(self) -> bool:
        return self.status in ("mismatch", "impossible")

    @property
    def is_doubtful(self) -> bool:
        """It differs from the predictions, but may be about something else."""
        return self.status == "unchecked" and self.doubt.grade == Grade.LIKELY and not self.logged

    @property
    def differs(self) -> bool:
        return self.status == "mismatch" or self.is_doubtful

    @property
    def was_checked(self) -> bool:
        """Whether its own words led to a comparison."""
        is_questioned = self.is_doubtful and self.doubt.id != UNACCOUNTED.id
        return self.status != "unchecked" or is_questioned or self.logged is not None

    def shown(self, extra_digits: int = 0) -> str:
        """The recomputed value, written the way the claim is."""
        return self.claim.number.like((self.recomputed or 0) * self.scale, extra_digits)

    def failing(self, doubt: Doubt) -> Verdict:
        """The verdict on a number that differs: an error if nothing is in doubt."""
        if doubt.grade == Grade.FIRM:
            return replace(self, status="mismatch", reason=None, doubt=doubt)
        return replace(self, status="unchecked", reason=doubt.reason, doubt=doubt)
