"""Give every claim its verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from metricaudit.claims.statements import Claim, Statements
from metricaudit.metrics.results import Results
from metricaudit.verify.comparing.confusion import verify_matrix
from metricaudit.verify.comparing.counts import verify_count
from metricaudit.verify.comparing.differences import verify_difference, verify_p_value
from metricaudit.verify.comparing.matching import scales
from metricaudit.verify.comparing.uncertainty import verify_uncertainty
from metricaudit.verify.comparing.values import Setting, verify_value
from metricaudit.verify.consistency.conflicts import mark_impossible
from metricaudit.verify.explaining.causes import Earlier, explain
from metricaudit.verify.passages.other_versions import reconsider
from metricaudit.verify.passages.shared_reading import settle
from metricaudit.verify.verdicts import Verdict

EvaluationsOf = Callable[[Claim], Sequence[Results]]


def verify_claims(
    statements: Statements, evaluations_of: EvaluationsOf, earlier: Earlier
) -> list[Verdict]:
    claims = statements.claims
    values = _values(statements, evaluations_of)
    explain(values, earlier)
    verdicts = {own.claim: own for own in (*values, *_others(statements, evaluations_of))}
    reconsider(list(verdicts.values()))
    for claim in claims:
        if claim.of:
            verdicts[claim] = verify_uncertainty(claim, verdicts[claim.of])
    mark_impossible(statements, verdicts)
    return [verdicts[claim] for claim in claims]


def _values(statements: Statements, evaluations_of: EvaluationsOf) -> list[Verdict]:
    spreads = {claim.of: claim for claim in statements.claims if claim.kind == "spread"}
    repeated = {fact.position.document for fact in statements.stating("folds")}

    def verdict_on(claim: Claim, read_as: Claim) -> Verdict:
        setting = Setting(spreads.get(claim), claim.position.document in repeated)
        return replace(verify_value(read_as, evaluations_of(claim), setting), claim=claim)

    values = (claim for claim in statements.claims if claim.kind == "metric")
    return settle([verdict_on(claim, claim) for claim in values], verdict_on)


def _others(statements: Statements, evaluations_of: EvaluationsOf) -> Iterator[Verdict]:
    """Counts, differences and p-values."""
    decimals = _printed_decimals(statements.claims)
    finer = {fact.position.document for fact in statements.stating("finer_units")}
    matrices: dict[object, list[Claim]] = defaultdict(list)
    for claim in statements.claims:
        evaluations = evaluations_of(claim)
        if claim.of:
            continue
        if claim.reading.metric == "confusion":
            matrices[claim.group].append(claim)
        elif claim.kind == "count":
            yield verify_count(claim, evaluations, claim.position.document in finer)
        elif claim.kind == "difference":
            yield verify_difference(claim, evaluations, decimals[claim.reading.metric] or {2, 3})
        elif claim.kind == "p_value":
            yield verify_p_value(claim, evaluations)
    for cells in matrices.values():
        yield from verify_matrix(cells, evaluations_of(cells[0]))


def _printed_decimals(claims: Iterable[Claim]) -> dict[str, set[int]]:
    """To how many places each metric is printed, as a fraction."""
    decimals: dict[str, set[int]] = defaultdict(set)
    for claim in claims:
        if claim.kind == "metric":
            is_percent = scales(claim.number, claim.reading.metric)[0] == 100
            decimals[claim.reading.metric].add(claim.number.decimals + 2 * is_percent)
    return decimals
