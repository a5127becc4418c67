"""Plots of answers: confusion matrix, classes, residuals, and models side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from metricaudit.core.phrasing import figure, shortened
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.stored import per_question
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import Interval, intervals
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.output.escaping import for_terminal
from metricaudit.output.plots.canvas import CHANCE, COLOURS, Plot, labels
from metricaudit.output.tables.rows import model_heading
from metricaudit.output.tables.summary import compared_subjects, weakest_first

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CLASSES, _MOST_WITH_ZEROS, _MOST_DOTS = 60, 12, 1000
_LETTER = 0.64  # the width of a digit or a usual letter, as a share of the size of the type


def confusion_matrix(results: Results) -> Plot:
    scored = results.scored(results.headline)
    if len(scored.data.classes) > _MOST_CLASSES:
        raise NoValue("there are too many classes to draw")
    names = labels(map(results.class_name, scored.data.classes))
    counts = scored.confusion().matrix(len(names))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    # Lengths are in points. The figure is as large as its widest name and count need.
    longest, digits = max(map(len, names)), len(str(counts.max()))
    is_small = 45 + longest * 9 * _LETTER + len(names) * max(digits + 1, 3) * 8 * _LETTER <= 300
    width = 300 if is_small else 620
    size = min(9.0, 0.65 * (width - 45) / (len(names) + 0.65 * longest * _LETTER))
    margin = 45 + longest * size * _LETTER
    cell = min((width - margin) / len(names), 80)
    is_upright = longest * size * _LETTER > cell - 4

    def draw(axes: Axes) -> None:
        axes.pcolormesh(np.ma.masked_equal(shares, 0), cmap="Blues", vmin=-0.15, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            if count or len(names) <= _MOST_WITH_ZEROS:
                on_light = "#222222" if count else "#999999"
                colour = "white" if shares[row, column] > 0.55 else on_light
                fitting = min(size, 0.95 * cell / (len(str(count)) * _LETTER))
                middle = (column + 0.5, row + 0.5)
                axes.text(*middle, str(count), ha="center", va="center", color=colour, size=fitting)
        middles = np.arange(len(names)) + 0.5
        axes.set_xticks(middles, names, size=size, rotation=90 if is_upright else 0)
        axes.set_yticks(middles, names, size=size)
        axes.set(xlabel="Predicted", ylabel="Actual", ylim=(len(names), 0))
        axes.spines[:].set_visible(True)

    height = (margin if is_upright else 45) + len(names) * min(cell, 80 if is_small else 28)
    caption = "Confusion matrix. A darker cell holds more of its row."
    return Plot("confusion-matrix", caption, draw, height / 72, width / 72)


def class_bars(results: Results) -> Plot:
    metric, title = ("map", "AP@0.5:0.95") if results.traits.has_boxes else ("f1", "F1")
    values = weakest_first(results, metric)
    if not values:
        raise NoValue("no class has a value")
    drawn = list(values)[:_MOST_CLASSES]

    def draw(axes: Axes) -> None:
        bars = axes.barh(range(len(drawn)), [values[name] for name in drawn], color=COLOURS[0])
        axes.bar_label(bars, fmt=figure, padding=3)
        axes.set_yticks(range(len(drawn)), labels(map(results.class_name, drawn)))
        axes.set(xlim=(0, 1.25), xticks=(0, 0.5, 1), xlabel=title, ylim=(len(drawn) - 0.4, -0.6))

    which = f"the {len(drawn)} weakest classes" if len(drawn) < len(values) else "each class"
    return Plot("classes", f"{title} of {which}.", draw, _height(len(drawn)))


def overlap_curve(results: Results) -> Plot:
    ious = [step / 20 for step in range(10, 20)]
    values = [results.value(results.complete(Reading("map").with_params(iou=iou))) for iou in ious]

    def draw(axes: Axes) -> None:
        axes.plot(ious, values, marker=".", color=COLOURS[0])
        axes.set(ylim=(0, 1.02), xlabel="Overlap that counts as a match (IoU)", ylabel="mAP")

    return Plot("overlap", "How the score falls as boxes must fit more tightly.", draw)


def predicted_against_actual(results: Results) -> Plot:
    return _scatter(results, is_residual=False)


def residuals(results: Results) -> Plot:
    return _scatter(results, is_residual=True)


def score_distribution(results: Results) -> Plot:
    leading = leading_reading(results)
    values = per_question(results.scored(leading).data, leading)
    values = values[np.isfinite(values)]
    if len(np.unique(values)) < 3:
        raise NoValue("the mean says all that there is to draw")

    def draw(axes: Axes) -> None:
        axes.hist(values, 20, color=COLOURS[0])
        axes.axvline(results.value(leading), **CHANCE)
        axes.set(xlabel=shortened(for_terminal(results.title(leading))), ylabel="Examples")

    return Plot("distribution", "The score of each example. The line is their mean.", draw)


def model_intervals(results: Results) -> Plot:
    leading = leading_reading(results)
    models = [subject.model for subject in compared_subjects(results)]
    readings = [rival(results, leading, str(model)) for model in models]
    readings = [reading for reading in readings if results.value_or_none(reading) is not None]
    if len(readings) < 2:
        raise NoValue("there is nothing to set side by side")
    ends = intervals(results, readings)

    def draw(axes: Axes) -> None:
        for row, (reading, interval) in enumerate(zip(readings, ends, strict=True)):
            colour = COLOURS[0] if reading.model in results.models else "#777777"
            if isinstance(interval, Interval):
                axes.plot([interval.low, interval.high], [row, row], marker="|", color=colour)
            for run in results.each_run(reading):
                axes.plot(results.value_or_none(run) or np.nan, row, "|", color=colour)
            value = results.value(reading)
            axes.plot(value, row, "o", color=colour)
            axes.annotate(figure(value), (value, row), (0, 6), "data", "offset points", ha="center")
        names = labels(model_heading(results, reading) for reading in readings)
        axes.set_yticks(range(len(names)), names)
        axes.set(
            xlabel=shortened(for_terminal(results.title(leading))), ylim=(len(names) - 0.5, -0.7)
        )
        axes.margins(x=0.16)
        axes.locator_params(axis="x", nbins=4)

    has_intervals = any(isinstance(interval, Interval) for interval in ends)
    marks = ", with 95% intervals" if has_intervals else ""
    marks += ". A tick is one run" if results.each_run(leading) else ""
    return Plot("models", f"The models side by side{marks}.", draw, _height(len(readings) * 2.4))


def _scatter(results: Results, is_residual: bool) -> Plot:
    scored = results.scored(results.headline)
    truth, predicted = scored.data.truth, scored.decisions()
    rows = np.arange(len(truth))
    is_sampled = len(rows) > _MOST_DOTS
    if is_sampled:
        # A sample alone would hide the outliers, which are what one looks for.
        worst = np.argpartition(np.abs(truth - predicted), -20)[-20:]
        rows = np.union1d(np.random.default_rng(0).choice(rows, _MOST_DOTS, replace=False), worst)
    truth, predicted = truth[rows], predicted[rows]

    def draw(axes: Axes) -> None:
        up = truth - predicted if is_residual else truth
        axes.plot(predicted, up, ".", color=COLOURS[0], alpha=0.45, markeredgewidth=0)
        start = (predicted[0], 0 if is_residual else predicted[0])
        axes.axline(start, slope=0 if is_residual else 1, **CHANCE)
        axes.set(xlabel="Predicted", ylabel="Actual minus predicted" if is_residual else "Actual")

    sample = ", on a random sample and the worst errors" if is_sampled else ""
    if is_residual:
        return Plot("residuals", f"Residuals{sample}.", draw)
    return Plot("predicted-against-actual", f"Actual against predicted values{sample}.", draw)


def _height(bars: float) -> float:
    return max(1.8, 0.7 + 0.17 * bars)
