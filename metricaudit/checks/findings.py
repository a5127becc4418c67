"""What a rule gives back: findings, or the reason why it has none."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from metricaudit.claims.statements import Position
from metricaudit.core.location import Location
from metricaudit.verify.verdicts import Verdict

SEVERITIES = ("error", "warning", "note")


class Related(NamedTuple):
    location: Location
    message: str


class Diagnosis(NamedTuple):
    """One explanation of many findings, which a person is told once."""

    place: Hashable
    message: str
    help: str


@dataclass(frozen=True)
class Finding:
    message: str
    location: Location
    help: str | None = None
    label: str | None = None  # what to write under the marked text
    notes: tuple[tuple[str, str], ...] = ()
    related: tuple[Related, ...] = ()
    position: Position | None = None  # None when it is about no one place in a report
    verdicts: tuple[Verdict, ...] = ()
    cause: Hashable = None  # findings of one rule with one cause become one
    diagnosis: Diagnosis | None = None
    rests_on_words: bool = False  # it holds whatever the predictions and the manifest are
    is_misstatement: bool = False  # the report says something untrue, so this is no mere advice
    at_most: str | None = None  # the gravest severity that its evidence bears
    # The engine fills in the rest.
    rule: str = ""
    severity: str = ""
    waived: str | None = None

    def with_note(self, label: str, text: str) -> Finding:
        return replace(self, notes=(*self.notes, (label, text)))


@dataclass(frozen=True)
class RuleStatus:
    rule: str
    status: str  # passed, declared, failed, not-checked or off
    reason: str | None = None
    manifest: str | None = None
    evaluation: str | None = None
    applies: bool = True  # a rule that does not apply has passed


class Outcome(Exception):
    """Raised by a rule, with a reason, for its status when it has found nothing."""

    status = "passed"


class DoesNotApply(Outcome):
    pass


class Declared(Outcome):
    status = "declared"


class NotChecked(Outcome):
    status = "not-checked"


def about(verdict: Verdict, message: str, help: str | None = None, **more: Any) -> Finding:
    """A finding at a claim."""
    claim = verdict.claim
    position = claim.position if claim.position.document else None
    return Finding(message, claim.location, help, position=position, verdicts=(verdict,), **more)


def with_value(title: str, value: str) -> str:
    """`recall 0.800`, but `recall for class 1 = 0.800`."""
    return f"{title} = {value}" if title.split()[-1].lstrip("-").isdigit() else f"{title} {value}"
