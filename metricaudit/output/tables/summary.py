"""The few tables that a reader of results needs, chosen from all that can be recomputed."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from statistics import fmean, stdev

from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import CLASSIFICATION
from metricaudit.metrics.listing import (
    class_readings,
    leading_reading,
    overall_readings,
    slice_names,
    subjects,
)
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.output.tables.grid import Grid
from metricaudit.output.tables.rows import (
    caption,
    class_grid,
    metrics_grid,
    model_heading,
    rows_of,
)

_AT_K = "precision_at_k recall_at_k"
# A metric, or `metric:variant`. With no variant it is the positive class's, or the whole one.
_KEY_METRICS = {
    "binary": "accuracy precision recall specificity f1 f1:macro roc_auc pr_auc brier " + _AT_K,
    "multiclass": "accuracy precision:macro recall:macro f1:macro f1:weighted roc_auc:macro",
    "multilabel": "precision:macro recall:macro f1:macro f1:micro roc_auc:macro pr_auc:macro",
    "regression": "mae rmse r2",
    "ranking": "ndcg mrr " + _AT_K,
    "detection": "map",
}


def key_readings(results: Results, subject: Reading, also: Collection[str] = ()) -> list[Reading]:
    wanted = {*_KEY_METRICS[results.task].split(), *also, *(f"{own}:macro" for own in also)}
    leading = rival(results, leading_reading(results), str(subject.model))

    def is_key(reading: Reading) -> bool:
        average = "" if reading.variant in (None, "binary") else f":{reading.variant}"
        return reading.metric + average in wanted and reading.param("area") is None

    offered = overall_readings(results, subject)
    return sorted((own for own in offered if own == leading or is_key(own)), key=leading.__ne__)


def compared_subjects(results: Results) -> list[Reading]:
    return [own for own in subjects(results) if own.split == results.headline.split]


def key_results(results: Results, also: Collection[str] = ()) -> Grid | None:
    """Every model and the trivial baseline, with intervals."""
    readings = [r for own in compared_subjects(results) for r in key_readings(results, own, also)]
    return metrics_grid(results, rows_of(results, readings, True)) if readings else None


def class_results(results: Results) -> Grid | None:
    if results.task not in (*CLASSIFICATION, "detection"):
        return None
    subject, metrics = results.headline, ("precision", "recall", "f1")
    if results.task == "detection":
        readings = list(class_readings(results, subject))
    else:
        readings = [
            results.complete(Reading(metric, label=label))
            for label in results.classes
            for metric in metrics
        ]
    rows = rows_of(results, readings, with_intervals=False)
    return class_grid(results, rows) if any(row.value is not None for row in rows) else None


def class_distribution(results: Results) -> Grid:
    scored = results.scored(results.headline)
    rows = [
        [results.class_name(label), f"{size:,.0f}", f"{size / scored.data.size:.1%}"]
        for label, size in zip(scored.data.classes, scored.support, strict=True)
        if label in results.classes
    ]
    name = caption(results, results.headline, "Class distribution", names_model=False)
    return Grid(name.split(", ")[0], ["Class", "Support", "Share"], rows)


def spread_over_repeats(results: Results) -> Grid | None:
    """Each model's mean and standard deviation over runs or folds."""
    leading, rows = leading_reading(results), []
    for model in (own.model for own in compared_subjects(results) if own.model in results.models):
        reading = rival(results, leading, str(model))
        values = [results.value_or_none(own) for own in results.repeats(reading)]
        if (defined := [own for own in values if own is not None]) and defined == values:
            spread = f"{figure(fmean(defined))} ± {figure(stdev(defined))}"
            rows.append([model_heading(results, reading), spread])
    over = "runs" if results.each_run(leading) else "folds"
    name = f"Mean ± standard deviation over {over}"
    return Grid(name, ["Model", results.title(leading)], rows) if rows else None


def slice_results(results: Results) -> Grid | None:
    leading = leading_reading(results)
    readings = [leading.but(slice=name) for name in slice_names(results)]
    rows = [[str(own.reading.slice), own.cell()] for own in rows_of(results, readings, True)]
    name = caption(results, leading, "Results by slice") + ", with 95% confidence intervals"
    return Grid(name, ["Slice", results.title(leading)], rows) if rows else None


def threshold_trade(results: Results) -> Grid | None:
    """Precision and recall a little below and above the threshold in use."""
    cut, scored = results.threshold(results.headline), results.scored(results.headline)
    if cut is None or scored.data.score is None:
        return None
    variant = "macro" if results.task == "multilabel" else None
    columns = [results.complete(Reading(own, variant)) for own in ("precision", "recall", "f1")]
    rows = [
        [f"{threshold:g}"]
        + [
            row.cell()
            for row in rows_of(results, [r.but(threshold=threshold) for r in columns], False)
        ]
        for threshold in sorted({cut, *_nearby_thresholds(results, cut)})
    ]
    at_cut = next(row for row in rows if row[0] == f"{cut:g}")
    rows = [row for row in rows if row is at_cut or row[1:] != at_cut[1:]]
    if len(rows) < 2:
        return None
    name = caption(results, results.headline, "Results").split(", at threshold")[0]
    return Grid(f"{name}, by threshold", ["Threshold", *map(results.title, columns)], rows)


def _nearby_thresholds(results: Results, cut: float) -> Iterator[float]:
    scores = results.scored(results.headline).comparable_scores(cut)
    for end in (float(scores.min()), float(scores.max())):
        for share in (0.4, 0.8):
            yield float(f"{cut + (end - cut) * share:.2g}")
