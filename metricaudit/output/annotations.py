"""Findings for code hosts: SARIF 2.1.0, and GitHub's workflow commands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.checks.pages import page
from metricaudit.core.location import Location
from metricaudit.core.resources import rule_names
from metricaudit.core.version import __version__
from metricaudit.output.escaping import for_terminal
from metricaudit.output.result import evidence_of, summary_of
from metricaudit.verify.verdicts import Verdict

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def sarif(audits: Sequence[Audit]) -> dict[str, Any]:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.section("What it checks")},
            "help": {"text": rule.section("How to fix it"), "markdown": rule.body},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in map(page, rule_names())
    ]
    results = [_result(finding, audit) for audit in audits for finding in audit.findings]
    driver = {"name": "metricaudit", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    run["properties"] = {"claims": summary_of(audits).claims}
    return {"version": "2.1.0", "runs": [run]}


def github_lines(audits: Sequence[Audit]) -> list[str]:
    findings = [(finding, audit) for audit in audits for finding in audit.findings]
    return [_command(finding, audit) for finding, audit in findings if not finding.waived]


def _command(finding: Finding, audit: Audit) -> str:
    place = _anchor(finding.location, audit)
    fields = {"file": place.path, "line": place.line, "endLine": place.end_line}
    fields["title"] = finding.rule
    if place.end_line == place.line:
        fields |= {"col": place.column, "endColumn": place.end_column}
    properties = [f"{key}={_escaped(str(value), ':,')}" for key, value in fields.items() if value]
    return f"::{_COMMANDS[finding.severity]} {','.join(properties)}::{_escaped(_text(finding))}"


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda found: quote(found[0]), text)


def _has_lines(place: Location) -> bool:
    return place.page is None and place.paragraph is None and place.cell is None


def _anchor(place: Location, audit: Audit) -> Location:
    """A host can only show lines, so a finding in a file without them goes to the manifest."""
    if not _has_lines(place) and audit.manifest and not audit.manifest.guessed:
        return audit.manifest.evaluations[0].where("reports")
    return place if place.line and _has_lines(place) else Location(place.path, 1, 1)


def _text(finding: Finding) -> str:
    where = "" if _has_lines(finding.location) else f"{finding.location}: "
    notes = [f"{name}: {text}" for name, text in finding.notes]
    also = [f"also {place}: {text}" for place, text in finding.related[:10]]
    lines = [where + finding.message, *notes, *also, finding.help]
    return "\n".join(for_terminal(line) for line in lines if line)


def _result(finding: Finding, audit: Audit) -> dict[str, Any]:
    waiver = {"kind": "inSource", "justification": finding.waived}
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(_text(finding)),
        "locations": [_location(finding.location, audit)],
        "relatedLocations": [
            {"id": index, **_location(place, audit), "message": _message(text)}
            for index, (place, text) in enumerate(finding.related)
        ],
        "suppressions": [waiver] if finding.waived else [],
        "properties": {"claims": list(map(_claim, finding.verdicts))},
    }


def _claim(verdict: Verdict) -> dict[str, Any]:
    evidence = evidence_of(verdict)
    held_against = evidence and asdict(evidence)
    return {"text": verdict.claim.number.text, "verdict": verdict.status, "evidence": held_against}


def _location(place: Location, audit: Audit) -> dict[str, Any]:
    place = _anchor(place, audit)
    sides = {
        "startLine": place.line,
        "startColumn": place.column or 1,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    region = {side: number for side, number in sides.items() if number}
    uri = quote(place.path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(text: str) -> dict[str, str]:
    # In a SARIF message, square brackets make a link.
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}
