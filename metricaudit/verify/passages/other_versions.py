"""Withdraw a mismatch that the rest of the report shows to be about something else.

A slip changes one number. Another version of a model, or another set of rows, changes them all, and
the report then tells the two apart in words that we may not know.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from metricaudit.claims.context.scope import OURS
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.statements import Claim
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.consistency.contradictions import differ, stand_side_by_side
from metricaudit.verify.passages.index import Index, Passage, bear_out, passage_of, section_of
from metricaudit.verify.verdicts import Verdict

# How the words begin that mark a later version of a model.
_REVISED = ("tun", "retun", "fine", "optimi", "calibrat", "improved", "final", "retrain", "smote")
# Words that we don't know may well name another split, class or threshold, but never a slip.
_NO_SLIPS = {"other-split", "other-class", "other-threshold", "other-metric"}
_FAR_SIZE = 0.1


def reconsider(verdicts: Sequence[Verdict]) -> None:
    index = Index(verdicts)
    withdrawals = [
        (verdict, *found)
        for passage in index.passages.values()
        if passage.wrong and "pinned" not in passage.wrong[0].claim.cues
        for reason in [_reason_to_doubt(passage, index)]
        for verdict in passage.wrong
        if (found := _withdrawal(verdict, reason, index))
    ]
    for verdict, reason, is_doubtful in withdrawals:
        verdict.withdraw(reason, is_doubtful)
        verdict.causes = verdict.causes if is_doubtful else []


def _withdrawal(verdict: Verdict, reason: str | None, index: Index) -> tuple[str, bool] | None:
    """The reason, and whether the number is still worth a warning."""
    if source := _repeated_claim(verdict.claim, index):
        return f"it seems to repeat the unchecked number at {source.location}", False
    # Beside the right value, another one is hardly a failed attempt at it.
    beside = (own for own in index.twins(verdict) if stand_side_by_side(verdict.claim, own.claim))
    return (reason, not any(own.is_accepted for own in beside)) if reason else None


def _reason_to_doubt(passage: Passage, index: Index) -> str | None:
    first = passage.wrong[0]
    pairs = ((own, twin) for own in passage.wrong for twin in index.twins(own))
    if any(_stands_apart(own, twin, index) for own, twin in pairs):
        return "the report gives this reading several values, under words that we don't know"
    if _is_another_size(first, index):
        return "the report also gives a size that fits the predictions"
    if _counts_other_rows(first.claim, index) and not _is_borne_out(first, index):
        return "the counts given with it are of other rows than the predictions"
    is_unsupported = _is_another_result(passage) and not bear_out(passage.right, first.claim)
    if is_unsupported and _has_new_words(first.claim, index):
        return "other results match, and none under the words that these stand under"
    return None


def _repeated_claim(claim: Claim, index: Index) -> Claim | None:
    """A sentence may take up a number whose qualifiers stand only where it first did."""
    if claim.kind != "metric" or not isinstance(claim.group, Sentence):
        return None
    for other in index.set_aside[claim.position.document, claim.reading.metric]:
        is_telling = claim.number.digits >= TELLING_DIGITS or section_of(claim) == section_of(other)
        is_allowed = any(
            own.split in (None, other.reading.split)
            and (own.model in (None, OURS, other.reading.model) or other.reading.model is None)
            for own in claim.readings
        )
        is_source = other.group != claim.group and other.number.digits >= claim.number.digits
        if is_source and is_telling and is_allowed and not differ(claim, other):
            return other
    return None


def _is_another_result(passage: Passage) -> bool:
    """Whether several numbers are wrong, and not all through a mistake that we know."""
    explained = ({cause.name for cause in own.causes} - _NO_SLIPS for own in passage.wrong)
    return len(passage.wrong) > 1 and not all(explained)


def _has_new_words(claim: Claim, index: Index) -> bool:
    known = {own.claim.context for verified in index.verified.values() for own in verified}
    return bool(known) and not any(claim.context <= words for words in known)


def _stands_apart(verdict: Verdict, twin: Verdict, index: Index) -> bool:
    claim, other = verdict.claim, twin.claim
    if "own_threshold" in claim.cues:
        return False
    if stand_side_by_side(claim, other):
        return True
    # An abstract or a conclusion gives the headline result, whatever else it says.
    if "summary" in claim.cues and claim.reading.model in (None, OURS):
        return False
    own, theirs = index.passages[passage_of(claim)], index.passages[passage_of(other)]
    is_prose = isinstance(claim.group, Sentence) or isinstance(other.group, Sentence)
    is_parallel = not is_prose and section_of(claim) == section_of(other)
    has_other_words = (claim.context, claim.reading.model) != (other.context, other.reading.model)
    # Some values coincide between two runs, short ones above all, and so prove little here.
    precise = sum(right.claim.number.digits >= TELLING_DIGITS for right in own.right)
    is_flawless = len(theirs.right) > 1 and not theirs.wrong and precise <= len(own.wrong)
    if is_flawless and _is_another_result(own) and (has_other_words or is_parallel):
        return True
    is_right = twin.is_accepted or twin.resembles is not None
    if is_right and any(word.startswith(_REVISED) for word in other.context - claim.context):
        return not bear_out(own.right, claim)
    is_marked = bool(claim.context - other.context) or (is_right and _supersedes(twin, claim))
    return (is_marked or is_parallel) and not _is_borne_out(verdict, index)


def _supersedes(twin: Verdict, claim: Claim) -> bool:
    """Whether a later number is the final model's, or stands under a qualifier."""
    is_final = twin.claim.reading.model == OURS and claim.reading.model not in (None, OURS)
    return claim.location.order < twin.claim.location.order and (is_final or not twin.is_tied)


def _is_borne_out(verdict: Verdict, index: Index) -> bool:
    """Whether other numbers under the same words match, so that those words change nothing."""
    claim = verdict.claim

    def is_witness(other: Verdict) -> bool:
        if other.claim.group == claim.group:
            return other.claim.context >= claim.context
        is_alike = other.claim.context == claim.context and isinstance(claim.group, Sentence)
        return is_alike and other.reading.of("") == verdict.reading.of("")

    others = (own for own in index.verified[section_of(claim)] if own.reading != verdict.reading)
    return bear_out(filter(is_witness, others), claim)


def _is_another_size(verdict: Verdict, index: Index) -> bool:
    """A competition's unlabelled `test set` is not the rows that the author held out."""
    claim, held = verdict.claim, verdict.recomputed or 0
    is_far = abs(float(claim.number.value) - held) > _FAR_SIZE * held
    is_size = claim.reading.metric == "examples" and "per_class" not in claim.cues
    return is_size and is_far and held in index.stated_sizes[claim.position.document]


def _counts_other_rows(claim: Claim, index: Index) -> bool:
    """Whether no word names the split, and every size in the section is far from ours."""
    sizes = index.sizes[section_of(claim)]
    stated, held = Counter[object](), Counter[object]()
    for size in [own for own in sizes if own.claim.group == claim.group] or sizes:
        key = size.claim.group if size.reading.metric == "confusion" else size
        stated[key] += int(size.claim.number.value)
        held[key] += int(size.recomputed or 0)
    is_far = [abs(stated[key] - held[key]) > _FAR_SIZE * held[key] for key in held]
    return claim.reading.split is None and bool(is_far) and all(is_far)
