"""Signs that predictions, though they load, are not the ones behind a report's numbers."""

from __future__ import annotations

import numpy as np

from metricaudit.core.source import Source
from metricaudit.discover.names import is_listed, names_predictions, says, words_of
from metricaudit.discover.project_files import stem_words
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

# An SVM's labels stray a little from its probabilities, and so do those of per-fold thresholds.
_LABELS_FOLLOW = 0.95
_INVERTED = 0.35
_SHORTEST_SET = 30
_SAMPLE = 100_000


def objection(data: PredictionSet, source: Source) -> str | None:
    """Why a file should be left out, if it should."""
    if says(stem_words(source), "partial", section="files"):
        return "by its name it holds only some of the predictions, or old ones"
    times = repeats(data.truth)
    if times > 1 and data.fold is None and not data.slices:
        return f"its truth repeats itself {times} times, so it may hold several models or runs"
    if data.prediction is None:
        if not data.traits.has_positive_class or data.score is None:
            return None
        is_inverted = _rough_auc(data.score, data.truth == data.positive) < _INVERTED
        return "its scores are higher for the negative class" if is_inverted else None
    if data.traits.has_unit:
        is_apart = _differ_in_scale(data.prediction, data.truth)
        return "its predictions and its truth seem to be on different scales" if is_apart else None
    if np.array_equal(data.prediction, data.truth) and not names_predictions(stem_words(source)):
        return "every prediction in it is right, so it looks like a list of chosen examples"
    if data.traits.has_classes and not (data.prediction == data.truth).any():
        return "every prediction in it is wrong, so it looks like a list of mistakes"
    if data.traits.picks_top_class:
        for position, label in enumerate(data.classes):
            if is_listed("".join(words_of(label)), "non_answers") and position not in data.truth:
                why = "the report may have left those rows out"
                return f"some predictions are `{label}`, and {why}"
    return None


@np.errstate(all="ignore")
def _differ_in_scale(prediction: Array, truth: Array) -> bool:
    """A forecast of a steady series may be far off too, but is of the same size."""
    is_far = np.mean((prediction - truth) ** 2) > 10 * np.var(truth) > 0
    return bool(is_far and not 0.5 < np.mean(abs(prediction)) / np.mean(abs(truth)) < 2)


def has_stray_scores(data: PredictionSet) -> bool:
    """Whether the scores are the other class's, or the confidence in whichever was predicted."""
    if not data.traits.has_positive_class or data.score is None or data.prediction is None:
        return False
    said = data.prediction == data.positive
    is_confidence = data.score_kind == "probability" and data.score.min() >= 0.5
    return _rough_auc(data.score, said) < (1 if is_confidence else _LABELS_FOLLOW)


def repeats(truth: Array) -> int:
    """How many times over the same test set stands in a column. A short cycle is no test set."""
    rows = len(truth)
    periods = sorted({*range(1, _SHORTEST_SET), *(rows // times for times in range(2, 101))})
    for period in periods:
        divides = 0 < period < rows and rows % period == 0
        if divides and np.array_equal(truth[period:], truth[:-period]):
            return rows // period if period >= _SHORTEST_SET else 1
    return 1


def _rough_auc(score: Array, flags: Array) -> float:
    """ROC-AUC on a sample of the rows, or 1 where they are all on one side."""
    step = len(score) // _SAMPLE + 1
    score, flags = score[::step], flags[::step]
    flagged, others = score[flags], np.sort(score[~flags])
    if not len(flagged) or not len(others):
        return 1
    below = np.searchsorted(others, flagged) + np.searchsorted(others, flagged, side="right")
    return float(below.mean() / 2 / len(others))
