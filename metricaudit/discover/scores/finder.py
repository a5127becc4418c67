"""A project's per-example scores as evaluations, each file loaded once before it is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from metricaudit.claims.statements import Claim
from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.reading import MEAN_SCORE, OTHER
from metricaudit.core.source import Source
from metricaudit.discover.draft import Draft, EvaluationDraft
from metricaudit.discover.drafting.entries import load_entry, reason_of
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.inference.reproduced_numbers import are_beyond_chance
from metricaudit.discover.inference.sheets import Sheet
from metricaudit.discover.project_files import relative_name
from metricaudit.discover.scores.benchmarks import benchmarks_of
from metricaudit.discover.scores.files import (
    ScoreFile,
    harness_runs,
    is_of_a_harness,
    of_a_harness,
    of_a_table,
)
from metricaudit.discover.scores.report_names import hits, name_as_reported
from metricaudit.metrics.estimators.stored_columns import holds


class ScoreFinder:
    def __init__(self, draft: Draft, files: Sequence[Source], given: Sequence[Source]) -> None:
        self._draft, self._folder, self._files, self._given = draft, draft.folder, files, given
        self.files = set(filter(is_of_a_harness, {*files, *given}))  # that nothing else should take

    def add_evaluations(self, sheets: Sequence[Sheet], reports: Sequence[Source]) -> None:
        found = list(self._found(sheets))
        if not found:
            return
        claims = self._claims(benchmarks_of([_copy(file) for file in found]), reports)
        found = [file for file in found if self._is_wanted(file, claims)]
        self.files.update(source for file in found for source in file.sources)
        self._take_over({file.entry.file for file in found})
        evaluations = benchmarks_of(found)
        name_as_reported(evaluations, claims)
        self._draft.evaluations += evaluations
        if len(self._draft.evaluations) > 1:
            for evaluation in self._draft.evaluations:
                evaluation.name = evaluation.name or evaluation.task

    def _found(self, sheets: Sequence[Sheet]) -> Iterator[ScoreFile]:
        of_harness = [file for file in self._given or self._files if file in self.files]
        runs = harness_runs(of_harness)
        for benchmark, sources in runs[: limits.GUESSED_TABLES]:
            yield from self._loaded(sources[0], partial(of_a_harness, benchmark, sources), True)
        if runs[limits.GUESSED_TABLES :]:
            name = relative_name(runs[limits.GUESSED_TABLES][1][0], self._folder)
            self._draft.left_out[f"{name} and later"] = (
                f"only {limits.GUESSED_TABLES} runs are looked at"
            )
        for sheet in sheets:
            if sheet.is_cheap and (sheet.is_given or not self._given):
                yield from self._loaded(sheet.source, partial(of_a_table, sheet), False)

    def _loaded(
        self, source: Source, guess: Callable[[Source], ScoreFile | None], is_sure: bool
    ) -> Iterator[ScoreFile]:
        try:
            if file := guess(self._folder):
                load_entry(file.entry, self._folder)
                file.entry.is_given = source in self._given
                yield file
        except AuditError as error:
            if is_sure and source in self._given:
                raise
            if is_sure:
                self._draft.left_out[relative_name(source, self._folder)] = reason_of(error)

    def _claims(self, evaluations: list[EvaluationDraft], given: Sequence[Source]) -> list[Claim]:
        draft = Draft(self._folder, evaluations)
        reports = Reports(draft)
        draft.reports = list(given) or reports.among(
            [f for f in self._files if f not in self.files]
        )
        return reports.results

    def _is_wanted(self, file: ScoreFile, claims: Sequence[Claim]) -> bool:
        """A table that could be something else must give the report's numbers."""
        entry = file.entry
        if file.sources[0] in self.files:
            return True
        others = [other for one in self._draft.evaluations for other in one.entries]
        is_taken = any(entry.file in (other.file, other.truth_file) for other in others)
        matches = [
            claim
            for claim, reading in hits(entry, claims)
            if claim.reading.metric in (OTHER, MEAN_SCORE) or holds(entry.sets[0], claim.reading)
            # Predictions give their accuracy too, and much else.
            if not (is_taken and any(other.traits.has_metric(reading.metric) for other in others))
        ]
        if are_beyond_chance(matches):
            return True
        entry.doubts.append(f"is each row of {entry.file} an example that the report is about?")
        return (file.is_evident and not others) or (entry.is_given and not is_taken)

    def _take_over(self, names: set[str]) -> None:
        """From the guess that they hold predictions, as a column `true_voxels` suggests."""
        draft = self._draft
        for evaluation in draft.evaluations:
            evaluation.entries = [entry for entry in evaluation.entries if entry.file not in names]
        draft.evaluations = [evaluation for evaluation in draft.evaluations if evaluation.entries]
        for name in names:
            draft.left_out.pop(name, None)
            draft.spare.pop(name, None)


def _copy(file: ScoreFile) -> ScoreFile:
    return replace(file, entry=replace(file.entry, doubts=[]))
