"""Test sets that look unlike real use: a changed class mix, or scores too good to be true."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.checks.leakage.shared_rows import training_rows
from metricaudit.checks.sampling import large_run_sample
from metricaudit.core.location import Location
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS

# With more classes than this, even an ordinary model has a ROC-AUC near 1.
_MOST_AUC_CLASSES = 20

_BEYOND_CHANCE = 4  # standard errors
_NEAR = 0.01


class _Mix(NamedTuple):
    shares: dict[str, float]
    examples: float
    source: str


def resampled_test_set(case: Case) -> Iterator[Finding]:
    case.require_task(is_single_label=True)
    method, results, scored = case.declared().split.method, case.predictions(), case.headline()
    if method is None:
        raise NotChecked("the manifest has no `split.method`")
    if method not in ("random", "stratified"):
        raise DoesNotApply(f"the split's method is {method}")
    expected, size = _expected_mix(case), scored.data.size
    supports = dict(zip(scored.data.classes, scored.support.tolist(), strict=True))
    for label, share in sorted(expected.shares.items(), key=lambda pair: pair[1]):
        seen = supports.get(label, 0) / size
        middle = (seen + share) / 2
        error = math.sqrt(middle * (1 - middle) * (1 / size + 1 / expected.examples))
        is_far = max(seen, share) > case.options["ratio"] * min(seen, share)
        if is_far and abs(seen - share) > _BEYOND_CHANCE * error:
            message = (
                f"'{results.class_name(label)}' is {seen:.1%} of the test set, against "
                f"{share:.1%} in {expected.source}"
            )
            help = "Split first, and resample only the training rows."
            if math.isfinite(expected.examples):
                help += " If that is what you did, declare `split.prevalence`."
            yield Finding(message, case.where("split"), help)
            return


def _expected_mix(case: Case) -> _Mix:
    results, prevalence = case.predictions(), case.declared().split.prevalence
    if prevalence is not None and results.positive:
        return _Mix({results.positive: prevalence}, math.inf, "the declared prevalence")
    truth = training_rows(case).truth
    if truth is None:
        raise NotChecked("the training rows have no truth column")
    counts: Counter[str] = Counter()
    for code, count in enumerate(np.bincount(truth.codes).tolist()):
        if count:
            name = truth.names[code]
            counts[results.class_label(name) or name] += count
    if len(counts.keys() & set(results.classes)) < 2:
        raise NotChecked("the training rows have other labels than the test rows")
    shares = {label: count / len(truth) for label, count in counts.items() if label}
    return _Mix(shares, len(truth), "the training rows")


def too_good(case: Case) -> Iterator[Finding]:
    results, (size, noun) = case.predictions(), case.size()
    metrics = [key for key in ("accuracy", "roc_auc", "r2") if key in results.traits.metrics]
    if not metrics:
        raise DoesNotApply("the task has no accuracy, ROC-AUC or R²")
    if results.headline.split == "train":
        raise DoesNotApply("the results come from the train split")
    if size < case.options["min_examples"]:
        raise DoesNotApply(f"there are only {size:,} {noun}s")
    if len(results.classes) > _MOST_AUC_CLASSES:
        metrics.remove("roc_auc")
    for subject in case.candidates:
        readings = (results.complete(subject.but(metric=metric)) for metric in metrics)
        if message := next(_perfect_scores(case, subject, readings), None):
            help = "Look for a feature derived from the target, and for duplicates across splits."
            yield Finding(message, Location(results.scored(subject).data.path), help, cause=results)


def _perfect_scores(case: Case, subject: Reading, readings: Iterator[Reading]) -> Iterator[str]:
    results, limit = case.predictions(), case.options["score"]
    sample, baseline = large_run_sample(results, subject), results.trivial_baseline
    for reading in readings:
        rough = sample.value_or_none(reading) if sample else None
        if rough is not None and rough < limit - _NEAR:
            continue
        value = case.value(reading)
        if value is None or value < limit:
            continue
        trivial = case.value(Reading(reading.metric, model=baseline)) or 0
        if value - trivial > _NEAR:
            yield (
                f"{case.model_title(subject.model)} has {METRICS[reading.metric].title} "
                f"{value:.4f} on {results.scored(subject).data.size:,} examples, where "
                f"{case.model_title(baseline)} scores {trivial:.3f}"
            )
