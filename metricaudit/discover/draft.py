"""What has been guessed about a project, before it is written as a manifest."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from metricaudit.core.source import Source
from metricaudit.discover.names import Words
from metricaudit.manifest.model import SCORES
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import TASKS, task_with
from metricaudit.tasks.task import Task

ColumnNames = dict[str, str | list[str] | dict[str, str]]
Threshold = str | dict[str, str]  # as it would be typed: one, or one per label


class Ask(Protocol):
    def __call__(
        self, question: str, choices: Sequence[str] = (), default: str | None = None
    ) -> str | None:
        """The user's answer, or None if there is nobody to ask or they do not know."""


def ask_nobody(question: str, choices: Sequence[str] = (), default: str | None = None) -> None:
    return None


class Unsure(Exception):
    """A file looks like predictions, but a guess at it could be wrong. The message says why."""


@dataclass(eq=False)
class EntryDraft:
    """One item under `predictions`."""

    task: str
    file: str
    columns: ColumnNames
    # The words of these names that could name its model or its data set.
    path_words: Words
    column_words: Words = ()
    truth_words: Words = ()
    truth_file: str | None = None
    missing: str | None = None
    sheet: str | None = None
    files: Sequence[str] = ()  # where `file` is a glob that would take in others
    split: str | None = None  # None where no name says
    model: str | None = None
    alias: str | None = None  # the report's name for that model
    rival: EntryDraft | None = None  # another file that is named after the same model
    is_given: bool = False  # the user named the file
    is_expected: bool = True  # a name says that it holds predictions
    is_baseline: bool = False
    scored_class: str | None = None  # the class that its one score is named after
    class_names: dict[str, str] = field(default_factory=dict)
    label_pairs: dict[str, str] = field(default_factory=dict)  # without which it cannot be loaded
    possible_slices: dict[str, frozenset[str]] = field(default_factory=dict)  # column: its values
    threshold: Threshold | None = None
    detection: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    objection: str | None = None  # why it is left out, unless the user says to use it
    sets: Sequence[PredictionSet] = ()
    test_set: Hashable = None  # equal for entries that were scored on the same examples

    @property
    def traits(self) -> Task:
        return TASKS[self.task]


@dataclass(eq=False)
class EvaluationDraft:
    task: str
    entries: list[EntryDraft]
    name: str | None = None
    aliases: Sequence[str] = ()
    positive: str | None = None
    likely_positive: str | None = None  # only suggested, in a comment
    class_names: dict[str, str] = field(default_factory=dict)
    threshold: Threshold | None = None
    threshold_reason: str | None = None  # what the guess rests on
    split: str = "test"
    is_official: bool = False
    baseline: str | None = None
    primary: dict[str, str] = field(default_factory=dict)  # as the user or the report names it
    doubts: dict[str, str] = field(default_factory=dict)  # per key, what the user should check
    doubt: str | None = None  # why a number that differs from these predictions may be right
    is_saved: bool = False  # by `metricaudit.save`, so that its files declare what they hold

    @property
    def traits(self) -> Task:
        return TASKS[self.task]

    @property
    def sets(self) -> list[PredictionSet]:
        return [data for entry in self.entries for data in entry.sets]

    @property
    def score_names(self) -> list[str]:
        names = (name for entry in self.entries for name in entry.columns.get(SCORES, ()))
        return list(dict.fromkeys(names))


@dataclass
class Draft:
    folder: Source
    evaluations: list[EvaluationDraft] = field(default_factory=list)
    reports: list[Source] = field(default_factory=list)
    logs: list[Source] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # file: why
    skipped_logs: dict[str, str] = field(default_factory=dict)
    spare: dict[str, EntryDraft] = field(default_factory=dict)  # for files that are left out
    # Guessed from the reports' metrics, for a project with no predictions.
    reported_task: str = task_with(has_positive_class=True).name


def first_held_out(sets: Sequence[PredictionSet]) -> PredictionSet:
    """The first set that is not training data, if there is one."""
    return next((data for data in sets if data.split != "train"), sets[0])
