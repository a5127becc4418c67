"""Recomputed numbers as rows, and the tables that `metrics`, the review and the write-up share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, stdev
from typing import Any

from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS, Needs, title
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import Interval, intervals
from metricaudit.output.result import reading_fields
from metricaudit.output.tables.grid import Grid
from metricaudit.predictions.sets import UNNAMED_MODEL

_LARGEST_MATRIX = 20
SPLIT_NAMES = {
    "test": "test set",
    "validation": "validation set",
    "train": "training set",
    "cv": "out-of-fold predictions",
}


@dataclass(frozen=True)
class Row:
    reading: Reading
    value: float | None
    reason: str | None = None
    interval: Interval | NoValue | None = None
    runs: tuple[float, ...] = ()  # where the value is the mean of several

    def fields(self) -> dict[str, Any]:
        fields = {**reading_fields(self.reading), "value": self.value, "reason": self.reason}
        if self.interval is None:
            return fields
        return fields | {
            key: getattr(self.interval, key, None) for key in ("low", "high", "method")
        }

    def cell(self) -> str:
        if self.value is None:
            return "undefined"
        write = partial(shown, self.reading)
        if isinstance(self.interval, Interval):
            return f"{write(self.value)} [{write(self.interval.low)}, {write(self.interval.high)}]"
        if self.runs:
            return f"{write(self.value)} ± {write(stdev(self.runs))}"
        return write(self.value)


def shown(reading: Reading, value: float, digits: int = 3) -> str:
    """A figure, in which what is as good as zero on the metric's scale is zero."""
    metric = METRICS[reading.metric]
    if metric.low < 0:
        noise = 10**-digits / 2
    elif metric.needs is Needs.AMOUNTS and not metric.is_share:
        noise = 0  # in the target's unit, a tiny error may be real
    else:
        noise = 1e-12
    return figure(0.0 if abs(value) < noise else value, digits)


def mean_and_spread(
    results: Results, readings: Sequence[Reading], write: Callable[[float], str]
) -> str | None:
    """Over runs or folds, unless one of them has no value."""
    if not readings or any(results.value_or_none(reading) is None for reading in readings):
        return None
    values = [results.value(reading) for reading in readings]
    return f"{write(fmean(values))} ± {write(stdev(values))}"


def rows_of(results: Results, readings: Sequence[Reading], with_intervals: bool) -> list[Row]:
    rows = []
    found = intervals(results, readings) if with_intervals else [None] * len(readings)
    for reading, interval in zip(readings, found, strict=True):
        try:
            value, runs = results.value(reading), map(results.value, results.each_run(reading))
            rows.append(Row(reading, value, None, interval, tuple(runs)))
        except NoValue as why:
            rows.append(Row(reading, None, str(why), interval))
    return rows


def place_name(reading: Reading) -> str:
    """The rows that a reading is about, such as `the CIFAR test set`."""
    return " ".join(filter(None, ("the", reading.evaluation, SPLIT_NAMES[str(reading.split)])))


def short_caption(results: Results, subject: Reading, what: str) -> str:
    """Such as `Results of BERT on the test set`. With no model, it is about them all."""
    if subject.model not in (None, UNNAMED_MODEL):
        what += f" of {model_heading(results, subject)}"
    return f"{what} on {place_name(subject)}"


def caption(results: Results, subject: Reading, what: str) -> str:
    """With the threshold or the protocol on which the numbers depend."""
    text = short_caption(results, subject, what)
    thresholds = {
        results.threshold(subject.but(model=model))
        for model in ([subject.model] if subject.model else results.models)
        if subject.split in results.splits(model)
    }
    if len(thresholds) == 1 and None not in thresholds:
        text += f", at threshold {thresholds.pop():g}"
    if results.traits.has_boxes:
        text += ", by COCO's protocol"
    return text


def model_heading(results: Results, reading: Reading) -> str:
    model = str(reading.model)
    if model in results.models:
        return "Model" if model == UNNAMED_MODEL else model
    return f"{results.traits.baseline_title or model.capitalize()} baseline"


def metrics_grid(results: Results, rows: Sequence[Row]) -> Grid:
    """The models side by side."""
    cells = [(results.title(row.reading), model_heading(results, row.reading), row) for row in rows]
    name = caption(results, rows[0].reading.but(model=None), "Results")
    if results.folds(rows[0].reading):
        name += ", pooled over folds"
    grid = pivot(name, "Metric", cells)
    cuts = {heading: results.threshold(row.reading) for _, heading, row in cells}.values()
    if ", at threshold" in name or all(cut is None for cut in cuts):
        return grid
    thresholds = ["" if cut is None else f"{cut:g}" for cut in cuts]
    return Grid(grid.caption, grid.header, [["threshold", *thresholds], *grid.rows])


def class_grid(results: Results, rows: Sequence[Row]) -> Grid:
    subject = rows[0].reading
    metrics = {row.reading.metric for row in rows if not is_overall(results, row.reading)}
    by_label = grouped(rows, lambda row: row.reading.label)
    cells = [
        (label, _per_class_title(row.reading), row)
        for label in results.classes
        for row in by_label.get(label, ())
        if row.reading.metric in metrics
    ]
    grid = pivot(caption(results, subject, "Per-class results"), "Class", cells)
    facts = _class_facts(results, subject, labels=[row[0] for row in grid.rows])
    body = [
        [results.class_name(label), *values, *(column[index] for column in facts.values())]
        for index, (label, *values) in enumerate(grid.rows)
    ]
    return Grid(grid.caption, [*grid.header, *facts], body)


def is_overall(results: Results, reading: Reading) -> bool:
    """With two classes, a metric of the positive one stands for the whole."""
    return reading.label in (None, results.positive) or results.traits.has_stored_scores


def _support(run: Scored, label: str) -> float:
    if run.data.traits.has_spans and (counts := run.data.traits.counts):  # entities are not rows
        return counts(run, Reading("support", label=label))[0]
    return float(run.support[run.position(label)])


def _class_facts(results: Results, subject: Reading, labels: list[str]) -> dict[str, list[str]]:
    """The last columns of the table by class: each one's size, and its own threshold."""
    runs, columns = results.runs(subject), {}
    supports = {tuple(_support(run, label) for label in labels) for run in runs}
    if len(supports) == 1:  # runs that were each split anew have no one support
        name = "objects" if results.traits.has_boxes else "support"
        columns[name] = [f"{size:,.0f}" for size in supports.pop()]
    thresholds = runs[0].data.threshold
    if isinstance(thresholds, tuple):
        columns["threshold"] = [f"{thresholds[runs[0].position(label)]:g}" for label in labels]
    return columns


def _per_class_title(reading: Reading) -> str:
    return title(reading.but(label=None, variant=None)).replace("mAP", "AP")


def confusion_grid(results: Results, subject: Reading) -> Grid | None:
    scored, *other_runs = results.runs(subject)
    names = [results.class_name(label) for label in scored.data.classes]
    if not results.traits.is_single_label or len(names) > _LARGEST_MATRIX or other_runs:
        return None
    try:
        matrix = scored.confusion().matrix(len(names))[scored.real_classes].tolist()
    except NoValue:
        return None
    rows = [
        [f"Actual {name}", *(f"{cell:,}" for cell in row)]
        for name, row in zip(names, matrix, strict=False)
    ]
    header = ["", *(f"Predicted {name}" for name in names)]
    return Grid(caption(results, subject, "Confusion matrix"), header, rows)


def pivot(name: str, corner: str, cells: Sequence[tuple[str, str, Row]]) -> Grid:
    """A table from cells that each name their row and column. The caption says what they hold."""
    values = {(label, column): row.cell() for label, column, row in cells}
    labels = dict.fromkeys(label for label, _ in values)
    columns = dict.fromkeys(column for _, column in values)
    rows = [[label, *(values.get((label, column), "") for column in columns)] for label in labels]
    if counts := {len(row.runs) for *_, row in cells if row.runs}:
        number = f"{min(counts)} " if len(counts) == 1 else ""
        name += f", as mean ± standard deviation over {number}runs"
    if methods := {row.interval.method for *_, row in cells if isinstance(row.interval, Interval)}:
        name += f", with 95% confidence intervals ({listed(sorted(methods), 'or')})"
    return Grid(name, [corner, *columns], rows)
