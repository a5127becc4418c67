"""Metrics of how scores rank the examples."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import (
    Curve,
    Estimator,
    NoValue,
    Tally,
    Undefined,
    dot,
    mean_of,
    ratio,
    tally_curve,
)
from metricaudit.predictions.columns import Array

Area = Callable[[Curve], Array]

_WITHOUT_ABSENT = ("true_classes", "skip_undefined")


def roc_auc_of(curve: Curve) -> Array:
    outranked = dot(curve.positives, curve.fp) - dot(curve.positives, curve.tied) / 2
    return 1 - ratio(outranked, curve.all_positives * curve.all_negatives)


def average_precision_of(curve: Curve) -> Array:
    return ratio(dot(curve.positives, _precision(curve)), curve.all_positives)


def trapezoid_pr_auc_of(curve: Curve) -> Array:
    tp_before, fp_before = curve.tp - curve.positives, curve.fp - curve.tied
    before = np.nan_to_num(ratio(tp_before, tp_before + fp_before), nan=1.0)
    return ratio(dot(curve.positives, (before + _precision(curve)) / 2), curve.all_positives)


def _precision(curve: Curve) -> Array:
    """At each level. There can be tens of millions, so one array holds every step."""
    flagged = np.add(curve.tp, curve.fp, dtype=float)
    np.maximum(flagged, 1, out=flagged)
    return np.asarray(np.divide(curve.tp, flagged, out=flagged))


def interpolated_pr_auc_of(curve: Curve) -> Array:
    """Keras's, in which the true positives grow evenly with the predicted ones over each step."""
    said, step = curve.tp + curve.fp, curve.positives + curve.tied
    slope = curve.positives / np.maximum(step, 1)
    growth = np.log(np.nan_to_num(ratio(np.maximum(said, 1), said - step), nan=1.0))
    gains = curve.positives + (curve.tp - slope * said) * growth
    return ratio(dot(slope, gains), curve.all_positives)


def _best_precision_onward(curve: Curve) -> Array:
    precision = curve.tp / np.maximum(curve.tp + curve.fp, 1)
    return np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]


def envelope_pr_auc_of(curve: Curve) -> Array:
    return ratio(dot(curve.positives, _best_precision_onward(curve)), curve.all_positives)


def eleven_point_pr_auc_of(curve: Curve) -> Array:
    best, needed = _best_precision_onward(curve), curve.all_positives[..., None]
    levels = ((best * (10 * curve.tp >= tenth * needed)).max(-1, initial=0) for tenth in range(11))
    return ratio(sum(levels), 11)


_PR_FORMS: dict[object, Area] = {
    "trapezoid": trapezoid_pr_auc_of,
    "interpolated": interpolated_pr_auc_of,
    "envelope": envelope_pr_auc_of,
    "eleven_points": eleven_point_pr_auc_of,
}


def area_under_curve(scored: Scored, reading: Reading) -> Estimator:
    form, variant = reading.param("form"), reading.variant or "binary"
    area = roc_auc_of if reading.metric == "roc_auc" else _PR_FORMS.get(form, average_precision_of)
    if variant == "binary" or scored.scores().ndim == 1:
        position = scored.position(reading.label)
        if area is roc_auc_of and scored.scores().ndim == 1:
            position = scored.data.positive  # either class gives the same area
        return Estimator(scored.curve(position), area)
    if variant == "samples":
        return _over_samples(scored, reading)
    if form == "one_vs_one":
        return _one_vs_one(scored, variant)
    classes = np.flatnonzero(scored.real_classes)
    if variant == "micro":
        return _pooled(scored, classes, area)
    return _over_classes(scored, classes, area, reading)


def _over_classes(scored: Scored, classes: Array, area: Area, reading: Reading) -> Estimator:
    """The macro or weighted mean of each class's area against the rest."""
    form, variant = reading.param("form"), reading.variant
    absent = [scored.data.classes[position] for position in classes if not scored.support[position]]
    # As in scikit-learn, a class with no example has a PR-AUC of 0 inside a macro average.
    zeros = len(absent) if variant == "macro" and form not in _WITHOUT_ABSENT else 0
    if zeros and area is roc_auc_of:
        raise Undefined(f"class `{absent[0]}` has no example")
    curves = [scored.curve(int(position)) for position in classes if scored.support[position]]

    def average(weights: Array) -> Array:
        total, shares = np.zeros(weights.shape[:-1]), np.full(weights.shape[:-1], float(zeros))
        for tally in curves:
            curve = _reweighted(tally, weights, scored)
            # A resample that misses a rare class is averaged over the classes that it has.
            share = curve.all_positives if variant == "weighted" else curve.all_positives > 0
            total, shares = total + np.where(share, area(curve) * share, 0), shares + share
        return ratio(total, shares)

    return Estimator(scored.rows, average)


def _over_samples(scored: Scored, reading: Reading) -> Estimator:
    """The mean over examples of how well each one's scores rank its labels."""
    if not scored.data.traits.has_label_sets or reading.param("form") in _PR_FORMS:
        raise NoValue("only a multilabel task has a samples average")
    from scipy.stats import rankdata

    truth, score = scored.data.truth, scored.scores()
    positives = truth.sum(axis=1)
    if reading.metric == "pr_auc":
        hits = rankdata(np.where(truth, -score, np.inf), "max", axis=1)
        values = ratio((hits / rankdata(-score, "max", axis=1) * truth).sum(axis=1), positives)
        is_skipped = reading.param("form") in _WITHOUT_ABSENT
        return scored.mean(values if is_skipped else np.nan_to_num(values))
    outranked = (rankdata(score, axis=1) * truth).sum(axis=1) - positives * (positives + 1) / 2
    values = ratio(outranked, positives * (truth.shape[1] - positives))
    if np.isnan(values).any() and reading.param("form") not in _WITHOUT_ABSENT:
        raise Undefined("an example has no label, or every label")
    return scored.mean(values)


def _reweighted(curve: Tally[Curve], weights: Array, scored: Scored) -> Curve:
    if weights is scored.rows.weights:
        return curve.observed
    return curve.reweighted(weights)


def _pooled(scored: Scored, classes: Array, area: Area) -> Estimator:
    score = np.concatenate([scored.class_score(position) for position in classes])
    truth = np.concatenate([scored.is_class(position) for position in classes])
    count = scored.data.count
    curve = tally_curve(
        truth.__getitem__, score, None if count is None else np.tile(count, len(classes))
    )

    def pooled(weights: Array) -> Array:
        is_observed = weights is scored.rows.weights
        return area(
            _reweighted(curve, weights if is_observed else np.tile(weights, len(classes)), scored)
        )

    return Estimator(scored.rows, pooled)


def _one_vs_one(scored: Scored, variant: str) -> Estimator:
    data, classes = scored.data, np.flatnonzero(scored.support)
    if not data.traits.picks_top_class or len(classes) > 30:
        raise NoValue("one-vs-one ROC-AUC is recomputed for up to 30 classes")
    pairs = []
    for positive, negative in permutations(classes.tolist(), 2):
        rows = np.flatnonzero((data.truth == positive) | (data.truth == negative))
        score = scored.class_score(positive)[rows]
        is_positive = data.truth[rows] == positive
        pairs.append((rows, tally_curve(is_positive.__getitem__, score, None)))

    def average(weights: Array) -> Array:
        areas = [roc_auc_of(tally.reweighted(weights[..., rows])) for rows, tally in pairs]
        shares = [weights[..., rows].sum(-1) if variant == "weighted" else 1 for rows, _ in pairs]
        return ratio(sum(map(np.multiply, areas, shares)), sum(shares))

    return Estimator(scored.rows, average)


def top_k_accuracy(scored: Scored, reading: Reading) -> Estimator:
    k, score, truth = reading.param("k"), scored.scores(), scored.data.truth
    if not isinstance(k, int):
        raise NoValue("top-k accuracy needs its k")

    def hit(rows: slice) -> Array:
        true_score = np.take_along_axis(score[rows], truth[rows, None].astype(np.intp), axis=1)
        # scikit-learn breaks a tie in favour of the later class.
        later = np.arange(score.shape[1]) > truth[rows, None]
        is_ahead = (score[rows] > true_score) | ((score[rows] == true_score) & later)
        return np.asarray(is_ahead.sum(axis=1) < k)

    if reading.label is None:
        return Estimator(scored.rows, mean_of(hit, score.shape[1]))
    is_class = scored.is_class(scored.position(reading.label))
    return scored.mean(np.where(is_class, hit(slice(None)), np.nan))
