"""Run the stages in order."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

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
from metricaudit.evidence.recomputed.evidence import Recomputed, predictions_of
from metricaudit.history.versions import History
from metricaudit.manifest.model import Evaluation, Manifest
from metricaudit.metrics.reproduce import cross_check
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.result import Result, result_of
from metricaudit.tasks.load import load_results, results_of
from metricaudit.verify.logs.loading import logged_series
from metricaudit.verify.verdicts import Verdict
from metricaudit.verify.verify import verify_claims


@dataclass(frozen=True, eq=False)
class _Loaded:
    """One evaluation, with the reports that cover it and the claims that its manifest makes."""

    evidence: Recomputed
    history: History
    reports: list[Source]
    declared: Statements


def audit(path: str | os.PathLike[str] = ".") -> Result:
    """Audit a manifest, a folder that holds one, or a report. Raises AuditError on bad input."""
    return result_of([run_audit(find_target(Source.at(path)), Choices())])


def run_audit(target: Target, choices: Choices) -> Audit:
    choices = replace(choices, is_undeclared=target.is_undeclared)
    manifest, notices = target.manifest, list(target.notices)
    check_options(
        choices.policy.rules, *((manifest.rules, manifest.extends.rules) if manifest else ())
    )
    evaluations = _load(manifest, target.reports, choices, notices) if manifest else []
    sources = [*target.reports, *(_listed_reports(manifest) if manifest else ())]
    documents = [read_document(source) for source in dict.fromkeys(sources)]
    logged = logged_series(manifest, notices) if manifest else []
    read = {
        document: _read(document, manifest, evaluations, every_epoch=bool(logged))
        for document in documents
    }
    without_rows = [one for one in (manifest.evaluations if manifest else ()) if not one.task]
    listed = Statements([claim for one in without_rows for claim in declared_claims(one)])
    statements = _merged([*read.values(), *(loaded.declared for loaded in evaluations), listed])
    if manifest:
        notices += idle_pin_notices(manifest.pins, statements)

    scope = _evidence_by_claim(read, evaluations)
    scope |= {claim: [] for claim in listed.claims}
    verdicts = verify_claims(statements, scope.__getitem__, logged)
    if choices.cross_check:
        notices.append(_cross_checked(verdicts))

    cases = [
        _case(loaded, manifest, read, verdicts, scope, evaluations)
        for loaded in evaluations
        if manifest
    ]
    alone = [document for document in documents if not _covered_by(document, evaluations)]
    if alone or not cases:
        unbound = [verdict for verdict in verdicts if not scope[verdict.claim]]
        said = _merged([*(read[document] for document in alone), listed])
        cases.append(Case(alone, said, unbound, unbound))
    waivers = [*(manifest.waivers if manifest else ()), *statements.waivers]
    findings, statuses = run_rules(cases, manifest, waivers, choices)
    return Audit(manifest, documents, cases, verdicts, findings, statuses, notices)


def _listed_reports(manifest: Manifest) -> list[Source]:
    lists = (report_files(manifest, evaluation) for evaluation in manifest.evaluations)
    return [source for sources in lists for source in sources]


def _load(
    manifest: Manifest, given: Sequence[Source], choices: Choices, notices: list[str]
) -> list[_Loaded]:
    evaluations = []
    for evaluation in (evaluation for evaluation in manifest.evaluations if evaluation.task):
        results = _results(manifest, evaluation, choices, notices)
        history = History(manifest, results)
        reports = [*report_files(manifest, evaluation), *given]
        declared = Statements(declared_claims(evaluation))
        evaluations.append(
            _Loaded(Recomputed(results, history.earlier), history, reports, declared)
        )
    return evaluations


def _results(
    manifest: Manifest, evaluation: Evaluation, choices: Choices, notices: list[str]
) -> Results:
    try:
        return load_results(manifest.folder, evaluation, notices)
    except MissingFileError as error:
        (problem,) = error.problems
        if not choices.allow_missing_predictions:
            help = f"{problem.help or ''} --allow-missing-predictions audits the text alone."
            raise MissingFileError(problem.message, problem.location, help.strip()) from None
        notices.append(f"{problem.message}, so the text was audited alone")
        return results_of(evaluation, [])


def _covered_by(document: Document, evaluations: Sequence[_Loaded]) -> list[Recomputed]:
    return [loaded.evidence for loaded in evaluations if document.source in loaded.reports]


def _read(
    document: Document, manifest: Manifest | None, evaluations: Sequence[_Loaded], every_epoch: bool
) -> Statements:
    names = [
        (evidence.evaluation, evidence.models, evidence.classes, evidence.results.slices)
        for evidence in _covered_by(document, evaluations)
    ]
    lexicon = lexicon_of(manifest, names)
    return read_statements(document, lexicon, manifest.pins if manifest else (), every_epoch)


def _merged(parts: Iterable[Statements]) -> Statements:
    merged = Statements()
    for part in parts:
        merged.extend(part)
    return merged


def _evidence_by_claim(
    read: Mapping[Document, Statements], evaluations: Sequence[_Loaded]
) -> dict[Claim, list[Recomputed]]:
    scope: dict[Claim, list[Recomputed]] = {}
    for document, statements in read.items():
        scope |= dict.fromkeys(statements.claims, _covered_by(document, evaluations))
    for loaded in evaluations:
        scope |= {claim: [loaded.evidence] for claim in loaded.declared.claims}
    return scope


def _case(
    loaded: _Loaded,
    manifest: Manifest,
    read: Mapping[Document, Statements],
    verdicts: Sequence[Verdict],
    scope: Mapping[Claim, list[Recomputed]],
    evaluations: Sequence[_Loaded],
) -> Case:
    evidence, name = loaded.evidence, loaded.evidence.evaluation.name
    reports = [document for document in read if document.source in loaded.reports]
    bound = [
        verdict
        for verdict in verdicts
        if (verdict.evidence or next(iter(scope[verdict.claim]), None)) is evidence
    ]
    shared = [
        verdict
        for verdict in verdicts
        if evidence in scope[verdict.claim]
        if any(reading.evaluation in (None, name) for reading in verdict.claim.readings)
    ]
    return Case(
        reports,
        _merged([*(read[document] for document in reports), loaded.declared]),
        bound,
        shared,
        evidence.results,
        loaded.history,
        is_declared=not manifest.guessed,
        has_siblings=any(len(_covered_by(document, evaluations)) > 1 for document in reports),
    )


def _cross_checked(verdicts: Sequence[Verdict]) -> str:
    recomputed = {
        (predictions_of(verdict.evidence), verdict.reading)
        for verdict in verdicts
        if verdict.claim.kind == "metric" and verdict.recomputed is not None
        if not verdict.is_over_evaluations
    }
    agreed = 0
    for results, reading in recomputed:
        with suppress(NoValue):
            agreed += bool(results and cross_check(results, reading))
    notice = f"scikit-learn agrees on {plural(agreed, 'recomputed value')}"
    others = len(recomputed) - agreed
    return f"{notice}; it has no call for the other {others}" if others else notice
