"""What has been guessed about a project, before it is written as a manifest."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from metricaudit.core.source import Source
from metricaudit.discover.names import Words
from metricaudit.predictions.sets import PredictionSet

ColumnNames = dict[str, str | list[str] | dict[str, str]]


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
    task: str
    file: str
    columns: ColumnNames
    path_words: Words
    column_words: Words = ()
    truth_words: Words = ()
    truth_file: str | None = None
    sheet: str | None = None
    split: str | None = None  # None where no name says
    model: str | None = None
    is_given: bool = False
    is_baseline: bool = False
    scored_class: str | None = None  # the class that its one score is named after
    class_names: dict[str, str] = field(default_factory=dict)
    groupings: dict[str, frozenset[str]] = field(default_factory=dict)  # column: its values
    threshold: str | dict[str, str] | None = None
    detection: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    objection: str | None = None  # why it is left out, unless the user vouches for it
    sets: Sequence[PredictionSet] = ()
    test_set: Hashable = None  # equal for entries that were scored on the same examples


@dataclass
class EvaluationDraft:
    task: str
    entries: list[EntryDraft]
    name: str | None = None
    positive: str | None = None
    class_names: dict[str, str] = field(default_factory=dict)
    threshold: str | dict[str, str] | None = None
    split: str = "test"
    is_official: bool = False
    baseline: str | None = None
    primary: dict[str, str] = field(default_factory=dict)  # only ever the user's own answer
    reasons: dict[str, str] = field(default_factory=dict)  # per key, what its guess rests on
    doubts: dict[str, str] = field(default_factory=dict)  # per key, what the user should check

    @property
    def sets(self) -> list[PredictionSet]:
        return [data for entry in self.entries for data in entry.sets]


@dataclass
class Draft:
    folder: Source
    evaluations: list[EvaluationDraft] = field(default_factory=list)
    reports: list[Source] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # file: why
    spare: dict[str, EntryDraft] = field(default_factory=dict)  # for files that are left out
    reported_task: str = "binary"  # by the reports' metrics, for a project with no predictions

    @property
    def doubts(self) -> list[str]:
        found = [doubt for own in self.evaluations for doubt in own.doubts.values()]
        found += [d for own in self.evaluations for entry in own.entries for d in entry.doubts]
        return list(dict.fromkeys(found))
