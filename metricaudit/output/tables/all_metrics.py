"""What `metricaudit metrics` prints: every recomputed number, as tables or as CSV."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from metricaudit.core.phrasing import listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.calibration import reliability
from metricaudit.metrics.listing import all_readings
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.escaping import for_spreadsheet, for_terminal
from metricaudit.output.tables.grid import Grid
from metricaudit.output.tables.rows import (
    Row,
    caption,
    class_grid,
    confusion_grid,
    is_overall,
    mean_and_spread,
    metrics_grid,
    model_heading,
    pivot,
    rows_of,
    short_caption,
    shown,
)

# LaTeX stops at a long row of floating tables with no text between them.
_MOST_FLOATS = 15
_MOST_FOLDS = 30  # with more, as in leave-one-out, a table has only their mean


def all_rows(results: Results, with_intervals: bool) -> list[Row]:
    return rows_of(results, list(all_readings(results)), with_intervals)


def csv_text(rows: Sequence[Row]) -> str:
    records = [row.fields() for row in rows]
    for record in records:
        record["params"] = " ".join(f"{name}={value}" for name, value in record["params"].items())
    header = [records[0].keys()] if records else []
    return for_spreadsheet([*header, *(record.values() for record in records)], "\n")


def tables_text(by_evaluation: Mapping[Results, Sequence[Row]], format: str) -> str:
    blocks = []
    for results, listed_rows in by_evaluation.items():
        rows = [row for row in listed_rows if not _repeats_accuracy(results, row.reading)]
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
        on_split = [row for row in rows if row.reading.split == split]
        if overall := [row for row in on_split if _is_side_by_side(results, row.reading)]:
            yield metrics_grid(results, overall)
        for model in results.models:
            if split in results.splits(model):
                subject = results.headline.but(model=model, split=split)
                of_model = [row for row in on_split if row.reading.model == model]
                grids = _model_grids(results, subject, of_model)
                yield from (grid for grid in grids if grid and grid.rows)


def _is_side_by_side(results: Results, reading: Reading) -> bool:
    return _part(reading) is None and is_overall(results, reading)


def _notes(results: Results, rows: Sequence[Row]) -> Iterator[str]:
    """Why a cell of the tables is undefined, or has no interval."""
    titles: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in rows:
        reading, title, part = row.reading, results.title(row.reading), _part(row.reading)
        # A trivial baseline has no tables of its own.
        is_shown = reading.model in results.models or _is_side_by_side(results, reading)
        if row.reason and is_shown:
            what = f"Undefined for {model_heading(results, reading)}"
            titles[what, row.reason].append(f"{title} in {part}" if part else title)
        elif not row.reason and isinstance(row.interval, NoValue) and not row.runs:
            titles["No interval", str(row.interval)].append(title)
    for (what, why), names in titles.items():
        yield for_terminal(f"{what}: {listed(names, most=4)} ({why}).")


def _repeats_accuracy(results: Results, reading: Reading) -> bool:
    """With one label per example, micro precision and micro recall are the accuracy."""
    primary = results.evaluation.primary
    if not results.traits.is_single_label or (primary and primary.reading.variant == "micro"):
        return False
    return reading.variant == "micro" and reading.metric in ("precision", "recall")


def _model_grids(results: Results, subject: Reading, rows: list[Row]) -> Iterator[Grid | None]:
    if results.traits.class_metrics and any(row.reading.label for row in rows):
        yield class_grid(results, [row for row in rows if _part(row.reading) is None])
    yield confusion_grid(results, subject)
    yield _reliability_grid(results, subject)
    if slices := [row for row in rows if row.reading.slice]:
        yield _slice_grid(results, subject, slices)
    repeats = [row for row in rows if _part(row.reading) and not row.reading.slice]
    if repeats and results.each_run(subject):
        yield _by_part(results, subject, "run", repeats)
    elif repeats:
        yield _fold_grid(results, subject, repeats)


def _part(reading: Reading) -> str | None:
    if reading.slice is not None:
        return reading.slice
    if reading.fold is not None:
        return f"fold {reading.fold}"
    run = reading.param("run")
    return None if run is None else f"run {run}"


def _by_part(results: Results, subject: Reading, what: str, rows: Sequence[Row]) -> Grid:
    cells = [(results.title(row.reading), str(_part(row.reading)), row) for row in rows]
    return pivot(f"{caption(results, subject, 'Results')}, by {what}", "Metric", cells)


def _slice_grid(results: Results, subject: Reading, rows: Sequence[Row]) -> Grid:
    grid = _by_part(results, subject, "slice", rows)
    examples = ["examples"]
    for name in grid.header[1:]:
        sizes = {run.data.size for run in results.runs(subject.but(slice=name))}
        examples.append(f"{sizes.pop():,}" if len(sizes) == 1 else "varies")
    return Grid(grid.caption, grid.header, [*grid.rows, examples])


def _fold_grid(results: Results, subject: Reading, rows: Sequence[Row]) -> Grid:
    """Each fold and then their mean, which the pooled value need not equal."""
    grid = _by_part(results, subject, "fold", rows)
    pooled = {results.title(row.reading): row.reading.but(fold=None) for row in rows}
    kept = None if len(grid.header[1:]) <= _MOST_FOLDS else 1
    body = []
    for row in grid.rows:
        reading = pooled[row[0]]
        mean = mean_and_spread(results, results.folds(reading), partial(shown, reading))
        body.append([*row[:kept], mean or "undefined"])
    return Grid(grid.caption, [*grid.header[:kept], "mean ± SD"], body)


def _reliability_grid(results: Results, subject: Reading) -> Grid | None:
    scored, *other_runs = results.runs(subject)
    if not results.traits.is_single_label or other_runs:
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
    name = short_caption(results, subject, "Reliability bins")
    first = "Top probability" if results.traits.picks_top_class else "Probability"
    return Grid(name, [first, "bin count", "mean probability", "observed share"], rows)
