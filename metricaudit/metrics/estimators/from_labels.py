"""Metrics of predicted labels, as arithmetic on confusion counts."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Counts, Estimator, NoValue, Tally, dot, label_cells, ratio
from metricaudit.predictions.columns import Array
from metricaudit.predictions.numerals import is_number

Parts = Callable[[Counts], tuple[Array, Array]]

# The metrics that are one count over another, for one class against the rest.
PROPORTIONS: dict[str, Parts] = {
    "precision": lambda c: (c.tp, c.tp + c.fp),
    "recall": lambda c: (c.tp, c.tp + c.fn),
    "specificity": lambda c: (c.tn, c.tn + c.fp),
    "npv": lambda c: (c.tn, c.tn + c.fn),
    "fpr": lambda c: (c.fp, c.tn + c.fp),
    "fnr": lambda c: (c.fn, c.tp + c.fn),
    "accuracy": lambda c: (c.tp + c.tn, c.tp + c.tn + c.fp + c.fn),
    "error_rate": lambda c: (c.fp + c.fn, c.tp + c.tn + c.fp + c.fn),
}


def per_class(metric: str, counts: Counts, beta: float = 1.0) -> Array:
    if metric in PROPORTIONS:
        return ratio(*PROPORTIONS[metric](counts))
    weight = beta**2
    return ratio(
        (1 + weight) * counts.tp, (1 + weight) * counts.tp + weight * counts.fn + counts.fp
    )


def averaged(
    metric: str, counts: Counts, variant: str, beta: float = 1.0, fill: float = 0
) -> Array:
    """An average over classes, in which an undefined value counts as `fill`."""
    if variant == "micro":
        return per_class(metric, counts.pooled(), beta)
    values = np.nan_to_num(per_class(metric, counts, beta), nan=fill)
    weights = counts.support if variant == "weighted" else 1.0
    weights = np.where(np.isnan(values), 0, weights)
    return ratio(np.nansum(values * weights, axis=-1), weights.sum(-1))


def accuracy_of(counts: Counts) -> Array:
    return ratio(counts.tp.sum(-1), counts.total)


def balanced_accuracy_of(counts: Counts) -> Array:
    return averaged("recall", counts, "macro", fill=np.nan)


def mcc_of(counts: Counts) -> Array:
    total, true, predicted = counts.total, counts.support, counts.predicted
    covariance = counts.tp.sum(-1) * total - (true * predicted).sum(-1)
    spreads = [(side * (total[..., None] - side)).sum(-1) for side in (true, predicted)]
    return ratio(covariance, np.sqrt(spreads[0]) * np.sqrt(spreads[1]))


def kappa_of(counts: Counts) -> Array:
    total = counts.total
    chance = (counts.support * counts.predicted).sum(-1)
    return ratio(counts.tp.sum(-1) * total - chance, total**2 - chance)


OVERALL: dict[str, Callable[[Counts], Array]] = {
    "accuracy": accuracy_of,
    "error_rate": lambda counts: 1 - accuracy_of(counts),
    "balanced_accuracy": balanced_accuracy_of,
    "mcc": mcc_of,
    "kappa": kappa_of,
}


def overall(scored: Scored, reading: Reading) -> Estimator:
    cut = scored.cut(reading)
    if reading.label is not None and reading.metric in PROPORTIONS:
        return by_class(scored, reading.but(variant="binary"))
    if reading.param("weights") and reading.label is None:
        return _weighted_kappa(scored, reading)
    formula = OVERALL[reading.metric]
    if reading.label is not None:
        position = scored.position(reading.label)
        return Estimator(scored.counts(cut), lambda counts: formula(counts.against_rest(position)))
    return Estimator(scored.counts(cut), formula)


def _weighted_kappa(scored: Scored, reading: Reading) -> Estimator:
    """As in scikit-learn, a class's place counts only the classes that are true or predicted."""
    confusion, classes = scored.confusion(scored.cut(reading)), scored.data.classes
    if not scored.real_classes.all():
        raise NoValue("a blank prediction has no distance from the truth")
    counts = confusion.tally.observed
    places = np.cumsum(counts.support + counts.predicted > 0)
    if reading.param("form") == "by_value":
        if not all(map(is_number, classes)):
            raise NoValue("the classes are not numbers")
        places = np.array(classes, float)
    cost = np.abs(places[:, None] - places) ** (2 if reading.param("weights") == "quadratic" else 1)

    def kappa(cells: Array) -> Array:
        counts = confusion.tally.summarise(cells)
        by_chance = dot(counts.support @ cost, counts.predicted)
        observed = dot(cells, cost[confusion.true, confusion.predicted])
        return 1 - ratio(observed * counts.total, by_chance)

    tally = confusion.tally
    return Estimator(Tally(tally.weights, lambda cells: cells, tally.cell_of_row), kappa)


def hamming_loss(scored: Scored, reading: Reading) -> Estimator:
    variant = "micro" if reading.label is None else "binary"
    return by_class(scored, reading.but(metric="error_rate", variant=variant))


def by_class(scored: Scored, reading: Reading) -> Estimator:
    metric, variant, cut = reading.metric, reading.variant or "binary", scored.cut(reading)
    if metric == "fbeta" and reading.param("beta") is None:
        raise NoValue("F-beta needs its beta")
    beta = float(reading.param("beta") or 1)
    tally = scored.counts(cut)
    if variant == "binary":
        position = scored.position(reading.label)
        return Estimator(tally, lambda counts: per_class(metric, counts.pick(position), beta))
    form = reading.param("form")
    fill = {"skip_undefined": np.nan, "undefined_as_one": 1.0}.get(str(form), 0.0)
    if variant == "samples":
        return _over_samples(scored, metric, cut, beta, fill)
    classes = averaged_classes(scored, tally.observed, form)
    if (left_out := reading.param("without")) is not None:
        classes = classes[classes != scored.position(str(left_out))]

    def average(counts: Counts) -> Array:
        counts = counts.pick(classes)
        if form != "seen_classes":
            return averaged(metric, counts, variant, beta, fill)
        total = np.nansum(per_class(metric, counts, beta), axis=-1)
        return ratio(total, np.count_nonzero(counts.support + counts.predicted, axis=-1))

    return Estimator(tally, average)


def averaged_classes(scored: Scored, counts: Counts, form: object = None) -> Array:
    """Like scikit-learn, an average is over the classes that are true or predicted somewhere."""
    if form == "true_classes":
        used = counts.support > 0
    elif form == "all_classes" or scored.data.traits.has_label_sets:
        used = np.ones(len(counts.tp), bool)
    else:
        used = counts.support + counts.predicted > 0
    return np.flatnonzero(used & scored.real_classes)


def _over_samples(
    scored: Scored, metric: str, cut: float | None, beta: float, fill: float
) -> Estimator:
    if not scored.data.traits.has_label_sets:
        raise NoValue("only a multilabel task has a samples average")
    cells = label_cells(scored.data.truth, scored.decisions(cut))
    values = per_class(metric, Counts(*(cell.sum(axis=1) for cell in cells)), beta)
    return scored.mean(np.nan_to_num(values, nan=fill))
