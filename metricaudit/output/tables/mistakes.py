"""The headline model's worst mistakes, as a table."""

from __future__ import annotations

from contextlib import suppress

from metricaudit.core.phrasing import figure
from metricaudit.metrics.mistakes import worst_mistakes
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.tables.grid import Grid


def mistakes_grid(results: Results, most: int) -> Grid | None:
    mistakes = []
    with suppress(NoValue):
        mistakes = worst_mistakes(results, results.headline, most)
    if not mistakes:
        return None
    header = ["Example", "Truth", "Answer"]
    rows = [[own.name, own.truth, own.prediction] for own in mistakes]
    if mistakes[0].size is None:
        return Grid("The first mistakes, since there are no scores to rank them by", header, rows)
    is_regression = results.task == "regression"
    return Grid(
        "The largest mistakes" if is_regression else "The most confident mistakes",
        [*header, "Off by" if is_regression else "Model's output"],
        [[*row, figure(own.size or 0)] for row, own in zip(rows, mistakes, strict=True)],
    )
