"""The values that a mean and a spread may have been taken over."""

from __future__ import annotations

from metricaudit.core.reading import Reading
from metricaudit.metrics.results import Results


def series(results: Results, reading: Reading) -> list[list[float]]:
    """One list for each way to take them, the usual way first. None without folds or runs."""
    runs = results.each_run(reading)
    every_fold = [fold for run in runs for fold in results.folds(run)]
    found = []
    for readings in (results.repeats(reading), every_fold):
        values = [results.value_or_none(own) for own in readings]
        found.append([value or 0.0 for value in values])
        if None in values:
            found.append([value for value in values if value is not None])
    return [values for values in found if values[1:]]
