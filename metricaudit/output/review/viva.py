"""Questions for the viva, each with the figures that answer it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from metricaudit.checks.audit import Audit
from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding
from metricaudit.checks.pages import page
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.review.answers import BESIDE_FINDINGS, USUAL

_FEWEST, _MOST, _MOST_ANSWERS = 3, 8, 12


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[str]


def questions(audit: Audit) -> list[Question]:
    """One for each rule that fired, gravest first. A clean report still gets the usual ones."""
    fired = (
        finding.rule
        for finding in audit.findings
        if not finding.waived and (finding.severity != "note" or finding.rule in USUAL)
    )
    answers = {rule: list(_answers(rule, audit)) for rule in dict.fromkeys(fired)}
    for rule in USUAL:
        if rule not in answers and sum(map(bool, answers.values())) < _FEWEST:
            answers[rule] = [text for case in audit.cases for text in _figures(rule, case, [])]
    asked = [Question(page(rule).question, _cut(texts)) for rule, texts in answers.items() if texts]
    return asked[:_MOST]


def _answers(rule: str, audit: Audit) -> Iterator[str]:
    """From the evaluations in which the rule fired, before findings with one cause are joined."""
    for case in audit.cases:
        found = [one for one in case.findings if one.rule == rule and not one.waived]
        figures = list(_figures(rule, case, found)) if found else []
        if not (figures and rule in USUAL):
            yield from (_retold(one, case) for one in found if one.severity != "note")
        yield from figures


def _retold(finding: Finding, case: Case) -> str:
    if not finding.verdicts:
        return _in_evaluation(f"{finding.message}.", case)
    causes = [f"Likely cause: {text}." for name, text in finding.notes if name == "likely cause"]
    return " ".join([f"{finding.message} ({finding.location}).", *causes])


def _figures(rule: str, case: Case, findings: Sequence[Finding]) -> Iterator[str]:
    with suppress(NoValue):
        if case.held and rule in USUAL:
            yield _in_evaluation(USUAL[rule](case.held), case)
        elif case.held and rule in BESIDE_FINDINGS:
            readings = [verdict.reading for finding in findings for verdict in finding.verdicts]
            yield _in_evaluation(BESIDE_FINDINGS[rule](case.held, readings), case)


def _in_evaluation(text: str, case: Case) -> str:
    name = case.results.evaluation.name if case.results else None
    return f"on {name}, {text}" if name else text


def _cut(answers: list[str]) -> list[str]:
    answers = list(dict.fromkeys(answers))
    if len(answers) <= _MOST_ANSWERS:
        return answers
    return [*answers[: _MOST_ANSWERS - 1], f"And {len(answers) - _MOST_ANSWERS + 1:,} more."]
