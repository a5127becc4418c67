"""Which files of a project are its reports, and which model they put first."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from metricaudit.claims.extract import read_statements
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.statements import Claim, Statements
from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, Draft, EvaluationDraft
from metricaudit.discover.names import is_listed, says, words_of
from metricaudit.discover.project_files import relative_name, stem_words
from metricaudit.documents.read import HTML, LATEX, MARKDOWN, TABLES, read_document
from metricaudit.metrics.registry import METRICS
from metricaudit.predictions.roles import column_names

MOST_READ = 30
# A source stands before what is exported from it.
_WRITTEN = (*MARKDOWN, *LATEX, ".rst", ".docx", ".pptx", ".pdf")
_WORKING = (".ipynb", *HTML)
_PRINTED = (".txt", *TABLES)
_PRINTED_BYTES = limits.MB // 20
_BINARY_METRICS = ("roc_auc", "pr_auc", "specificity")
_METRIC_FILES = ("metric", "score", "result", "eval", "report", "performance", "comparison")


class Reports:
    """Reads each report once, knowing the names of the models."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        models = {name: () for own in draft.evaluations for name in _models(own)}
        self._lexicon = Lexicon(METRICS, models=models)
        self._statements: dict[Source, Statements | None] = {}
        self._included: set[Source] = set()

    def among(self, files: Sequence[Source]) -> list[Source]:
        """What was written for readers; failing that notebooks, and failing those saved output."""
        own = [file for file in files if not _is_other_document(file)]
        written = self._distinct([file for file in own if file.suffix in _WRITTEN])
        working = [file for file in own if file.suffix in _WORKING]
        printed = [file for file in own if file.suffix in _PRINTED and _is_saved_output(file)]
        for tier in (written, working, printed):
            ranked = sorted(tier, key=lambda file: (not _is_titled(file), len(file.path.parts)))
            stating = [file for file in ranked[:MOST_READ] if self._states_results(file)]
            for file in ranked[MOST_READ : MOST_READ + 1]:
                self._leave_out(file, f"only {MOST_READ} reports are looked at")
            if found := self._authors_own([f for f in stating if f not in self._included]):
                for file in working if tier is written else ():
                    if file.suffix == ".ipynb":
                        self._leave_out(file, "notebooks often show earlier runs")
                return found
        unread = [file for file in written or working if file not in self._included]
        return [file for file in unread if _is_titled(file)][:MOST_READ] or unread[:1]

    def task(self) -> str:
        """The task that most of the reported metrics belong to."""
        named = [
            METRICS[own.reading.metric] for own in self.claims if own.reading.metric in METRICS
        ]
        votes = Counter(task for metric in named for task in metric.tasks)
        is_binary = any(own.reading.metric in _BINARY_METRICS for own in self.claims)
        return max(
            ["binary"] * is_binary + ["multiclass", "regression", "detection"],
            key=votes.__getitem__,
        )

    def add_slices(self, evaluation: EvaluationDraft) -> None:
        """Declare a column whose values stand beside reported numbers, two of them or more."""
        if not any(entry.groupings for entry in evaluation.entries):
            return
        words = {word.casefold() for claim in self.claims for word in claim.context}
        for entry in evaluation.entries:
            if slices := [name for name, own in entry.groupings.items() if len(own & words) > 1]:
                declared = column_names(entry.columns, "slices")
                entry.columns["slices"] = list(dict.fromkeys([*declared, *slices]))

    @property
    def _chosen(self) -> list[Statements]:
        return [own for own in map(self._read, self._draft.reports) if own]

    @property
    def claims(self) -> list[Claim]:
        return [claim for own in self._chosen for claim in own.claims if claim.kind == "metric"]

    @property
    def thresholds(self) -> list[float]:
        return [threshold for own in self._chosen for threshold in own.thresholds]

    def put_headline_first(self, evaluation: EvaluationDraft, ask: Ask) -> None:
        names = [own.model for own in evaluation.entries if own.model]
        if len(set(names)) < 2:
            return
        comparisons = (one for own in self._chosen for one in own.comparisons)
        best = Counter(one.winner for one in comparisons if one.loser is None)
        cited = Counter(claim.reading.model for claim in self.claims)
        # Of `epoch1` and `epoch2`, or of two dates, the later is the likelier.
        is_series = (
            len({re.sub("[0-9]", "", name) for name in names}) == 1 and names[0][0].isalpha()
        )
        ranked = sorted(
            dict.fromkeys(names[::-1] if is_series else names),
            key=lambda name: (name == evaluation.baseline, -best[name], -cited[name]),
        )
        answer = ask("Which model are the headline numbers about?", ranked, ranked[0])
        first = answer or ranked[0]
        evaluation.entries.sort(key=lambda entry: entry.model != first)
        if answer is None:
            evaluation.doubts["predictions"] = (
                f"is `{first}` the headline model? A number that names no model is held to it"
            )

    def _distinct(self, files: list[Source]) -> list[Source]:
        first: dict[object, Source] = {}
        for file in sorted(files, key=lambda own: _WRITTEN.index(own.suffix)):
            first.setdefault(file.path.with_suffix(""), file)
        return [file for file in files if file in first.values()]

    def _authors_own(self, files: list[Source]) -> list[Source]:
        """Beside a report that says what it is, notes are drafts and PDFs are others' papers."""
        titled = [own for own in files if _is_titled(own) or _is_in_report_folder(own)]
        others = [own for own in files if own not in titled] if titled else []
        pdfs = [own for own in others if own.suffix == ".pdf"]
        is_the_report = len(pdfs) == 1 and all(o.path.stem.casefold() == "readme" for o in titled)
        doubtful = [own for own in others if own.suffix in MARKDOWN] + pdfs * (not is_the_report)
        for file in doubtful:
            self._leave_out(file, "it may not be your report. Add it under `reports` if it is")
        return [file for file in files if file not in doubtful]

    def _states_results(self, file: Source) -> bool:
        statements = self._read(file)
        if statements is None:
            return file.suffix in _WRITTEN and _is_titled(file)
        return any(claim.kind == "metric" for claim in statements.claims)

    def _read(self, file: Source) -> Statements | None:
        if file not in self._statements:
            self._statements[file] = None
            with suppress(AuditError):
                document = read_document(file)
                self._included.update(own for own in document.included if own != file)
                self._statements[file] = read_statements(document, self._lexicon)
        return self._statements[file]

    def _leave_out(self, file: Source, why: str) -> None:
        self._draft.left_out[relative_name(file, self._draft.folder)] = why


def _models(evaluation: EvaluationDraft) -> list[str]:
    return [own.model or data.model for own in evaluation.entries for data in own.sets]


def _is_titled(file: Source) -> bool:
    return says(stem_words(file), "report", section="files")


def _is_in_report_folder(file: Source) -> bool:
    return any(is_listed(name, "files", "report_folder") for name in file.path.parts[-3:-1])


def _is_other_document(file: Source) -> bool:
    words = stem_words(file)
    is_picture = says((*words, *words_of(file.path.parent.name)), "picture", section="files")
    return says(words, "not_report", section="files") or (is_picture and file.suffix == ".pdf")


def _is_saved_output(file: Source) -> bool:
    with suppress(AuditError):
        is_named = any(word in file.path.stem.casefold() for word in _METRIC_FILES)
        return is_named and file.size() <= _PRINTED_BYTES
    return False
