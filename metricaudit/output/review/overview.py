"""One submission in a line: the top of its page, and its row in the index and the CSV."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import SEVERITIES, RuleStatus
from metricaudit.checks.pages import page
from metricaudit.metrics.listing import leading_reading
from metricaudit.output.escaping import for_spreadsheet
from metricaudit.output.result import summary_of
from metricaudit.verify.verdicts import VERDICTS

# From the gravest down, with the words and the sign that the pages show.
OUTCOMES = {
    "broken": ("Could not be audited", "⊘"),
    "errors": ("Has errors", "✗"),
    "warnings": ("Has warnings", "!"),
    "unchecked": ("No fault found, but no number recomputed", "?"),
    "passed": ("Passed", "✓"),
}
_STATUSES = ("failed", "not-checked", "off", "declared", "passed")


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
    metric: str = ""
    value: float | None = None


def overview(name: str, file: str, audit: Audit) -> Overview:
    summary = summary_of([audit])
    results = next((case.held for case in audit.cases if case.held), None)
    leading = leading_reading(results) if results else None
    is_guessed = audit.manifest is not None and audit.manifest.guessed
    counts = {
        "errors": summary.findings["error"],
        "warnings": summary.findings["warning"],
        "passed": summary.claims["verified"] + summary.claims["close"],
    }
    remarks = [own.message for own in audit.findings if own.severity != "note" and not own.waived]
    lacks_predictions = audit.manifest is not None and not results
    return Overview(
        name,
        file,
        outcome=next((outcome for outcome, count in counts.items() if count), "unchecked"),
        remark="; ".join(audit.notices[-1:] * lacks_predictions + remarks[:1]),
        basis="text alone" if not results else "guessed set-up" if is_guessed else "manifest",
        claims=summary.claims,
        findings=summary.findings,
        waived=sum(bool(own.waived) for own in audit.findings),
        checklist_passed=sum(own.status in ("passed", "declared") for own in checklist(audit)),
        metric=results.title(leading) if results and leading else "",
        value=results.value_or_none(leading) if results and leading else None,
    )


def checklist(audit: Audit) -> list[RuleStatus]:
    """The seven points. With several evaluations, each point's worst status."""
    by_rule: dict[str, list[RuleStatus]] = {}
    for own in audit.statuses:
        if page(own.rule).family == "checklist":
            by_rule.setdefault(own.rule, []).append(own)
    return [min(own, key=lambda status: _STATUSES.index(status.status)) for own in by_rule.values()]


def csv_bytes(overviews: Sequence[Overview]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    counted = [*(f"{own}s" for own in SEVERITIES), "waived", *VERDICTS, "checklist_passed"]
    writer.writerow(
        ["submission", "outcome", "basis", *counted, "metric", "value", "remark", "page"]
    )
    for own in overviews:
        counts = [
            *(own.findings[name] for name in SEVERITIES),
            own.waived,
            *(own.claims[name] for name in VERDICTS),
            own.checklist_passed,
        ]
        shown = [None if own.outcome == "broken" else count for count in counts]
        row = [
            own.name,
            own.outcome,
            own.basis,
            *shown,
            own.metric,
            own.value,
            own.remark,
            own.page,
        ]
        writer.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in row)
    # Without the mark, Excel garbles accented names.
    return text.getvalue().encode("utf-8-sig", "replace")
