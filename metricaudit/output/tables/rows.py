"""Recomputed numbers as rows, and the tables that `metrics`, the review and the write-up share."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import stdev
from typing import Any

from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS, SINGLE_LABEL, title
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import Interval, intervals
from metricaudit.output.result import reading_fields
from metricaudit.output.tables.grid import Grid
from metricaudit.predictions.sets import UNNAMED_MODEL

_LARGEST_MATRIX = 20
_SPLITS = {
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
            own: getattr(self.interval, own, None) for own in ("low", "high", "method")
        }

    def cell(self, digits: int = 3) -> str:
        if self.value is None:
            return "undefined"
        value = shown(self.reading, self.value, digits)
        if isinstance(self.interval, Interval):
            ends = (
                shown(self.reading, own, digits) for own in (self.interval.low, self.interval.high)
            )
            return f"{value} [{', '.join(ends)}]"
        if self.runs:
            return f"{value} ± {shown(self.reading, stdev(self.runs), digits)}"
        return value


def shown(reading: Reading, value: float, digits: int = 3) -> str:
    """A figure, in which what is as good as zero on the metric's scale is zero."""
    metric = METRICS[reading.metric]
    has_unit = metric.tasks == ("regression",) and not metric.is_share
    noise = 10**-digits / 2 if metric.low < 0 else 0 if has_unit else 1e-12
    return figure(0.0 if abs(value) < noise else value, digits)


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
    return " ".join(filter(None, ("the", reading.evaluation, _SPLITS[str(reading.split)])))


def caption(results: Results, subject: Reading, what: str, names_model: bool = True) -> str:
    is_named = names_model and subject.model != UNNAMED_MODEL
    text = f"{what}{f' of {model_heading(results, subject)}' * is_named} on {place_name(subject)}"
    models = [subject.model] if names_model else results.models
    held = [subject.but(model=own) for own in models if subject.split in results.splits(own)]
    cuts = {results.threshold(own) for own in held}
    if len(cuts) == 1 and None not in cuts:
        text += f", at threshold {cuts.pop():g}"
    if results.task == "detection":
        text += ", by COCO's protocol"
    return text


def model_heading(results: Results, reading: Reading) -> str:
    model = str(reading.model)
    if model in results.models:
        return "Model" if model == UNNAMED_MODEL else model
    return f"{'Random-order' if results.task == 'ranking' else model.capitalize()} baseline"


def metrics_grid(results: Results, rows: Sequence[Row]) -> Grid:
    cells = [(results.title(row.reading), model_heading(results, row.reading), row) for row in rows]
    name = caption(results, rows[0].reading, "Results", names_model=False)
    if results.folds(rows[0].reading):
        name += ", pooled over folds"
    grid = pivot(name, "Metric", cells)
    cuts = {heading: results.threshold(row.reading) for _, heading, row in cells}
    if ", at threshold" in name or not any(own is not None for own in cuts.values()):
        return grid
    thresholds = ["" if cut is None else f"{cut:g}" for cut in cuts.values()]
    return Grid(grid.caption, grid.header, [["threshold", *thresholds], *grid.rows])


def class_grid(results: Results, rows: Sequence[Row]) -> Grid:
    metrics = {r.reading.metric for r in rows if r.reading.label not in (None, results.positive)}
    order = {label: index for index, label in enumerate(results.classes)}
    by_class = sorted(
        (row for row in rows if row.reading.label in order and row.reading.metric in metrics),
        key=lambda row: order[str(row.reading.label)],
    )
    labels = list(dict.fromkeys(str(row.reading.label) for row in by_class))
    cells = [(str(row.reading.label), _per_class_title(row.reading), row) for row in by_class]
    grid = pivot(caption(results, rows[0].reading, "Per-class results"), "Class", cells)

    runs = results.runs(rows[0].reading)
    supports = {tuple(own.support[own.position(label)] for label in labels) for own in runs}
    extra = {}
    if len(supports) == 1:  # runs that were each split anew have no one support
        name = "objects" if results.task == "detection" else "support"
        extra[name] = [f"{size:,.0f}" for size in supports.pop()]
    if isinstance(cuts := runs[0].data.threshold, tuple):
        extra["threshold"] = [f"{cuts[runs[0].position(label)]:g}" for label in labels]
    return Grid(
        grid.caption,
        [*grid.header, *extra],
        [
            [results.class_name(label), *row[1:], *more]
            for label, row, *more in zip(labels, grid.rows, *extra.values(), strict=True)
        ],
    )


def _per_class_title(reading: Reading) -> str:
    return title(reading.but(label=None, variant=None)).replace("mAP", "AP")


def confusion_grid(results: Results, subject: Reading) -> Grid | None:
    scored, *others = results.runs(subject)
    names = [results.class_name(label) for label in scored.data.classes]
    if results.task in SINGLE_LABEL and len(names) <= _LARGEST_MATRIX and not others:
        with suppress(NoValue):
            matrix = scored.confusion().matrix(len(names))[scored.real_classes].tolist()
            rows = [
                [f"Actual {name}", *(f"{cell:,}" for cell in row)]
                for name, row in zip(names, matrix, strict=False)
            ]
            header = ["", *(f"Predicted {name}" for name in names)]
            return Grid(caption(results, subject, "Confusion matrix"), header, rows)
    return None


def pivot(name: str, corner: str, cells: Sequence[tuple[str, str, Row]]) -> Grid:
    """A table from cells that each name their row and column. The caption says what they hold."""
    values = {(down, across): row.cell() for down, across, row in cells}
    downs, acrosses = (list(dict.fromkeys(cell[axis] for cell in values)) for axis in (0, 1))
    rows = [[down, *(values.get((down, across), "") for across in acrosses)] for down in downs]
    if counts := {len(row.runs) for *_, row in cells if row.runs}:
        number = f"{min(counts)} " if len(counts) == 1 else ""
        name += f", as mean ± standard deviation over {number}runs"
    if methods := {row.interval.method for *_, row in cells if isinstance(row.interval, Interval)}:
        name += f", with 95% confidence intervals ({listed(sorted(methods), 'or')})"
    return Grid(name, [corner, *acrosses], rows)
