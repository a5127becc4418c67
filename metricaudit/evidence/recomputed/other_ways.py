"""The arithmetic of those conventions and mistakes that no estimator has a form for."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import lru_cache
from statistics import fmean

import numpy as np

from metricaudit.core.resources import vocabulary
from metricaudit.evidence.recomputed.explanation import Question
from metricaudit.metrics.estimators import stored
from metricaudit.metrics.estimators.from_labels import OVERALL, per_class
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue, binary_counts, blocks
from metricaudit.predictions.columns import Array, Labels, objects
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.sets import PredictionSet

_MOST_CLASSES = 50
_MOST_GROUPS = 1000


# Classes.


def some_classes(question: Question) -> list[str]:
    return question.results.classes[:_MOST_CLASSES]


def background_classes(question: Question) -> list[str]:
    """Those whose name says that they are the absence of a class."""
    results, names = question.results, set(map(label_key, vocabulary("columns")["background"]))
    return [
        label
        for label in results.classes
        if not names.isdisjoint(map(label_key, (label, results.class_name(label))))
    ]


def likely_backgrounds(question: Question) -> list[str]:
    """The first class and the largest."""
    classes = question.data.classes
    return list(dict.fromkeys([classes[0], classes[int(question.scored.support.argmax())]]))


def without_class(question: Question) -> float:
    return question.with_params(without=question.setting)


def without_rows_of_class(question: Question) -> float:
    """As `ignore_index` has it."""
    label = question.setting
    return question.on(
        lambda run: run.data.subset(~run.is_class(run.position(label))),
        params=question.reading.with_params(without=label).params,
    )


def mean_against_rest(question: Question) -> float:
    results = question.results
    values = [question.reading.but(label=label) for label in some_classes(question)]
    return fmean(results.value_or_none(reading) or 0 for reading in values)


def confident_labels(question: Question) -> float:
    """Keras cuts each class's probability at 0.5, so that a row may predict no class."""

    def value(run: Scored) -> float:
        is_sure = run.probabilities.max(axis=1) > 0.5
        hits, said = run.examples_in(is_sure & run.is_right()), run.examples_in(is_sure)
        size = run.data.size
        divisors = {"precision": said, "recall": size, "f1": (said + size) / 2}
        return hits / divisors[question.reading.metric]

    return question.over_runs(value)


def overlap_of_label_sets(question: Question) -> float:
    def value(run: Scored) -> float:
        truth, said = run.data.truth, run.decisions(run.cut(question.reading))
        shared, either = (truth & said).sum(axis=1), (truth | said).sum(axis=1)
        return run.mean(np.where(either, shared / either, 1.0)).value()

    return question.over_runs(value)


def top_label_is_first_true(question: Question) -> float:
    def value(run: Scored) -> float:
        agrees = run.scores().argmax(axis=1) == run.data.truth.argmax(axis=1)
        return run.mean(agrees.astype(float)).value()

    return question.over_runs(value)


def labels_of_all_pairs(question: Question) -> float:
    def value(run: Scored) -> float:
        counts = run.counts(run.cut(question.reading)).observed
        return float(counts.support @ counts.predicted) / run.data.size**2

    return question.over_runs(value)


def always_first_class(question: Question) -> float:
    return question.on(
        lambda run: run.data.but(prediction=np.zeros_like(run.data.truth)), threshold=None
    )


def point_adjusted(question: Question) -> float:
    """One alarm within a stretch of positive rows counts for them all."""

    def adjusted(run: Scored) -> PredictionSet:
        data, said = run.data, run.decisions(run.cut(question.reading))
        stretch = np.cumsum(np.append(0, np.diff(data.truth) != 0))
        is_found = np.bincount(stretch, said == data.positive)[stretch] > 0
        is_adjusted = is_found & run.is_class(data.positive)
        return data.but(prediction=np.where(is_adjusted, data.truth, said))

    return question.on(adjusted, threshold=None)


def auc_of_labels(question: Question) -> float:
    """The mean of sensitivity and specificity. Without a threshold, `predict` cuts at 0.5."""
    results, reading = question.results, question.reading
    cut = reading.threshold
    if results.traits.has_positive_class and question.data.prediction is None:
        cut = results.threshold(reading) or 0.5
    return fmean(question.but(metric=rate, threshold=cut) for rate in ("recall", "specificity"))


def swapped(question: Question) -> float:
    reading = question.reading
    return question.on(lambda run: _swapped(run, run.cut(reading)), threshold=None)


@lru_cache(maxsize=2)
def _swapped(scored: Scored, threshold: float | None) -> PredictionSet:
    truth, prediction = scored.decisions(threshold), scored.data.truth
    if scored.data.traits.has_texts:
        truth, prediction = objects(zip(truth)), objects(row[0] for row in prediction)
    return scored.data.but(truth=truth, prediction=prediction)


# Scores.


def binned(question: Question) -> float:
    """On evenly spaced thresholds, with or without Keras's interpolation."""
    thresholds, form = question.setting

    def in_bins(run: Scored) -> PredictionSet:
        return run.data.but(score=_bins(run.probabilities, thresholds), score_kind="raw")

    return question.on(in_bins, params=question.reading.with_params(form=form).params)


def _bins(probabilities: Array, thresholds: int) -> Array:
    """How many of the inner thresholds lie below each. A binary search is ten times as slow."""
    edges, bins = np.linspace(0, 1, thresholds), np.empty(probabilities.shape)
    for rows in blocks(len(bins), bins[0].size):
        given = probabilities[rows]
        nearest = (given * (thresholds - 1) + 0.5).astype(np.intp)
        is_above = given > edges.take(nearest, mode="clip")
        bins[rows] = (nearest - 1 + is_above).clip(0, thresholds - 2)
    return bins


def at_best_threshold(question: Question) -> float:
    def value(run: Scored) -> float:
        curve = run.curve(run.data.positive).observed
        sizes = int(curve.all_positives), int(curve.all_negatives)
        counts, metric = binary_counts(curve.tp, curve.fp, *sizes), question.reading.metric
        values = OVERALL[metric](counts) if metric in OVERALL else per_class(metric, counts)[:, 0]
        return float(np.fmax.reduce(values, initial=-1))

    return question.over_runs(value)


def squashed_twice(question: Question) -> float:
    def as_logits(run: Scored) -> PredictionSet:
        return run.data.but(score=run.probabilities, score_kind="logit")

    return question.on(as_logits)


def best_side_of_each_fold(question: Question) -> float:
    areas = map(question.results.value, question.results.repeats(question.reading))
    return fmean(max(area, 1 - area) for area in areas)


def undefined_repeats_as_0(question: Question) -> float:
    results = question.results
    values = list(map(results.value_or_none, results.repeats(question.reading)))
    if None not in values:
        raise NoValue
    return fmean(value or 0 for value in values)


# Amounts.


def explained_variance(question: Question) -> float:
    def unbiased(run: Scored) -> PredictionSet:
        bias = run.mean(run.decisions() - run.data.truth).value()
        return run.data.but(prediction=run.decisions() - bias)

    return question.on(unbiased)


def r2_around(question: Question, centre: float) -> float:
    def value(run: Scored) -> float:
        truth = run.data.truth
        errors, spread = (run.mean((truth - to) ** 2).value() for to in (run.decisions(), centre))
        return 1 - errors / spread

    return question.over_runs(value)


def r2_around_training_mean(question: Question) -> float:
    if (trained := question.results.training_values) is None:
        raise NoValue
    return r2_around(question, float(trained.mean()))


def rank_difference_formula(question: Question) -> float:
    from scipy.stats import rankdata

    def value(run: Scored) -> float:
        gaps = rankdata(run.data.truth) - rankdata(run.decisions())
        return float(1 - 6 * (gaps**2).mean() / (run.data.rows**2 - 1))

    return question.over_runs(value)


def scaled_squares(question: Question, factor: float) -> float:
    """The MSE or RMSE, if the squared errors were this many times as large."""
    return question.value * math.pow(factor, question.metric.unit_power / 2)


def over_all_pairs(question: Question) -> float:
    def value(run: Scored) -> float:
        truth, said = run.data.truth, np.sort(run.decisions())
        if question.reading.metric != "mae":
            squared = truth.var() + said.var() + (truth.mean() - said.mean()) ** 2
            return float(squared ** (question.metric.unit_power / 2))
        below, sums = np.searchsorted(said, truth), np.append(0, np.cumsum(said))
        gaps = truth * (2 * below - len(said)) + sums[-1] - 2 * sums[below]
        return float(gaps.mean() / len(said))

    return question.over_runs(value)


def with_amounts(question: Question, truth: object, prediction: object) -> float:
    """The value after a function, if one is given, has changed each side."""

    def changed(run: Scored) -> PredictionSet:
        sides: list[Array] = [
            change(values) if callable(change) else values
            for change, values in ((truth, run.data.truth), (prediction, run.decisions()))
        ]
        if not np.isfinite(sides).all():
            raise NoValue
        return run.data.but(truth=sides[0], prediction=sides[1])

    return question.on(changed)


def on_standardised_values(question: Question) -> float:
    spread, trained = question.data.truth.std(), question.results.training_values
    spread = spread if trained is None else trained.std()
    return float(question.value / spread**question.metric.unit_power)


def without_zero_truths(question: Question) -> float:
    return question.on(lambda run: run.data.subset(run.data.truth != 0))


def shifted(question: Question) -> float:
    """Each prediction against the truth of the row before or after."""

    def changed(run: Scored) -> PredictionSet:
        rows = np.arange(max(question.setting, 0), run.data.rows + min(question.setting, 0))
        return run.data.subset(rows).but(prediction=run.decisions()[rows - question.setting])

    return question.on(changed)


# Other rows.


def with_other_split(question: Question) -> float:
    readings = (question.reading, question.reading.but(split=question.setting))
    sizes = [question.results.scored(reading).data.size for reading in readings]
    return fmean(map(question.results.value, readings), sizes)


def other_splits(question: Question) -> list[str]:
    splits = question.results.splits(question.reading.model)
    return [split for split in splits if split != question.reading.split]


def mean_over(question: Question, groups: Labels | None) -> float:
    """Over the groups or queries in which the metric is defined."""
    if groups is None or len(codes := np.unique(groups.codes)) > _MOST_GROUPS:
        raise NoValue
    values = []
    for code in codes:
        with suppress(NoValue):
            part = Scored(question.data.subset(groups.codes == code))
            values.append(question.results.value_on(question.reading, part))
    return sum(values) / len(values)


# Queries.


def with_empty_queries(question: Question, kind: str) -> float:
    """The mean if the `unanswered` or `unjudged` queries counted as 0."""

    def value(run: Scored) -> float:
        rows, empty = run.data.rows, int(getattr(run.data.lists, kind))
        return question.results.value_on(question.reading, run) * rows / (rows + empty)

    return question.over_runs(value)


def all_tries(question: Question) -> list[int]:
    tries = stored.scored_columns(question.data, question.reading)[0].values.shape[1]
    return [tries] if tries > int(question.reading.param("k") or 1) else []


def share_rounded_up(question: Question) -> list[int]:
    k = question.reading.param("k")
    is_share = isinstance(k, str) and k.endswith("%") and question.data.query is None
    return [math.ceil(question.data.size * float(str(k)[:-1]) / 100)] if is_share else []
