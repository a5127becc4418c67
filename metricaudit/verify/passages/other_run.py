"""Where most numbers of a passage or a report are wrong, they have one cause: another run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import CELLS
from metricaudit.verify.passages.index import passage_of
from metricaudit.verify.verdicts import OtherRun, Verdict

_FEWEST_WRONG = 3
# Each gives a place's name and what tells it from others, the widest first.
_PLACES: tuple[Callable[[Claim], tuple[str, object]], ...] = (
    lambda claim: ("report", claim.position.document),
    passage_of,
    lambda claim: ("row" if passage_of(claim)[0] == "table" else "sentence", claim.group),
)


def diagnose_other_runs(verdicts: Sequence[Verdict]) -> list[Verdict]:
    found: dict[Verdict, OtherRun] = {}
    for place_of in _PLACES:
        places: dict[tuple[str, object], list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            if verdict.claim.spot and verdict.recomputed is not None and verdict not in found:
                places[place_of(verdict.claim)].append(verdict)
        for place, compared in places.items():
            if run := _other_run(place, compared):
                found |= dict.fromkeys(compared, run)
    return [
        replace(verdict, other_run=found[verdict])
        if verdict in found and verdict.differs
        else verdict
        for verdict in verdicts
    ]


def stated_size(verdicts: Sequence[Verdict]) -> tuple[int, int] | None:
    """How many examples these claims count, and how many the predictions hold, if they differ."""
    counts = [
        verdict
        for verdict in verdicts
        if verdict.claim.kind == "count" and verdict.recomputed is not None
    ]
    wholes = [[count] for count in counts if count.reading.metric == "examples"]
    parts = grouped(
        filter(_is_part, counts), lambda count: (count.claim.group, count.reading.metric in CELLS)
    )
    wholes += [together for together in parts.values() if _add_up_to_all(together)]
    sizes = [
        (
            sum(int(count.claim.number.value) for count in whole),
            sum(int(count.recomputed or 0) for count in whole),
        )
        for whole in wholes
    ]
    return sizes[0] if sizes and all(stated != held for stated, held in sizes) else None


def _is_part(count: Verdict) -> bool:
    is_support = count.reading.metric == "support" and "per_class" in count.claim.cues
    return is_support or count.reading.metric in (*CELLS, "confusion")


def _add_up_to_all(parts: list[Verdict]) -> bool:
    if parts[0].reading.metric in CELLS:
        return sorted(part.reading.metric for part in parts) == sorted(CELLS)
    return len(parts) > 1


def _other_run(place: tuple[str, object], compared: list[Verdict]) -> OtherRun | None:
    # A matrix's many cells, and numbers that only come close, would sway the vote.
    values = [
        verdict
        for verdict in compared
        if verdict.status in ("verified", "mismatch")
        if verdict.claim.kind == "metric" or verdict.reading.metric in CELLS
    ]
    wrong = [verdict for verdict in values if verdict.status == "mismatch"]
    if len(wrong) < _FEWEST_WRONG or 2 * len(wrong) <= len(values):
        return None
    # A mistake that explains most of them is the better diagnosis.
    causes = Counter(verdict.causes[0].description for verdict in wrong if verdict.causes)
    slips = Counter(verdict.causes[0].name for verdict in wrong if verdict.causes)
    if 2 * max([*causes.values(), slips["percent-scale"], slips["other-model"]]) > len(wrong):
        return None
    passages = {passage_of(verdict.claim) for verdict in wrong}
    name = passages.pop()[0] if place[0] == "report" and len(passages) == 1 else place[0]
    return OtherRun(place, name, len(wrong), len(values), stated_size(compared))
