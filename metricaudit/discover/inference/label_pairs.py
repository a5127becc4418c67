"""Truth and predictions that write their classes differently, one as numbers and one as names."""

from __future__ import annotations

import numpy as np

from metricaudit.discover.inference.sheets import Field
from metricaudit.predictions.labels.spelling import in_class_order

_MOST_CLASSES = 100
_BEYOND_CHANCE = 0.15


def paired_labels(truth: Field, prediction: Field) -> dict[str, str]:
    """Each number with the name that stands beside it most, if that pairs them one to one."""
    if (truth.numbers is None) == (prediction.numbers is None) or len(truth) != len(prediction):
        return {}
    numbered, named = (prediction, truth) if truth.numbers is None else (truth, prediction)
    count = len(numbered.classes)
    if not 1 < count == len(named.classes) <= _MOST_CLASSES or truth.classes & prediction.classes:
        return {}
    numbers, names = in_class_order(numbered.classes), sorted(named.classes)
    masks = [named.labels.is_(name) for name in names]
    counts = np.array([[np.sum(numbered.labels.is_(n) & mask) for mask in masks] for n in numbers])
    # By shares of each name's rows, or the commonest name would stand beside every number.
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    best = shares.argmax(axis=1)
    if len(set(best.tolist())) < count or shares.max(axis=1).mean() < 1 / count + _BEYOND_CHANCE:
        return {}
    return {n: named.spellings[names[index]] for n, index in zip(numbers, best, strict=True)}
