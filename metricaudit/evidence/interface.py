"""All that `verify` may ask of evidence.

A kind of evidence must give values. The other questions need rows to answer, and by default have
no answer, so that evidence without rows can leave them out.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metricaudit.core.printed import Span
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.registry import title
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.paired import PairedTest
from metricaudit.predictions.columns import Array
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.tasks import task_of


@dataclass(frozen=True)
class Cause:
    """A mistake or a convention, with the value that it gives."""

    name: str
    description: str  # completes "0.96 is ..."
    value: float
    reading: Reading | None = None
    is_convention: bool = False
    may_be_chance: bool = False  # a number that fits it is too short to show that it follows it


class Series(NamedTuple):
    values: list[float]
    over: str  # such as `5 folds`


class Spread(NamedTuple):
    kind: str  # deviation or standard_error
    name: str
    value: float


class Interval(NamedTuple):
    low: float
    high: float
    method: str


class Matrix(NamedTuple):
    counts: Array  # with the truth in the rows
    classes: Sequence[str]
    in_use: Array  # the places of the classes that have an example or an answer


class Layout(NamedTuple):
    """How the examples are divided, and what had to be guessed about them."""

    has_runs: bool = False
    has_folds: bool = False
    has_groups: bool = False  # a row may be part of something larger, as a window is of a patient
    positive_is_guessed: bool = False


class Evidence(ABC):
    """One evaluation's evidence. A question with no answer raises NoValue with the reason."""

    kind = "predictions"

    def __init__(
        self, evaluation: Evaluation, models: Sequence[str], classes: Sequence[str]
    ) -> None:
        self.evaluation, self.models, self.classes = evaluation, models, classes
        self.traits = task_of(evaluation)
        self.headline = Reading(
            evaluation=evaluation.name, model=next(iter(models), None), split=evaluation.split.name
        )
        self.positive = evaluation.positive
        self.trivial_baseline = next(iter(self.traits.baselines), "")
        self.layout = Layout()
        self.slices: Mapping[str, Sequence[str]] = {}  # each column's values

    @abstractmethod
    def splits(self) -> list[str]: ...

    @abstractmethod
    def value(self, reading: Reading) -> float: ...

    def path(self, reading: Reading) -> str:
        """The file that a reading's value comes from."""
        return next((file for entry in self.evaluation.entries for file in entry.files), "")

    def value_or_none(self, reading: Reading) -> float | None:
        try:
            return self.value(reading)
        except NoValue:
            return None

    # What readings mean here.

    def has_metric(self, reading: Reading) -> bool:
        return self.traits.has_metric(reading.metric)

    def leading(self) -> Reading:
        """The primary metric or, with none declared, a sound one."""
        primary = self.evaluation.primary
        return self.complete(primary.reading if primary else self.traits.usual_primary)

    def complete(self, reading: Reading) -> Reading:
        """The reading with its defaults filled in."""
        return reading.over(self.headline)

    def threshold(self, reading: Reading) -> float | None:
        return None

    def near_readings(self, reading: Reading) -> Iterable[Reading]:
        """What the same words may also mean."""
        return ()

    def other_definition(self, reading: Reading) -> str | None:
        """Why a right number for this reading may differ from our value."""
        return None

    def variants(self, reading: Reading) -> tuple[list[str], list[str]]:
        """The names of a metric's usual variants, the default first, and of its rare ones."""
        table = self.traits.variants.get(reading.metric, ())
        return [variant.name for variant in table], []

    def rough_range(self, reading: Reading) -> tuple[float, float] | None:
        """Where a variant's value lies, if that is far quicker to tell than the value."""
        return None

    def library_noise(self, reading: Reading) -> float:
        """How far from the value the usual library's own answer may be, by chance."""
        return 0

    def class_name(self, label: str) -> str:
        return label

    def class_label(self, name: str) -> str | None:
        return next((label for label in self.classes if label_key(label) == label_key(name)), None)

    def title(self, reading: Reading) -> str:
        return title(reading)

    # Folds, runs and groups.

    def folds(self, reading: Reading) -> list[Reading]:
        return []

    def runs(self, reading: Reading) -> list[Reading]:
        return []

    def series(self, reading: Reading) -> list[Series]:
        """The values that a mean and a spread may be taken over, the usual ones first."""
        return []

    def group_mean(self, reading: Reading) -> float | None:
        return None

    def ranked(self, reading: Reading) -> Mapping[str, float]:
        """The `best`, `median` and `worst` example's score, where each has one."""
        return {}

    def spreads(self, reading: Reading) -> list[Spread]:
        """Over the examples, where each has a score."""
        return []

    # Counts and uncertainty.

    def counts(self, reading: Reading) -> list[list[float]]:
        """For each run, what the words may count, the likeliest first."""
        raise NoValue("there are no rows to count")

    def matrices(self, reading: Reading) -> list[Matrix]:
        """The confusion matrix of each run."""
        raise NoValue("there are no rows to count")

    def intervals(self, reading: Reading, level: float, resample: bool) -> list[Interval]:
        """By each usual method. Without `resample`, only by those that have a formula."""
        return []

    def rival(self, reading: Reading, model: str) -> Reading:
        return reading.but(model=model)

    def paired_test(self, reading: Reading, against: str, test: str | None) -> PairedTest:
        raise NoValue("there are no rows to test")

    # Why a number may differ.

    def conventions(self, reading: Reading, digits: int) -> Iterable[Cause]:
        return ()

    def from_rounded_inputs(self, reading: Reading) -> Iterable[float]:
        return ()

    def within_rounding(self, reading: Reading, printed: Span) -> str | None:
        """Why a value in the span may be right, though ours lies outside it."""
        return None

    def mistakes(self, reading: Reading, stated: Reading, digits: int) -> Iterable[Cause]:
        """The most telling come first. A number with few `digits` is tried against fewer."""
        return ()

    def guesses(self, reading: Reading, digits: int) -> Iterable[Cause]:
        """Rarer mistakes, which are so many that one may fit by chance."""
        return ()

    def implausibility(self, reading: Reading) -> str | None:
        """Why the predictions, as they were read, are hardly those of a trained model."""
        return None
