"""A PredictionSet with its tallies, each made when first asked for."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.tallies import (
    ALL_ROWS,
    Confusion,
    Counts,
    Curve,
    Estimator,
    NoValue,
    Tally,
    count_cells,
    mean_of,
    ratio,
    tally_confusion,
    tally_curve,
    tally_labels,
)
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import BLANK, PredictionSet

NO_SCORES = "the predictions have no scores"
NO_THRESHOLD = "the predictions are scores, and no threshold is declared"

_LARGEST_EXACT_LOGIT = 15


class Scored:
    def __init__(self, data: PredictionSet) -> None:
        self.data = data
        self._confusions: dict[float | None, Confusion] = {}
        self._label_tallies: dict[float | None, Tally[Counts]] = {}
        self._curves: dict[int, Tally[Curve]] = {}
        self.row_counts: dict[object, Array] = {}  # for estimators whose rows are slow to count
        self._positions = {label: index for index, label in enumerate(data.classes)}

    @cached_property
    def rows(self) -> Tally[Array]:
        count = self.data.count
        weights = np.broadcast_to(1.0, self.data.rows) if count is None else count
        return Tally(weights, lambda weights: weights)

    def mean(self, values: Array) -> Estimator:
        """The mean over examples of one value per row. A row whose value is NaN is left out."""
        total = mean_of(lambda rows: np.nan_to_num(values[rows]))
        share = mean_of(lambda rows: ~np.isnan(values[rows]))
        return Estimator(self.rows, lambda weights: ratio(total(weights), share(weights)))

    def summed(self, counts: Array) -> Estimator:
        """The sums over examples of several counts per row, along the last axis."""
        return Estimator(self.rows, lambda weights: np.einsum("...i,ij->...j", weights, counts))

    def examples_in(self, rows: Array) -> int:
        """How many examples the rows in a mask stand for."""
        count = self.data.count
        return int(np.count_nonzero(rows) if count is None else count[rows].sum())

    @cached_property
    def support(self) -> Array:
        """Examples per class."""
        data = self.data
        if data.traits.has_label_sets:
            is_plain = data.count is None
            return np.asarray(data.truth.sum(0) if is_plain else data.count @ data.truth, float)
        return count_cells(lambda rows: data.truth[rows], data.rows, data.count, len(data.classes))

    @cached_property
    def real_classes(self) -> Array:
        return np.array([label != BLANK for label in self.data.classes], bool)

    def position(self, label: str | None) -> int:
        if label is None and self.data.traits.has_one_score:
            return self.data.positive
        if label not in self._positions:
            raise NoValue(f"there is no class `{label}`" if label else "no class is named")
        return self._positions[label]

    def scores(self) -> Array:
        if self.data.score is None:
            raise NoValue(NO_SCORES)
        return self.data.score

    @cached_property
    def probabilities(self) -> Array:
        score = self.scores()
        if self.data.score_kind == "probability":
            return score
        if self.data.score_kind == "raw":
            raise NoValue("the scores are not probabilities")
        if self.data.traits.picks_top_class:
            return np.asarray(np.exp(score - np.logaddexp.reduce(score, axis=1, keepdims=True)))
        return np.asarray(np.exp(-np.logaddexp(0, -score)))

    @cached_property
    def saturates(self) -> bool:
        """Whether the scores are logits so far apart that their probabilities lose digits."""
        if self.data.score_kind != "logit":
            return False
        score = self.scores()
        reach = np.ptp(score, axis=1) if self.data.traits.picks_top_class else np.abs(score)
        return bool(reach.max() > _LARGEST_EXACT_LOGIT)

    def is_class(self, position: int, rows: slice = ALL_ROWS) -> Array:
        return _is_class(self.data, position, rows)

    def class_score(self, position: int) -> Array:
        """Scores that put the given class first, in which large logits keep their order."""
        score = self.scores()
        if score.ndim == 1:
            return score if position == self.data.positive else -score
        if position >= score.shape[1]:
            return np.zeros(len(score))
        if self.data.traits.picks_top_class and self.data.score_kind == "logit":
            if not self.saturates:
                return self.probabilities[:, position]
            # The odds against the other classes have the order of the softmax.
            others = np.logaddexp.reduce(np.delete(score, position, axis=1), axis=1)
            return np.asarray(score[:, position] - others)
        return score[:, position]

    def curve(self, position: int) -> Tally[Curve]:
        if position not in self._curves:
            # A bound method would make a cycle, which keeps the rows in memory until it is found.
            is_class, score = partial(_is_class, self.data, position), self.class_score(position)
            self._curves[position] = tally_curve(is_class, score, self.data.count)
        return self._curves[position]

    def cut(self, reading: Reading) -> float | None:
        """The threshold to apply, or None for the stored labels or the set's own threshold."""
        if reading.threshold in (None, self.data.threshold) or self.data.is_trivial:
            return None
        if self.data.traits.picks_top_class:
            raise NoValue("a multiclass prediction has no threshold")
        return reading.threshold

    def decisions(self, threshold: float | None = None) -> Array:
        """The predicted labels: stored ones, or the scores cut at a threshold."""
        data = self.data
        if threshold is None and data.prediction is not None:
            return data.prediction
        if data.traits.picks_top_class:
            return np.asarray(self.scores().argmax(axis=1))
        cut = data.threshold if threshold is None else threshold
        if cut is None and data.score is not None:
            raise NoValue(NO_THRESHOLD)
        is_positive = self.comparable_scores(cut) >= np.asarray(cut)
        if data.traits.has_label_sets:
            return is_positive
        return (is_positive if data.positive else ~is_positive).view(np.int8)

    def is_right(self, threshold: float | None = None) -> Array:
        """Whether each row's prediction is its truth, in every label."""
        agrees = self.decisions(threshold) == self.data.truth
        return np.asarray(agrees if agrees.ndim == 1 else agrees.all(axis=1))

    def shown_scores(self) -> Array:
        """Scores as people read them, so logits as probabilities."""
        return self.scores() if self.data.score_kind == "raw" else self.probabilities

    def comparable_scores(self, threshold: float | tuple[float, ...] | None) -> Array:
        """Scores on the threshold's scale. Between 0 and 1 it is a probability, even for logits."""
        cut = np.asarray(threshold if threshold is not None else 0.5)
        as_probability = self.data.score_kind == "logit" and ((cut > 0) & (cut < 1)).all()
        return self.probabilities if as_probability else self.scores()

    def confusion(self, threshold: float | None = None) -> Confusion:
        if threshold not in self._confusions:
            data = self.data
            self._confusions[threshold] = tally_confusion(
                data.truth, self.decisions(threshold), data.count, len(data.classes)
            )
        return self._confusions[threshold]

    def counts(self, threshold: float | None = None) -> Tally[Counts]:
        if not self.data.traits.has_label_sets:
            return self.confusion(threshold).tally
        if threshold not in self._label_tallies:
            self._label_tallies[threshold] = tally_labels(
                self.data.truth, self.decisions(threshold), self.rows.weights
            )
        return self._label_tallies[threshold]


def _is_class(data: PredictionSet, position: int, rows: slice) -> Array:
    truth = data.truth[rows]
    if data.traits.has_queries:
        return truth > 0
    return truth[:, position] if truth.ndim > 1 else np.asarray(truth == position)
