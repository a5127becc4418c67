"""Predictions are given to us because the report is about them, so some result must be theirs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.statements import Claim
from metricaudit.evidence.interface import Evidence
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.comparing.judging import judge
from metricaudit.verify.comparing.values import try_value
from metricaudit.verify.verdicts import Verdict

_LEAST_LIKELY = (doubts.CITED.id, doubts.SUPPOSED.id)


def account_for(
    verdicts: Sequence[Verdict], evaluations_of: Callable[[Claim], Sequence[Evidence]]
) -> list[Verdict]:
    """Where no result was compared, the likeliest draw a warning, whatever set them aside."""
    values = [verdict for verdict in verdicts if verdict.claim.kind == "metric"]
    compared = {
        verdict.evidence
        for verdict in values
        if verdict.evidence and verdict.recomputed is not None
        if verdict.reading.model in verdict.evidence.models
    }
    evaluations = dict.fromkeys(one for verdict in values for one in evaluations_of(verdict.claim))
    questioned: dict[Claim, Verdict] = {}
    for evidence in (one for one in evaluations if one not in compared):
        aside = [
            verdict
            for verdict in values
            if verdict.recomputed is None and evidence in evaluations_of(verdict.claim)
            if verdict.claim.reading.evaluation in (None, evidence.evaluation.name)
        ]
        questioned |= {verdict.claim: verdict for verdict in _likeliest(aside, evidence)}
    return [questioned.get(verdict.claim, verdict) for verdict in verdicts]


def _likeliest(aside: Sequence[Verdict], evidence: Evidence) -> list[Verdict]:
    """The numbers that stand with the one nearest to the predictions. None, if one matches."""
    retried = {verdict: _as_headline(verdict.claim, evidence) for verdict in aside}
    retried = {old: new for old, new in retried.items() if new.recomputed is not None}
    if not retried or any(
        new.is_accepted and new.claim.number.digits > 2 for new in retried.values()
    ):
        return []

    def unlikeliness(old: Verdict) -> tuple[bool, float]:
        new = retried[old]
        value = (new.recomputed or 0) * new.scale
        gap = abs(float(new.claim.number.value) - value) / (abs(value) or 1)
        return old.doubt.id in _LEAST_LIKELY, gap

    nearest = min(retried, key=unlikeliness)
    return [
        new.failing(doubts.UNACCOUNTED.about(old.reason))
        for old, new in retried.items()
        if (old.claim.group, old.doubt) == (nearest.claim.group, nearest.doubt) and new.differs
    ]


def _as_headline(claim: Claim, evidence: Evidence) -> Verdict:
    reading = claim.reading.with_params(run=None, iou_type=None)
    model = reading.model if reading.model in evidence.models else None
    plain = reading.but(model=model, split=None, slice=None, fold=None)
    stripped = replace(claim, reading=plain, alternatives=(), doubt=doubts.SURE)
    verdict = judge(try_value(stripped, [evidence], Overview()))
    if verdict.recomputed is None and plain.threshold is not None:
        return replace(
            _as_headline(replace(claim, reading=plain.but(threshold=None)), evidence), claim=claim
        )
    return replace(verdict, claim=claim)
