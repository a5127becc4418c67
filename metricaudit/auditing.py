"""Run the stages in order."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from metricaudit.checks.audit import Audit
from metricaudit.checks.case import Case
from metricaudit.checks.engine import run_rules
from metricaudit.checks.settings import Choices, check_options
from metricaudit.claims.declared import declared_claims, lexicon_of
from metricaudit.claims.extract import read_statements
from metricaudit.claims.pins import idle_pin_notices
from metricaudit.claims.statements import Claim, Statements
from metricaudit.core.errors import MissingFileError
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import Target, find_target, report_files
from metricaudit.documents.model import Document
from metricaudit.documents.read import read_document
from metricaudit.history.versions import History
from metricaudit.manifest.model import Evaluation, Manifest
from metricaudit.metrics.reproduce import cross_check
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.result import Result, result_of
from metricaudit.tasks.load import load_results, results_of
from metricaudit.verify.verdicts import Verdict
from metricaudit.verify.verify import verify_claims


def audit(path: str | os.PathLike[str] = ".") -> Result:
    """Audit a manifest, a folder that holds one, or a report. Raises AuditError on bad input."""
    return result_of([run_audit(find_target(Source.at(path)), Choices())])


def run_audit(target: Target, choices: Choices) -> Audit:
    manifest, notices = target.manifest, list(target.notices)
    check_options(
        choices.policy.rules, *((manifest.rules, manifest.extends.rules) if manifest else ())
    )
    evaluations = (
        [_results(manifest, own, choices, notices) for own in manifest.evaluations]
        if manifest
        else []
    )
    listed = {own: report_files(manifest, own.evaluation) for own in evaluations if manifest}
    sources = dict.fromkeys(
        [*target.reports, *(source for own in listed.values() for source in own)]
    )
    documents = [read_document(source) for source in sources]

    def covered_by(document: Document) -> list[Results]:
        return [own for own in evaluations if document.source in (*listed[own], *target.reports)]

    found: dict[Document | Results, Statements] = {}
    for document in documents:
        names = [
            (own.evaluation, own.models, own.classes, own.slices) for own in covered_by(document)
        ]
        found[document] = read_statements(
            document, lexicon_of(manifest, names), manifest.pins if manifest else ()
        )
    for own in evaluations:
        found[own] = Statements(declared_claims(own.evaluation))
    statements = _merged(list(found.values()))
    notices += idle_pin_notices(manifest.pins, statements) if manifest else []
    scope = {
        claim: covered_by(origin) if isinstance(origin, Document) else [origin]
        for origin, own in found.items()
        for claim in own.claims
    }
    histories = {own: History(manifest, own) for own in evaluations if manifest}
    verdicts = verify_claims(statements, scope.__getitem__, lambda own: histories[own].earlier())
    if choices.cross_check:
        notices.append(_cross_checked(verdicts))

    cases = [Case(documents, statements, verdicts, verdicts)] if manifest is None else []
    for own in evaluations:
        assert manifest is not None
        reports = [document for document in documents if own in covered_by(document)]
        shared = [verdict for verdict in verdicts if _may_be_about(verdict.claim, own, scope)]
        case = Case(
            reports,
            _merged([*(found[document] for document in reports), found[own]]),
            [
                verdict
                for verdict in verdicts
                if (verdict.results or next(iter(scope[verdict.claim]))) is own
            ],
            shared,
            own,
            histories[own],
            is_declared=not manifest.guessed,
            has_siblings=any(len(covered_by(document)) > 1 for document in reports),
        )
        cases.append(case)
    waivers = [*(manifest.waivers if manifest else ()), *statements.waivers]
    findings, statuses = run_rules(cases, manifest, waivers, choices)
    return Audit(manifest, documents, cases, verdicts, findings, statuses, notices)


def _results(
    manifest: Manifest, evaluation: Evaluation, choices: Choices, notices: list[str]
) -> Results:
    try:
        return load_results(manifest.folder, evaluation, notices)
    except MissingFileError as error:
        if not choices.allow_missing_predictions:
            (problem,) = error.problems
            help = f"{problem.help or ''} --allow-missing-predictions audits the text alone."
            raise MissingFileError(problem.message, problem.location, help.strip()) from None
        notices.append(f"{error.problems[0].message}, so the text was audited alone")
        return results_of(evaluation, [])


def _merged(parts: Sequence[Statements]) -> Statements:
    merged = Statements()
    for part in parts:
        merged.extend(part)
    return merged


def _may_be_about(claim: Claim, results: Results, scope: dict[Claim, list[Results]]) -> bool:
    return results in scope[claim] and any(
        own.evaluation in (None, results.evaluation.name) for own in claim.readings
    )


def _cross_checked(verdicts: Sequence[Verdict]) -> str:
    recomputed = {
        (v.results, v.reading)
        for v in verdicts
        if v.results and v.claim.kind == "metric" and v.recomputed is not None
        if not v.is_over_evaluations
    }
    agreed = 0
    for results, reading in recomputed:
        with suppress(NoValue):
            agreed += cross_check(results, reading)
    others = f"; it has no call for the other {len(recomputed) - agreed}" * (
        agreed < len(recomputed)
    )
    return f"scikit-learn agrees on {plural(agreed, 'recomputed value')}{others}"
