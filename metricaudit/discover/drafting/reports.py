"""Which files of a project are its reports, and what they state."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from metricaudit.claims.context.scope import BASELINE, OURS, RIVAL
from metricaudit.claims.doubts import Grade
from metricaudit.claims.extract import read_statements
from metricaudit.claims.lexing.lexicon import Lexicon, bare_model_key
from metricaudit.claims.statements import Claim, Comparison, Fact, Statements
from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.discover.draft import Draft, EntryDraft
from metricaudit.discover.inference.reproduced_numbers import (
    Reproduced,
    distinct,
    is_telling,
    near_to,
    reproduced_by,
)
from metricaudit.discover.names import is_listed, listed_words, says, words_of
from metricaudit.discover.project_files import relative_name, stem_words
from metricaudit.documents.model import Document, Heading
from metricaudit.documents.read import HTML, LATEX, MARKDOWN, TABLES, read_document
from metricaudit.evidence.logs.words import names_metric
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.manifest.score_names import label_spellings, score_reading, sole_metric
from metricaudit.metrics.registry import metric_of
from metricaudit.tasks import TASKS

_FEWEST_IN_NOTES = 4
_MAY_BE_ANOTHERS = "it may not be your report. Add it under `reports` if it is"
# A source stands before what is exported from it.
_WRITTEN = (*MARKDOWN, *LATEX, ".rst", ".docx", ".pptx", ".pdf")
_WORKING = (".ipynb", *HTML)
_PRINTED = (".txt", *TABLES)
_PRINTED_BYTES = limits.MB // 20


class Reports:
    """Reads each report once, knowing the names of the models."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        entries = [entry for evaluation in draft.evaluations for entry in evaluation.entries]
        models = [entry.model or data.model for entry in entries for data in entry.sets]
        named = [evaluation for evaluation in draft.evaluations if evaluation.name]
        of_scores = [evaluation for evaluation in draft.evaluations if evaluation.score_names]
        tasks = {entry.task for entry in entries}
        self._lexicon = Lexicon(
            models=dict.fromkeys(models, ()),
            evaluations={str(evaluation.name): evaluation.aliases for evaluation in named},
            classes={
                label: label_spellings(label) for one in of_scores for label in one.sets[0].classes
            },
            primaries={one.name: it for one in of_scores for it in sole_metric(one.score_names)}
            | {one.name: Reading(one.primary["metric"]) for one in named if one.primary},
            scores={name: score_reading(name) for one in of_scores for name in one.score_names},
            task=tasks.pop() if len(tasks) == 1 else None,
        )
        self._entries = entries
        self._matches: dict[EntryDraft, list[Reproduced]] = {}
        self._logged_by: dict[EntryDraft, list[Claim]] = {}
        self.are_notebooks = False  # and were found, not named
        self.are_saved_output = False
        self._statements: dict[Source, Statements | None] = {}
        self._documents: dict[Source, Document] = {}
        self._included: set[Source] = set()

    def among(self, files: Sequence[Source]) -> list[Source]:
        """What was written for readers; failing that notebooks, and failing those saved output."""
        files = [file for file in files if not _is_other_document(file)]
        written = _without_exports([file for file in files if file.suffix in _WRITTEN])
        written = self._without_library(written)
        working = [file for file in files if file.suffix in _WORKING]
        printed = [file for file in files if file.suffix in _PRINTED and _is_saved_output(file)]
        if reports := self._with_results(written):
            for file in working:
                if file.suffix == ".ipynb":
                    self._leave_out(file, "notebooks often show earlier runs")
            return reports
        if reports := self._with_results(working):
            self.are_notebooks = any(file.suffix == ".ipynb" for file in reports)
            return reports
        # With no predictions a log is evidence for the prose, unless there is none.
        if (written or working) and not self._draft.evaluations:
            printed = [file for file in printed if file not in self._draft.logs]
        if reports := self._with_results(printed):
            self.are_saved_output = True
            return reports
        without_results = [file for file in written or working if file not in self._included]
        return (
            list(filter(_is_titled, without_results))[: limits.GUESSED_REPORTS]
            or without_results[:1]
        )

    def task(self) -> str:
        """The task that has most of the reported metrics."""
        readings = [claim.reading for claim in self.claims]
        # Two classes have nearly every metric that more have, so they need a sign of their own.
        has_two_classes = any(
            metric_of(reading).is_area or reading.metric == "specificity" for reading in readings
        )
        votes = {
            name: sum(reading.metric in task.metrics for reading in readings)
            for name, task in TASKS.items()
            if not (task.has_label_sets or task.has_queries)
            and (has_two_classes or not task.has_positive_class)
        }
        return max(votes, key=lambda name: votes[name])

    def matches(self, entry: EntryDraft) -> list[Reproduced]:
        if entry not in self._matches:
            stated = self.thresholds[0] if len(set(self.thresholds)) == 1 else None
            self._matches[entry] = reproduced_by(entry, self.claims, stated)
        return self._matches[entry]

    def given_by(self, entry: EntryDraft) -> list[Claim]:
        """The numbers that a file's predictions give."""
        return [match.claim for match in self.matches(entry)]

    def logged_by(self, entry: EntryDraft) -> list[Claim]:
        """The numbers that it gives in the saved tables of metrics, which do not go stale."""
        if entry not in self._logged_by:
            matches = reproduced_by(entry, self._logged, None)
            self._logged_by[entry] = [match.claim for match in matches]
        return self._logged_by[entry]

    @cached_property
    def _logged(self) -> list[Claim]:
        tables = [log for log in self._draft.logs if log.suffix in TABLES and _is_saved_output(log)]
        read = filter(None, map(self._read, tables[: limits.GUESSED_REPORTS]))
        return self._recomputable(claim for statements in read for claim in statements.claims)

    def names(self, entry: EntryDraft) -> bool:
        """Whether some result is said to be this model's."""
        return not self.models.keys().isdisjoint((entry.model, entry.alias))

    @cached_property
    def models(self) -> dict[str, None]:
        """Those that have results, in their order. `ours` and `baseline` name none."""
        results = (claim for claim in self.claims if claim.doubt.grade < Grade.FOREIGN)
        names = (claim.reading.model for claim in results)
        roles = {OURS, RIVAL, BASELINE, *TRIVIAL_BASELINES}.difference(self._lexicon.models)
        return dict.fromkeys(name for name in names if name and name not in roles)

    @property
    def other_models(self) -> list[str]:
        """The names that no file has yet."""
        taken = {name for entry in self._entries for name in (entry.model, entry.alias)}
        keys = {bare_model_key(name) for name in (*taken, *self._lexicon.models) if name}
        free = grouped(self.models, bare_model_key)
        return [names[0] for key, names in free.items() if key not in keys]

    @property
    def chosen_model(self) -> str | None:
        """The one that is called the best or the final model, if only one is."""
        # Only a model that is declared is read as the winner of a comparison.
        lexicon = Lexicon(models=dict.fromkeys([*self.other_models, *self._lexicon.models], ()))
        documents = filter(None, map(self._documents.get, self._draft.reports))
        said = (one for text in documents for one in read_statements(text, lexicon).comparisons)
        names = {comparison.winner for comparison in said if comparison.loser is None}
        names |= {str(claim.reading.model) for claim in self.claims if "chosen" in claim.cues}
        names &= self.models.keys()
        return names.pop() if len(names) == 1 else None

    def variants_beside(self, fact: Fact) -> set[str | None]:
        """The averages that a fact's paragraph gives to its metrics."""
        return {
            definition.reading.variant
            for report in self._chosen
            for definition in report.definitions
            if definition.position == fact.position and definition.is_sure
            if any(name.metric == definition.reading.metric for name in fact.metrics)
        }

    @property
    def titles(self) -> list[str]:
        read = filter(self._read, self._draft.reports)
        firsts = (block for file in read for block in self._documents[file].blocks[:1])
        return [block.text.value for block in firsts if isinstance(block, Heading)]

    def stating(self, fact: str) -> list[Fact]:
        return [found for report in self._chosen for found in report.stating(fact)]

    @cached_property
    def claims(self) -> list[Claim]:
        return self._recomputable(claim for report in self._chosen for claim in report.claims)

    @property
    def results(self) -> list[Claim]:
        """In any metric."""
        return [claim for one in self._chosen for claim in one.claims if claim.kind == "metric"]

    @property
    def thresholds(self) -> list[float]:
        return [threshold for report in self._chosen for threshold in report.thresholds]

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for report in self._chosen for comparison in report.comparisons]

    @property
    def _chosen(self) -> list[Statements]:
        return list(filter(None, map(self._read, self._draft.reports)))

    def _without_library(self, files: list[Source]) -> list[Source]:
        """A heap of PDFs beside a report is its reading list, which would take minutes to open."""
        pdfs = [file for file in _drafts_and_others_papers(files) if file.suffix == ".pdf"]
        library = pdfs if len(pdfs) > limits.GUESSED_PDFS else []
        for file in library:
            self._leave_out(file, _MAY_BE_ANOTHERS)
        return [file for file in files if file not in library]

    def _with_results(self, files: list[Source]) -> list[Source]:
        ranked = sorted(files, key=lambda file: (not _is_titled(file), len(file.path.parts)))
        stating = list(filter(self._states_results, ranked[: limits.GUESSED_REPORTS]))
        if len(ranked) > limits.GUESSED_REPORTS:
            self._leave_out(
                ranked[limits.GUESSED_REPORTS],
                f"only {limits.GUESSED_REPORTS} reports are looked at",
            )
        reports = [file for file in stating if file not in self._included]
        notes = _drafts_and_others_papers(reports)
        doubtful = [file for file in notes if not self._fits(file)]
        for file in doubtful:
            self._leave_out(file, _MAY_BE_ANOTHERS)
        reports = [file for file in reports if file not in doubtful]
        apart = [file for file in reports[1:] if self._is_about_other_work(file)]
        if not apart or not any(map(self._given_in, reports)):
            return reports
        for file in apart:
            self._leave_out(file, "its numbers are far from those that the predictions give")
        return [file for file in reports if file not in apart]

    def _fits(self, file: Source) -> bool:
        """Whether the predictions give most of its numbers, so that it is a report on them."""
        if self._draft.logs and not self._entries and file.suffix in MARKDOWN:
            # Notes that are out of date match no log, and draw warnings at most.
            grades = [claim.doubt.grade for claim in self._claims_in(file)]
            return sum(grade < Grade.FOREIGN for grade in grades) >= _FEWEST_IN_NOTES
        given = self._given_in(file)
        return given > 1 and 2 * given >= distinct(filter(is_telling, self._claims_in(file)))

    def _is_about_other_work(self, file: Source) -> bool:
        """A stale number is near the right one. One about a server or another target is not."""
        own = {None, OURS, *self._lexicon.models}
        claims = [claim for claim in self._claims_in(file) if claim.reading.model in own]
        near = {claim for entry in self._entries for claim in near_to(entry, claims)}
        return 2 * len(near) < len(claims) and not self._given_in(file)

    def _given_in(self, file: Source) -> int:
        claims = self._claims_in(file)
        found = (match for entry in self._entries for match in reproduced_by(entry, claims, None))
        return distinct(match.claim for match in found)

    def _claims_in(self, file: Source) -> list[Claim]:
        statements = self._read(file)
        return self._recomputable(statements.claims if statements else ())

    def _recomputable(self, claims: Iterable[Claim]) -> list[Claim]:
        tasks = {entry.traits for entry in self._entries}
        return [
            claim
            for claim in claims
            if claim.kind == "metric"
            if metric_of(claim.reading).needs
            or any(task.has_metric(claim.reading.metric) for task in tasks)
        ]

    def _states_results(self, file: Source) -> bool:
        statements = self._read(file)
        if statements is None:
            return file.suffix in _WRITTEN and _is_titled(file)
        return any(claim.kind == "metric" for claim in statements.claims)

    def _read(self, file: Source) -> Statements | None:
        if file not in self._statements:
            self._statements[file] = None
            with suppress(AuditError):
                document = self._documents[file] = read_document(file)
                self._included.update(set(document.included) - {file})
                self._statements[file] = read_statements(document, self._lexicon)
        return self._statements[file]

    def _leave_out(self, file: Source, why: str) -> None:
        self._draft.left_out[relative_name(file, self._draft.folder)] = why


def _without_exports(files: list[Source]) -> list[Source]:
    """Of `report.tex` and `report.pdf`, only the first."""
    sources = {
        min(forms, key=lambda file: _WRITTEN.index(file.suffix))
        for forms in grouped(files, lambda file: file.path.with_suffix("")).values()
    }
    return [file for file in files if file in sources]


def _drafts_and_others_papers(files: list[Source]) -> list[Source]:
    """Beside a report that says what it is, notes are drafts and PDFs are others' papers."""
    titled = [file for file in files if _is_titled(file) or _is_in_report_folder(file)]
    if not titled:
        return []
    notes = [file for file in files if file not in titled and file.suffix in MARKDOWN]
    pdfs = [file for file in files if file not in titled and file.suffix == ".pdf"]
    is_the_report = len(pdfs) == 1 and all(file.path.stem.casefold() == "readme" for file in titled)
    return notes if is_the_report else notes + pdfs


def _is_titled(file: Source) -> bool:
    return says(stem_words(file), "report", section="files")


def _is_in_report_folder(file: Source) -> bool:
    return any(is_listed(name, "files", "report_folder") for name in file.path.parts[-3:-1])


def _is_other_document(file: Source) -> bool:
    words = stem_words(file)
    is_picture = says((*words, *words_of(file.path.parent.name)), "picture", section="files")
    return says(words, "not_report", section="files") or (is_picture and file.suffix == ".pdf")


def _is_saved_output(file: Source) -> bool:
    stem = file.path.stem.casefold()
    with suppress(AuditError):
        is_named = any(part in stem for part in listed_words("files", "saved_output"))
        is_named = is_named or (file.suffix == ".txt" and any(map(names_metric, stem_words(file))))
        return is_named and file.size() <= _PRINTED_BYTES
    return False
