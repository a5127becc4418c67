"""Numbers under the same doubtful words show together what those words mean.

If most of them match, the words change nothing, and one that fails is wrong. If another row of
their table is the one that matches, they are about something else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Grade
from metricaudit.claims.lexing.lexicon import family_of, phrase_keys
from metricaudit.core.reading import SCORING
from metricaudit.core.resources import vocabulary
from metricaudit.verify.binding.candidates import displayed
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.passages.index import SameReading, passage_of, section_of, telling_digits
from metricaudit.verify.verdicts import Verdict

_FEW_MODELS = 3


def weigh_words(verdicts: Sequence[Verdict]) -> list[Verdict]:
    labelled: dict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        is_labelled = verdict.doubt.is_of_words or (
            verdict.doubt == doubts.OTHER_UNIT and "unit" in verdict.claim.cues
        )
        if is_labelled and verdict.recomputed is not None:
            labelled[_label(verdict)].append(verdict)
    matching = {label for label, under in labelled.items() if _mostly_match(under)}
    same_reading = SameReading(verdicts)
    revised: dict[Verdict, Verdict] = {}
    for label, under in labelled.items():
        right = list(filter(_is_witness, under))
        winners = [
            other
            for verdict in under
            for other in same_reading.beside(verdict)
            if other.is_accepted and _is_rival_label(verdict, other)
            if other.doubt.grade == Grade.FIRM
            or (label not in matching and _label(other) in matching)
        ]
        if _names_a_variant(under, right):
            winners = []
        is_named_model = under[0].doubt.id == doubts.UNDECLARED_MODEL.id
        # A name that is tried on many models matches one of them once by chance.
        is_chance = is_named_model and not right[1:] and _has_many_models(under[0])
        passages = {passage_of(winner.claim) for winner in winners}
        for verdict in under:
            if passage_of(verdict.claim) in passages or (winners and is_named_model):
                revised[verdict] = _set_aside(verdict)
            elif (
                verdict.is_doubtful
                and label in matching
                and not is_chance
                and telling_digits(right, verdict.claim) > TELLING_DIGITS
            ):
                revised[verdict] = verdict.failing(SURE)
    return [revised.get(verdict, verdict) for verdict in verdicts]


def _label(verdict: Verdict) -> object:
    """A model's name means the same throughout a report, and other words within their section."""
    claim = verdict.claim
    if verdict.doubt.id == doubts.UNDECLARED_MODEL.id:
        return claim.position.document, verdict.doubt
    return section_of(claim), verdict.doubt, claim.reading.model, claim.context


def _names_a_variant(under: list[Verdict], right: list[Verdict]) -> bool:
    """Whether the words tell a way of scoring, and so not another model or data set."""
    first = under[0]
    if not first.evidence or first.reading.metric not in first.evidence.traits.variants:
        return False
    words = set(phrase_keys(first.doubt.detail))
    is_named = not words.isdisjoint(vocabulary("scoring")["words"])
    return is_named or any(verdict.reading.param(SCORING) for verdict in right)


def _has_many_models(verdict: Verdict) -> bool:
    return bool(verdict.evidence and verdict.evidence.evaluation.entries[_FEW_MODELS:])


def _mostly_match(verdicts: Sequence[Verdict]) -> bool:
    return 2 * sum(map(_is_witness, verdicts)) >= len(verdicts)


def _is_witness(verdict: Verdict) -> bool:
    """Almost any model meets a bound."""
    return verdict.is_accepted and verdict.claim.relation in ("=", "~")


def _is_rival_label(verdict: Verdict, other: Verdict) -> bool:
    """Whether the words alone show that the two numbers are about different things."""
    if other.doubt == verdict.doubt or verdict.doubt.id == doubts.FAR_METRIC.id:
        return False
    kind, _ = passage = passage_of(verdict.claim)
    if kind != "paragraph" and passage == passage_of(other.claim):
        return True
    if not verdict.doubt.id == other.doubt.id == doubts.UNDECLARED_MODEL.id:
        return False
    families = {family_of(verdict.doubt.detail), family_of(other.doubt.detail)}
    return len(families - {None}) == 2


def _set_aside(verdict: Verdict) -> Verdict:
    doubt = doubts.OTHER_ROW.about(verdict.doubt.reason)
    reading = displayed(verdict.claim.reading, verdict.evidence)
    return Verdict(
        verdict.claim, reading, reason=doubt.reason, doubt=doubt, evidence=verdict.evidence
    )
