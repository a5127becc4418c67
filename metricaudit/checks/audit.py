"""An audit as the output sees it."""

from __future__ import annotations

from dataclasses import dataclass, field

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding, RuleStatus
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
