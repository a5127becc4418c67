"""Other published definitions of a metric. A number that follows one is close, never wrong."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.evidence.interface import Cause
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results

_Form = tuple[str, str, float | None]  # a convention's name, description and value

_ECE_FORMS = {
    "": "ECE on {} bins",
    "equal_mass": "ECE on {} bins of equal mass",
    "top_label": "ECE of the top label on {} bins",
}
_CLASS_SETS = {
    "true_classes": "the average over only the classes that are in the truth",
    "all_classes": "the average over every declared class",
    "skip_undefined": "the average that leaves undefined classes out",
    "undefined_as_one": "the average that counts undefined classes as 1",
}


def conventions(results: Results, reading: Reading) -> Iterator[Cause]:
    """Each over all the rows, then as its mean over the folds."""
    for parts in ([reading], results.folds(reading)):
        found: dict[tuple[str, str], list[float]] = defaultdict(list)
        for name, description, value in (form for part in parts for form in _values(results, part)):
            found[name, description] += [] if value is None else [value]
        for (name, description), values in found.items():
            if len(values) == len(parts):
                yield Cause(name, description, fmean(values), is_convention=True)


def _values(results: Results, reading: Reading) -> Iterator[_Form]:
    metric, value = reading.metric, results.value_or_none

    def form(name: str) -> float | None:
        return value(reading.with_params(form=name))

    if metric == "f1" and reading.variant in AVERAGES:
        precision, recall = (value(reading.but(metric=part)) for part in ("precision", "recall"))
        if precision and recall:
            harmonic = 2 * precision * recall / (precision + recall)
            yield (
                "f1-of-averages",
                f"the harmonic mean of {reading.variant} precision and recall",
                harmonic,
            )
    if metric == "pr_auc":
        yield "trapezoid-pr-auc", "the trapezoid area, not average precision", form("trapezoid")
    if metric == "r2" and (r := value(reading.of("pearson"))) is not None:
        yield "squared-correlation", "the square of Pearson's r", r**2
    if reading.variant in ("macro", "weighted", "samples"):
        for name, description in _CLASS_SETS.items():
            yield "class-set", description, form(name)
    if metric == "roc_auc" and reading.variant == "macro":
        yield "class-set", "the average over pairs of classes (one-vs-one)", form("one_vs_one")
    if metric == "ndcg":
        yield "gain-form", "NDCG with exponential gains", form("exponential")
    yield from _at_k(results, reading)
    yield from _calibration_forms(results, reading)
    if reading.threshold is not None:
        above = reading.but(threshold=float(np.nextafter(reading.threshold, np.inf)))
        description = f"the value with `>` {reading.threshold:g} in place of `>=`"
        yield "strict-threshold", description, value(above)


def _calibration_forms(results: Results, reading: Reading) -> Iterator[_Form]:
    name, stated_bins = "calibration-form", reading.param("bins")
    if reading.metric == "ece":
        for bins in [stated_bins] if stated_bins else [10, 15, 20]:
            for form, description in _ECE_FORMS.items():
                value = results.value_or_none(reading.with_params(form=form, bins=bins))
                yield name, description.format(bins), value
    elif reading.metric == "brier" and (brier := results.value_or_none(reading)) is not None:
        if results.traits.picks_top_class:
            yield name, "the Brier score averaged over classes", brier / len(results.classes)
        elif results.traits.has_positive_class:
            yield name, "the Brier score summed over both classes", brier * 2


def _at_k(results: Results, reading: Reading) -> Iterator[_Form]:
    data, k = results.scored(reading).data, reading.param("k")
    if data.query is not None and METRICS[reading.metric].is_per_query:
        # Over a whole list, recall is 1 for a query with a relevant item and 0 for the others.
        answerable = results.value_or_none(reading.of("recall_at_k").with_params(k=data.rows))
        if answerable:
            description = "the mean over only the queries that have a relevant item"
            yield "query-set", description, (results.value_or_none(reading) or 0) / answerable
    elif isinstance(k, str) and k.endswith("%"):
        places = math.ceil(data.size * float(k[:-1]) / 100)
        value = results.value_or_none(reading.with_params(k=places))
        yield "rounded-k", f"the value with {k} rounded up to {places:,} places", value
