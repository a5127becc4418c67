"""Plots of scores: ROC, precision-recall, threshold sweep, reliability, gains and lift."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.calibration import reliability
from metricaudit.metrics.estimators.ordered_lists import ordered_lists
from metricaudit.metrics.results import Results
from metricaudit.metrics.sweep import sweep
from metricaudit.metrics.tallies import Curve, NoValue
from metricaudit.output.plots.canvas import (
    CHANCE,
    COLOURS,
    POINT,
    Plot,
    labels,
    legend_below,
    line,
    unit_square,
)
from metricaudit.output.tables.summary import weakest_first
from metricaudit.predictions.columns import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 400


def roc_curve(results: Results) -> Plot:
    def corners(curve: Curve) -> tuple[Array, Array]:
        tp, fp = _corners(curve)
        return fp / curve.all_negatives, tp / curve.all_positives

    lines = _lines(results, "roc_auc", corners)

    def draw(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], **CHANCE)
        lines(axes, "fpr", "recall")
        unit_square(axes, "False-positive rate", "Recall")

    return Plot("roc-curve", f"ROC curve{_which(results)}, with its area.", draw)


def precision_recall_curve(results: Results) -> Plot:
    def steps(curve: Curve) -> tuple[Array, Array]:
        recall, precision = curve.tp / curve.all_positives, curve.tp / (curve.tp + curve.fp)
        return np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2)

    lines = _lines(results, "pr_auc", steps)

    def draw(axes: Axes) -> None:
        lines(axes, "recall", "precision")
        unit_square(axes, "Recall", "Precision")

    caption = f"Precision-recall curve{_which(results)}, with its area."
    return Plot("precision-recall-curve", caption, draw)


def threshold_sweep(results: Results) -> Plot:
    subject = results.headline
    scored, cut = results.scored(subject), results.threshold(subject)
    scores = scored.comparable_scores(cut)
    thresholds = np.linspace(scores.min(), scores.max(), 101)
    values = {
        name: sweep(results, results.complete(subject.of(name.lower())), thresholds)
        for name in ("Precision", "Recall", "F1")
    }

    def draw(axes: Axes) -> None:
        for index, (name, heights) in enumerate(values.items()):
            axes.plot(thresholds, heights, label=name, **line(index))
        if cut is not None:
            axes.axvline(cut, color="#222222", linewidth=0.8, label=f"Threshold {cut:g}")
        axes.set(ylim=(-0.02, 1.02), xlabel="Threshold", ylabel="Value for the positive class")
        legend_below(axes)

    return Plot("threshold-sweep", "What moving the threshold would trade.", draw)


def reliability_diagram(results: Results) -> Plot:
    bins = reliability(results.scored(results.headline))
    is_filled = bins.examples > 0
    sizes = bins.examples[is_filled]
    expected, observed = bins.expected[is_filled] / sizes, bins.observed[is_filled] / sizes
    of_what = "top class" if results.traits.picks_top_class else "positive class"

    def draw(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], label="Perfect calibration", **CHANCE)
        axes.plot(expected, observed, color=COLOURS[0], linewidth=0.8)
        axes.scatter(expected, observed, 8 + 160 * sizes / sizes.max(), COLOURS[0], clip_on=False)
        unit_square(axes, f"Probability given to the {of_what}", "Share that belong to it")

    return Plot("reliability", "Reliability diagram. A larger dot holds more examples.", draw)


def gains_and_lift(results: Results) -> Plot:
    scored = results.scored(results.headline)
    if scored.data.query is not None:
        raise NoValue("each query has its own list")
    curve = scored.curve(scored.position(None)).observed
    if not curve.all_positives:
        raise NoValue("there are no positives")
    tp, fp = _corners(curve)
    reviewed = np.linspace(0, 1, 101)
    found = np.interp(reviewed, (tp + fp) / (tp + fp)[-1], tp / tp[-1])
    capacity = results.evaluation.review_capacity

    def draw(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], **CHANCE)
        axes.plot(reviewed, found, label="Gain", **line(0))
        axes.plot([], [], label="Lift (right axis)", **line(1))
        if capacity and capacity < scored.data.size:
            share = capacity / scored.data.size
            axes.axvline(share, color="#222222", linewidth=0.8, label=f"Top {capacity:,}")
        unit_square(axes, "Share reviewed, highest score first", "Share of positives found")
        right = axes.twinx()
        right.plot(reviewed[1:], found[1:] / reviewed[1:], **line(1))
        right.set(ylabel="Lift", ylim=(0, None))
        right.spines["right"].set_visible(True)

    return Plot("gains-and-lift", "Cumulative gain and lift. The dotted line is chance.", draw)


def depth_curve(results: Results) -> Plot:
    """For lists per query."""
    scored = results.scored(results.headline)
    if scored.data.query is None:
        raise NoValue("there are no queries")
    depths = [k for k in (1, 2, 3, 5, 10, 20) if k <= ordered_lists(scored).sizes.max()]
    lines = {"NDCG": "ndcg", "Precision": "precision_at_k", "Recall": "recall_at_k"}
    values = {
        name: [results.value(results.complete(Reading(key).with_params(k=k))) for k in depths]
        for name, key in lines.items()
    }

    def draw(axes: Axes) -> None:
        for index, (name, heights) in enumerate(values.items()):
            axes.plot(depths, heights, marker=".", label=f"{name}@k", **line(index))
        axes.set(ylim=(0, 1.02), xticks=depths, xlabel="Depth k", ylabel="Mean over queries")
        legend_below(axes)

    return Plot("depth", "How the lists fare as one reads further down.", draw)


def _corners(curve: Curve) -> tuple[Array, Array]:
    """True and false positives just before and just after each level, between the two ends."""
    tp = np.column_stack([curve.tp - curve.positives, curve.tp]).ravel()
    fp = np.column_stack([curve.fp - curve.tied, curve.fp]).ravel()
    return np.r_[0, tp, curve.all_positives], np.r_[0, fp, curve.all_negatives]


def _subjects(results: Results) -> dict[str, Reading]:
    """A line for each model or, with many classes, for the headline model's weakest ones."""
    headline = results.headline
    if results.traits.has_one_score:
        return {model: headline.but(model=model) for model in results.models}
    return {
        results.class_name(name): headline.but(label=name)
        for name, area in weakest_first(results, "pr_auc").items()
        if area
    }


def _which(results: Results) -> str:
    if len(_subjects(results)) <= len(COLOURS):
        return ""
    kept = "first models" if results.traits.has_one_score else "weakest classes"
    return f" of the {len(COLOURS)} {kept}"


def _lines(
    results: Results, area: str, points: Callable[[Curve], tuple[Array, Array]]
) -> Callable[[Axes, str, str], None]:
    """What draws the curves, each with the point that its threshold gives in two metrics."""

    def reading(subject: Reading, metric: str) -> Reading:
        return results.complete(subject.but(metric=metric))

    def has_value(subject: Reading, metric: str) -> bool:
        return results.value_or_none(reading(subject, metric)) is not None

    subjects = [pair for pair in _subjects(results).items() if has_value(pair[1], area)]
    if not subjects:
        raise NoValue("there are no scores")

    def draw(axes: Axes, across: str, up: str) -> None:
        operating = []
        names = labels(name for name, _ in subjects)
        for index, (_, subject) in enumerate(subjects[: len(COLOURS)]):
            scored = results.scored(subject)
            x, y = points(scored.curve(scored.position(subject.label)).observed)
            kept = np.unique(np.linspace(0, len(x) - 1, _MOST_POINTS).astype(int))
            value = results.value_on(reading(subject, area), scored)
            axes.plot(x[kept], y[kept], label=f"{names[index]} ({figure(value)})", **line(index))
            if has_value(subject, across) and has_value(subject, up):
                point = [results.value_on(reading(subject, key), scored) for key in (across, up)]
                operating.append(point)
        if operating:
            axes.plot(*np.transpose(operating), label="Operating point", markersize=4, **POINT)

    return draw
