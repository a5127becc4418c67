"""The seven points, as a page shows them. Only a point that was met is ticked."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import RuleStatus
from metricaudit.checks.pages import page
from metricaudit.core.grouping import grouped

# From the worst down, with the words and the sign that a page shows.
STATUSES = {
    "failed": ("failed", "✗"),
    "waived": ("waived", "!"),
    "not-checked": ("not checked", "?"),
    "off": ("turned off", "–"),
    "declared": ("declared", "✓"),
    "passed": ("passed", "✓"),
    "not-applicable": ("does not apply", "–"),
}


class Point(NamedTuple):
    summary: str
    status: str
    reason: str | None


def checklist(audit: Audit) -> Iterator[Point]:
    """With several evaluations, each point has its worst status."""
    statuses = [status for status in audit.statuses if page(status.rule).family == "checklist"]
    for alike in grouped(statuses, lambda status: status.rule).values():
        points = (_point(status, audit) for status in alike)
        yield min(points, key=lambda point: list(STATUSES).index(point.status))


def _point(status: RuleStatus, audit: Audit) -> Point:
    summary = page(status.rule).summary
    found = [finding for finding in audit.findings if finding.rule == status.rule]
    if first := min(found, key=lambda finding: bool(finding.waived), default=None):
        return Point(summary, "waived" if first.waived else "failed", first.message)
    return Point(summary, status.status if status.applies else "not-applicable", status.reason)
