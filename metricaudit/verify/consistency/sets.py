"""The numbers that a report gives together, about one model on one set of examples."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import HELD_OUT
from metricaudit.claims.doubts import Grade
from metricaudit.claims.lexing.tokens import has
from metricaudit.claims.statements import Claim, Statements
from metricaudit.core.location import Location
from metricaudit.core.reading import CELLS, Reading
from metricaudit.metrics.registry import metric_of

Key = tuple[str, str | None, str | None]  # metric, variant, class
_CountsByRows = dict[Reading, list[Claim]]

_NEAR_BLOCKS = 3
# These doubts are about what a number measures, and not about whose it is.
_OF_NAMING = (doubts.FAR_METRIC, doubts.NO_METRIC, doubts.UNPLACED_COUNT, doubts.PARTIAL_COUNT)


class Conflict(NamedTuple):
    """Numbers that cannot all be right. The most derived comes first."""

    claims: Sequence[Claim]
    arithmetic: str


@dataclass
class Together:
    claims: dict[Key, Claim]
    is_exact: bool  # no number is a mean over folds or runs
    is_binary: bool  # the report says that it has two classes
    nearby: list[Claim] = field(default_factory=list)  # counts stated elsewhere in the section

    def get(
        self, metric: str, variant: str | None = None, label: str | None = None
    ) -> Claim | None:
        return self.claims.get((metric, variant, label))

    def of(self, metric: str) -> list[Claim]:
        return [claim for key, claim in self.claims.items() if key[0] == metric]

    def counts(self, metric: str) -> list[Claim]:
        """Its own counts of one kind, then those of the section."""
        nearby = (claim for claim in self.nearby if claim.reading.metric == metric)
        return list(dict.fromkeys([*self.of(metric), *nearby]))

    def says(self, *cues: str) -> bool:
        return any(claim.cues.intersection(cues) for claim in self.values)

    @property
    def values(self) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.kind == "metric"]


def is_stated_result(claim: Claim) -> bool:
    is_wished = claim.doubt in (doubts.SUPPOSED, doubts.MAYBE_SUPPOSED)
    is_other = is_wished or claim.cues & {"log", "restated"} or _is_change(claim)
    return claim.relation == "=" and not is_other


def _is_change(claim: Claim) -> bool:
    """As under the labels `Fairness gap`, `Improv.` and `Accuracy loss`."""
    labels = ([token for token in label if token.kind != "mark"] for label in claim.words)
    is_lost = claim.name is not None and claim.name.words.lower().endswith(" loss")
    return (is_lost and metric_of(claim.reading).higher_is_better) or any(
        has(label[-1:], "change") and not has(label, "figure") for label in labels
    )


def with_open_average(claim: Claim) -> Claim:
    """A variant or class that is only one of several readings counts as unstated."""
    if len({(reading.variant, reading.label) for reading in claim.readings}) == 1:
        return claim
    return replace(claim, reading=claim.reading.but(variant=None, label=None))


def sets_of(statements: Statements, claims: Sequence[Claim]) -> Iterator[Together]:
    folded = statements.averaging()
    finer, binary = (
        {fact.position.document for fact in statements.stating(name)}
        for name in ("finer_units", "binary")
    )
    with_spread = {claim.of.location for claim in claims if claim.kind == "spread" and claim.of}
    results, counts = _grouped(claims)
    in_section = Counter(_section(group[0]) for group in results)

    for group in results:
        first = next(claim for claim in group if claim.kind == "metric")
        document, section = first.position.document, _section(first)
        chunks = _without_repeats(group)
        is_only_result = in_section[section] == len(chunks) == 1
        nearby = _counts_for(first, counts[section], is_only_result)
        if document in finer:
            nearby = [count for count in nearby if count.reading.metric != "examples"]
        for chunk in chunks:
            members = list(chunk.values())
            is_exact = _is_of_one_run(members, with_spread, document in folded)
            if document in finer and not _is_printout(members):
                chunk.pop(("examples", None, None), None)
            yield Together(chunk, is_exact, document in binary, nearby)


def _grouped(claims: Sequence[Claim]) -> tuple[list[list[Claim]], dict[object, _CountsByRows]]:
    """The groups that hold a result, and the counts of each section."""
    counts: dict[object, _CountsByRows] = defaultdict(dict)
    groups: dict[object, list[Claim]] = defaultdict(list)
    for claim in filter(is_stated_result, claims):
        is_related = claim.kind == "count" or metric_of(claim.reading).needs is not None
        if claim.kind not in ("metric", "count") or claim.group is None or not is_related:
            continue
        if claim.kind == "count":
            counts[_section(claim)].setdefault(_examples(claim.reading), []).append(claim)
        if _can_join(claim):
            groups[claim.group, _subject(claim)].append(claim)
    results = [group for group in groups.values() if any(claim.kind == "metric" for claim in group)]
    return results, counts


def _is_of_one_run(claims: list[Claim], with_spread: set[Location], has_folds: bool) -> bool:
    if any(claim.location in with_spread or claim.reading.split == "cv" for claim in claims):
        return False
    # A printed per-class report, or a test set's counts, are of one run whatever else was done.
    cells = [claim.reading for claim in claims if claim.reading.metric in CELLS]
    if _is_printout(claims) or any(cell.split in ("test", HELD_OUT) for cell in cells):
        return True
    is_summary = any(claim.cues & {"mean", "median", "best", "worst"} for claim in claims)
    return not is_summary and not has_folds


def _is_printout(claims: list[Claim]) -> bool:
    return any(claim.kind == "count" and "per_class" in claim.cues for claim in claims)


def _section(claim: Claim) -> object:
    return claim.position.document, claim.position.section


def _can_join(claim: Claim) -> bool:
    is_named_here = claim.kind == "count" or "tight" in claim.cues or claim.name is not None
    is_plain = claim.reading.of("").params == claim.reading.params
    return is_named_here and is_plain and claim.reading.metric != "confusion"


def _subject(claim: Claim) -> object:
    readings = frozenset(_rows(reading) for reading in claim.readings)
    return readings, claim.doubt if _is_set_apart(claim) else None


def _is_set_apart(claim: Claim) -> bool:
    return claim.doubt.grade > Grade.FIRM and claim.doubt not in _OF_NAMING


def _rows(reading: Reading) -> Reading:
    return reading.of("").but(split="test" if reading.split in (None, HELD_OUT) else reading.split)


def _examples(reading: Reading) -> Reading:
    """Every model, at any threshold, is scored on the same examples."""
    return _rows(reading).but(model=None, threshold=None)


def _without_repeats(claims: list[Claim]) -> list[dict[Key, Claim]]:
    """A metric that comes round again starts the next model's numbers, if all follow a pattern."""
    chunks: list[dict[Key, Claim]] = [{}]
    for claim in claims:
        reading = claim.reading
        key = reading.metric, None if reading.label else reading.variant, reading.label
        if earlier := chunks[-1].get(key):
            if claim.kind == "count" and earlier.number.value == claim.number.value:
                continue
            chunks.append({})
        chunks[-1][key] = claim
    return chunks if all(list(chunk) == list(chunks[0]) for chunk in chunks) else []


def _counts_for(claim: Claim, counts: _CountsByRows, is_only_result: bool) -> list[Claim]:
    """Those of a section's counts that are of the examples that a number was measured on."""
    if _is_set_apart(claim) and claim.doubt.id != doubts.MODEL_VARIANT.id:
        return []

    # Where a validation set is counted too, a result with no sure split may be of either.
    splits = {reading.split for reading in claim.readings}
    is_open = None in splits or splits > {"validation"}
    if is_open and any(rows.split == "validation" for rows in counts):
        return []

    def is_its(count: Claim) -> bool:
        distance, grade = claim.position.block - count.position.block, count.doubt.grade
        if count.reading.metric in ("support", "examples"):
            is_sure = grade == Grade.FIRM or not (distance or _is_set_apart(count))
            return is_sure and distance >= 0 and "per_class" not in count.cues
        is_beside = is_only_result and abs(distance) <= _NEAR_BLOCKS and grade == Grade.FIRM
        return is_beside and _rows(count.reading) == _rows(claim.reading)

    return list(filter(is_its, counts.get(_examples(claim.reading), ())))
