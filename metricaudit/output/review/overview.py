"""One submission in a line: the top of its page, and its row in the index and the CSV."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import SEVERITIES, RuleStatus
from metricaudit.checks.pages import page
from metricaudit.core.grouping import grouped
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
    "logged": ("Agrees with its logs, but no number recomputed", "="),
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
    summary = summary_of([audit], as_shown=True)
    results = next((case.held for case in audit.cases if case.held), None)
    leading = leading_reading(results) if results else None
    basis = "guessed set-up" if audit.manifest and audit.manifest.guessed else "manifest"
    counts = {
        "errors": summary.findings["error"],
        "warnings": summary.findings["warning"],
        "passed": summary.claims["verified"] + summary.claims["close"],
        "logged": summary.claims["logged"],
    }
    standing = [finding for finding in audit.diagnosed if not finding.waived]
    remarks = [finding.message for finding in standing if finding.severity != "note"][:1]
    has_logs = any(verdict.logged for verdict in audit.verdicts)
    if (
        audit.manifest and not results and not has_logs
    ):  # the last notice says why there are no predictions
        remarks = audit.notices[-1:] + remarks
    return Overview(
        name,
        file,
        outcome=next((outcome for outcome, count in counts.items() if count), "unchecked"),
        remark="; ".join(remarks),
        basis=basis if results else "logs" if has_logs else "text alone",
        claims=summary.claims,
        findings=summary.findings,
        waived=len(audit.diagnosed) - len(standing),
        checklist_passed=sum(point.status in ("passed", "declared") for point in checklist(audit)),
        metric=results.title(leading) if results and leading else "",
        value=results.value_or_none(leading) if results and leading else None,
    )


def checklist(audit: Audit) -> list[RuleStatus]:
    """The seven points. With several evaluations, each point's worst status."""
    points = [point for point in audit.statuses if page(point.rule).family == "checklist"]
    return [
        min(statuses, key=lambda point: _STATUSES.index(point.status))
        for statuses in grouped(points, lambda point: point.rule).values()
    ]


def csv_bytes(overviews: Sequence[Overview]) -> bytes:
    counted = [*(f"{name}s" for name in SEVERITIES), "waived", *VERDICTS, "checklist_passed"]
    header = ["submission", "outcome", "basis", *counted, "metric", "value", "remark", "page"]
    # Without the byte order mark, Excel garbles accented names.
    text = for_spreadsheet([header, *map(_csv_row, overviews)], "\r\n")
    return text.encode("utf-8-sig", "replace")


def _csv_row(row: Overview) -> list[object]:
    findings = [row.findings[name] for name in SEVERITIES]
    claims = [row.claims[name] for name in VERDICTS]
    counts = [*findings, row.waived, *claims, row.checklist_passed]
    shown = [None if row.outcome == "broken" else count for count in counts]
    return [row.name, row.outcome, row.basis, *shown, row.metric, row.value, row.remark, row.page]
