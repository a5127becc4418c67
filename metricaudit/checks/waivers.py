"""Which findings a waiver speaks of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metricaudit.checks.findings import Finding
from metricaudit.claims.directives import covers, quotes
from metricaudit.claims.statements import ReportWaiver
from metricaudit.documents.model import texts_of
from metricaudit.manifest.model import Waiver


class Waivers:
    def __init__(self, waivers: Sequence[Waiver], are_allowed: bool) -> None:
        self.all, self._are_allowed = waivers, are_allowed
        self.used: set[Waiver] = set()

    def applied(self, finding: Finding) -> Finding:
        own = [
            waiver
            for waiver in self.all
            if waiver.rule == finding.rule and _speaks_of(waiver, finding)
        ]
        self.used.update(own)
        if own and not self._are_allowed:
            return replace(
                finding, notes=(*finding.notes, ("not waived", "the policy forbids waivers"))
            )
        return replace(finding, waived=own[0].reason) if own else finding


def _speaks_of(waiver: Waiver, finding: Finding) -> bool:
    if isinstance(waiver, ReportWaiver):
        # A finding about the report as a whole has no line to put a comment on.
        is_general = finding.position is None or finding.rule.startswith("missing-")
        return is_general or covers(
            waiver.location, waiver.blocks, finding.location, finding.position
        )
    if waiver.text is None:
        return True
    if finding.verdicts:
        return any(quotes(waiver.text, verdict.claim) for verdict in finding.verdicts)
    document = finding.position and finding.position.document
    texts = (
        texts_of(document.blocks[finding.position.block]) if document and finding.position else []
    )
    return any(
        " ".join(waiver.text.split()) in " ".join(text.split())
        for text in (finding.message, *(own.value for own in texts))
    )
