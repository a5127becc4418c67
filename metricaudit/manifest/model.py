from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from metricaudit.core.location import Location
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.core.source import Source

MANIFEST_NAMES = ("metricaudit.yaml", "metricaudit.yml")
TRIVIAL_BASELINES = ("majority", "mean", "median")
SCORES = "scores"  # the role under `columns` that maps the names of metrics to columns

# Role to the columns that play it: one, a list, or a map from class to column.
Columns = Mapping[str, str | list[str] | dict[str, str]]


@dataclass(frozen=True)
class Threshold:
    value: float | dict[str, float] | None = None
    printed: Printed | None = None
    no_scores: bool = False
    chosen_on: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Entry:
    """Where one model's predictions on one split are."""

    files: tuple[str, ...]
    location: Location
    model: str | None = None
    aliases: tuple[str, ...] = ()
    split: str = "test"
    columns: Columns = field(default_factory=dict)
    truth_files: tuple[str, ...] = ()
    threshold: Threshold = Threshold()
    missing: str | None = None
    sheet: str | None = None
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # column: values to keep
    values: Mapping[str, float] = field(default_factory=dict)  # what a stored score stands for


@dataclass(frozen=True)
class LogEntry:
    """Where logged metrics are, and what the manifest says that they are of."""

    files: tuple[str, ...]
    location: Location
    model: str | None = None
    split: str | None = None
    evaluation: str | None = None


@dataclass(frozen=True)
class Primary:
    reading: Reading
    name: str | None = None
    reason: str | None = None
    decided: str | None = None


@dataclass(frozen=True)
class Split:
    name: str = "test"
    method: str | None = None
    uses: int | None = None
    seed: str | None = None
    prevalence: float | None = None
    train: Entry | None = None


@dataclass(frozen=True)
class Baseline:
    name: str
    published: bool = False
    source: str | None = None


@dataclass(frozen=True)
class DeclaredClaim:
    reading: Reading
    number: Printed
    location: Location


@dataclass(frozen=True)
class Pin:
    text: str
    reading: Reading
    location: Location


@dataclass(frozen=True)
class Waiver:
    rule: str
    reason: str
    location: Location
    text: str | None = None


@dataclass(frozen=True)
class RuleSetting:
    location: Location
    severity: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Policy:
    rules: Mapping[str, RuleSetting] = field(default_factory=dict)
    allow_waivers: bool = True


@dataclass(frozen=True)
class Evaluation:
    """One task on one data set, with the manifest's defaults filled in."""

    task: str | None  # None where there are logs and no predictions
    places: Mapping[str, Location]
    name: str | None = None
    aliases: tuple[str, ...] = ()
    positive: str | None = None
    classes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    primary: Primary | None = None
    threshold: Threshold = Threshold()
    split: Split = Split()
    baseline: Baseline | None = None
    costly_error: str | None = None
    review_capacity: int | None = None
    protocol: str = "coco"
    iou_type: str = "bbox"
    entries: tuple[Entry, ...] = ()
    reports: tuple[str, ...] = ()
    claims: tuple[DeclaredClaim, ...] = ()
    logs: tuple[LogEntry, ...] = ()
    doubt: str | None = None  # why a guess at its predictions may be wrong
    guessed: bool = False  # neither a manifest nor `save` declared it

    @property
    def score_names(self) -> list[str]:
        declared = (entry.columns.get(SCORES, ()) for entry in self.entries)
        lists = ([names] if isinstance(names, str) else names for names in declared)
        return list(dict.fromkeys(name for names in lists for name in names))

    def where(self, key: str) -> Location:
        """The place of a key, or of the evaluation where the key is left out."""
        return self.places.get(key, self.places[""])


@dataclass(frozen=True)
class Manifest:
    source: Source
    text: str
    evaluations: tuple[Evaluation, ...]
    metric_aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    rules: Mapping[str, RuleSetting] = field(default_factory=dict)
    extends: Policy = Policy()
    extends_file: Source | None = None
    guessed: bool = False

    @property
    def folder(self) -> Source:
        return self.source.parent
