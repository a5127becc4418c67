"""Other published definitions of a metric. A number that follows one is close, never wrong."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.metrics.results import Results
from metricaudit.verify.verdicts import Cause

_CLASS_SETS = {
    "true_classes": "the average over only the classes that are in the truth",
    "all_classes": "the average over every declared class",
    "skip_undefined": "the average that leaves undefined classes out",
    "undefined_as_one": "the average that counts undefined classes as 1",
}
_PER_QUERY = ("precision_at_k", "recall_at_k", "ndcg", "mrr")


def conventions(results: Results, reading: Reading) -> Iterator[Cause]:
    """Each over all the rows, then as its mean over the folds."""
    for parts in ([reading], results.folds(reading)):
        found: dict[tuple[str, str], list[float]] = defaultdict(list)
        for name, description, value in (own for part in parts for own in _values(results, part)):
            found[name, description] += [] if value is None else [value]
        for (name, description), values in found.items():
            if len(values) == len(parts):
                yield Cause(name, description, fmean(values), is_convention=True)


def _values(results: Results, reading: Reading) -> Iterator[tuple[str, str, float | None]]:
    metric, value = reading.metric, results.value_or_none

    def form(name: str, bins: int | None = None) -> float | None:
        return value(reading.with_params(form=name, bins=bins or reading.param("bins")))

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
    if metric == "ece":
        for bins in [None] if reading.param("bins") else [None, 15, 20]:
            count = bins or reading.param("bins") or 10
            yield "calibration-form", f"ECE on {count} bins", form("", bins)
            yield "calibration-form", f"ECE on {count} bins of equal mass", form("equal_mass", bins)
            yield (
                "calibration-form",
                f"ECE of the top label on {count} bins",
                form("top_label", bins),
            )
    if metric == "brier" and (brier := value(reading)) is not None:
        if results.task == "multiclass":
            yield (
                "calibration-form",
                "the Brier score averaged over classes",
                brier / len(results.classes),
            )
        elif results.task == "binary":
            yield "calibration-form", "the Brier score summed over both classes", brier * 2
    if reading.threshold is not None:
        above = reading.but(threshold=float(np.nextafter(reading.threshold, np.inf)))
        yield (
            "strict-threshold",
            f"the value with `>` {reading.threshold:g} in place of `>=`",
            value(above),
        )


def _at_k(results: Results, reading: Reading) -> Iterator[tuple[str, str, float | None]]:
    data, k = results.scored(reading).data, reading.param("k")
    if data.query is not None and reading.metric in _PER_QUERY:
        # Over a whole list, recall is 1 for a query with a relevant item and 0 for the others.
        answerable = results.value_or_none(reading.of("recall_at_k").with_params(k=data.rows))
        if answerable:
            description = "the mean over only the queries that have a relevant item"
            yield "query-set", description, (results.value_or_none(reading) or 0) / answerable
    elif isinstance(k, str) and k.endswith("%"):
        places = math.ceil(data.size * float(k[:-1]) / 100)
        value = results.value_or_none(reading.with_params(k=places))
        yield "rounded-k", f"the value with {k} rounded up to {places:,} places", value
