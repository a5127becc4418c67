"""What the predictions show that the reported metrics hide."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, about
from metricaudit.checks.sampling import large_run_sample
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.evidence.recomputed.evidence import Recomputed
from metricaudit.metrics.estimators.calibration import Reliability, reliability
from metricaudit.metrics.estimators.from_labels import averaged_classes, per_class
from metricaudit.metrics.mistakes import worst_mistakes
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue, Undefined
from metricaudit.predictions.columns import Array
from metricaudit.verify.binding.candidates import bind
from metricaudit.verify.verdicts import Verdict

_BEYOND_NOISE = 2  # calibration error counts from this many times what chance alone gives
_CLEAR_ON_A_SAMPLE = 0.01  # how far from the limit a sample's calibration error must be


def outlier_errors(case: Case) -> Iterator[Finding]:
    case.require_task(has_unit=True)
    results = case.predictions()
    mae, rmse = (results.value(results.complete(Reading(metric))) for metric in ("mae", "rmse"))
    if rmse > case.options["ratio"] * mae > 0:
        worst = worst_mistakes(results, results.headline, 3)
        rows = listed(f"{mistake.name} ({figure(mistake.size or 0)})" for mistake in worst)
        message = (
            f"RMSE {figure(rmse)} is {rmse / mae:.1f} times MAE {figure(mae)}; the largest "
            f"errors are in {rows}"
        )
        help = "Look at those rows, and say in the report what they are."
        yield Finding(message, Location(case.headline().data.path), help)


def miscalibrated(case: Case) -> Iterator[Finding]:
    case.require_task(is_single_label=True)
    data, limit = case.headline().data, case.options["max_error"]
    if data.score is not None and data.score_kind != "probability":
        raise DoesNotApply("the scores are not probabilities")
    bins = _reliability(case.predictions(), limit)
    examples = bins.examples.sum()
    # The error that perfectly calibrated scores would show on this many examples.
    noise = float(np.sqrt(2 / math.pi * bins.variance).sum() / examples)
    if bins.error > max(limit + noise / 2, _BEYOND_NOISE * noise):
        worst = int(np.abs(bins.observed - bins.expected).argmax())
        size = bins.examples[worst]
        given, seen = bins.expected[worst] / size, bins.observed[worst] / size
        sample = f" on a sample of {examples:,.0f}" if examples < data.size else ""
        message = (
            f"the scores are not calibrated (ECE {bins.error:.3f}{sample}): of "
            f"{size:,.0f} examples scored about {given:.2f}, {seen:.0%} are "
            f"{'positive' if data.traits.has_positive_class else 'right'}"
        )
        help = (
            "Show a reliability diagram, and calibrate on validation data, for instance by "
            "temperature scaling."
        )
        yield Finding(message, Location(data.path), help)


def _reliability(results: Results, limit: float) -> Reliability:
    if sample := large_run_sample(results, results.headline):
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
    options = (
        bind(verdict.claim.readings, verdict.claim.cues, [Recomputed(results)])
        if verdict.recomputed is None
        else []
    )
    return options[0].reading if options and not options[0].doubt.grade else verdict.reading


def _undefined_part(results: Results, reading: Reading) -> tuple[str, str] | None:
    """What is undefined in a metric, and why."""
    try:
        results.value(reading)
    except Undefined as why:
        return "is undefined", str(why)
    except NoValue:
        return None
    if folds := [
        str(one.fold) for one in results.folds(reading) if results.value_or_none(one) is None
    ]:
        return f"is undefined in fold {listed(folds)}", METRICS[reading.metric].undefined_when
    if reading.variant not in ("macro", "weighted") or not results.traits.has_classes:
        return None
    scored = results.scored(reading)
    for part, classes in _undefined_classes(scored, reading):
        names = [results.class_name(scored.data.classes[position]) for position in classes]
        if names:
            quoted = listed(f"'{name}'" for name in names)
            return f"counts {quoted} as 0", METRICS[part].undefined_when
    return None


def _undefined_classes(scored: Scored, reading: Reading) -> Iterator[tuple[str, Array]]:
    """Each metric that an average is built from, with the classes for which it is undefined."""
    metric = metric_of(reading)
    if not metric.uses_threshold:
        if reading.variant == "macro":
            yield "recall", np.flatnonzero((scored.support == 0) & scored.real_classes)
        return
    counts = scored.counts(scored.cut(reading)).observed
    used = averaged_classes(scored, counts)
    if reading.variant == "weighted":
        used = used[counts.support[used] > 0]
    for part in ("precision", "recall") if metric.is_f_score else (reading.metric,):
        yield part, used[np.isnan(per_class(part, counts))[used]]
