"""Run every test of possibility, and give the verdict to the most derived number of each conflict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metricaudit.claims.statements import Claim, Grade, Statements
from metricaudit.metrics.registry import METRICS
from metricaudit.verify.possible import identities, matrices, per_class
from metricaudit.verify.possible.sets import Conflict, bounds, is_stated_result, sets_of
from metricaudit.verify.verdicts import Verdict

# The plainest arithmetic comes first, since a number is blamed once.
_TESTS = (
    identities.share_conflicts,
    identities.f1_conflicts,
    identities.rate_conflicts,
    identities.error_conflicts,
    matrices.count_conflicts,
    per_class.table_conflicts,
    matrices.search_conflicts,
)


def mark_impossible(statements: Statements, verdicts: Mapping[Claim, Verdict]) -> None:
    for conflict in _conflicts(statements, verdicts):
        own = [verdicts[claim] for claim in conflict.claims]
        is_metric = own[0].claim.kind == "metric"
        open_ones = [
            v
            for v in own
            if v.status == "unchecked" and (v.claim.kind == "metric" or not is_metric)
        ]
        if open_ones and not any(verdict.is_accused for verdict in own):
            culprit = open_ones[0]
            culprit.status, culprit.is_doubtful = "impossible", False
            culprit.reason = conflict.arithmetic
            if culprit is not own[0]:
                culprit.reason = (
                    f"beside it stands {own[0].claim.number.text}, and {conflict.arithmetic}"
                )
            culprit.related = [claim for claim in conflict.claims if claim is not culprit.claim]


def _conflicts(statements: Statements, verdicts: Mapping[Claim, Verdict]) -> Iterator[Conflict]:
    yield from _out_of_range(statements)
    yield from _outside_interval(statements)
    for together in sets_of(statements):
        for test in _TESTS:
            own = [verdicts[claim] for claim in together.claims.values()]
            is_settled = not any(verdict.status == "unchecked" for verdict in own)
            if is_settled or (test is matrices.search_conflicts and any(v.is_accused for v in own)):
                break
            yield from test(together)


def _out_of_range(statements: Statements) -> Iterator[Conflict]:
    values = [claim for claim in statements.claims if claim.kind == "metric"]
    negated = {fact.position.document for fact in statements.stating("negated_errors")}
    in_percent = {
        claim.position.document
        for claim in values
        if not claim.number.percent
        and METRICS[claim.reading.metric].is_share
        and claim.number.value >= 2
    }
    for claim in values:
        metric, number = METRICS[claim.reading.metric], claim.number
        is_plain = (
            "tight" in claim.cues or claim.spot is None
        ) and claim.doubt.grade < Grade.UNSURE
        if not is_plain or not is_stated_result(claim) or (number.percent and not metric.is_share):
            continue
        scale = (
            100
            if number.percent
            or (metric.is_share and (number.value >= 2 or claim.position.document in in_percent))
            else 1
        )
        value = float(number.value) / scale
        if value > metric.high and (
            scale == 100 or claim.reading.metric not in ("error_rate", "fpr", "fnr", "ece")
        ):
            yield Conflict(
                [claim], f"{metric.title} cannot be over {metric.high * scale:g}{'%' * (scale > 1)}"
            )
        elif value < metric.low and (metric.high == 1 or claim.position.document not in negated):
            yield Conflict([claim], f"{metric.title} cannot be under {metric.low * scale:g}")


def _outside_interval(statements: Statements) -> Iterator[Conflict]:
    ends: dict[Claim, list[Claim]] = {}
    for claim in statements.claims:
        if claim.kind == "interval" and claim.of and "unnamed_interval" not in claim.cues:
            ends.setdefault(claim.of, []).append(claim)
    for estimate, own in ends.items():
        if len(own) != 2 or estimate.kind != "metric" or not is_stated_result(estimate):
            continue
        low, high = min(bounds(end)[0] for end in own), max(bounds(end)[1] for end in own)
        # An interval that spans 0 beside a positive score is that of a difference.
        if estimate.reading.metric != "ece" and low > 0 and identities.outside(estimate, low, high):
            interval = " to ".join(end.number.text for end in own)
            yield Conflict([estimate, *own], f"it lies outside its own interval, {interval}")
