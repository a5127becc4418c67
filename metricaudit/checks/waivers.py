"""Which findings a waiver covers."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from metricaudit.checks.findings import Finding
from metricaudit.claims.directives import covers, quotes
from metricaudit.claims.statements import ReportWaiver
from metricaudit.documents.model import texts_of
from metricaudit.manifest.model import Waiver

FORBIDDEN = "the policy forbids waivers"


class Waivers:
    def __init__(self, waivers: Sequence[Waiver], are_allowed: bool) -> None:
        self._all, self._are_allowed = waivers, are_allowed
        self._used: set[Waiver] = set()

    def applied(self, finding: Finding) -> Finding:
        waivers = [waiver for waiver in self._all if _waives(waiver, finding)]
        self._used.update(waivers)
        if not waivers:
            return finding
        if not self._are_allowed:
            return finding.with_note("not waived", FORBIDDEN)
        return replace(finding, waived=waivers[0].reason)

    def unused(self, has_run: Collection[str]) -> Iterator[Finding]:
        """The rule `unused-waiver`. A waiver of a rule that did not run may still be needed."""
        for waiver in self._all:
            if waiver not in self._used and waiver.rule in has_run:
                message = f"this waiver of `{waiver.rule}` waives nothing"
                yield Finding(message, waiver.location, "Delete it.", rests_on_words=True)


def _waives(waiver: Waiver, finding: Finding) -> bool:
    if waiver.rule != finding.rule:
        return False
    if isinstance(waiver, ReportWaiver):
        # A finding about the work as a whole has no line to put a comment on.
        is_general = not (finding.position or finding.verdicts)
        return (
            is_general
            or finding.rule.startswith("missing-")
            or covers(waiver.location, waiver.blocks, finding.location, finding.position)
        )
    if waiver.text is None:
        return True
    if finding.verdicts:
        return any(quotes(waiver.text, verdict.claim) for verdict in finding.verdicts)
    quoted = " ".join(waiver.text.split())
    return any(quoted in " ".join(text.split()) for text in _texts(finding))


def _texts(finding: Finding) -> Iterator[str]:
    yield finding.message
    if finding.position and (document := finding.position.document):
        yield from (text.value for text in texts_of(document.blocks[finding.position.block]))
