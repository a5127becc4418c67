"""Withdraw a mismatch that the rest of the report shows to be about something else.

A slip changes one number. Another version of a model, or another set of rows, changes them all, and
the report then tells the two apart in words that we may not know.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from metricaudit.claims.scope import OURS
from metricaudit.claims.sentences import Sentence
from metricaudit.claims.statements import Claim, Grade
from metricaudit.verify.judging import TELLING_DIGITS
from metricaudit.verify.twins import MOST_TWINS, differ, stand_side_by_side
from metricaudit.verify.verdicts import Verdict

_SEVERAL_VALUES = "the report gives this reading several values, under words that we don't know"
_OTHER_WORDS = "other results match, and none under the words that these stand under"
_OTHER_ROWS = "the counts given with it are of other rows than the predictions"

# How the words begin that mark a later version of a model.
_REVISED = ("tun", "retun", "fine", "optimi", "calibrat", "improv", "final", "retrain", "smote")
# Words that we don't know may well name another split, class or threshold, but never a slip.
_NO_SLIPS = ("other-split", "other-class", "other-threshold", "other-metric")
_FAR_SIZE = 0.1


@dataclass
class _Passage:
    """The numbers of one kind that are given together, under the same words, for one model."""

    right: list[Verdict] = field(default_factory=list)
    wrong: list[Verdict] = field(default_factory=list)

    @property
    def has_slips(self) -> bool:
        causes = ({cause.name for cause in own.causes} for own in self.wrong)
        return all(names.difference(_NO_SLIPS) for names in causes)


def reconsider(verdicts: Sequence[Verdict]) -> None:
    report = _Report(verdicts)
    reasons = [(own, report.reason_to_doubt(own)) for own in report.passages if own.wrong]
    for passage, reason in reasons:
        for verdict in passage.wrong if reason else ():
            # Beside the right value, another one is hardly a failed attempt at it.
            is_doubtful = not any(
                twin.is_accepted and stand_side_by_side(verdict.claim, twin.claim)
                for twin in report.twins(verdict)
            )
            verdict.withdraw(str(reason), is_doubtful)
            verdict.causes = verdict.causes if is_doubtful else []


class _Report:
    def __init__(self, verdicts: Sequence[Verdict]) -> None:
        self._passages: dict[object, _Passage] = defaultdict(_Passage)
        self._alike: dict[object, list[Verdict]] = defaultdict(list)
        self._witnesses: dict[object, list[Verdict]] = defaultdict(list)
        self._sizes: dict[object, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            claim = verdict.claim
            if claim.spot is None or claim.of or claim.relation not in ("=", "~"):
                continue
            if verdict.status != "unchecked" or verdict.is_doubtful or verdict.resembles:
                for subject in _subjects(verdict):
                    self._alike[subject].append(verdict)
            if verdict.is_accepted:
                self._passage(verdict).right.append(verdict)
            elif verdict.status == "mismatch":
                self._passage(verdict).wrong.append(verdict)
            if verdict.status == "verified" and claim.kind == "metric":
                self._witnesses[_section(claim)].append(verdict)
            if claim.reading.metric in ("examples", "confusion") and verdict.recomputed is not None:
                self._sizes[_section(claim)].append(verdict)
        self.passages = list(self._passages.values())
        self._known_words = {v.claim.context for own in self._witnesses.values() for v in own}

    def reason_to_doubt(self, passage: _Passage) -> str | None:
        first = passage.wrong[0]
        if "pinned" in first.claim.cues:
            return None
        if any(self._stands_apart(own, twin) for own in passage.wrong for twin in self.twins(own)):
            return _SEVERAL_VALUES
        is_all_wrong = len(passage.wrong) > 1 and not passage.right and not passage.has_slips
        if self._counts_other_rows(first) and not self._is_borne_out(first):
            return _OTHER_ROWS
        is_new_ground = self._known_words and not any(
            first.claim.context <= words for words in self._known_words
        )
        return _OTHER_WORDS if is_all_wrong and is_new_ground else None

    def twins(self, verdict: Verdict) -> list[Verdict]:
        """The other numbers with the same reading and another value."""
        lists = (self._alike[subject] for subject in _subjects(verdict))
        alike = (twin for own in lists for twin in own[:MOST_TWINS] + own[-MOST_TWINS:])
        return [
            twin
            for twin in dict.fromkeys(alike)
            if differ(verdict.claim, twin.claim)
            and not (verdict.claim.cues | twin.claim.cues) & {"restated"}
        ]

    def _passage(self, verdict: Verdict) -> _Passage:
        claim = verdict.claim
        return self._passages[claim.kind, claim.group, claim.context, claim.reading.model]

    def _stands_apart(self, verdict: Verdict, twin: Verdict) -> bool:
        claim, other = verdict.claim, twin.claim
        if "own_threshold" in claim.cues:
            return False
        if stand_side_by_side(claim, other):
            return True
        own, theirs = self._passage(verdict), self._passage(twin)
        is_listing = not isinstance(claim.group, Sentence) and not isinstance(other.group, Sentence)
        is_parallel = is_listing and _section(claim) == _section(other)
        has_other_words = claim.context != other.context or (
            claim.reading.model != other.reading.model
        )
        # Some values coincide between two runs, so a few right ones prove little here.
        is_other_run = own.wrong[1:] and theirs.right[1:] and not theirs.wrong and not own.has_slips
        if is_other_run and (has_other_words or is_parallel):
            return True
        is_marked = bool(claim.context - other.context) or _is_revision(twin, claim)
        return (is_marked or is_parallel) and not self._is_borne_out(verdict)

    def _is_borne_out(self, verdict: Verdict) -> bool:
        """Whether other numbers under the same words match, so that those words change nothing."""
        claim = verdict.claim
        witnesses = [
            own.claim
            for own in self._witnesses[_section(claim)]
            if own.claim.context >= claim.context
            and (
                own.claim.group == claim.group
                or (
                    claim.context == own.claim.context
                    and own.reading.of("") == verdict.reading.of("")
                    and isinstance(claim.group, Sentence)
                )
            )
            and (own.reading != verdict.reading)
        ]
        return bool(witnesses[1:]) or any(c.number.digits >= TELLING_DIGITS for c in witnesses)

    def _counts_other_rows(self, verdict: Verdict) -> bool:
        """Whether every size in its section is far from ours, and no word names the split."""
        sizes = self._sizes[_section(verdict.claim)]
        beside = [own for own in sizes if own.claim.group == verdict.claim.group]
        totals: dict[object, list[float]] = defaultdict(lambda: [0, 0])
        for size in beside or sizes:
            key = size.claim.group if size.reading.metric == "confusion" else size
            totals[key][0] += float(size.claim.number.value)
            totals[key][1] += size.recomputed or 0
        is_far = [abs(stated - held) > _FAR_SIZE * held for stated, held in totals.values()]
        return verdict.claim.reading.split is None and bool(is_far) and all(is_far)


def _section(claim: Claim) -> object:
    return claim.position.document, claim.position.section


def _subjects(verdict: Verdict) -> set[object]:
    """What a number is about. Parts that only the value chose must not tell twins apart."""
    claim, stated = verdict.claim, verdict.claim.reading
    bound = verdict.resembles or verdict.reading
    reading = bound.but(fold=stated.fold, params=stated.params)
    forms = {reading, reading.but(variant=stated.variant, label=stated.label)}
    is_unnamed = stated.model in (None, OURS) and verdict.results
    models = {
        bound.model,
        *([verdict.results.headline.model] if is_unnamed and verdict.results else []),
    }
    return {(claim.kind, own.but(model=m), verdict.against) for own in forms for m in models}


def _is_revision(twin: Verdict, claim: Claim) -> bool:
    """Whether the right number is that of `the tuned model`, so that the plain one came before."""
    other = twin.claim
    is_final = other.reading.model == OURS and claim.reading.model not in (None, OURS)
    is_tuned = any(word.startswith(_REVISED) for word in other.context - claim.context)
    is_qualified = other.doubt.grade == Grade.UNSURE or not twin.is_tied
    is_later = claim.location.order < other.location.order
    is_right = twin.is_accepted or twin.resembles is not None
    return is_right and (is_tuned or (is_later and (is_qualified or is_final)))
