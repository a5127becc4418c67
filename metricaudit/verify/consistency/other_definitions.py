"""An F1 that does not fit its precision and recall may be another average than they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.verify.consistency.bounds import centre, outside
from metricaudit.verify.consistency.identities import harmonic
from metricaudit.verify.verdicts import Verdict

_FEWEST = 3  # misfits that make a habit, if they are also this share of a report's F1s:
_SHARE = 0.2
_SLACK = 0.005


def as_suspects(verdicts: Sequence[Verdict]) -> Iterator[Verdict]:
    """The impossible numbers that are no slips, with a verdict that only questions them."""
    for in_report in grouped(verdicts, lambda verdict: verdict.claim.position.document).values():
        values = [verdict.claim for verdict in in_report if _is_unqualified(verdict.claim)]
        by_metric = {(claim.group, claim.reading.metric): claim for claim in values}
        misfits = list(filter(_is_misfit, in_report))
        f1s = sum(metric == "f1" and (group, "recall") in by_metric for group, metric in by_metric)
        distinct = len({verdict.claim.number for verdict in misfits})
        is_habit = distinct >= _FEWEST and len(misfits) >= _SHARE * f1s
        for verdict in misfits:
            if is_habit or _is_average(verdict, by_metric.get((verdict.claim.group, "accuracy"))):
                yield replace(verdict, status="unchecked", is_suspect=True)


def _is_unqualified(claim: Claim) -> bool:
    return claim.kind == "metric" and not (claim.reading.variant or claim.reading.label)


def _is_misfit(verdict: Verdict) -> bool:
    claims = (verdict.claim, *verdict.related)
    is_trio = [claim.reading.metric for claim in claims] == ["f1", "precision", "recall"]
    return verdict.status == "impossible" and is_trio and all(map(_is_unqualified, claims))


def _is_average(misfit: Verdict, accuracy: Claim | None) -> bool:
    """Whether it is the macro or weighted F1 of the two classes that the other three imply."""
    precision, recall = map(centre, misfit.related)
    if accuracy is None or not (0 < precision < 1 and 0 < recall <= 1):
        return False
    errors = 1 - centre(accuracy)
    positives = errors / (1 - recall + recall * (1 - precision) / precision)
    true_negatives = centre(accuracy) - positives * recall
    if true_negatives <= 0 or errors <= 0:
        return False
    one, other = harmonic(precision, recall), 2 * true_negatives / (2 * true_negatives + errors)
    averages = (one + other) / 2, positives * one + (1 - positives) * other
    return any(not outside(misfit.claim, mean - _SLACK, mean + _SLACK) for mean in averages)
