"""Help that hands the user the figures to add."""

from __future__ import annotations

from statistics import fmean, stdev

from metricaudit.checks.case import Case
from metricaudit.checks.findings import with_value
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import interval

# Help is not worth a bootstrap of more rows than this.
_MOST_ROWS = 100_000


def named_scores(case: Case, *readings: Reading, conjunction: str = "and") -> str:
    """`macro-F1 0.823 and recall 0.800`, or the names alone where there are no values."""
    return listed(case.scores(*readings) or map(case.title, readings), conjunction)


def add(case: Case, *readings: Reading) -> str:
    return f"Add {named_scores(case, *readings)}."


def with_uncertainty(case: Case, reading: Reading) -> str | None:
    """`recall 0.800 (95% CI 0.670 to 0.888, Wilson)`, or the spread over folds or runs."""
    results = case.held
    if results is None or case.headline().data.rows > _MOST_ROWS:
        return None
    reading = results.complete(reading)
    try:
        if repeats := results.repeats(reading):
            values = list(map(results.value, repeats))
            value = f"{figure(fmean(values))} ± {figure(stdev(values))}"
            what = "folds" if repeats[0].fold else "runs"
            method = f"mean ± standard deviation of {len(values)} {what}"
        else:
            value, found = figure(results.value(reading)), interval(results, reading)
            method = f"95% CI {figure(found.low)} to {figure(found.high)}, {found.method}"
    except NoValue:
        return None
    return f"{with_value(case.title(reading), value)} ({method})"
