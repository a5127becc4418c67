"""Run the stages in order."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from metricaudit.auditing.evaluations import Loaded, load_evaluations
from metricaudit.auditing.reports import Stated, merged, read_reports
from metricaudit.checks.audit import Audit
from metricaudit.checks.case import Case
from metricaudit.checks.engine import run_rules
from metricaudit.checks.settings import Choices, check_options
from metricaudit.claims.pins import idle_pin_notices
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import Target, find_target
from metricaudit.evidence.lock.model import Lock, LockedNumber
from metricaudit.evidence.lock.text import DamagedLock, read_lock
from metricaudit.evidence.recomputed.evidence import predictions_of
from metricaudit.manifest.model import Manifest
from metricaudit.metrics.reproduce import cross_check
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.result import Result, result_of
from metricaudit.verify.locking.anchors import find_again, made_firm
from metricaudit.verify.locking.changes import changes_since
from metricaudit.verify.report.verdicts import with_slips
from metricaudit.verify.verdicts import Verdict
from metricaudit.verify.verify import verify_claims


def audit(path: str | os.PathLike[str] = ".") -> Result:
    """Audit a folder, a manifest or a report. Raises AuditError on bad input."""
    return result_of([run_audit(find_target(Source.at(path)), Choices())])


def run_audit(target: Target, choices: Choices) -> Audit:
    choices = replace(choices, is_undeclared=target.is_undeclared)
    manifest, notices = target.manifest, list(target.notices)
    check_options(
        choices.policy.rules, *((manifest.rules, manifest.extends.rules) if manifest else ())
    )
    lock = _lock(manifest, choices, notices)
    evaluations, logged = [], []
    if manifest:
        stand_in = None if choices.is_locking else lock
        allowed = choices.allow_missing_predictions
        evaluations = list(load_evaluations(manifest, target.reports, stand_in, notices, allowed))
    if manifest and any(evaluation.logs for evaluation in manifest.evaluations):
        from metricaudit.verify.logs.loading import logged_series

        logged = logged_series(manifest, notices)
    stated, locked = _under(lock, read_reports(target, evaluations, every_epoch=bool(logged)))
    statements = merged(stated)
    notices += idle_pin_notices(manifest.pins if manifest else (), statements)

    evidence = {claim: part.evidence for part in stated for claim in part.statements.claims}
    verdicts = verify_claims(statements, evidence.__getitem__, logged, locked)
    verdicts = with_slips(statements, verdicts)
    blamed = [verdict.claim for verdict in verdicts[len(statements.claims) :]]
    for part in stated:
        part.statements.claims += (one for one in blamed if one.position.document is part.document)
    if choices.cross_check:
        notices.append(_cross_checked(verdicts))

    cases = list(_cases(stated, verdicts, evaluations, bool(manifest and not manifest.guessed)))
    if lock and manifest:
        changes = changes_since(lock, manifest, locked, verdicts)
        cases = [replace(case, lock_changes=changes) for case in cases]
    waivers = [*(manifest.waivers if manifest else ()), *statements.waivers]
    findings, statuses = run_rules(cases, manifest, waivers, choices)
    documents = [part.document for part in stated if part.document]
    return Audit(manifest, documents, cases, verdicts, findings, statuses, notices)


def _lock(manifest: Manifest | None, choices: Choices, notices: list[str]) -> Lock | None:
    try:
        return read_lock(manifest.folder) if manifest and not manifest.guessed else None
    except DamagedLock as error:
        if not choices.is_locking:
            raise
        notices.append(f"{error.problems[0].message}, so a new one takes its place")
        return None


def _under(
    lock: Lock | None, stated: list[Stated]
) -> tuple[list[Stated], dict[Claim, LockedNumber]]:
    if lock is None:
        return stated, {}
    claims = merged(stated).claims
    found = find_again(claims, lock)
    firm = made_firm(claims, found)
    locked = {firm[claim]: number for claim, number in found.items()}
    return [part.with_claims(firm) for part in stated], locked


def _cases(
    stated: Sequence[Stated],
    verdicts: Sequence[Verdict],
    evaluations: Sequence[Loaded],
    is_declared: bool,
) -> Iterator[Case]:
    """One for each evaluation, and one for what no evaluation covers."""
    by_claim = {verdict.claim: verdict for verdict in verdicts}
    for loaded in evaluations:
        own = [part for part in stated if loaded.evidence in part.evidence]
        name = loaded.evidence.evaluation.name
        covered = [(by_claim[claim], part) for part in own for claim in part.statements.claims]
        yield Case(
            [part.document for part in own if part.document],
            merged(own),
            [one for one, part in covered if (one.evidence or part.evidence[0]) is loaded.evidence],
            [
                verdict
                for verdict, _ in covered
                if any(reading.evaluation in (None, name) for reading in verdict.claim.readings)
            ],
            loaded.results,
            loaded.history,
            is_declared=is_declared,
            has_siblings=any(len(part.evidence) > 1 for part in own),
        )
    alone = [part for part in stated if not part.evidence]
    if alone or not evaluations:
        statements = merged(alone)
        unbound = [by_claim[claim] for claim in statements.claims]
        yield Case([part.document for part in alone if part.document], statements, unbound, unbound)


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
