"""The number that each wrong one should be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metricaudit.checks.audit import Audit
from metricaudit.claims.doubts import UNPAIRED, Grade
from metricaudit.core.grouping import grouped
from metricaudit.output.fixes.differences import from_evidence, from_stated_results
from metricaudit.output.fixes.results import (
    Stated,
    is_loosely_bound,
    repeated_value,
    stated_results,
)
from metricaudit.output.fixes.spreads import right_spread
from metricaudit.verify.verdicts import Verdict


def flagged(audits: Sequence[Audit], *rules: str) -> set[Verdict]:
    findings = [finding for audit in audits for finding in audit.findings if not finding.waived]
    return {
        verdict for finding in findings if finding.rule in rules for verdict in finding.verdicts
    }


def right_numbers(audit: Audit) -> dict[Verdict, str]:
    waived = {verdict for found in audit.findings if found.waived for verdict in found.verdicts}
    wrong = flagged([audit], "wrong-number", "wrong-count", "wrong-difference")
    # The report alone does not tell which of two numbers is the right one.
    wrong = {verdict for verdict in wrong if not verdict.slip}
    loose = flagged([audit], "loose-rounding")
    # Another p-value would change what its sentence concludes, and a bound gives no value.
    verdicts = [
        verdict
        for verdict in audit.verdicts
        if verdict.claim.kind != "p_value" and verdict.claim.relation in "=~"
        if verdict.claim.spot and (verdict in wrong or verdict not in waived)
    ]
    numbers: dict[Verdict, str] = {}
    for of_report in grouped(verdicts, lambda verdict: verdict.claim.position.document).values():
        if not wrong.isdisjoint(of_report):
            found = _in_report(of_report, wrong, loose)
            numbers |= {verdict: number for verdict, number in found if number}
    return numbers


def _in_report(
    verdicts: Sequence[Verdict], wrong: set[Verdict], loose: set[Verdict]
) -> Iterator[tuple[Verdict, str | None]]:
    """Beside wrong values, one that is a digit off is stale too."""
    values = [verdict for verdict in verdicts if verdict.claim.kind == "metric"]
    is_stale = not wrong.isdisjoint(values)
    replaced = {
        verdict.claim: verdict
        for verdict in verdicts
        if verdict.claim.kind != "difference" and verdict.recomputed is not None
        if verdict in wrong or (is_stale and verdict in loose)
    }
    unplaced = {verdict for verdict in _on_unnamed_data_set(values) if verdict.claim in replaced}
    results = stated_results((verdict for verdict in values if verdict not in unplaced), replaced)
    for verdict in verdicts:
        claim = verdict.claim
        if verdict in unplaced or (claim.kind == "metric" and is_loosely_bound(verdict)):
            yield verdict, repeated_value(verdict, results)
        elif claim.of and replaced.get(claim.of) in unplaced:
            continue
        elif claim in replaced:
            yield verdict, verdict.shown()
        elif claim.of in replaced:
            yield verdict, right_spread(claim, replaced[claim.of], verdicts)
        elif claim.kind == "difference":
            yield verdict, _difference(verdict, results, verdict in wrong)


def _on_unnamed_data_set(values: Sequence[Verdict]) -> Iterator[Verdict]:
    """The audit takes the nearest value, which after retraining may be another data set's."""
    for alike in grouped(values, lambda verdict: verdict.reading.metric).values():
        if len({verdict.reading.evaluation for verdict in alike} - {None}) > 1:
            for verdict in alike:
                if verdict.claim.reading.evaluation is None and not verdict.is_over_evaluations:
                    yield verdict


def _difference(verdict: Verdict, results: Sequence[Stated], is_wrong: bool) -> str | None:
    is_in_doubt = verdict.doubt.grade == Grade.LIKELY or verdict.doubt == UNPAIRED
    is_open = is_wrong or verdict.status == "close" or is_in_doubt
    if is_open and (found := from_stated_results(verdict, results)):
        return found.pop() if len(found) == 1 else None
    return from_evidence(verdict) if is_wrong else None
