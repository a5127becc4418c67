"""Which plots fit a task."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.plots import curves, outcomes
from metricaudit.output.plots.canvas import Plot

_AREAS = (curves.roc_curve, curves.precision_recall_curve)
_BY_TASK: dict[str, tuple[Callable[[Results], Plot], ...]] = {
    "binary": (
        outcomes.confusion_matrix,
        *_AREAS,
        curves.threshold_sweep,
        curves.reliability_diagram,
        curves.gains_and_lift,
    ),
    "multiclass": (
        outcomes.confusion_matrix,
        outcomes.class_bars,
        *_AREAS,
        curves.reliability_diagram,
    ),
    "multilabel": (outcomes.class_bars, *_AREAS),
    "regression": (outcomes.predicted_against_actual, outcomes.residuals),
    "ranking": (curves.depth_curve, curves.gains_and_lift),
    "detection": (outcomes.class_bars, outcomes.overlap_curve),
}


def plots_of(results: Results) -> Iterator[Plot]:
    """Of the headline model's first run. A plot that lacks its input is left out."""
    for plot in (*_BY_TASK[results.task], outcomes.model_intervals):
        with suppress(NoValue):
            yield plot(results)
