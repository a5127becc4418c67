"""Run every test of possibility, and blame the most derived number of each conflict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.statements import Claim, Statements
from metricaudit.verify.consistency import identities, matrices, per_class, ranges, supports
from metricaudit.verify.consistency.other_definitions import as_suspects
from metricaudit.verify.consistency.sets import Conflict, Together, sets_of, with_open_average
from metricaudit.verify.consistency.sure_readings import unsure
from metricaudit.verify.verdicts import Verdict

# The plainest arithmetic comes first, since a number is blamed once.
_TESTS = (
    supports.share_conflicts,
    identities.f1_conflicts,
    identities.rate_conflicts,
    identities.complement_conflicts,
    identities.error_conflicts,
    matrices.count_conflicts,
    per_class.table_conflicts,
)
# With such a doubt, the counts elsewhere in the section may not be of a number's examples.
_OF_OTHER_ROWS = {
    doubt.id
    for doubt in (
        doubts.OTHER_ROWS,
        doubts.OTHER_SET_UP,
        doubts.RIVALS_VALUE,
        doubts.MAYBE_NOT_HELD,
    )
}


def with_impossible(
    statements: Statements, compared: Mapping[Claim, Verdict]
) -> dict[Claim, Verdict]:
    verdicts = dict(compared)
    for alone in (*ranges.range_conflicts(statements), *ranges.interval_conflicts(statements)):
        verdicts |= _blamed(alone, verdicts)
    opened = {with_open_average(claim): verdicts[claim] for claim in statements.claims}
    for together in sets_of(statements, list(opened)):
        for conflict in _conflicts(together, opened):
            opened |= _blamed(conflict, opened)
    blamed = list(opened.values())
    return {verdict.claim: verdict for verdict in (*blamed, *unsure(blamed), *as_suspects(blamed))}


def _conflicts(together: Together, verdicts: Mapping[Claim, Verdict]) -> Iterator[Conflict]:
    if all(verdicts[claim].status != "unchecked" for claim in together.claims.values()):
        return
    if any(verdicts[claim].doubt.id in _OF_OTHER_ROWS for claim in together.values):
        together = replace(together, nearby=[])
    for test in _TESTS:
        yield from test(together)
    if not any(verdicts[claim].is_accused for claim in together.claims.values()):
        yield from supports.search_conflicts(together)


def _blamed(conflict: Conflict, verdicts: Mapping[Claim, Verdict]) -> dict[Claim, Verdict]:
    first = conflict.claims[0]
    unchecked = [
        claim
        for claim in conflict.claims
        if verdicts[claim].status == "unchecked" and claim.kind == first.kind
    ]
    if not unchecked or any(verdicts[claim].is_accused for claim in conflict.claims):
        return {}
    # One that already differs from its evidence is a likelier fault than a bystander.
    culprit = max(unchecked, key=lambda claim: verdicts[claim].was_checked)
    reason = conflict.arithmetic
    if culprit is not first:
        reason = f"beside it stands {first.number.text}, and {reason}"
    related = tuple(verdicts[claim].claim for claim in conflict.claims if claim is not culprit)
    return {
        culprit: replace(verdicts[culprit], status="impossible", reason=reason, related=related)
    }
