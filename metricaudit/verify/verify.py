"""Give every claim its verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from metricaudit.claims.statements import Claim, Statements
from metricaudit.metrics.results import Results
from metricaudit.verify.causes import Earlier, explain
from metricaudit.verify.counts import verify_count, verify_matrix
from metricaudit.verify.differences import verify_difference, verify_p_value
from metricaudit.verify.matching import scales
from metricaudit.verify.possible.conflicts import mark_impossible
from metricaudit.verify.twins import doubt_twins
from metricaudit.verify.uncertainty import verify_uncertainty
from metricaudit.verify.values import verify_value
from metricaudit.verify.verdicts import Verdict


def verify_claims(
    statements: Statements, evaluations_of: Callable[[Claim], Sequence[Results]], earlier: Earlier
) -> list[Verdict]:
    claims = statements.claims
    with_spread = {claim.of for claim in claims if claim.kind == "spread"}
    decimals: dict[str, set[int]] = defaultdict(set)
    matrices: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.kind == "metric":
            is_percent = scales(claim.number, claim.reading.metric)[0] == 100
            decimals[claim.reading.metric].add(claim.number.decimals + 2 * is_percent)
        elif claim.reading.metric == "confusion":
            matrices[claim.group].append(claim)

    verdicts: dict[Claim, Verdict] = {}
    for cells in matrices.values():
        verdicts |= zip(cells, verify_matrix(cells, evaluations_of(cells[0])), strict=True)
    for claim in claims:
        if claim in verdicts or claim.of:
            continue
        evaluations = evaluations_of(claim)
        if claim.kind == "metric":
            verdicts[claim] = verify_value(claim, evaluations, claim in with_spread)
        elif claim.kind == "difference":
            printed = decimals[claim.reading.metric] or {2, 3}
            verdicts[claim] = verify_difference(claim, evaluations, sorted(printed))
        else:
            verdicts[claim] = (verify_count if claim.kind == "count" else verify_p_value)(
                claim, evaluations
            )
    doubt_twins(list(verdicts.values()))
    for claim in claims:
        if claim.of and claim.of.kind == "metric":
            verdicts[claim] = verify_uncertainty(claim, verdicts[claim.of], claim.cues)
        elif claim.of:
            reason = "the uncertainty of a difference is not checked"
            verdicts[claim] = Verdict(claim, verdicts[claim.of].reading, reason=reason)
    mark_impossible(statements, verdicts)
    ordered = [verdicts[claim] for claim in claims]
    explain(ordered, earlier)
    return ordered
