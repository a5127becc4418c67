"""Whether the results come from data that the model had not seen."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, Finding, NotChecked, about
from metricaudit.checks.leakage.history import ITERATE_ELSEWHERE, was_scored_once
from metricaudit.checks.numbers.logged import validation_figures
from metricaudit.claims.doubts import Grade
from metricaudit.core.phrasing import listed
from metricaudit.evidence.recomputed.evidence import Recomputed, predictions_of
from metricaudit.history.git import NoHistory
from metricaudit.manifest.model import Split
from metricaudit.verify.binding.candidates import Standing, bind
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.verdicts import Verdict

_SEEN = ("train", "validation")
_SCORE_ONCE = "Score the final model once on rows that played no part in training or tuning."


def not_test_set(case: Case) -> Iterator[Finding]:
    # Either the log or the report may be stale.
    yield from (replace(finding, at_most="warning") for finding in validation_figures(case))
    if case.evaluation is None:
        yield from _mislabelled(case)
        yield from _by_the_report_alone(case)
        return
    split = case.evaluation.split
    if split.name in _seen_splits(split):
        message = f"the headline numbers come from the {split.name} split"
        yield Finding(message, case.where("split"), _SCORE_ONCE)
        return
    if (split.uses or 1) > 1:
        message = f"the test set was scored {split.uses} times"
        yield Finding(message, case.where("split"), ITERATE_ELSEWHERE)
    yield from _mislabelled(case)
    with suppress(NoHistory, NotChecked):
        if was_scored_once(case):
            return
    raise Declared(f"the manifest says that the numbers are from the {split.name} split")


def _seen_splits(split: Split) -> tuple[str, ...]:
    """A benchmark's official validation set is held out."""
    return ("train",) if split.method == "official" else _SEEN


def _by_the_report_alone(case: Case) -> Iterator[Finding]:
    case.report()
    readings = (reading for verdict in case.reported for reading in verdict.claim.readings)
    splits = {reading.split for reading in readings}
    # A benchmark's validation set is held out, and so are the folds of a cross-validation.
    is_benchmark = (case.task and case.task.has_boxes) or case.states("official_split")
    seen = {"train"} if is_benchmark or case.states("folds") else set(_SEEN)
    has_test = any(verdict.claim.reading.split == "test" for verdict in case.shared)
    if splits and splits <= seen and not has_test:
        case.require_understood()
        message = f"every result is from {listed(sorted(map(str, splits)))} data"
        yield about(case.reported[0], message, _SCORE_ONCE, rests_on_words=True)
    if splits & {"test", "cv", "held-out"}:
        raise Declared("the report says that its numbers are from held-out data")
    raise NotChecked("the results do not say which data they are from")


def _mislabelled(case: Case) -> Iterator[Finding]:
    for verdict in case.verdicts:
        if _is_unconfirmed_test_result(verdict) and (seen := _matching_split(verdict)):
            message = (
                f"{case.title(verdict.reading)} {verdict.claim.number.text} is given as a test "
                f"result, but matches the {seen} predictions"
            )
            if verdict.status == "mismatch":
                message += f"; on the test set it is {verdict.shown()}"
            help = f"Give the test value, or say that this is the {seen} one."
            yield about(verdict, message, help, cause=seen, is_misstatement=True)


def _is_unconfirmed_test_result(verdict: Verdict) -> bool:
    """Whether this is a test result, by its words, that matches no test predictions."""
    claim, results = verdict.claim, predictions_of(verdict.evidence)
    is_exact = claim.kind == "metric" and claim.relation == "=" and claim.doubt.grade == Grade.FIRM
    if not is_exact or verdict.is_accepted or results is None:
        return False
    if claim.reading.split == "test" and "test" not in results.splits():
        return True
    # An unnamed split and two digits are too little to tell a validation figure from a slip.
    is_telling = claim.reading.split is not None or claim.number.digits >= 3
    return is_telling and verdict.status == "mismatch" and verdict.reading.split == "test"


def _matching_split(verdict: Verdict) -> str | None:
    claim, results = verdict.claim, predictions_of(verdict.evidence)
    assert results is not None
    for split in _seen_splits(results.evaluation.split):
        for candidate in bind([claim.reading.but(split=split)], claim.cues, [Recomputed(results)]):
            if candidate.reading.split != split or candidate.standing > Standing.MEANT:
                continue
            value = results.value_or_none(candidate.reading)
            matches = value is not None and match_claim(claim, value, claim.reading.metric)
            if matches and matches[0].status == "verified":
                return split
    return None
