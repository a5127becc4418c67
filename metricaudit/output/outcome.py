from __future__ import annotations

from dataclasses import dataclass, field

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.core.errors import Problem


@dataclass
class Outcome:
    """All that one `check` has to say."""

    audits: list[Audit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # why something was not audited
    own_notices: list[str] = field(default_factory=list)  # those that are about no one audit

    @property
    def notices(self) -> list[str]:
        return [*self.own_notices, *(notice for audit in self.audits for notice in audit.notices)]

    @property
    def findings(self) -> list[tuple[Finding, Audit]]:
        return [(finding, audit) for audit in self.audits for finding in audit.findings]
