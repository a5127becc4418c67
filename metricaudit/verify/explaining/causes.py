"""Of the usual mistakes, those that reproduce a wrong number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from metricaudit.evidence.interface import Cause, Evidence
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.verdicts import Verdict

_MOST_GUESSED = 30  # numbers, since each guess takes a pass over the rows

_Causes = dict[Verdict, list[Cause]]


def with_causes(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Give each wrong value its causes, those that explain several claims first."""
    wrong = list(filter(_can_be_explained, verdicts))
    found = _fitting(wrong, _mistakes)
    guessed = _fitting(wrong[:_MOST_GUESSED], _guesses)
    shared = Counter(cause.description for causes in guessed.values() for cause in causes)
    for verdict, causes in guessed.items():
        # Three digits fit some guess by chance, unless it gives most of the wrong numbers.
        is_telling = verdict.claim.number.digits > TELLING_DIGITS
        causes.sort(key=lambda cause: -shared[cause.description])
        for cause in causes:
            count = shared[cause.description]
            is_likely = is_telling or 2 * count > len(guessed)
            if is_likely and (count > 1 or not found[verdict]):
                found[verdict].append(cause)
    for verdict, causes in found.items():
        found[verdict] = [*{cause.name: cause for cause in reversed(causes)}.values()]
        found[verdict].sort(key=causes.index)
    explained = Counter(cause.name for causes in found.values() for cause in causes)
    for causes in found.values():
        causes.sort(key=lambda cause: -explained[cause.name])
    return [
        replace(verdict, causes=tuple(found[verdict])) if verdict in found else verdict
        for verdict in verdicts
    ]


def _can_be_explained(verdict: Verdict) -> bool:
    is_point = verdict.claim.kind == "metric" and verdict.claim.relation in ("=", "~")
    return is_point and verdict.differs and not verdict.is_over_evaluations


def _fitting(
    verdicts: Sequence[Verdict], ask: Callable[[Verdict, Evidence], Iterable[Cause]]
) -> _Causes:
    tried: dict[object, list[Cause]] = {}
    found: _Causes = {}
    for verdict in verdicts:
        claim, evidence = verdict.claim, verdict.evidence
        key = verdict.reading, claim.reading.threshold, claim.number.digits
        if key not in tried:
            has_value = verdict.recomputed is not None
            tried[key] = list(ask(verdict, evidence)) if evidence and has_value else []
        found[verdict] = [cause for cause in tried[key] if _gives(cause, verdict)]
    return found


def _gives(cause: Cause, verdict: Verdict) -> bool:
    matched = match_claim(verdict.claim, cause.value, verdict.reading.metric)
    return matched is not None and matched[0].status == "verified"


def _mistakes(verdict: Verdict, evidence: Evidence) -> Iterable[Cause]:
    return evidence.mistakes(verdict.reading, verdict.claim.reading, verdict.claim.number.digits)


def _guesses(verdict: Verdict, evidence: Evidence) -> Iterable[Cause]:
    return evidence.guesses(verdict.reading, verdict.claim.number.digits)
