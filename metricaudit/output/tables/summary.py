"""The few tables that a reader of results needs, chosen from all that can be recomputed."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress

from metricaudit.core.phrasing import figure
from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.metrics.listing import (
    class_readings,
    leading_reading,
    overall_readings,
    slice_names,
    subjects,
)
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.output.tables.grid import Grid
from metricaudit.output.tables.rows import (
    caption,
    class_grid,
    mean_and_spread,
    metrics_grid,
    model_heading,
    rows_of,
    short_caption,
)


def key_readings(results: Results, subject: Reading, also: Collection[str]) -> list[Reading]:
    """The leading metric first, then the task's key metrics and those in `also`."""
    task = results.traits
    fitting = (*task.fitting_metrics(results), *also) if task.fitting_metrics else ()
    wanted = {*(fitting or task.key_metrics), *also, *(f"{metric}:macro" for metric in also)}
    leading = rival(results, leading_reading(results), str(subject.model))
    readings: list[Reading] = []
    for reading in overall_readings(results, subject, fitting):
        average = f":{reading.variant}" if reading.variant in AVERAGES else ""
        if reading == leading:
            readings.insert(0, reading)
        elif results.traits.has_stored_scores or (
            reading.metric + average in wanted and reading.param("area") is None
        ):
            readings.append(reading)
    return readings


def compared_subjects(results: Results) -> list[Reading]:
    return [subject for subject in subjects(results) if subject.split == results.headline.split]


def key_results(results: Results, also: Collection[str] = ()) -> Grid | None:
    """Every model and the trivial baseline, with intervals."""
    readings = []
    for subject in compared_subjects(results):
        readings += key_readings(results, subject, also)
    rows = rows_of(results, readings, with_intervals=True)
    return metrics_grid(results, rows) if rows else None


def class_results(results: Results) -> Grid | None:
    if results.traits.has_classes:
        readings = [
            results.complete(Reading(metric, label=label))
            for label in results.classes
            for metric in _usual_class_metrics(results)
        ]
    elif results.traits.class_metrics:
        readings = list(class_readings(results, results.headline))
    else:
        return None
    rows = rows_of(results, readings, with_intervals=False)
    return class_grid(results, rows) if any(row.value is not None for row in rows) else None


def _usual_class_metrics(results: Results) -> list[str]:
    """Those of a `classification_report`."""
    return [key for key in results.traits.class_metrics if METRICS[key].is_often_averaged]


def weakest_first(results: Results, metric: str) -> dict[str, float]:
    """The headline model's value for each class that has one."""
    values = {}
    for label in results.classes:
        with suppress(NoValue):
            values[label] = results.value(results.complete(Reading(metric, label=label)))
    return dict(sorted(values.items(), key=lambda pair: pair[1]))


def class_distribution(results: Results) -> Grid:
    scored = results.scored(results.headline)
    rows = [
        [results.class_name(label), f"{size:,.0f}", f"{size / scored.data.size:.1%}"]
        for label, size in zip(scored.data.classes, scored.support, strict=True)
        if label in results.classes
    ]
    name = short_caption(results, results.headline.but(model=None), "Class distribution")
    return Grid(name, ["Class", "Support", "Share"], rows)


def spread_over_repeats(results: Results) -> Grid | None:
    """Each model's mean and standard deviation over runs or folds."""
    leading, rows = leading_reading(results), []
    for subject in compared_subjects(results):
        if subject.model in results.models:
            reading = rival(results, leading, str(subject.model))
            if spread := mean_and_spread(results, results.repeats(reading), figure):
                rows.append([model_heading(results, reading), spread])
    over = "runs" if results.each_run(leading) else "folds"
    name = f"Mean ± standard deviation over {over}"
    return Grid(name, ["Model", results.title(leading)], rows) if rows else None


def slice_results(results: Results) -> Grid | None:
    leading = leading_reading(results)
    readings = [leading.but(slice=name) for name in slice_names(results)]
    recomputed = rows_of(results, readings, with_intervals=True)
    rows = [[str(row.reading.slice), row.cell()] for row in recomputed]
    name = caption(results, leading, "Results by slice") + ", with 95% confidence intervals"
    return Grid(name, ["Slice", results.title(leading)], rows) if rows else None


def threshold_trade(results: Results) -> Grid | None:
    """Precision and recall a little below and above the threshold in use."""
    cut, scored = results.threshold(results.headline), results.scored(results.headline)
    if cut is None or scored.data.score is None:
        return None
    columns = [results.complete(Reading(metric)) for metric in _usual_class_metrics(results)]
    cells = {}
    for threshold in sorted({cut, *_nearby_thresholds(results, cut)}):
        readings = [column.but(threshold=threshold) for column in columns]
        cells[threshold] = [row.cell() for row in rows_of(results, readings, with_intervals=False)]
    rows = [
        [f"{threshold:g}", *values]
        for threshold, values in cells.items()
        if threshold == cut or values != cells[cut]
    ]
    name = short_caption(results, results.headline, "Results") + ", by threshold"
    return Grid(name, ["Threshold", *map(results.title, columns)], rows) if len(rows) > 1 else None


def _nearby_thresholds(results: Results, cut: float) -> Iterator[float]:
    scores = results.scored(results.headline).comparable_scores(cut)
    for end in (float(scores.min()), float(scores.max())):
        for share in (0.4, 0.8):
            yield float(f"{cut + (end - cut) * share:.2g}")
