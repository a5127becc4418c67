"""What a number comes to when it is worked out by hand, from other numbers that were rounded."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, harmonic_mean

from metricaudit.core.reading import Reading
from metricaudit.metrics.results import Results

Formula = Callable[[Sequence[float]], float]

_FORMULAS: dict[str, tuple[tuple[str, ...], Formula]] = {
    "f1": (("precision", "recall"), harmonic_mean),
    "rmse": (("mse",), lambda inputs: math.sqrt(inputs[0])),
    "mse": (("rmse",), lambda inputs: inputs[0] ** 2),
}
_DECIMALS = (2, 3, 4)
_MOST_CLASSES = 50


def from_rounded_inputs(results: Results, reading: Reading) -> Iterator[float]:
    for parts, formula in _derivations(results, reading):
        inputs = [value for value in map(results.value_or_none, parts) if value is not None]
        for digits in _DECIMALS if inputs and len(inputs) == len(parts) else ():
            # Inputs that keep a single digit are not ones that anybody works from.
            if max(map(abs, inputs)) >= 10 ** (1 - digits):
                yield formula([round(value, digits) for value in inputs])


def _derivations(results: Results, reading: Reading) -> Iterator[tuple[list[Reading], Formula]]:
    if reading.metric in _FORMULAS and reading.variant in (None, "binary"):
        metrics, formula = _FORMULAS[reading.metric]
        yield [reading.but(metric=metric) for metric in metrics], formula
    is_balanced = reading.metric == "balanced_accuracy"
    if (is_balanced or reading.variant == "macro") and len(results.classes) <= _MOST_CLASSES:
        one = reading.but(metric="recall" if is_balanced else reading.metric, variant="binary")
        yield [one.but(label=label) for label in results.classes], fmean
    yield results.repeats(reading), fmean
