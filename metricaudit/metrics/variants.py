"""The ways of scoring that go by one metric's name, such as BLEU under each tokeniser.

Metrics that share a table are scored alike in one report. The first entry is the default.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from metricaudit.core.reading import SCORING, Reading
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.sets import PredictionSet

Settings = TypeVar("Settings")


@dataclass(frozen=True, eq=False)
class Variant(Generic[Settings]):
    name: str  # stands in brackets after the metric's name, and in locks
    settings: Settings
    # A rare variant is computed only for a number that the usual ones cannot account for.
    is_usual_for: Callable[[PredictionSet], bool] = lambda data: True


def rare(data: PredictionSet) -> bool:
    return False


def settings_of(table: Sequence[Variant[Settings]], reading: Reading) -> Settings:
    name = reading.param(SCORING) or table[0].name
    for variant in table:
        if variant.name == name:
            return variant.settings
    raise NoValue(f"there is no scoring `{name}`")
