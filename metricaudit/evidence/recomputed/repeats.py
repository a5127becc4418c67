"""The values that a mean and a spread may have been taken over."""

from __future__ import annotations

from statistics import fmean

from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Series
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue

_MOST_GROUPS = 500


def series(results: Results, reading: Reading) -> list[Series]:
    runs = results.each_run(reading)
    every_fold = [fold for run in runs for fold in results.folds(run)]
    found = []
    for readings, noun in (
        (results.repeats(reading), "runs" if runs else "folds"),
        (every_fold, "folds of all runs"),
    ):
        values = list(map(results.value_or_none, readings))
        defined = [value for value in values if value is not None]
        if len(defined) == len(values):
            found.append(Series(defined, f"{len(values)} {noun}"))
            continue
        # scikit-learn gives 0 for an undefined ratio of counts, and for nothing else.
        if METRICS[reading.metric].uses_threshold:
            over = f"{len(values)} {noun}, the undefined ones as 0"
            found.append(Series([value or 0.0 for value in values], over))
        found.append(Series(defined, f"the {len(defined)} {noun} where it is defined"))
    return [repeated for repeated in found if repeated.values[1:]]


def group_mean(results: Results, reading: Reading) -> float | None:
    """The mean of the values of each series, patient or other group of rows."""
    data = results.scored(reading).data
    if data.group is None or len(names := data.group.present()) > _MOST_GROUPS:
        return None
    rows = (
        data.group.lookup([other == name for other in data.group.names], bool) for name in names
    )
    try:
        return fmean(results.value_on(reading, Scored(data.subset(kept))) for kept in rows)
    except NoValue:
        return None
