"""Run every test of possibility, and blame the most derived number of each conflict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metricaudit.claims.statements import Claim, Statements
from metricaudit.verify.possible import identities, matrices, per_class, ranges, supports
from metricaudit.verify.possible.sets import Conflict, sets_of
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


def mark_impossible(statements: Statements, verdicts: Mapping[Claim, Verdict]) -> None:
    for claims, arithmetic in _conflicts(statements, verdicts):
        own = [verdicts[claim] for claim in claims]
        unchecked = [v for v in own if v.status == "unchecked" and v.claim.kind == claims[0].kind]
        if not unchecked or any(verdict.is_accused for verdict in own):
            continue
        culprit = unchecked[0]
        if culprit is not own[0]:
            arithmetic = f"beside it stands {claims[0].number.text}, and {arithmetic}"
        culprit.status, culprit.reason, culprit.is_doubtful = "impossible", arithmetic, False
        culprit.related = [claim for claim in claims if claim is not culprit.claim]


def _conflicts(statements: Statements, verdicts: Mapping[Claim, Verdict]) -> Iterator[Conflict]:
    yield from ranges.range_conflicts(statements)
    yield from ranges.interval_conflicts(statements)
    for together in sets_of(statements):
        own = [verdicts[claim] for claim in together.claims.values()]
        if all(verdict.status != "unchecked" for verdict in own):
            continue
        for test in _TESTS:
            yield from test(together)
        if not any(verdict.is_accused for verdict in own):
            yield from supports.search_conflicts(together)
