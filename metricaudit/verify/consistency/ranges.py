"""Numbers that are impossible alone: out of their metric's range, or of their own interval."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from metricaudit.claims import doubts
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim, Statements
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.consistency.bounds import bounds, outside
from metricaudit.verify.consistency.sets import Conflict, is_stated_result
from metricaudit.verify.consistency.sure_readings import on_another_scale


def range_conflicts(statements: Statements) -> Iterator[Conflict]:
    values = [claim for claim in statements.claims if claim.kind == "metric"]
    beyond = {conflict.claims[0]: conflict for conflict in _beyond_range(values, statements)}
    rescaled = on_another_scale(set(beyond), values) if beyond else set()
    return (conflict for claim, conflict in beyond.items() if claim not in rescaled)


def _beyond_range(values: list[Claim], statements: Statements) -> Iterator[Conflict]:
    negated = {fact.position.document for fact in statements.stating("negated_errors")}
    in_percent = {claim.position.document for claim in values if _is_bare_percentage(claim)}
    signed = Counter(claim.group for claim in values if _is_signed(claim))
    for claim in filter(_is_plain, values):
        metric, number, document = metric_of(claim.reading), claim.number, claim.position.document
        is_percent = number.percent or _is_bare_percentage(claim)
        # An error rate is small by nature, so 1.5 is as likely a percentage without its sign.
        is_often_small = not metric.higher_is_better and metric.high == 1
        is_percent |= metric.is_share and (document in in_percent or is_often_small)
        is_percent |= metric.is_out_of_100
        value = float(number.value) / (100 if is_percent else 1)
        # Several signed numbers together are changes, or scikit-learn's negated errors.
        is_change = signed[claim.group] > 1 or (metric.high > 1 and document in negated)
        if value > metric.high:
            sign = "" if metric.is_out_of_100 and not number.percent else "%"
            limit = f"{metric.high * 100:g}{sign}" if is_percent else f"{metric.high:g}"
            yield Conflict([claim], f"{metric.title} cannot be over {limit}")
        elif value < metric.low and not is_change:
            yield Conflict([claim], f"{metric.title} cannot be under {metric.low:g}")


def interval_conflicts(statements: Statements) -> Iterator[Conflict]:
    ends: dict[Claim, list[Claim]] = defaultdict(list)
    for claim in statements.claims:
        if claim.kind == "interval" and claim.of and "unnamed_interval" not in claim.cues:
            ends[claim.of].append(claim)
    for estimate, pair in ends.items():
        if len(pair) != 2 or estimate.kind != "metric" or not is_stated_result(estimate):
            continue
        low, high = min(bounds(end)[0] for end in pair), max(bounds(end)[1] for end in pair)
        # An interval that spans 0 is that of a difference, and resampling biases ECE.
        if estimate.reading.metric == "ece" or low <= 0 or not outside(estimate, low, high):
            continue
        # The interval may belong to another number of the paragraph.
        if all(outside(claim, low, high) for claim in _beside(estimate, statements)):
            interval = " to ".join(end.number.text for end in pair)
            yield Conflict([estimate, *pair], f"it lies outside its own interval, {interval}")


def _beside(estimate: Claim, statements: Statements) -> Iterator[Claim]:
    """The values of the same metric in the estimate's paragraph or cell."""
    for claim in statements.claims:
        is_alike = claim.kind == "metric" and claim.reading.metric == estimate.reading.metric
        if is_alike and claim.spot and estimate.spot and claim.spot.text is estimate.spot.text:
            yield claim


def _is_plain(claim: Claim) -> bool:
    """Whether a number is surely its metric's value. A wild one is more often misread."""
    metric, number = metric_of(claim.reading), claim.number
    is_tight = "tight" in claim.cues or claim.spot is None
    is_count = number.is_whole and number.value > 100 and not metric.is_out_of_100
    is_other_quantity = is_count or claim.unit is not None
    return (
        is_tight
        and (claim.doubt.grade == Grade.FIRM or claim.doubt.id == doubts.UNKNOWN_SUBJECT.id)
        and is_stated_result(claim)
        and not (is_other_quantity and metric.high <= 2)
        and (metric.is_share or not number.percent)
    )


def _is_bare_percentage(claim: Claim) -> bool:
    metric, number = metric_of(claim.reading), claim.number
    if claim.reading.metric == "brier":
        return number.value > 2 * metric.high
    is_telling = metric.is_share and not metric.is_out_of_100
    return is_telling and not number.percent and abs(number.value) >= 2


def _is_signed(claim: Claim) -> bool:
    is_negative = claim.number.value < 0 <= metric_of(claim.reading).low
    return is_negative or claim.number.text.startswith("+")
