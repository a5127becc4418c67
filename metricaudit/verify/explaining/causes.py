"""Of the usual mistakes, those that reproduce a wrong number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from metricaudit.evidence.interface import Cause
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.verdicts import Verdict


def with_causes(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Give each wrong value its causes, those that explain several claims first."""
    tried: dict[object, list[Cause]] = {}
    found: dict[Verdict, list[Cause]] = {}
    for verdict in filter(_can_be_explained, verdicts):
        claim, by_name = verdict.claim, dict[str, Cause]()
        key = verdict.reading, verdict.recomputed, claim.reading.threshold, claim.number.digits
        if key not in tried:
            tried[key] = list(_mistakes(verdict))
        for cause in tried[key]:
            matched = match_claim(claim, cause.value, verdict.reading.metric)
            if matched and matched[0].status == "verified":
                by_name.setdefault(cause.name, cause)
        found[verdict] = list(by_name.values())
    explained = Counter(cause.name for causes in found.values() for cause in causes)
    return [
        replace(
            verdict, causes=tuple(sorted(found[verdict], key=lambda cause: -explained[cause.name]))
        )
        if verdict in found
        else verdict
        for verdict in verdicts
    ]


def _can_be_explained(verdict: Verdict) -> bool:
    is_point = verdict.claim.kind == "metric" and verdict.claim.relation in ("=", "~")
    return is_point and verdict.differs and not verdict.is_over_evaluations


def _mistakes(verdict: Verdict) -> Iterable[Cause]:
    claim, evidence, value = verdict.claim, verdict.evidence, verdict.recomputed
    if evidence is None or value is None:
        return ()
    return evidence.mistakes(verdict.reading, value, claim.reading, claim.number.digits)
