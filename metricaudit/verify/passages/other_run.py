"""Where most numbers of a passage or a report are wrong, they have one cause: another run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from metricaudit.claims.statements import Claim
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
    return [replace(v, other_run=found[v]) if v in found and v.differs else v for v in verdicts]


def stated_size(verdicts: Sequence[Verdict]) -> tuple[int, int] | None:
    """How many examples these claims count, and how many the predictions hold, if they differ."""
    stated, held = Counter[object](), Counter[object]()
    parts = Counter(verdict.claim.group for verdict in verdicts if verdict.claim.kind == "count")
    for verdict in verdicts:
        metric = verdict.reading.metric
        is_part = metric == "confusion" or (
            metric == "support" and "per_class" in verdict.claim.cues
        )
        is_part = is_part and parts[verdict.claim.group] > 1
        if (is_part or metric == "examples") and verdict.recomputed is not None:
            key = verdict.claim.group if is_part else verdict
            stated[key] += int(verdict.claim.number.value)
            held[key] += int(verdict.recomputed)
    sizes = [(stated[key], held[key]) for key in stated]
    return sizes[0] if sizes and all(said != counted for said, counted in sizes) else None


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
