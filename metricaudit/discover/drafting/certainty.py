"""Whether a guess is sure enough for a number to be called wrong by it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from metricaudit.claims.context.scope import HELD_OUT, OURS
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.evaluations import name_by_place
from metricaudit.discover.drafting.report_names import is_version_of
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.inference.reproduced_numbers import (
    are_beyond_chance,
    distinct,
    is_telling,
)
from metricaudit.discover.names import says, words_of
from metricaudit.tasks import task_with

_LEAST_SHARE = 0.25  # with fewer right, the report is mostly about runs that left no file
_MOST_SETS_TOLD_APART = 3
_SEVERAL_SETS = "the files hold several test sets, and the report does not name them as they do"


@dataclass
class Preview:
    """The reports' numbers, read before the models are known, and only if a file is in doubt."""

    folder: Source
    given: Sequence[Source]
    files: Sequence[Source]

    @cached_property
    def _reports(self) -> Reports:
        draft = Draft(self.folder)
        reports = Reports(draft)
        draft.reports = list(self.given) or reports.among(self.files)
        return reports

    def is_given_by(self, entry: EntryDraft) -> bool:
        """Among many files and many numbers, one match is chance however long."""
        if says(words_of(entry.file), "partial", section="files"):
            return False
        return distinct(self._reports.given_by(entry)) > 1


def leave_out_other_versions(evaluation: EvaluationDraft, draft: Draft, reports: Reports) -> None:
    """Further files of a model that the report names, if it gives no number of theirs."""
    named = [entry for entry in evaluation.entries if reports.names(entry)]
    explained = {claim for entry in named for claim in reports.given_by(entry)}
    entries = list(evaluation.entries)
    for entry in (entry for entry in entries if entry not in named):
        kept = next((other for other in named if is_version_of(entry, other)), None)
        is_wanted = entry.is_given or entry.is_baseline or "model" in entry.columns
        if kept and not is_wanted and explained.issuperset(reports.given_by(entry)):
            evaluation.entries.remove(entry)
            name = name_by_place(entry, entries) if entry.file == kept.file else entry.file
            draft.left_out[name] = f"the report seems to be about `{kept.model}` in {kept.file}"


def leave_out_unreported_texts(draft: Draft, reports: Reports) -> None:
    """Any two files of as many lines could be answers and references, so the report must say so."""
    of_labels = task_with(picks_top_class=True)
    metrics = {claim.reading.metric for claim in reports.claims}
    for evaluation in [one for one in draft.evaluations if one.traits.has_texts]:
        own = (key for key in metrics if not of_labels.has_metric(key))
        is_reported = any(map(evaluation.traits.has_metric, own)) or _given_by(evaluation, reports)
        if not is_reported and all(one.doubts and not one.is_given for one in evaluation.entries):
            draft.evaluations.remove(evaluation)


def leave_out_bystanders(draft: Draft, reports: Reports) -> None:
    """Test sets that the report neither names nor gives a number of, beside a likelier one."""
    if len(draft.evaluations) < 2:
        return
    fitting = [evaluation for evaluation in draft.evaluations if _given_by(evaluation, reports)]
    if not any(are_beyond_chance(_given_by(evaluation, reports)) for evaluation in fitting):
        fitting = list(filter(_has_predictions_file, draft.evaluations))
    held = {entry.model for evaluation in fitting for entry in evaluation.entries}
    for evaluation in [other for other in draft.evaluations if other not in fitting]:
        entries = evaluation.entries
        has_own_model = any(reports.names(entry) and entry.model not in held for entry in entries)
        is_wanted = any(entry.is_given for entry in entries) or _is_named(evaluation, reports)
        if not has_own_model and not is_wanted and _shares_task(evaluation, fitting):
            draft.evaluations.remove(evaluation)
            why = "the report gives no result of this test set"
            draft.left_out |= {entry.file: why for entry in entries}
    first, *others = draft.evaluations
    if not (others or first.traits.has_stored_scores or first.primary):  # or else a table needs it
        first.name = None


def doubt_about(evaluation: EvaluationDraft, draft: Draft, reports: Reports) -> str | None:
    """Why a number that differs may still be right, or None if the guess is sure."""
    if lasting := _lasting_reason(evaluation, draft, reports):
        return lasting
    reason = next(_reasons(evaluation, draft, reports), None)
    return None if reason and _is_borne_out(evaluation, draft, reports) else reason


def _lasting_reason(evaluation: EvaluationDraft, draft: Draft, reports: Reports) -> str | None:
    """One that stands although other numbers of the report match."""
    if reports.are_notebooks:
        return "a notebook often shows other runs than the one that was saved"
    if reports.are_saved_output and draft.reports[1:]:
        return "each file of saved output may be of another model or run"
    alike = [one for one in draft.evaluations if _shares_task(evaluation, [one])]
    if len(alike) > _MOST_SETS_TOLD_APART and not _is_named(evaluation, reports):
        return _SEVERAL_SETS
    held_out = [entry for entry in evaluation.entries if entry.split in (None, evaluation.split)]
    is_uneven = len({entry.test_set for entry in held_out}) > 1
    if is_uneven and not all(map(reports.given_by, held_out)):
        return "the files hold different examples, and the report may score those they share"
    return None


def _reasons(evaluation: EvaluationDraft, draft: Draft, reports: Reports) -> Iterator[str]:
    entries = evaluation.entries
    yield from (doubt for entry in entries for doubt in entry.doubts)
    if all(entry.is_baseline for entry in entries):
        yield "the only predictions seem to be a baseline's"
    if "split" in evaluation.doubts:
        yield evaluation.doubts["split"]
    others = [other for other in draft.evaluations if other is not evaluation]
    if _shares_task(evaluation, others) and not _is_named(evaluation, reports):
        taken = {entry.model for other in others for entry in other.entries}
        if any(entry.model in taken or not reports.names(entry) for entry in entries):
            yield _SEVERAL_SETS
    if unnamed := _mistakable(entries, reports):
        files = listed((entry.file for entry in unnamed), most=2)
        yield f"the report does not show which model is in {files}"
    for name, entry in draft.spare.items():
        is_alike = entry.traits.has_unit == evaluation.traits.has_unit
        if is_alike and not says(words_of(name), "partial", section="files"):
            yield f"the report may be about {name}, which was left out"


def _mistakable(entries: list[EntryDraft], reports: Reports) -> list[EntryDraft]:
    """The files that the report does not name, where that could set a number against the wrong one.

    A number of an unknown model is doubted anyway, but one of no model may be of none of them.
    """
    own = [entry for entry in entries if not entry.is_baseline]
    named = [entry for entry in own if reports.names(entry)]
    unnamed = [entry for entry in own if entry not in named]
    if named:
        return [entry for entry in unnamed if any(is_version_of(entry, other) for other in named)]
    return unnamed if len(reports.other_models) > 1 or len(unnamed) > 1 else []


def _is_borne_out(evaluation: EvaluationDraft, draft: Draft, reports: Reports) -> bool:
    """A wrong guess does not give several of the report's numbers to three digits."""
    given = _given_by(evaluation, reports)
    explained = {claim for other in draft.evaluations for claim in _given_by(other, reports)}
    entries = evaluation.entries
    models = {None, OURS, *(name for entry in entries for name in (entry.model, entry.alias))}
    failing = [
        claim
        for claim in filter(is_telling, reports.claims)
        if claim not in explained and claim.doubt.grade == Grade.FIRM
        if claim.reading.model in models and _is_of_split(claim, evaluation)
        if evaluation.traits.has_metric(claim.reading.metric)
    ]
    right = distinct(given)
    return are_beyond_chance(given) and right >= _LEAST_SHARE * (right + distinct(failing))


def _given_by(evaluation: EvaluationDraft, reports: Reports) -> list[Claim]:
    claims = (claim for entry in evaluation.entries for claim in reports.given_by(entry))
    return [claim for claim in claims if _is_of_split(claim, evaluation)]


def _has_predictions_file(evaluation: EvaluationDraft) -> bool:
    names = (PurePath(entry.file).stem for entry in evaluation.entries)
    return any(says(words_of(name), "prediction") for name in names)


def _is_of_split(claim: Claim, evaluation: EvaluationDraft) -> bool:
    return claim.reading.split in (None, HELD_OUT, evaluation.split)


def _is_named(evaluation: EvaluationDraft, reports: Reports) -> bool:
    return any(claim.reading.evaluation == evaluation.name for claim in reports.claims)


def _shares_task(evaluation: EvaluationDraft, others: list[EvaluationDraft]) -> bool:
    return any(other.traits.has_unit == evaluation.traits.has_unit for other in others)
