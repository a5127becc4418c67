"""What becomes of blank predictions under `missing: drop` and `missing: wrong`."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.predictions.columns import Array
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.sets import UNNAMED_MODEL, PredictionSet


def settle_blanks(
    data: PredictionSet,
    blank: Array,
    examples: Examples,
    made_wrong: Callable[[PredictionSet, Array], PredictionSet] | None = None,
) -> PredictionSet:
    """`made_wrong` fills the blank rows with wrong answers, if the task has such a thing."""
    if not blank.any():
        return data
    entry = examples.entry
    blanks = int(blank.sum() if data.count is None else data.count[blank].sum())
    how_many = f"{plural(blanks, 'blank prediction')} of {data.size:,}"
    whose = "" if entry.model == UNNAMED_MODEL else f" for {entry.model}"
    if entry.missing == "drop":
        examples.notify(f"dropped {how_many}{whose} (`missing: drop`)")
        return data.subset(~blank)
    if made_wrong is None:
        message = f"`missing: wrong` has no meaning for {data.task}, and there are {how_many}"
        raise AuditError(message, entry.location, "Use `missing: drop`, or fill them in.")
    examples.notify(f"counted {how_many}{whose} as wrong (`missing: wrong`)")
    return made_wrong(data, blank)


def worst_scores(
    data: PredictionSet, blank: Array, is_true: Array, wrong_classes: int = 1
) -> PredictionSet:
    """In a blank row, what is true scores lowest, and the wrong classes share the probability."""
    if data.score is None:
        return data
    low, high = 0.0, 1 / wrong_classes
    if data.score_kind != "probability":
        # Beyond every score, and so beyond any threshold that divides them.
        low, high = min(np.nanmin(data.score), 0) - 1, max(np.nanmax(data.score), 0) + 1
    in_blank_row = blank if data.score.ndim == 1 else blank[:, None]
    return data.but(score=np.where(in_blank_row, np.where(is_true, low, high), data.score))
