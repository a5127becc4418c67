"""The predictions of a classifier that ignores its input."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from metricaudit.metrics.scored import Scored
from metricaudit.predictions.sets import PredictionSet

if TYPE_CHECKING:
    from metricaudit.metrics.results import Results

ALWAYS_POSITIVE = "always positive"


def majority_set(name: str, scored: Scored, results: Results) -> PredictionSet:
    """Always the commonest answer, with each class's share of the rows as its score."""
    data = scored.data
    shares = (scored.support / data.size)[scored.real_classes]
    if data.traits.has_label_sets:
        answer = shares > 0.5
    else:
        position = data.positive if name == ALWAYS_POSITIVE else shares.argmax()
        answer = np.asarray(position, data.truth.dtype)
    score = shares[data.positive] if data.traits.has_one_score else shares
    return data.but(
        prediction=np.broadcast_to(answer, data.truth.shape),
        score=np.broadcast_to(score, (data.rows, *score.shape)),
    )
