"""Give every claim its verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from metricaudit.claims import doubts
from metricaudit.claims.statements import Claim, Statements
from metricaudit.documents.model import Document
from metricaudit.evidence.interface import Evidence
from metricaudit.evidence.lock.model import LockedNumber
from metricaudit.verify.binding.overview import Overview, overview_of
from metricaudit.verify.comparing.confusion import verify_matrix
from metricaudit.verify.comparing.counts import try_count
from metricaudit.verify.comparing.differences import verify_difference, verify_p_value
from metricaudit.verify.comparing.judging import judge
from metricaudit.verify.comparing.uncertainty import verify_uncertainty
from metricaudit.verify.comparing.values import try_value
from metricaudit.verify.consistency.conflicts import with_impossible
from metricaudit.verify.explaining.causes import with_causes
from metricaudit.verify.explaining.near_misses import judge_with_near_misses
from metricaudit.verify.locking.holding import under_lock
from metricaudit.verify.passages.accounting import account_for
from metricaudit.verify.passages.other_run import diagnose_other_runs
from metricaudit.verify.passages.other_versions import allow_other_versions
from metricaudit.verify.passages.same_words import weigh_words
from metricaudit.verify.passages.shared_reading import share_readings
from metricaudit.verify.passages.shared_variant import share_variants, with_variants_used
from metricaudit.verify.verdicts import Verdict

if TYPE_CHECKING:
    from metricaudit.verify.logs.series import Series

EvaluationsOf = Callable[[Claim], Sequence[Evidence]]


def verify_claims(
    statements: Statements,
    evaluations_of: EvaluationsOf,
    logged: Sequence[Series] = (),
    locked: Mapping[Claim, LockedNumber] | None = None,
) -> list[Verdict]:
    by_document: dict[Document | None, list[Claim]] = defaultdict(list)
    for claim in statements.claims:
        by_document[claim.position.document].append(claim)
    verdicts: list[Verdict] = []
    for document, claims in by_document.items():
        report = overview_of(document, claims, statements)
        verdicts += weigh_words(list(_compared(claims, evaluations_of, report)))
    verdicts = with_causes(account_for(verdicts, evaluations_of))
    verdicts = diagnose_other_runs(allow_other_versions(verdicts))
    by_claim = _with_uncertainty(statements.claims, verdicts)
    by_claim = {
        claim: under_lock(
            _allow_wrong_guess(verdict), (locked or {}).get(claim), evaluations_of(claim)
        )
        for claim, verdict in by_claim.items()
    }
    if logged:
        from metricaudit.verify.logs.verdicts import with_logs

        by_claim = with_logs(by_claim, logged)
    by_claim = with_impossible(statements, by_claim)
    return [by_claim[claim] for claim in statements.claims]


def _compared(
    claims: Sequence[Claim], evaluations_of: EvaluationsOf, report: Overview
) -> Iterator[Verdict]:
    """All but spreads and intervals, which wait for the numbers that they belong to."""
    trials = []
    matrices: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        evaluations = evaluations_of(claim)
        if claim.reading.metric == "confusion":
            matrices[claim.group].append(claim)
        elif claim.kind == "metric":
            trials.append(try_value(claim, evaluations, report))
        elif claim.kind == "count":
            trials.append(try_count(claim, evaluations, report))
    trials = share_readings(share_variants(trials, report))
    report = with_variants_used(report, trials)
    for claim in claims:
        if claim.kind == "difference":
            yield verify_difference(claim, evaluations_of(claim), report)
        elif claim.kind == "p_value":
            yield verify_p_value(claim, evaluations_of(claim), report)
    for trial in trials:
        yield judge_with_near_misses(trial) if trial.claim.kind == "metric" else judge(trial)
    for cells in matrices.values():
        yield from verify_matrix(cells, evaluations_of(cells[0]), report)


def _with_uncertainty(claims: Sequence[Claim], verdicts: list[Verdict]) -> Mapping[Claim, Verdict]:
    by_claim = {verdict.claim: verdict for verdict in verdicts}
    parts = {}
    for claim in claims:
        if claim.of:
            owner = by_claim[claim.of]
            if claim.locked and owner.differs:  # it is guarded by itself, whatever its number does
                owner = replace(owner, status="verified", reason=None, doubt=doubts.SURE)
            parts[claim] = verify_uncertainty(claim, owner)
    return by_claim | parts


def _allow_wrong_guess(verdict: Verdict) -> Verdict:
    doubt = verdict.evidence.evaluation.doubt if verdict.evidence else None
    is_lowered = doubt and verdict.status == "mismatch"
    return verdict.failing(doubts.GUESSED.about(doubt)) if is_lowered else verdict
