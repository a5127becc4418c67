"""Numbers that the words surely give one full reading, and that differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from metricaudit.claims.context.scope import HELD_OUT, OURS
from metricaudit.claims.doubts import Grade
from metricaudit.claims.lexing.lexicon import bare_model_key
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import OTHER, Reading
from metricaudit.documents.model import Document
from metricaudit.documents.read import TABLES
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.comparing.matching import span_of
from metricaudit.verify.verdicts import Verdict

MOST_COMPARED = 40

_PARTS = ("threshold", "slice", "fold", "evaluation")


def differ(claim: Claim, twin: Claim) -> bool:
    """Whether no value rounds or truncates to both."""
    return not span_of(claim).overlaps(span_of(twin))


def contradictions(verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, Verdict]]:
    values = [verdict for verdict in verdicts if verdict.claim.kind == "metric"]
    used: dict[str, set[str]] = defaultdict(set)
    for reading in (reading for verdict in values for reading in verdict.claim.readings):
        used[reading.metric] |= _stated_parts(reading)
    names_models = any(verdict.claim.reading.model not in (None, OURS) for verdict in values)
    alike: dict[object, list[Verdict]] = defaultdict(list)
    for verdict in values:
        stated = verdict.claim.reading
        # A part that is left out is known only if the report never uses it with this metric.
        is_full = used[stated.metric] <= _stated_parts(stated) | _defaulted_parts(stated)
        if is_full and _is_plain(verdict.claim) and (stated.model or not names_models):
            model = verdict.reading.model and bare_model_key(verdict.reading.model)
            reading = stated.but(model=model, split=verdict.reading.split)
            alike[reading, _own_name(verdict.claim), _saved_table(verdict.claim)].append(verdict)
    for twins in alike.values():
        if pair := _contradiction(twins[:MOST_COMPARED]):
            yield pair


def _own_name(claim: Claim) -> str | None:
    return claim.name.words if claim.name and claim.reading.metric == OTHER else None


def _saved_table(claim: Claim) -> Document | None:
    """A program writes each run or target to a file of its own, which alone says what it holds."""
    document = claim.position.document
    return document if document and document.source.suffix in TABLES else None


def _stated_parts(reading: Reading) -> set[str]:
    parts = {part for part in _PARTS if getattr(reading, part) is not None}
    parts |= {"average"} if reading.variant or reading.label else set()
    return parts | ({"split"} if reading.split not in (None, "test", HELD_OUT) else set())


def _defaulted_parts(reading: Reading) -> set[str]:
    return {"split"} if reading.split else set()


def _is_plain(claim: Claim) -> bool:
    is_picked = claim.cues & {"best", "worst", "median", "range"} and claim.reading.model is None
    is_open = claim.alternatives or claim.context or claim.doubt.grade != Grade.FIRM
    # A report has many losses, of which it seldom says the kind and the epoch.
    is_open = is_open or metric_of(claim.reading).is_objective
    return claim.relation == "=" and not is_picked and not is_open


def _contradiction(twins: list[Verdict]) -> tuple[Verdict, Verdict] | None:
    """Two values in one passage, or three anywhere, are more likely of things that differ."""
    if any(verdict.is_accused or verdict.is_doubtful for verdict in twins):
        return None
    pairs = [
        (one, other) for one, other in combinations(twins, 2) if differ(one.claim, other.claim)
    ]
    distinct: list[Claim] = []
    for verdict in twins:
        if all(differ(verdict.claim, other) for other in distinct):
            distinct.append(verdict.claim)
    if (
        not pairs
        or distinct[2:]
        or any(stand_side_by_side(one.claim, other.claim) for one, other in pairs)
    ):
        return None
    first, second = pairs[0]
    is_settled = first.is_accepted and second.is_accepted
    is_alike = first.claim.unit == second.claim.unit and (
        ("mean" in first.claim.cues) == ("mean" in second.claim.cues)
    )
    return (first, second) if is_alike and not is_settled else None


def stand_side_by_side(claim: Claim, twin: Claim) -> bool:
    """In one passage, list or table, where the author would have seen that they differ."""
    return claim.position[:2] == twin.position[:2] or claim.group == twin.group
