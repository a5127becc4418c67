"""Metrics against the number of examples, and of each class, that they were measured on."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import listed, plural
from metricaudit.metrics.registry import METRICS, metric_of, title
from metricaudit.predictions.labels.spelling import label_key, polarity
from metricaudit.verify.consistency.bounds import bounds, centre, like, outside
from metricaudit.verify.consistency.readings import matrix_metrics, open_overs, overs_of
from metricaudit.verify.consistency.search import Constraint, Over, Region, fitting_region, reach
from metricaudit.verify.consistency.sets import Conflict, Together

_LARGEST_COUNT = 10**12


class _Class(NamedTuple):
    size: int
    name: str
    counted_by: Claim


def share_conflicts(together: Together) -> Iterator[Conflict]:
    """A recall or an accuracy is a whole number of examples over its support."""
    for share in together.values if together.is_exact else ():
        count = _denominator(share, together)
        if count is None or (size := int(count.number.value)) < 1 or not 0 <= centre(share) <= 1:
            continue
        low, high = bounds(share)
        if math.ceil(low * size) > high * size:
            below = math.floor(centre(share) * size)
            choices = " or ".join(like(share, hits / size) for hits in (below, below + 1))
            name = METRICS[share.reading.metric].title
            arithmetic = f"with {plural(size, 'example')}, {name} can be {choices}"
            yield Conflict([share, count], arithmetic)


def search_conflicts(together: Together) -> Iterator[Conflict]:
    """Metrics that no confusion matrix with the two stated classes gives all at once."""
    classes = sorted(_two_classes(together), key=lambda group: group.size)
    if not classes or not together.is_exact or classes[0].size < 1:
        return
    names, sizes = [group.name for group in classes], (classes[0].size, classes[1].size)
    overs = {claim: overs_of(claim, names) for claim in matrix_metrics(together)}
    if not overs or not all(overs.values()) or sizes[1] > _LARGEST_COUNT:
        return
    search = _Search(names, sizes, overs)
    if search.fit(list(overs)):
        return
    culprit, *others = needed = search.fewest_in_conflict()
    counted = listed(f"{group.size:,} {group.name}" for group in classes)
    arithmetic = f"no confusion matrix with {counted} examples gives it"
    if others and (allowed := search.allowed(culprit, others)):
        given = listed(f"{title(claim.reading)} {claim.number.text}" for claim in others)
        arithmetic += f" together with {given}"
        if outside(culprit, *allowed):  # else it only falls between two whole counts
            span = " to ".join(dict.fromkeys(like(culprit, end) for end in allowed))
            arithmetic += f", which {'allow' if others[1:] else 'allows'} {span}"
    yield Conflict([*needed, *(group.counted_by for group in classes)], arithmetic)


class _Search(NamedTuple):
    names: list[str]
    sizes: tuple[int, int]
    overs: dict[Claim, list[Over]]

    def over(self, claim: Claim, shared: Over) -> Over:
        return shared if shared in self.overs[claim] else self.overs[claim][0]

    def fit(self, claims: Sequence[Claim]) -> tuple[Region, Over] | None:
        """Unqualified numbers that stand together are over the same class, or the same average."""
        is_open = any(self.overs[claim][1:] for claim in claims)
        for shared in open_overs(self.names)[: None if is_open else 1]:
            constraints = [
                Constraint(claim.reading.metric, self.over(claim, shared), *bounds(claim))
                for claim in claims
            ]
            if not (region := fitting_region(constraints, self.sizes)).is_empty:
                return region, shared
        return None

    def fewest_in_conflict(self) -> list[Claim]:
        needed = list(self.overs)
        for claim in self.overs:
            rest = [other for other in needed if other is not claim]
            if rest and not self.fit(rest):
                needed = rest
        return needed

    def allowed(self, claim: Claim, others: Sequence[Claim]) -> tuple[float, float] | None:
        """The least and the greatest value that the others leave for it."""
        if not (found := self.fit(others)):
            return None
        return reach(found[0], claim.reading.metric, self.over(claim, found[1]), self.sizes)


def _denominator(share: Claim, together: Together) -> Claim | None:
    metric, variant, label = share.reading.metric, share.reading.variant, share.reading.label
    counts = []
    if metric == "recall" and label:
        named = [claim for claim in together.counts("support") if claim.reading.label == label]
        counts = [count for count in named if count.group == share.group] or named
    elif metric == "recall" and variant in (None, "binary") and "per_class" not in share.cues:
        counts = [
            claim for claim in together.of("support") if claim.reading.label in (None, "positive")
        ]
        counts = counts if counts == together.of("support") else []
    elif metric_of(share.reading).is_accuracy and not label and not variant:
        counts = together.of("examples") or together.counts("examples")
    return counts[0] if len({count.number.value for count in counts}) == 1 else None


def _two_classes(together: Together) -> list[_Class]:
    """Both classes of a binary task, where the counts leave no room for a third."""
    in_set = [claim for claim in together.of("support") if claim.reading.label]
    supports = (
        in_set
        if in_set[1:]
        else [claim for claim in together.counts("support") if claim.reading.label]
    )
    found = {(int(claim.number.value), str(claim.reading.label)): claim for claim in supports}
    classes = [_Class(size, name, claim) for (size, name), claim in found.items()]
    totals = {int(claim.number.value): claim for claim in together.counts("examples")}
    # Without an accuracy row, a per-class table may be of entities or of several labels.
    if any("per_class" in claim.cues for claim in supports) and not together.get("accuracy"):
        return []
    if len(classes) == len(totals) == 1 and together.is_binary:
        [(total, claim)] = totals.items()
        return [*classes, _Class(total - classes[0].size, "other", claim)]
    if len(classes) != 2 or classes[0].name == classes[1].name:
        return []
    is_polar = {polarity(label_key(group.name)) for group in classes} == {True, False}
    is_whole = list(totals) == [sum(group.size for group in classes)]
    return classes if is_whole or (is_polar and not totals) else []
