"""What becomes of blank predictions under `missing: drop` and `missing: wrong`."""

from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.manifest.model import Entry
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import BLANK, Notify, PredictionSet


def settle_blanks(
    built: PredictionSet, blank: Array, entry: Entry, notify: Notify
) -> PredictionSet:
    blanks = int(blank.sum() if built.count is None else built.count[blank].sum())
    if blanks == built.size:
        raise AuditError("every prediction is blank", built.place(0), "Save the predictions again.")
    how_many = f"{plural(blanks, 'blank prediction')} of {built.size:,}"
    whose = f" for {entry.model}" if entry.model != "model" else ""
    if entry.missing == "drop":
        notify(f"dropped {how_many}{whose} (`missing: drop`)")
        return built.subset(~blank)
    if built.task in ("regression", "ranking"):
        message = f"`missing: wrong` has no meaning for {built.task}, and there are {how_many}"
        raise AuditError(message, entry.location, "Use `missing: drop`, or fill them in.")
    notify(f"counted {how_many}{whose} as wrong (`missing: wrong`)")
    return built.but(**_wrong_labels(built, blank), **_worst_scores(built, blank))


def _wrong_labels(built: PredictionSet, blank: Array) -> dict[str, Any]:
    given = built.prediction
    if built.task == "multiclass":
        if given is None:
            assert built.score is not None
            given = built.score.argmax(axis=1)
        prediction = np.where(blank, len(built.classes), given.astype(np.int32))
        return {"prediction": prediction, "classes": (*built.classes, BLANK)}
    opposite = ~built.truth if built.task == "multilabel" else 1 - built.truth
    return {} if given is None else {"prediction": _where(blank, opposite, given)}


def _worst_scores(built: PredictionSet, blank: Array) -> dict[str, Any]:
    if built.score is None:
        return {}
    is_true = built.truth if built.task == "multilabel" else built.truth == built.positive
    low, high = 0.0, 1.0
    if built.score_kind != "probability":
        # Beyond every score, and so beyond any threshold that divides them.
        low, high = min(np.nanmin(built.score), 0) - 1, max(np.nanmax(built.score), 0) + 1
    if built.task == "multiclass":
        is_true = built.truth[:, None] == np.arange(len(built.classes))
        high /= max(len(built.classes) - 1, 1) if built.score_kind == "probability" else 1
    return {"score": _where(blank, np.where(is_true, low, high), built.score)}


def _where(blank: Array, worst: Array, given: Array) -> Array:
    return np.where(blank if given.ndim == 1 else blank[:, None], worst, given)
