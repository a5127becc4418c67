"""A report's verdicts, indexed by where they stand and by what they are about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from metricaudit.claims.context.scope import OURS
from metricaudit.claims.statements import Claim
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.consistency.contradictions import MOST_TWINS, differ
from metricaudit.verify.verdicts import Verdict

_AREAS = ("roc_auc", "pr_auc")


@dataclass
class Passage:
    """The numbers of one kind that are given together, under the same words, for one model."""

    right: list[Verdict] = field(default_factory=list)
    wrong: list[Verdict] = field(default_factory=list)


def passage_of(claim: Claim) -> object:
    return claim.kind, claim.group, claim.context, claim.reading.model


def section_of(claim: Claim) -> object:
    return claim.position.document, claim.position.section


def bear_out(right: Iterable[Verdict], claim: Claim) -> bool:
    """Whether these right numbers have digits enough to show that a claim is of our predictions.

    An area under a curve is the same at any threshold and after calibration, so it shows little.
    """
    is_area = claim.reading.metric in _AREAS
    telling = (own.claim for own in right if is_area or own.reading.metric not in _AREAS)
    return sum(own.number.digits for own in telling) >= TELLING_DIGITS


class Index:
    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self.passages: dict[object, Passage] = defaultdict(Passage)
        self.verified: dict[object, list[Verdict]] = defaultdict(list)  # by section
        self.sizes: dict[object, list[Verdict]] = defaultdict(list)  # by section
        self.set_aside: dict[object, list[Claim]] = defaultdict(list)  # by document and metric
        self.stated_sizes: dict[object, set[float]] = defaultdict(set)  # by document
        self._alike: dict[object, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            claim = verdict.claim
            if claim.spot and claim.relation in ("=", "~"):
                self._add(verdict)

    def _add(self, verdict: Verdict) -> None:
        claim, passage = verdict.claim, self.passages[passage_of(verdict.claim)]
        if verdict.status != "unchecked" or verdict.is_doubtful or verdict.resembles:
            for subject in _subjects(verdict):
                self._alike[subject].append(verdict)
        elif claim.kind == "metric":
            self.set_aside[claim.position.document, claim.reading.metric].append(claim)
        if verdict.is_accepted:
            passage.right.append(verdict)
        elif verdict.status == "mismatch":
            passage.wrong.append(verdict)
        if verdict.status == "verified" and claim.kind == "metric":
            self.verified[section_of(claim)].append(verdict)
        if claim.reading.metric == "examples":
            self.stated_sizes[claim.position.document].add(float(claim.number.value))
        is_size = claim.reading.metric in ("examples", "confusion") and claim.reading.split is None
        if is_size and verdict.recomputed is not None:
            self.sizes[section_of(claim)].append(verdict)

    def twins(self, verdict: Verdict) -> list[Verdict]:
        """The other numbers with the same reading and another value."""
        lists = (self._alike[subject] for subject in _subjects(verdict))
        alike = (twin for own in lists for twin in own[:MOST_TWINS] + own[-MOST_TWINS:])
        return [
            twin
            for twin in dict.fromkeys(alike)
            if "restated" not in verdict.claim.cues | twin.claim.cues
            and differ(verdict.claim, twin.claim)
        ]


def _subjects(verdict: Verdict) -> list[object]:
    """What a number is about. Parts that only the value chose must not tell twins apart."""
    stated, bound = verdict.claim.reading, verdict.resembles or verdict.reading
    reading = bound.but(fold=stated.fold, params=stated.params)
    readings = [reading, reading.but(variant=stated.variant, label=stated.label)]
    if stated.model in (None, OURS) and verdict.results:
        readings += [own.but(model=verdict.results.headline.model) for own in readings]
    return [(verdict.claim.kind, own, verdict.against) for own in dict.fromkeys(readings)]
