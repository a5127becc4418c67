"""How the scores of single examples spread around their mean."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Spread
from metricaudit.metrics.estimators import stored
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.predictions.columns import Array
from metricaudit.predictions.scores.coverage import SUBTASK


def spreads(results: Results, reading: Reading) -> Iterator[Spread]:
    """The standard error over questions comes first, as the harnesses print it."""
    if not results.traits.has_stored_scores or results.each_run(reading):
        return
    data = results.scored(reading).data
    values, columns = stored.per_question(data, reading), stored.scored_columns(data, reading)
    yield from _of(values[np.isfinite(values)], "the examples")
    if columns[1:] or columns[0].has_several:
        yield from _of(np.concatenate([tries.scored for tries in columns]), "all rows")
    if (subtasks := data.slices.get(SUBTASK)) is not None:
        parts = [values[subtasks.is_(name) & np.isfinite(values)] for name in subtasks.present()]
        size, squares = sum(map(len, parts)), sum(part.var() * len(part) for part in parts)
        if size > len(parts):
            error = math.sqrt(squares / (size - len(parts)) / size)
            yield Spread("standard_error", "the standard error pooled over the subtasks", error)


def ranked(results: Results, reading: Reading) -> dict[str, float]:
    if not results.traits.has_stored_scores or results.each_run(reading):
        return {}
    values = stored.per_question(results.scored(reading).data, reading)
    shares = [0, 0.5, 1] if metric_of(reading).higher_is_better else [1, 0.5, 0]
    found = np.nanquantile(values, shares).tolist()
    return dict(zip(("worst", "median", "best"), found, strict=True))


def _of(values: Array, over: str) -> Iterator[Spread]:
    for lost, divisor in ((1, "n − 1"), (0, "n")) if len(values) > 1 else ():
        deviation, how = float(values.std(ddof=lost)), f"(divisor {divisor}) over {over}"
        error = deviation / math.sqrt(len(values))
        yield Spread("standard_error", f"the standard error {how}", error)
        yield Spread("deviation", f"the standard deviation {how}", deviation)
