"""A report's verdicts, by where they stand and by what they are about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from metricaudit.claims.context.scope import OURS
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import SCORING
from metricaudit.documents.model import Table
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.consistency.contradictions import MOST_COMPARED
from metricaudit.verify.verdicts import Verdict


def section_of(claim: Claim) -> object:
    return claim.position.document, claim.position.section


def passage_of(claim: Claim) -> tuple[str, object]:
    """The table, paragraph or list that a claim stands in, and which of them it is."""
    document, block, _ = claim.position
    if document and isinstance(document.blocks[block], Table):
        return "table", (document, block)
    if isinstance(claim.group, Sentence):
        return "paragraph", (document, block)
    return "list", claim.group[0] if isinstance(claim.group, tuple) else claim.group


def telling_digits(right: Iterable[Verdict], claim: Claim) -> int:
    """How far these right numbers show that a claim, too, is about our predictions.

    An area under a curve is the same at any threshold and after calibration, so it shows little.
    """
    is_area = metric_of(claim.reading).is_area
    telling = (verdict for verdict in right if is_area or not metric_of(verdict.reading).is_area)
    return sum(verdict.claim.number.digits for verdict in telling if verdict.claim.kind != "count")


class SameReading:
    """Finds the other numbers that were compared with the same value."""

    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self._by_subject: dict[object, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            if verdict.recomputed is not None:
                for subject in _subjects(verdict):
                    self._by_subject[subject].append(verdict)

    def beside(self, verdict: Verdict) -> list[Verdict]:
        lists = (self._by_subject[subject] for subject in _subjects(verdict))
        found = (
            other for alike in lists for other in alike[:MOST_COMPARED] + alike[-MOST_COMPARED:]
        )
        return [
            other
            for other in dict.fromkeys(found)
            if other is not verdict and "restated" not in verdict.claim.cues | other.claim.cues
        ]


def _subjects(verdict: Verdict) -> list[object]:
    """Parts that only the value chose must not tell two numbers apart."""
    stated = verdict.claim.reading
    reading = verdict.reading.but(fold=stated.fold, params=stated.with_params(run=None).params)
    reading = reading.with_params(run=stated.param("run") and verdict.reading.param("run"))
    reading = reading.with_params(**{SCORING: verdict.reading.param(SCORING)})
    readings = [reading, reading.but(variant=stated.variant, label=stated.label)]
    if stated.model in (None, OURS) and verdict.evidence:
        readings += [subject.but(model=verdict.evidence.headline.model) for subject in readings]
    return [(verdict.claim.kind, subject, verdict.against) for subject in dict.fromkeys(readings)]
