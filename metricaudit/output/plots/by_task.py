"""Which plots fit a task."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.plots import curves, outcomes
from metricaudit.output.plots.canvas import Plot


def plots_of(results: Results) -> Iterator[Plot]:
    """Of the headline model's first run. A plot that lacks its input is left out."""
    for name in (*results.traits.plots, "model_intervals"):
        plot = getattr(curves, name, None) or getattr(outcomes, name)
        with suppress(NoValue):
            yield plot(results)
