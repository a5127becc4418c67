"""Signs that predictions, though they load, are not the ones behind a report's numbers."""

from __future__ import annotations

import numpy as np

from metricaudit.core.source import Source
from metricaudit.discover.names import is_listed, says, words_of
from metricaudit.discover.project_files import stem_words
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

# An SVM's labels stray a little from its probabilities, and so do those of per-fold thresholds.
_LABELS_FOLLOW = 0.95
_INVERTED = 0.35
_SHORTEST_SET = 30
_SAMPLE = 100_000


def objection(data: PredictionSet, source: Source) -> str | None:
    if says(stem_words(source), "partial", section="files"):
        return "by its name it holds only some of the predictions, or old ones"
    if (times := repeats(data.truth)) > 1 and data.fold is None and not data.slices:
        return f"its truth repeats itself {times} times, so it may hold several models or runs"
    if data.prediction is None:
        if data.task != "binary" or data.score is None:
            return None
        is_inverted = _share_ahead(data.score, data.truth == data.positive) < _INVERTED
        return "its scores are higher for the negative class" if is_inverted else None
    if data.task == "regression":
        with np.errstate(all="ignore"):
            is_far = np.mean((data.prediction - data.truth) ** 2) > 10 * np.var(data.truth) > 0
        return "its predictions and its truth seem to be on different scales" if is_far else None
    if not (data.prediction == data.truth).any():
        return "every prediction in it is wrong, so it looks like a list of mistakes"
    for position, label in enumerate(data.classes if data.task == "multiclass" else ()):
        if is_listed("".join(words_of(label)), "non_answers") and position not in data.truth:
            return f"some predictions are `{label}`, and the report may have left those rows out"
    return None


def has_stray_scores(data: PredictionSet) -> bool:
    """Whether the scores are the other class's, or the confidence in whichever was predicted."""
    if data.task != "binary" or data.score is None or data.prediction is None:
        return False
    said = data.prediction == data.positive
    is_confidence = data.score_kind == "probability" and data.score.min() >= 0.5
    return _share_ahead(data.score, said) < (1 if is_confidence else _LABELS_FOLLOW)


def repeats(truth: Array) -> int:
    """How many times over the same test set stands in a column. A short cycle is no test set."""
    rows = len(truth)
    periods = sorted({*range(1, _SHORTEST_SET), *(rows // times for times in range(2, 101))})
    for period in (own for own in periods if own and rows % own == 0 and own < rows):
        if np.array_equal(truth[period:], truth[:-period]):
            return rows // period if period >= _SHORTEST_SET else 1
    return 1


def _share_ahead(score: Array, flags: Array) -> float:
    """Of the pairs of a flagged row and another, the share in which the flagged one scores more."""
    step = len(score) // _SAMPLE + 1
    score, flags = score[::step], flags[::step]
    flagged, others = score[flags], np.sort(score[~flags])
    if not len(flagged) or not len(others):
        return 1
    below = np.searchsorted(others, flagged) + np.searchsorted(others, flagged, side="right")
    return float(below.mean() / 2 / len(others))
