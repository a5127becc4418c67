"""One submission in a line: the top of its page, and its row in the index and the CSV."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import SEVERITIES
from metricaudit.checks.pages import page
from metricaudit.core.phrasing import listed, plural
from metricaudit.metrics.listing import leading_reading
from metricaudit.output.escaping import for_spreadsheet
from metricaudit.output.result import summary_of
from metricaudit.output.review.checklist import checklist
from metricaudit.verify.verdicts import VERDICTS


class OutcomeWords(NamedTuple):
    heading: str
    after_count: str
    sign: str


# From the gravest down.
OUTCOMES = {
    "broken": OutcomeWords("Could not be audited", "not audited", "⊘"),
    "errors": OutcomeWords("Has errors", "with errors", "✗"),
    "waived": OutcomeWords(
        "Has wrong numbers, under a rule that is waived or turned off",
        "with wrong numbers waived",
        "!",
    ),
    "warnings": OutcomeWords("Has warnings", "with warnings", "!"),
    "unchecked": OutcomeWords(
        "No fault found, but no number recomputed", "with no number recomputed", "?"
    ),
    "logged": OutcomeWords(
        "Agrees with its logs or lock, but no number recomputed", "as logged", "="
    ),
    "passed": OutcomeWords("Passed", "passed", "✓"),
}


@dataclass(frozen=True)
class Overview:
    name: str
    page: str
    outcome: str
    remark: str = ""  # what stood in the way of the audit, and the gravest finding
    basis: str = ""
    claims: Mapping[str, int] = field(default_factory=Counter)
    findings: Mapping[str, int] = field(default_factory=Counter)
    waived: int = 0
    checklist_passed: int = 0
    checklist_points: int = 0  # those that apply
    metric: str = ""
    value: float | None = None

    @property
    def counts(self) -> dict[str, int | None]:
        counts = {
            **{f"{name}s": self.findings[name] for name in SEVERITIES},
            "waived": self.waived,
            **{name: self.claims[name] for name in VERDICTS},
            "checklist_passed": self.checklist_passed,
            "checklist_points": self.checklist_points,
        }
        return dict.fromkeys(counts) if self.outcome == "broken" else {**counts}

    @property
    def cells(self) -> dict[str, object]:
        """By column, for the index and the CSV alike."""
        first = {"submission": self.name, "outcome": self.outcome, "basis": self.basis}
        last = {"metric": self.metric, "value": self.value, "remark": self.remark}
        return {**first, **self.counts, **last, "page": self.page}


def overview(name: str, file: str, audit: Audit) -> Overview:
    summary = summary_of([audit], as_shown=True)
    results = next((case.held for case in audit.cases if case.held), None)
    leading = leading_reading(results) if results else None
    excuse, basis = _excused_numbers(audit), _basis(audit)
    counts = {
        "errors": summary.findings["error"],
        "waived": excuse,
        "warnings": summary.findings["warning"],
        "passed": summary.claims["verified"] + summary.claims["close"],
        "logged": summary.claims["logged"],
    }
    standing = [finding for finding in audit.diagnosed if not finding.waived]
    gravest = [finding.message for finding in standing if finding.severity != "note"][:1]
    # The last notice says why there are no predictions.
    obstacle = audit.notices[-1:] if audit.manifest and basis == "text alone" else []
    points = [point.status for point in checklist(audit) if point.status != "not-applicable"]
    return Overview(
        name,
        file,
        outcome=next((outcome for outcome, count in counts.items() if count), "unchecked"),
        remark="; ".join(filter(None, [*obstacle, excuse, *gravest])),
        basis=basis,
        claims=summary.claims,
        findings=summary.findings,
        waived=len(audit.diagnosed) - len(standing),
        checklist_passed=sum(status in ("passed", "declared") for status in points),
        checklist_points=len(points),
        metric=results.title(leading) if results and leading else "",
        value=results.value_or_none(leading) if results and leading else None,
    )


def csv_bytes(overviews: Sequence[Overview]) -> bytes:
    rows = [overviews[0].cells, *(overview.cells.values() for overview in overviews)]
    # Without the byte order mark, Excel garbles accented names.
    return for_spreadsheet(rows, "\r\n").encode("utf-8-sig", "replace")


def _basis(audit: Audit) -> str:
    if any(case.held for case in audit.cases):
        return "guessed set-up" if audit.manifest and audit.manifest.guessed else "manifest"
    if any(verdict.evidence and verdict.evidence.kind == "lock" for verdict in audit.verdicts):
        return "lock"
    return "logs" if any(verdict.logged for verdict in audit.verdicts) else "text alone"


def _excused_numbers(audit: Audit) -> str | None:
    """Says so if a wrong number draws neither an error nor a warning."""
    raised = {
        verdict
        for finding in audit.findings
        if not finding.waived and finding.severity != "note"
        for verdict in finding.verdicts
    }
    wrong = {verdict for verdict in audit.verdicts if verdict.is_accused} - raised
    ways = []
    for finding in audit.findings:
        if named := wrong.intersection(finding.verdicts):
            ways.append(f"`{finding.rule}` is {'waived' if finding.waived else 'only a note'}")
            raised |= named
    if wrong - raised:
        ways += _number_rules_off(audit)
    return f"{plural(len(wrong), 'wrong number')} let through: {listed(ways)}" if ways else None


def _number_rules_off(audit: Audit) -> Iterator[str]:
    for status in audit.statuses:
        rule = page(status.rule)
        is_grave = rule.family == "numbers" and rule.severity == "error" and not rule.is_optional
        if is_grave and status.status == "off":
            yield f"`{status.rule}` is {status.reason}"
