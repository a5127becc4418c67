"""Findings for code hosts: SARIF 2.1.0, and GitHub's workflow commands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.checks.pages import page
from metricaudit.core.location import Location
from metricaudit.core.resources import rule_names
from metricaudit.core.version import __version__
from metricaudit.output.escaping import for_terminal

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def sarif(audits: Sequence[Audit]) -> dict[str, Any]:
    rules = [
        {
            "id": own.name,
            "shortDescription": {"text": own.summary},
            "fullDescription": {"text": own.section("What it checks")},
            "help": {"text": own.section("How to fix it"), "markdown": own.body},
            "defaultConfiguration": {"level": own.severity},
        }
        for own in map(page, rule_names())
    ]
    results = [_result(finding, audit) for audit in audits for finding in audit.findings]
    driver = {"name": "metricaudit", "version": __version__, "rules": rules}
    return {
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
        ],
    }


def github_lines(audits: Sequence[Audit]) -> Iterator[str]:
    for audit in audits:
        for finding in (own for own in audit.findings if not own.waived):
            place, text = _anchor(finding.location, audit), _text(finding)
            properties = {
                "file": place.path,
                "line": place.line,
                "endLine": place.end_line,
                "title": finding.rule,
            }
            if place.end_line == place.line:
                properties |= {"col": place.column, "endColumn": place.end_column}
            listed = ",".join(
                f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items() if value
            )
            yield f"::{_COMMANDS[finding.severity]} {listed}::{_escaped(text)}"


def _escaped(text: str, more: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + more else c for c in text)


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
    return "\n".join(
        map(for_terminal, filter(None, (where + finding.message, *notes, *also, finding.help)))
    )


def _result(finding: Finding, audit: Audit) -> dict[str, Any]:
    def located(place: Location) -> dict[str, Any]:
        place = _anchor(place, audit)
        region = {
            "startLine": place.line,
            "startColumn": place.column or 1,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        }
        uri = quote(place.path, errors="surrogateescape")
        return {
            "physicalLocation": {
                "artifactLocation": {"uri": uri},
                "region": {k: v for k, v in region.items() if v},
            }
        }

    def plain(text: str) -> dict[str, str]:
        # In a SARIF message, square brackets make a link.
        return {"text": text.replace("[", "\\[").replace("]", "\\]")}

    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": plain(_text(finding)),
        "locations": [located(finding.location)],
        "relatedLocations": [
            {"id": index, **located(place), "message": plain(text)}
            for index, (place, text) in enumerate(finding.related)
        ],
        "suppressions": [{"kind": "inSource", "justification": finding.waived}]
        * bool(finding.waived),
    }
