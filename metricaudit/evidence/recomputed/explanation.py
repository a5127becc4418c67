"""One row of the tables of conventions and mistakes, and the question that it answers."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import Metric, metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.sets import PredictionSet


@dataclass(frozen=True)
class Question:
    """What would a reading come to, if it were computed in another way?"""

    results: Results
    reading: Reading
    setting: Any = None  # such as a batch size

    @property
    def metric(self) -> Metric:
        return metric_of(self.reading)

    @property
    def scored(self) -> Scored:
        return self.results.scored(self.reading)

    @property
    def data(self) -> PredictionSet:
        return self.scored.data

    @property
    def value(self) -> float:
        return self.results.value(self.reading)

    def of(self, metric: str, variant: str | None = None) -> float:
        """Another metric, as a whole."""
        return self.results.value(
            self.results.complete(self.reading.of(metric).but(variant=variant))
        )

    def but(self, **changes: Any) -> float:
        return self.results.value(self.results.complete(self.reading.but(**changes)))

    def with_params(self, **params: Any) -> float:
        return self.results.value(self.reading.with_params(**params))

    def over_runs(self, value_of: Callable[[Scored], float]) -> float:
        return fmean(map(value_of, self.results.runs(self.reading)))

    def on(self, change: Callable[[Scored], PredictionSet], **changes: Any) -> float:
        """The value on other rows, which are made from those of each run."""
        reading = self.reading.but(**changes)
        return self.over_runs(lambda run: self.results.value_on(reading, Scored(change(run))))


@dataclass(frozen=True)
class Explanation:
    name: str
    description: str  # completes "0.96 is ...". `{0}` is the setting, and `{q}` the question.
    value: Callable[[Question], float]  # which may raise NoValue
    metrics: Collection[str] = ()  # or all
    when: Callable[[Question], object] = lambda question: True
    settings: Collection[Any] | Callable[[Question], Iterable[Any]] = (None,)
    digits: int = 0  # a number with fewer would match it by chance, and is not tried

    def questions(self, results: Results, reading: Reading, digits: int) -> list[Question]:
        """One for each setting, if it applies at all."""
        question = Question(results, reading)
        if digits < self.digits or (self.metrics and reading.metric not in self.metrics):
            return []
        if self.metrics and not results.traits.computes(reading.metric):
            return []  # a file stores its scores, and not what they were computed from
        try:
            if not self.when(question):
                return []
            settings = self.settings(question) if callable(self.settings) else self.settings
            return [replace(question, setting=setting) for setting in settings]
        except NoValue:
            return []

    def answer(self, question: Question) -> float | None:
        try:
            with np.errstate(all="ignore"):
                value = float(self.value(question))
        except (NoValue, ArithmeticError):
            return None
        return value if math.isfinite(value) else None

    def described(self, question: Question) -> str:
        return self.description.format(question.setting, q=question)


def form(name: str) -> Callable[[Question], float]:
    """The value that the estimator itself gives under this form."""
    return lambda question: question.with_params(form=name)


def forms(
    name: str, metrics: Collection[str], descriptions: dict[str, str], **others: Any
) -> Iterator[Explanation]:
    for key, description in descriptions.items():
        yield Explanation(name, description, form(key), metrics, **others)
