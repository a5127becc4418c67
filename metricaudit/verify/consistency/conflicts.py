"""Run every test of possibility, and blame the most derived number of each conflict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metricaudit.claims.statements import Claim, Statements
from metricaudit.verify.consistency import identities, matrices, per_class, ranges, supports
from metricaudit.verify.consistency.sets import Conflict, Together, sets_of, with_open_average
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
    for alone in (*ranges.range_conflicts(statements), *ranges.interval_conflicts(statements)):
        _blame(alone, verdicts)
    opened = {with_open_average(claim): verdicts[claim] for claim in statements.claims}
    for together in sets_of(statements, list(opened)):
        for conflict in _conflicts(together, opened):
            _blame(conflict, opened)


def _conflicts(together: Together, verdicts: Mapping[Claim, Verdict]) -> Iterator[Conflict]:
    own = [verdicts[claim] for claim in together.claims.values()]
    if all(verdict.status != "unchecked" for verdict in own):
        return
    for test in _TESTS:
        yield from test(together)
    if not any(verdict.is_accused for verdict in own):
        yield from supports.search_conflicts(together)


def _blame(conflict: Conflict, verdicts: Mapping[Claim, Verdict]) -> None:
    first, *_ = own = [verdicts[claim] for claim in conflict.claims]
    unchecked = [v for v in own if v.status == "unchecked" and v.claim.kind == first.claim.kind]
    if not unchecked or any(verdict.is_accused for verdict in own):
        return
    culprit, reason = unchecked[0], conflict.arithmetic
    if culprit is not first:
        reason = f"beside it stands {first.claim.number.text}, and {reason}"
    culprit.status, culprit.reason, culprit.is_doubtful = "impossible", reason, False
    culprit.related = [verdict.claim for verdict in own if verdict is not culprit]
