"""Metrics of how scores rank the examples."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import (
    Curve,
    Estimator,
    NoValue,
    Tally,
    Undefined,
    mean_of,
    ratio,
    regroup,
    tally_curve,
)
from metricaudit.predictions.columns import Array

Area = Callable[[Curve], Array]


def roc_auc_of(curve: Curve) -> Array:
    outranked = np.vecdot(curve.positives, curve.fp) - np.vecdot(curve.positives, curve.tied) / 2
    return 1 - ratio(outranked, curve.all_positives * curve.all_negatives)


def average_precision_of(curve: Curve) -> Array:
    precision = curve.tp / np.maximum(curve.tp + curve.fp, 1)
    return ratio(np.vecdot(curve.positives, precision), curve.all_positives)


def trapezoid_pr_auc_of(curve: Curve) -> Array:
    tp_before, fp_before = curve.tp - curve.positives, curve.fp - curve.tied
    before = np.nan_to_num(ratio(tp_before, tp_before + fp_before), nan=1.0)
    after = curve.tp / np.maximum(curve.tp + curve.fp, 1)
    return ratio(np.vecdot(curve.positives, (before + after) / 2), curve.all_positives)


def area_under_curve(scored: Scored, reading: Reading) -> Estimator:
    form, variant = reading.param("form"), reading.variant or "binary"
    area = roc_auc_of if reading.metric == "roc_auc" else average_precision_of
    area = trapezoid_pr_auc_of if form == "trapezoid" else area
    if variant == "binary" or scored.scores().ndim == 1:
        return Estimator(scored.curve(scored.position(reading.label)), area)
    if variant == "samples":
        raise NoValue("an area averaged over samples is not recomputed")
    if form == "one_vs_one":
        return _one_vs_one(scored)
    classes = np.flatnonzero(scored.real_classes)
    if variant == "micro":
        return _pooled(scored, classes, area)
    absent = [scored.data.classes[position] for position in classes if not scored.support[position]]
    if absent and form != "true_classes" and variant == "macro":
        raise Undefined(f"class `{absent[0]}` has no example")
    curves = [scored.curve(int(position)) for position in classes if scored.support[position]]

    def average(weights: Array) -> Array:
        own = [_reweighted(curve, weights, scored) for curve in curves]
        shares = [curve.all_positives if variant == "weighted" else 1.0 for curve in own]
        return ratio(
            sum(area(c) * share for c, share in zip(own, shares, strict=True)), sum(shares)
        )

    return Estimator(scored.rows, average)


def _reweighted(curve: Tally[Curve], weights: Array, scored: Scored) -> Curve:
    if weights is scored.rows.weights:
        return curve.observed
    return curve.summarise(regroup(weights, curve.cells, len(curve.weights)))


def _pooled(scored: Scored, classes: Array, area: Area) -> Estimator:
    is_logit = scored.data.score_kind == "logit"
    score = (scored.probabilities if is_logit else scored.scores())[:, classes].T.ravel()
    truth = np.concatenate([scored.is_class(position) for position in classes])
    count = scored.data.count
    curve = tally_curve(truth, score, None if count is None else np.tile(count, len(classes)))

    def pooled(weights: Array) -> Array:
        is_observed = weights is scored.rows.weights
        return area(
            _reweighted(curve, weights if is_observed else np.tile(weights, len(classes)), scored)
        )

    return Estimator(scored.rows, pooled)


def _one_vs_one(scored: Scored) -> Estimator:
    data, classes = scored.data, np.flatnonzero(scored.support)
    if data.task != "multiclass" or len(classes) > 30:
        raise NoValue("one-vs-one ROC-AUC is recomputed for up to 30 classes")
    pairs = []
    for own in classes:
        for other in classes[classes != own]:
            rows = np.flatnonzero((data.truth == own) | (data.truth == other))
            pairs.append(
                (
                    rows,
                    tally_curve(data.truth[rows] == own, scored.class_score(int(own))[rows], None),
                )
            )

    def average(weights: Array) -> Array:
        curves = [t.summarise(regroup(weights[..., r], t.cells, len(t.weights))) for r, t in pairs]
        return ratio(sum(map(roc_auc_of, curves)), len(curves))

    return Estimator(scored.rows, average)


def top_k_accuracy(scored: Scored, reading: Reading) -> Estimator:
    k, score, truth = reading.param("k"), scored.scores(), scored.data.truth
    if not isinstance(k, int):
        raise NoValue("top-k accuracy needs its k")

    def hit(rows: slice) -> Array:
        own = np.take_along_axis(score[rows], truth[rows, None].astype(np.intp), axis=1)
        # scikit-learn breaks a tie in favour of the later class.
        later = np.arange(score.shape[1]) > truth[rows, None]
        return np.asarray(((score[rows] > own) | ((score[rows] == own) & later)).sum(axis=1) < k)

    return Estimator(scored.rows, mean_of(hit))
