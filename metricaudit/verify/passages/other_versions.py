"""Lower an error to a warning where the rest of the report shows that it may be another result.

A slip changes one number. Another version of a model, or another set of rows, changes them all, and
the report then tells the two apart in words that we may not know.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import OURS
from metricaudit.claims.doubts import Doubt, Grade
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import shortened
from metricaudit.core.resources import vocabulary
from metricaudit.documents.model import Document
from metricaudit.verify.comparing.judging import TELLING_DIGITS
from metricaudit.verify.consistency.contradictions import differ, stand_side_by_side
from metricaudit.verify.passages.index import SameReading, passage_of, section_of, telling_digits
from metricaudit.verify.passages.other_run import stated_size
from metricaudit.verify.verdicts import Verdict

# Words that we don't know may well name another split, class or threshold, but never a slip.
_NO_SLIPS = {"other-split", "other-class", "other-threshold", "other-metric"}
_FAR_SIZE = 0.1
_EXCERPT = 2.5  # a file that is this many times shorter than the report's set is a sample of it


def allow_other_versions(verdicts: Sequence[Verdict]) -> list[Verdict]:
    report = _Report(
        [other for other in verdicts if other.claim.spot and other.claim.relation in ("=", "~")]
    )
    lowered: dict[Verdict, Verdict] = {}
    for together in report.results.values():
        wrong = [
            other
            for other in together
            if other.status == "mismatch" and "pinned" not in other.claim.cues
        ]
        shared = report.doubt_about(wrong) if wrong else None
        for verdict in wrong:
            if doubt := report.repetition(verdict) or shared:
                lowered[verdict] = verdict.failing(doubt)
    return [lowered.get(verdict, verdict) for verdict in verdicts]


def _result_of(claim: Claim) -> object:
    """Numbers of one kind that are given together, under the same words, for one model."""
    return claim.kind, claim.group, claim.context, claim.reading.model


class _Report:
    def __init__(self, verdicts: Sequence[Verdict]) -> None:
        self.results: dict[object, list[Verdict]] = defaultdict(list)
        self._sections: dict[object, list[Verdict]] = defaultdict(list)
        self._set_aside: dict[object, list[Claim]] = defaultdict(list)
        self._same_reading = SameReading(verdicts)
        self._main_document = next((verdict.claim.position.document for verdict in verdicts), None)
        for verdict in verdicts:
            claim = verdict.claim
            self.results[_result_of(claim)].append(verdict)
            self._sections[section_of(claim)].append(verdict)
            if verdict.status == "unchecked" and claim.kind == "metric":
                self._set_aside[claim.position.document, claim.reading.metric].append(claim)
        verified = [verdict.claim for verdict in verdicts if verdict.status == "verified"]
        self._matching_words = {claim.context for claim in verified if claim.kind == "metric"}
        self._on_other_rows = _models_on_other_rows(verdicts)
        self._wrong_cells = {
            (verdict.reading, verdict.claim.number.value)
            for verdict in verdicts
            if verdict.status == "mismatch" and not isinstance(verdict.claim.group, Sentence)
        }
        self._sizes = {
            (claim.position.document, float(claim.number.value))
            for claim in (verdict.claim for verdict in verdicts)
            if claim.reading.metric == "examples"
        }

    def repetition(self, verdict: Verdict) -> Doubt | None:
        """A sentence may take up a number whose qualifiers stand only where it first did."""
        claim = verdict.claim
        if claim.kind != "metric" or (verdict.reading, claim.number.value) in self._wrong_cells:
            return None
        for other in self._set_aside[claim.position.document, claim.reading.metric]:
            is_telling = claim.number.digits >= TELLING_DIGITS or section_of(claim) == section_of(
                other
            )
            is_allowed = any(
                reading.split in (None, other.reading.split)
                and (reading.model in (None, OURS, other.reading.model) or not other.reading.model)
                for reading in claim.readings
            )
            is_source = other.group != claim.group and other.number.digits >= claim.number.digits
            if is_source and is_telling and is_allowed and not differ(claim, other):
                return doubts.REPEATED.about(other.location)
        return None

    def doubt_about(self, wrong: list[Verdict]) -> Doubt | None:
        for verdict in wrong:
            for other in self._same_reading.beside(verdict):
                if differ(verdict.claim, other.claim) and self._stands_apart(verdict, other):
                    return doubts.OTHER_VERSION.about(other.claim.location)
        first = wrong[0]
        is_of_other_rows = (first.evidence, first.reading.model) in self._on_other_rows
        if is_of_other_rows or self._is_another_size(first) or self._counts_other_rows(first):
            return doubts.OTHER_ROWS
        words = _unknown_words(first.claim)
        is_new = self._matching_words and not any(words <= seen for seen in self._matching_words)
        if is_new and self._fails_as_a_whole(first) and not self._is_borne_out(first):
            return doubts.OTHER_SET_UP.about(shortened(" ".join(sorted(words))))
        return None

    def _stands_apart(self, verdict: Verdict, other: Verdict) -> bool:
        """Whether the words may tell a wrong number from another value of the same reading."""
        claim, second = verdict.claim, other.claim
        # A second report that is up to date is no excuse for the first.
        document = claim.position.document
        if document is not second.position.document and self._is_main(document):
            return False
        is_later = claim.location.order < second.location.order
        is_revised = _is_revised(second, claim) and (is_later or other.is_accepted)
        is_beside = stand_side_by_side(claim, second)
        # A table's labels tell its rows apart, so a doubtful row casts no doubt on a plain one.
        is_other_row = not is_beside or passage_of(claim)[0] == "table"
        if "own_threshold" in claim.cues or (other.is_doubtful and is_other_row and not is_revised):
            return False
        if is_beside:
            return True
        # An abstract or a conclusion gives the headline result, whatever else it says.
        if "summary" in claim.cues and claim.reading.model in (None, OURS):
            return False
        is_prose = isinstance(claim.group, Sentence) or isinstance(second.group, Sentence)
        is_parallel = not is_prose and section_of(claim) == section_of(second)
        if not other.is_accepted:
            is_near = section_of(claim) == section_of(second) and passage_of(claim)[0] != "table"
            return is_revised or is_parallel or is_near
        has_other_words = (claim.context, claim.reading.model) != (
            second.context,
            second.reading.model,
        )
        theirs = self.results[_result_of(second)]
        is_flawless = theirs[1:] and all(neighbour.is_accepted for neighbour in theirs)
        if is_flawless and (has_other_words or is_parallel) and self._fails_as_a_whole(verdict):
            return not (is_prose and _is_fully_named(claim))
        is_final = second.reading.model == OURS and claim.reading.model not in (None, OURS)
        is_superseded = is_later and (is_final or other.doubt.grade > Grade.FIRM)
        if is_revised or is_parallel or is_superseded:
            return not self._is_borne_out(verdict)
        is_second_table = passage_of(second)[0] == "table"
        is_marked = bool(_unknown_words(claim) - second.context)
        return is_marked and not self._is_borne_out(verdict, by_other_rows=not is_second_table)

    def _is_main(self, document: Document | None) -> bool:
        is_readme = document is not None and document.source.path.stem.casefold() == "readme"
        return is_readme or document is self._main_document

    def _fails_as_a_whole(self, verdict: Verdict) -> bool:
        """Whether several numbers are wrong, and not all through a mistake that we know."""
        together = self.results[_result_of(verdict.claim)]
        wrong = [other for other in together if other.status == "mismatch"]
        explained = ({cause.name for cause in other.causes} - _NO_SLIPS for other in wrong)
        # Some values coincide between two runs, short ones above all, and so prove little here.
        precise = sum(
            other.is_accepted and other.claim.number.digits >= TELLING_DIGITS for other in together
        )
        return len(wrong) > max(precise, 1) and not all(explained)

    def _is_borne_out(self, verdict: Verdict, by_other_rows: bool = False) -> bool:
        """Whether other numbers under the same words match, so that those words change nothing."""
        claim = verdict.claim

        def is_witness(other: Verdict) -> bool:
            if other.status != "verified" or other.reading == verdict.reading:
                return False
            is_in_its_table = by_other_rows and other.claim.position == claim.position
            if other.claim.group == claim.group or is_in_its_table:
                return other.claim.context >= claim.context
            is_alike = other.claim.context == claim.context and isinstance(claim.group, Sentence)
            return is_alike and other.reading.of("") == verdict.reading.of("")

        witnesses = filter(is_witness, self._sections[section_of(claim)])
        return telling_digits(witnesses, claim) >= TELLING_DIGITS

    def _is_another_size(self, verdict: Verdict) -> bool:
        """A competition's unlabelled `test set` is not the rows that the author held out."""
        claim, held = verdict.claim, verdict.recomputed or 0
        is_far = abs(float(claim.number.value) - held) > _FAR_SIZE * held
        is_size = claim.reading.metric == "examples" and "per_class" not in claim.cues
        return is_size and is_far and (claim.position.document, held) in self._sizes

    def _counts_other_rows(self, verdict: Verdict) -> bool:
        """Sizes far from ours, under no split's name, where the predictions are accounted for."""
        claim, section = verdict.claim, self._sections[section_of(verdict.claim)]
        sizes = stated_size(
            [other for other in section if other.claim.group == claim.group]
        ) or stated_size(section)
        if sizes is None or self._is_borne_out(verdict):
            return False
        stated, held = sizes
        is_elsewhere = claim.reading.split is None and bool(self._matching_words)
        return stated >= _EXCERPT * held or (is_elsewhere and abs(stated - held) > _FAR_SIZE * held)


def _models_on_other_rows(verdicts: Sequence[Verdict]) -> set[object]:
    """Where one model's numbers all match, another with other counts was scored on other rows."""
    by_model: dict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.status != "unchecked" and verdict.claim.reading.model:
            by_model[verdict.evidence, verdict.reading.model].append(verdict)
    is_current = any(
        numbers[2:] and all(other.is_accepted for other in numbers) for numbers in by_model.values()
    )
    return {model for model, numbers in by_model.items() if is_current and stated_size(numbers)}


def _is_fully_named(claim: Claim) -> bool:
    is_placed = "over_data_sets" in claim.cues or all(
        reading.evaluation for reading in claim.readings
    )
    return is_placed and "declared" in claim.cues


def _unknown_words(claim: Claim) -> frozenset[str]:
    """A declared model on a declared data set outweighs words that are only near."""
    return frozenset() if _is_fully_named(claim) else claim.context


def _is_revised(claim: Claim, earlier: Claim) -> bool:
    stems = tuple(vocabulary("hints")["revised"])
    return any(word.startswith(stems) for word in claim.context - earlier.context)
