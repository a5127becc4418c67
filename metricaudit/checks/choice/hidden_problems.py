"""What the predictions show that the reported metrics hide."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, about
from metricaudit.checks.sampling import glance
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.calibration import Reliability, reliability
from metricaudit.metrics.estimators.from_labels import averaged_classes, per_class
from metricaudit.metrics.mistakes import worst_mistakes
from metricaudit.metrics.registry import METRICS, SINGLE_LABEL
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue, Undefined
from metricaudit.predictions.columns import Array
from metricaudit.verify.binding.candidates import candidates
from metricaudit.verify.verdicts import Verdict

_BEYOND_NOISE = 2  # calibration error counts from this many times what chance alone gives
_CLEAR_ON_A_SAMPLE = 0.01  # how far from the limit a sample's calibration error must be


def outlier_errors(case: Case) -> Iterator[Finding]:
    case.require_task("regression")
    results = case.predictions()
    mae, rmse = (results.value(results.complete(Reading(metric))) for metric in ("mae", "rmse"))
    if rmse > case.options["ratio"] * mae > 0:
        worst = worst_mistakes(results, results.headline, 3)
        rows = listed(f"{own.name} ({figure(own.size or 0)})" for own in worst)
        message = (
            f"RMSE {figure(rmse)} is {rmse / mae:.1f} times MAE {figure(mae)}; the largest "
            f"errors are in {rows}"
        )
        help = "Look at those rows, and say in the report what they are."
        yield Finding(message, Location(case.headline().data.path), help)


def miscalibrated(case: Case) -> Iterator[Finding]:
    case.require_task(*SINGLE_LABEL)
    data, limit = case.headline().data, case.options["max_error"]
    if data.score is not None and data.score_kind != "probability":
        raise DoesNotApply("the scores are not probabilities")
    bins = _reliability(case.predictions(), limit)
    examples = bins.examples.sum()
    # The error that perfectly calibrated scores would show on this many examples.
    noise = float(np.sqrt(2 / math.pi * bins.variance).sum() / examples)
    if bins.error > max(limit + noise / 2, _BEYOND_NOISE * noise):
        worst = int(np.abs(bins.observed - bins.expected).argmax())
        given, seen = (own[worst] / bins.examples[worst] for own in (bins.expected, bins.observed))
        sample = f" on a sample of {examples:,.0f}" if examples < data.size else ""
        message = (
            f"the scores are not calibrated (ECE {bins.error:.3f}{sample}): of "
            f"{bins.examples[worst]:,.0f} examples scored about {given:.2f}, {seen:.0%} are "
            f"{'positive' if case.task == 'binary' else 'right'}"
        )
        help = (
            "Show a reliability diagram, and calibrate on validation data, for instance by "
            "temperature scaling."
        )
        yield Finding(message, Location(data.path), help)


def _reliability(results: Results, limit: float) -> Reliability:
    if sample := glance(results, results.headline):
        bins = reliability(sample.scored(results.headline))
        if abs(bins.error - limit) > _CLEAR_ON_A_SAMPLE:
            return bins
    return reliability(results.scored(results.headline))


def undefined_metric(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    case.place_of_results()
    models = {subject.model for subject in case.candidates}
    for verdict in case.verdicts:
        if verdict.claim.kind != "metric" or verdict.claim.doubt.grade:
            continue
        reading = _reading_meant(verdict, results)
        if reading.model in models and (found := _undefined_part(results, reading)):
            what, why = found
            message = f"{results.title(reading)} {what}: {why}"
            help = "Say so in the report, and how the undefined value was counted."
            yield about(verdict, message, help, cause=(reading.model, why))


def _reading_meant(verdict: Verdict, results: Results) -> Reading:
    """A claim whose value is undefined was bound to nothing."""
    options = candidates(verdict.claim, [results]) if verdict.recomputed is None else []
    return options[0].reading if options and not options[0].doubt.grade else verdict.reading


def _undefined_part(results: Results, reading: Reading) -> tuple[str, str] | None:
    """What is undefined in a metric, and why."""
    try:
        results.value(reading)
    except Undefined as why:
        return "is undefined", str(why)
    except NoValue:
        return None
    if reading.variant not in ("macro", "weighted"):
        return None
    scored = results.scored(reading)

    def counted_as_zero(classes: Array, part: str) -> tuple[str, str] | None:
        names = listed(f"'{results.class_name(scored.data.classes[own])}'" for own in classes)
        return (f"counts {names} as 0", METRICS[part].undefined_when) if names else None

    if not METRICS[reading.metric].uses_threshold:
        is_absent = (scored.support == 0) & scored.real_classes & (reading.variant == "macro")
        return counted_as_zero(np.flatnonzero(is_absent), "recall")
    counts = scored.counts(scored.cut(reading)).observed
    used = averaged_classes(scored, counts)
    if reading.variant == "weighted":
        used = used[counts.support[used] > 0]
    parts = ("precision", "recall") if reading.metric in ("f1", "fbeta") else (reading.metric,)
    found = (counted_as_zero(used[np.isnan(per_class(own, counts))[used]], own) for own in parts)
    return next(filter(None, found), None)
