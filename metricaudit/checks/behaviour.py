"""Rules on what the predictions themselves show."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.calibration import reliability
from metricaudit.metrics.from_labels import averaged_classes, per_class
from metricaudit.metrics.mistakes import worst_mistakes
from metricaudit.metrics.registry import METRICS, SINGLE_LABEL
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue, Undefined
from metricaudit.verify.binding import candidates

# Calibration error counts only when it is this many times what chance alone gives.
_BEYOND_NOISE = 2
_NEAR = 0.01


def outlier_errors(case: Case) -> Iterator[Finding]:
    case.require_task("regression")
    results = case.predictions()
    mae, rmse = (results.value(results.complete(Reading(metric))) for metric in ("mae", "rmse"))
    if rmse > case.options["ratio"] * mae > 0:
        rows = listed(
            f"{own.name} ({figure(own.size or 0)})"
            for own in worst_mistakes(results, results.headline, 3)
        )
        message = (
            f"RMSE {figure(rmse)} is {rmse / mae:.1f} times MAE {figure(mae)}; the largest "
            f"errors are in {rows}"
        )
        yield Finding(
            message,
            Location(case.headline().data.path),
            "Look at those rows, and say in the report what they are.",
        )


def miscalibrated(case: Case) -> Iterator[Finding]:
    case.require_task(*SINGLE_LABEL)
    scored = case.headline()
    if scored.data.score is not None and scored.data.score_kind != "probability":
        raise DoesNotApply("the scores are not probabilities")
    bins = reliability(scored)
    noise = float(np.sqrt(2 / math.pi * bins.variance).sum() / bins.examples.sum())
    if bins.error > max(case.options["max_error"] + noise / 2, _BEYOND_NOISE * noise):
        worst = int(np.abs(bins.observed - bins.expected).argmax())
        given, seen = (own[worst] / bins.examples[worst] for own in (bins.expected, bins.observed))
        outcome = "positive" if case.task == "binary" else "right"
        message = (
            f"the scores are not calibrated (ECE {bins.error:.3f}): of "
            f"{bins.examples[worst]:,.0f} examples scored about {given:.2f}, {seen:.0%} are "
            f"{outcome}"
        )
        help = (
            "Show a reliability diagram, and calibrate on validation data, for instance by "
            "temperature scaling."
        )
        yield Finding(message, Location(scored.data.path), help)


def undefined_metric(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    case.place_of_results()
    for verdict in case.verdicts:
        if (
            verdict.claim.kind != "metric"
            or verdict.reading.model not in results.models
            or verdict.claim.doubt.grade
        ):
            continue
        options = [] if verdict.recomputed is not None else candidates(verdict.claim, [results])[:1]
        reading = options[0].reading if options else verdict.reading
        if why := _undefined_part(results, reading):
            help = "Say so in the report, and how the undefined value was counted."
            yield about(
                verdict,
                f"{results.title(reading)} {why}",
                help,
                cause=(reading.model, why.split()[-3:][0]),
            )


def _undefined_part(results: Results, reading: Reading) -> str | None:
    try:
        results.value(reading)
    except Undefined as why:
        return f"is undefined: {why}"
    except NoValue:
        return None
    if reading.variant not in ("macro", "weighted") or not METRICS[reading.metric].uses_threshold:
        return None
    scored = results.scored(reading)
    counts = scored.counts(scored.cut(reading)).observed
    used = averaged_classes(scored, counts)
    parts = ("precision", "recall") if reading.metric in ("f1", "fbeta") else (reading.metric,)
    for part in parts:
        if empty := [
            scored.data.classes[own] for own in used[np.isnan(per_class(part, counts))[used]]
        ]:
            names = listed(f"'{results.class_name(label)}'" for label in empty)
            return f"counts {names} as 0: {METRICS[part].undefined_when}"
    return None


def too_good(case: Case) -> Iterator[Finding]:
    results, data = case.predictions(), case.headline().data
    if data.size < case.options["min_examples"] or data.split == "train":
        raise DoesNotApply(f"the {data.split} set has {data.size:,} examples")
    metrics = [own for own in ("accuracy", "roc_auc", "r2") if case.task in METRICS[own].tasks]
    if not metrics:
        raise NotChecked("the task has no accuracy, ROC-AUC or R²")
    for metric in metrics:
        value = case.value(Reading(metric))
        if value is not None and value >= case.options["score"]:
            trivial = case.value(Reading(metric, model=results.trivial_baseline)) or 0
            if value - trivial > _NEAR:
                message = (
                    f"{METRICS[metric].title} is {value:.4f} on {data.size:,} examples, where "
                    f"{case.model_title(results.trivial_baseline)} scores {trivial:.3f}"
                )
                yield Finding(
                    message,
                    Location(data.path),
                    "Look for a feature derived from the target, and for duplicates "
                    "across the splits.",
                )
                return


RULES = (outlier_errors, miscalibrated, undefined_metric, too_good)
