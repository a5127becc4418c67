"""The numbers that a report gives together, about one model on one set of examples."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from metricaudit.claims.scope import HELD_OUT
from metricaudit.claims.statements import Claim, Grade, Statements
from metricaudit.core.reading import Reading
from metricaudit.verify.matching import span_of

Key = tuple[str, str | None, str | None]  # metric, variant, class


class Conflict(NamedTuple):
    """Numbers that cannot all be right. The most derived comes first."""

    claims: Sequence[Claim]
    arithmetic: str


@dataclass
class Together:
    claims: dict[Key, Claim] = field(default_factory=dict)
    is_exact: bool = True  # no number is a mean over folds or runs
    nearby: list[Claim] = field(default_factory=list)  # counts stated elsewhere in the section

    def get(
        self, metric: str, variant: str | None = None, label: str | None = None
    ) -> Claim | None:
        return self.claims.get((metric, variant, label))

    def of(self, metric: str) -> list[Claim]:
        return [claim for key, claim in self.claims.items() if key[0] == metric]

    @property
    def values(self) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.kind == "metric"]


def bounds(claim: Claim) -> tuple[float, float]:
    """The least and greatest value that a number may stand for, a hair inside its open end."""
    span = span_of(claim)
    hair = float(span.high - span.low) * 1e-7
    return float(span.low) - hair, float(span.high) - hair


def is_stated_result(claim: Claim) -> bool:
    is_measured = (
        "log" not in claim.cues
        and "supposed" not in claim.doubt.reason
        and "target" not in claim.doubt.reason
    )
    return claim.relation == "=" and is_measured and "restated" not in claim.cues


def sets_of(statements: Statements) -> Iterator[Together]:
    folded = {fact.position.document for fact in statements.stating("folds")}
    finer = {fact.position.document for fact in statements.stating("finer_units")}
    has_spread = {claim.of for claim in statements.claims if claim.kind == "spread"}
    groups: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
    counts: dict[tuple[object, int], list[Claim]] = defaultdict(list)
    for claim in statements.claims:
        if (
            claim.kind not in ("metric", "count")
            or claim.group is None
            or not is_stated_result(claim)
        ):
            continue
        if claim.kind == "count":
            counts[claim.position.document, claim.position.section].append(claim)
        is_named_here = claim.kind == "count" or "tight" in claim.cues or claim.name is not None
        if (
            is_named_here
            and claim.reading.metric != "confusion"
            and claim.reading.of("").params == claim.reading.params
        ):
            groups[claim.group, *_subject(claim)].append(claim)
    in_section: dict[tuple[object, int], int] = defaultdict(int)
    for claims in groups.values():
        in_section[claims[0].position.document, claims[0].position.section] += any(
            c.kind == "metric" for c in claims
        )
    for claims in groups.values():
        first = claims[0]
        section = first.position.document, first.position.section
        for own in _without_repeats(claims):
            # A printed per-class report is from one run, whatever else its document did.
            is_printout = any(
                claim.kind == "count" and "per_class" in claim.cues for claim in own.values()
            )
            is_mean = any(
                c in has_spread
                or c.reading.split == "cv"
                or (c.cues & {"mean", "median", "best"} and not is_printout)
                for c in own.values()
            )
            together = Together(
                own, not is_mean and (is_printout or first.position.document not in folded)
            )
            if first.doubt.grade <= Grade.LOOSE or (
                "qualifier" not in first.doubt.reason
                and first.doubt.grade < Grade.FOREIGN
                and first.reading.model
            ):
                together.nearby = [
                    count
                    for count in counts[section][:200]
                    if _speaks_of(count, first, in_section[section] == 1)
                    and (first.position.document not in finer or count.reading.metric != "examples")
                ]
            if first.position.document in finer and not is_printout:
                own.pop(("examples", None, None), None)
            yield together


def _subject(claim: Claim) -> tuple[object, ...]:
    readings = frozenset(_rows(reading) for reading in claim.readings)
    return readings, claim.doubt.reason if claim.doubt.grade >= Grade.UNSURE else ""


def _rows(reading: Reading) -> Reading:
    return reading.of("").but(split="test" if reading.split in (None, HELD_OUT) else reading.split)


def _without_repeats(claims: list[Claim]) -> list[dict[Key, Claim]]:
    """A metric that comes round again starts the next model's numbers, if they follow one pattern."""
    chunks: list[dict[Key, Claim]] = [{}]
    for claim in claims:
        reading = claim.reading
        key = reading.metric, None if reading.label else reading.variant, reading.label
        if (
            key in chunks[-1]
            and claim.kind == "count"
            and chunks[-1][key].number.value == claim.number.value
        ):
            continue
        if key in chunks[-1]:
            chunks.append({})
        chunks[-1][key] = claim
    return chunks if all(list(chunk) == list(chunks[0]) for chunk in chunks) else []


def _speaks_of(count: Claim, claim: Claim, is_only_result: bool) -> bool:
    """Whether a count is of the examples that a number was measured on."""
    own, other = _rows(count.reading), _rows(claim.reading)
    if count.reading.metric in ("support", "examples"):
        is_here = count.position.block == claim.position.block
        is_earlier = count.position.block <= claim.position.block and "per_class" not in count.cues
        is_sure = count.doubt.grade == Grade.FIRM or (is_here and count.doubt.grade <= Grade.OPEN)
        return (
            is_earlier
            and is_sure
            and own.but(model=None, threshold=None) == other.but(model=None, threshold=None)
        )
    is_beside = abs(count.position.block - claim.position.block) <= 3
    return is_only_result and is_beside and count.doubt.grade == Grade.FIRM and own == other
