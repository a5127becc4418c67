"""What `metricaudit metrics` prints: every recomputed number, as tables or as CSV."""

from __future__ import annotations

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev

from metricaudit.core.phrasing import listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.calibration import reliability
from metricaudit.metrics.listing import all_readings
from metricaudit.metrics.registry import SINGLE_LABEL
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.escaping import for_spreadsheet, for_terminal
from metricaudit.output.tables.grid import Grid
from metricaudit.output.tables.rows import (
    Row,
    caption,
    class_grid,
    confusion_grid,
    metrics_grid,
    model_heading,
    pivot,
    rows_of,
    shown,
)

# LaTeX stops at a long row of floating tables with no text between them.
_MOST_FLOATS = 15
_MOST_FOLDS = 30  # with more, as in leave-one-out, a table has only their mean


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


def tables_text(by_evaluation: Mapping[Results, Sequence[Row]], format: str) -> str:
    blocks = []
    for results, rows in by_evaluation.items():
        for grid in _grids(results, rows):
            blocks += "\n".join(grid.lines(format)).split("\n\n")
        if format == "text" and (notes := list(_notes(results, rows))):
            blocks.append("\n".join(notes))
    if format == "latex":
        for place in reversed(range(_MOST_FLOATS, len(blocks), _MOST_FLOATS)):
            blocks.insert(place, r"\clearpage")
    return "\n\n".join(blocks)


def _grids(results: Results, rows: Sequence[Row]) -> Iterator[Grid]:
    """For each split a table of the models side by side, then each model's classes and parts."""
    for split in results.splits():
        own = [r for r in rows if r.reading.split == split and not _repeats_accuracy(results, r)]
        whole = [row for row in own if _part(row.reading) is None]
        if overall := [row for row in whole if row.reading.label in (None, results.positive)]:
            yield metrics_grid(results, overall)
        for model in (model for model in results.models if split in results.splits(model)):
            subject = results.headline.but(model=model, split=split)
            grids = _model_grids(results, subject, [r for r in own if r.reading.model == model])
            yield from (grid for grid in grids if grid and grid.rows)


def _notes(results: Results, rows: Sequence[Row]) -> Iterator[str]:
    """Why a cell of the tables is undefined, or has no interval."""
    titles: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in (row for row in rows if not _repeats_accuracy(results, row)):
        reading = row.reading
        name = results.title(reading) + (f" in {part}" if (part := _part(reading)) else "")
        # A trivial baseline stands only in the table of overall results.
        is_overall = part is None and reading.label in (None, results.positive)
        if row.reason and (is_overall or reading.model in results.models):
            titles[f"Undefined for {model_heading(results, reading)}", row.reason].append(name)
        elif not row.reason and isinstance(row.interval, NoValue) and not row.runs:
            titles["No interval", str(row.interval)].append(results.title(reading))
    for (what, why), names in titles.items():
        yield for_terminal(f"{what}: {listed(names, most=4)} ({why}).")


def _repeats_accuracy(results: Results, row: Row) -> bool:
    reading = row.reading
    primary = results.evaluation.primary
    is_plain = results.task in SINGLE_LABEL and not (primary and primary.reading.variant == "micro")
    return is_plain and reading.variant == "micro" and reading.metric in ("precision", "recall")


def _model_grids(results: Results, subject: Reading, rows: list[Row]) -> Iterator[Grid | None]:
    if results.task != "ranking" and any(row.reading.label for row in rows):
        yield class_grid(results, [row for row in rows if _part(row.reading) is None])
    yield confusion_grid(results, subject)
    yield _reliability_grid(results, subject)
    yield _slice_grid(results, subject, [row for row in rows if row.reading.slice])
    repeats = [row for row in rows if _part(row.reading) and not row.reading.slice]
    yield _repeat_grid(results, subject, repeats)


def _part(reading: Reading) -> str | None:
    if reading.slice is not None:
        return reading.slice
    if reading.fold is not None:
        return f"fold {reading.fold}"
    return None if (run := reading.param("run")) is None else f"run {run}"


def _by_part(results: Results, subject: Reading, what: str, rows: Sequence[Row]) -> Grid:
    cells = [(results.title(row.reading), str(_part(row.reading)), row) for row in rows]
    return pivot(f"{caption(results, subject, 'Results')}, by {what}", "Metric", cells)


def _slice_grid(results: Results, subject: Reading, rows: Sequence[Row]) -> Grid | None:
    if not rows:
        return None
    grid = _by_part(results, subject, "slice", rows)
    sizes = [
        {own.data.size for own in results.runs(subject.but(slice=name))} for name in grid.header[1:]
    ]
    examples = [f"{own.pop():,}" if len(own) == 1 else "varies" for own in sizes]
    return Grid(grid.caption, grid.header, [*grid.rows, ["examples", *examples]])


def _repeat_grid(results: Results, subject: Reading, rows: Sequence[Row]) -> Grid | None:
    """Each run or fold. Folds end with their mean, which the pooled value need not equal."""
    if not rows:
        return None
    if results.each_run(subject):
        return _by_part(results, subject, "run", rows)
    grid = _by_part(results, subject, "fold", rows)
    by_title = {results.title(row.reading): row.reading for row in rows}
    summaries = []
    for reading in by_title.values():
        values = [results.value_or_none(own) for own in results.folds(reading.but(fold=None))]
        defined = [value for value in values if value is not None]
        summaries.append(
            " ± ".join(shown(reading, own(defined)) for own in (fmean, stdev))
            if defined == values
            else "undefined"
        )
    kept = None if len(grid.header[1:]) <= _MOST_FOLDS else 1
    with_means = [[*row[:kept], own] for row, own in zip(grid.rows, summaries, strict=True)]
    return Grid(grid.caption, [*grid.header[:kept], "mean ± SD"], with_means)


def _reliability_grid(results: Results, subject: Reading) -> Grid | None:
    scored, *others = results.runs(subject)
    if results.task not in SINGLE_LABEL or others:
        return None
    try:
        bins = reliability(scored)
    except NoValue:
        return None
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
    first = "Probability" if results.task == "binary" else "Top probability"
    return Grid(name, [first, "bin count", "mean probability", "observed share"], rows)
