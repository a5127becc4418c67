"""SARIF 2.1.0, within what GitHub's code scanning accepts."""

from __future__ import annotations

import re
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import SEVERITIES, Finding
from metricaudit.checks.pages import page
from metricaudit.core.errors import Problem
from metricaudit.core.location import Location
from metricaudit.core.phrasing import shortened
from metricaudit.core.resources import rule_names
from metricaudit.core.version import __version__
from metricaudit.output.hosts.annotations import anchor, finding_text, problem_text
from metricaudit.output.outcome import Outcome
from metricaudit.output.result import evidence_of, summary_of
from metricaudit.verify.verdicts import Verdict

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub's limits: characters of a description, and places of one result.
_LONGEST_DESCRIPTION, _MOST_PLACES = 1024, 1000


def sarif(outcome: Outcome) -> dict[str, Any]:
    notices = [{"level": "note", "message": _message(notice)} for notice in outcome.notices]
    invocation = {
        "executionSuccessful": not outcome.problems,
        "toolExecutionNotifications": [*map(_failure, outcome.problems), *notices],
    }
    rules = [_rule(name) for name in rule_names()]
    run = {
        "tool": {"driver": {"name": "metricaudit", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, audit) for finding, audit in outcome.findings],
        "properties": {"claims": summary_of(outcome.audits).claims},
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(name: str) -> dict[str, Any]:
    rule = page(name)
    description = shortened(_braces_doubled(rule.section("What it checks")), _LONGEST_DESCRIPTION)
    is_on = rule.severity in SEVERITIES
    return {
        "id": rule.name,
        "shortDescription": {"text": _braces_doubled(rule.summary)},
        "fullDescription": {"text": description},
        "help": {
            "text": _braces_doubled(rule.section("How to fix it")),
            "markdown": _braces_doubled(rule.body),
        },
        "defaultConfiguration": {"level": rule.severity} if is_on else {"enabled": False},
    }


def _failure(problem: Problem) -> dict[str, Any]:
    return {
        "level": "error",
        "message": _message(problem_text(problem)),
        "locations": [_location(anchor(problem.location))] if problem.location else [],
    }


def _result(finding: Finding, audit: Audit) -> dict[str, Any]:
    waiver = {"kind": "inSource", "justification": finding.waived}
    return {
        "ruleId": finding.rule,
        # Code scanning ignores suppressions, and would fail a pull request on a waived error.
        "level": "note" if finding.waived else finding.severity,
        "message": _message(finding_text(finding)),
        "locations": [_location(anchor(finding.location, audit))],
        "relatedLocations": [
            {"id": index, **_location(anchor(place, audit)), "message": _message(text)}
            for index, (place, text) in enumerate(finding.related[: _MOST_PLACES - 1])
        ],
        "suppressions": [waiver] if finding.waived else [],
        "properties": {"claims": list(map(_claim, finding.verdicts))},
    }


def _claim(verdict: Verdict) -> dict[str, Any]:
    evidence = evidence_of(verdict)
    held_against = evidence and asdict(evidence)
    return {"text": verdict.claim.number.text, "verdict": verdict.status, "evidence": held_against}


def _location(place: Location) -> dict[str, Any]:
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
    # Square brackets make a link (section 3.11.6).
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", _braces_doubled(text))}


def _braces_doubled(text: str) -> str:
    # Single ones make a placeholder (section 3.11.5).
    return text.replace("{", "{{").replace("}", "}}")
