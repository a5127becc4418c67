from __future__ import annotations

from dataclasses import dataclass, field

from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.metrics.results import Results

VERDICTS = ("verified", "close", "mismatch", "impossible", "unchecked")


@dataclass(frozen=True)
class Cause:
    """A mistake or a convention that reproduces a number."""

    name: str
    description: str  # completes "0.96 is ..."
    value: float
    reading: Reading | None = None
    is_convention: bool = False


@dataclass(eq=False)
class Verdict:
    claim: Claim
    reading: Reading  # as it was bound, with the defaults filled in
    status: str = "unchecked"
    reason: str | None = None
    recomputed: float | None = None
    scale: float = 1  # 100 where the claim is a percentage of the recomputed value
    results: Results | None = None
    against: str | None = None
    causes: list[Cause] = field(default_factory=list)
    fits: list[Reading] = field(default_factory=list)  # every open reading that the value matches
    resembles: Reading | None = None  # matched, but by too few digits for such loose words
    related: list[Claim] = field(default_factory=list)
    is_doubtful: bool = False
    is_tied: bool = False  # the words tie it to predictions that we hold

    @property
    def is_accepted(self) -> bool:
        return self.status in ("verified", "close")

    @property
    def is_accused(self) -> bool:
        return self.status in ("mismatch", "impossible")

    def shown(self, extra_digits: int = 0) -> str:
        """The recomputed value, written the way the claim is."""
        return self.claim.number.like((self.recomputed or 0) * self.scale, extra_digits)

    def withdraw(self, reason: str, is_doubtful: bool = False) -> None:
        self.status, self.reason, self.is_doubtful = "unchecked", reason, is_doubtful
