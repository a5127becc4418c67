"""Signs that the predictions were misread, or saved out of order."""

from __future__ import annotations

from metricaudit.core.reading import Reading
from metricaudit.metrics.chance import is_like_chance
from metricaudit.metrics.results import Results

_NEXT_TO_NOTHING = 0.02


def implausibility(results: Results, reading: Reading) -> str | None:
    if reading.model not in results.models:
        return None
    whole = reading.but(slice=None, fold=None)
    if results.traits.has_boxes:
        recall = results.value_or_none(results.complete(whole.of("mar").with_params(iou=0.5)))
        if recall is not None and recall < _NEXT_TO_NOTHING:
            return "as we read them, hardly any detection meets an object of its class"
    elif all(map(is_like_chance, results.runs(whole))):
        return "as we read them, the predictions are no better than chance, as if out of order"
    return None
