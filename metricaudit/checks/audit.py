"""An audit as the output sees it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding, Related, RuleStatus
from metricaudit.documents.model import Document
from metricaudit.manifest.model import Manifest
from metricaudit.verify.verdicts import Verdict


@dataclass
class Audit:
    """One manifest, or reports that have none, with all that was found."""

    manifest: Manifest | None
    documents: list[Document]
    cases: list[Case]
    verdicts: list[Verdict]
    findings: list[Finding]
    statuses: list[RuleStatus]
    notices: list[str] = field(default_factory=list)  # what was guessed, reconciled or left out

    @property
    def diagnosed(self) -> list[Finding]:
        """The findings as a person reads them: those with one diagnosis are listed under it."""
        alike: dict[object, list[Finding]] = {}
        for index, finding in enumerate(self.findings):
            key = (
                (finding.diagnosis, finding.severity, finding.waived)
                if finding.diagnosis
                else index
            )
            alike.setdefault(key, []).append(finding)
        return [_as_one(findings) for findings in alike.values()]


def _as_one(findings: list[Finding]) -> Finding:
    first = findings[0]
    if first.diagnosis is None or sum(len(finding.verdicts) for finding in findings) < 2:
        return replace(first, diagnosis=None)
    places = (
        place
        for finding in findings
        for place in (Related(finding.location, finding.message), *finding.related)
    )
    return replace(
        first,
        message=first.diagnosis.message,
        help=first.diagnosis.help,
        notes=(),
        related=tuple(sorted(places, key=lambda place: place.location.order)),
        verdicts=tuple(verdict for finding in findings for verdict in finding.verdicts),
    )
