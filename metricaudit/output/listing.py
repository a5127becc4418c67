"""The recomputed numbers of `metricaudit metrics`, as rows and as tables."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.calibration import reliability
from metricaudit.metrics.intervals import Interval, intervals
from metricaudit.metrics.listing import all_readings
from metricaudit.metrics.registry import SINGLE_LABEL, title
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.escaping import for_spreadsheet
from metricaudit.output.grids import Grid
from metricaudit.output.result import reading_fields

_LARGEST_MATRIX = 20
_SPLITS = {
    "test": "test set",
    "validation": "validation set",
    "train": "training set",
    "cv": "out-of-fold predictions, pooled",
}


@dataclass(frozen=True)
class Row:
    reading: Reading
    value: float | None
    reason: str | None = None
    interval: Interval | NoValue | None = None

    def fields(self) -> dict[str, Any]:
        fields = {**reading_fields(self.reading), "value": self.value, "reason": self.reason}
        if isinstance(self.interval, Interval):
            return fields | {
                "low": self.interval.low,
                "high": self.interval.high,
                "method": self.interval.method,
            }
        return fields | ({"low": None, "high": None, "method": None} if self.interval else {})

    def cell(self, digits: int = 3) -> str:
        if self.value is None:
            return "undefined"
        ends = self.interval if isinstance(self.interval, Interval) else None
        return figure(self.value, digits) + (
            f" [{figure(ends.low, digits)}, {figure(ends.high, digits)}]" if ends else ""
        )


def rows_of(results: Results, readings: Sequence[Reading], with_intervals: bool) -> list[Row]:
    rows = []
    found = intervals(results, readings) if with_intervals else [None] * len(readings)
    for reading, interval in zip(readings, found, strict=True):
        try:
            rows.append(Row(reading, results.value(reading), None, interval))
        except NoValue as why:
            rows.append(Row(reading, None, str(why), interval))
    return rows


def all_rows(results: Results, with_intervals: bool) -> list[Row]:
    return rows_of(results, list(all_readings(results)), with_intervals)


def csv_text(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, fields in enumerate(row.fields() for row in rows):
        fields["params"] = " ".join(f"{name}={value}" for name, value in fields["params"].items())
        writer.writerows([list(fields)] * (index == 0))
        writer.writerow(
            for_spreadsheet(own) if isinstance(own, str) else own for own in fields.values()
        )
    return text.getvalue()


def grids_of(results: Results, rows: Sequence[Row]) -> Iterator[Grid]:
    """For each split a table of the models side by side, then each model's classes and parts."""
    whole = [row for row in rows if _part(row.reading) is None]
    for split in results.splits():
        own = [row for row in whole if row.reading.split == split]
        yield metrics_grid(
            results, [row for row in own if row.reading.label in (None, results.positive)]
        )
        for model in (model for model in results.models if split in results.splits(model)):
            subject = results.headline.but(model=model, split=split)
            if results.classes and results.task != "ranking":
                yield class_grid(results, [row for row in own if row.reading.model == model])
            yield from filter(
                None, (confusion_grid(results, subject), reliability_grid(results, subject))
            )
            if parts := [
                row
                for row in rows
                if _part(row.reading) and (row.reading.model, row.reading.split) == (model, split)
            ]:
                yield _pivot(
                    caption(results, subject, "Results by part"),
                    "Metric",
                    [(results.title(r.reading), str(_part(r.reading)), r) for r in parts],
                )


def caption(results: Results, subject: Reading, what: str, names_model: bool = True) -> str:
    model = (
        f" of {model_heading(results, subject)}" if names_model and subject.model != "model" else ""
    )
    name = f"{subject.evaluation} " if subject.evaluation else ""
    cuts = {
        results.threshold(subject.but(model=own))
        for own in ([subject.model] if names_model else results.models)
    }
    threshold = (
        f", at threshold {cut:g}" if len(cuts) == 1 and (cut := cuts.pop()) is not None else ""
    )
    runs = len(results.runs(subject)) if subject.split in results.splits(subject.model) else 1
    return (
        f"{what}{model} on the {name}{_SPLITS[str(subject.split)]}{threshold}"
        + f", as the mean of {runs} runs" * (runs > 1)
    )


def model_heading(results: Results, reading: Reading) -> str:
    model = str(reading.model)
    return (
        ("Model" if model == "model" else model)
        if model in results.models
        else f"{model.capitalize()} baseline"
    )


def metrics_grid(results: Results, rows: Sequence[Row]) -> Grid:
    cells = [(results.title(row.reading), model_heading(results, row.reading), row) for row in rows]
    return _pivot(caption(results, rows[0].reading, "Results", names_model=False), "Metric", cells)


def class_grid(results: Results, rows: Sequence[Row]) -> Grid:
    shown = {
        row.reading.metric for row in rows if row.reading.label not in (None, results.positive)
    }
    own = sorted(
        (row for row in rows if row.reading.label and row.reading.metric in shown),
        key=lambda row: results.classes.index(str(row.reading.label)),
    )
    cells = [
        (
            results.class_name(str(row.reading.label)),
            title(row.reading.but(label=None, variant=None)),
            row,
        )
        for row in own
    ]
    grid = _pivot(caption(results, rows[0].reading, "Per-class results"), "Class", cells)
    if results.task == "detection" or not own:
        return grid
    scored = results.scored(rows[0].reading)
    supports = [
        f"{scored.support[scored.position(label)]:,.0f}"
        for label in dict.fromkeys(row.reading.label for row in own)
    ]
    return Grid(
        grid.caption,
        [*grid.header, "support"],
        [[*row, size] for row, size in zip(grid.rows, supports, strict=True)],
    )


def confusion_grid(results: Results, subject: Reading) -> Grid | None:
    scored, *others = results.runs(subject)
    names = [results.class_name(label) for label in scored.data.classes]
    if results.task in SINGLE_LABEL and len(names) <= _LARGEST_MATRIX and not others:
        with suppress(NoValue):
            matrix = scored.confusion().matrix(len(names))
            rows = [
                [f"Actual {name}", *(f"{cell:,}" for cell in row)]
                for name, row in zip(names, matrix.tolist(), strict=True)
            ]
            return Grid(
                caption(results, subject, "Confusion matrix"),
                ["", *(f"Predicted {name}" for name in names)],
                rows[: len(results.classes)],
            )
    return None


def reliability_grid(results: Results, subject: Reading) -> Grid | None:
    scored, *others = results.runs(subject)
    if results.task in SINGLE_LABEL and not others:
        with suppress(NoValue):
            bins = reliability(scored)
            rows = [
                [
                    f"{index / 10:.1f} to {index / 10 + 0.1:.1f}",
                    f"{size:,.0f}",
                    f"{bins.expected[index] / size:.3f}",
                    f"{bins.observed[index] / size:.3f}",
                ]
                for index, size in enumerate(bins.examples)
                if size
            ]
            name = caption(results, subject, "Reliability bins").split(", at threshold")[0]
            return Grid(
                name, ["Probability", "bin count", "mean probability", "observed share"], rows
            )
    return None


def _part(reading: Reading) -> str | None:
    run = reading.param("run")
    return (
        reading.slice
        or (reading.fold and f"fold {reading.fold}")
        or (f"run {run}" if run else None)
    )


def _pivot(name: str, corner: str, cells: Sequence[tuple[str, str, Row]]) -> Grid:
    values = {(down, across): row.cell() for down, across, row in cells}
    downs, acrosses = (list(dict.fromkeys(cell[axis] for cell in values)) for axis in (0, 1))
    has_intervals = any(isinstance(row.interval, Interval) for _, _, row in cells)
    rows = [[down, *(values.get((down, across), "") for across in acrosses)] for down in downs]
    return Grid(name + ", with 95% confidence intervals" * has_intervals, [corner, *acrosses], rows)
