"""The values that the usual mistakes give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from statistics import fmean

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Cause
from metricaudit.evidence.recomputed.repeats import series
from metricaudit.evidence.recomputed.similar_readings import other_readings
from metricaudit.history.versions import Version
from metricaudit.metrics.estimators import stored
from metricaudit.metrics.estimators.stored_columns import PASS_AT_K
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import objects

_BATCH_SIZES = (8, 10, 16, 20, 32, 50, 64, 100, 128, 256, 512, 1024)
_MOST_BATCHED_ROWS = 200_000


def stale_values(versions: Sequence[Version], reading: Reading) -> Iterator[Cause]:
    for version in versions:
        description = f"what the predictions of commit {version.commit.label} gave"
        for value in _values(version.results, version.results.complete(reading)):
            yield Cause("stale", description, value)


def mistakes(results: Results, reading: Reading, value: float, digits: int) -> Iterator[Cause]:
    yield from _slips(results, reading, value)
    for name, other, description in other_readings(results, reading, digits):
        if other != reading:
            yield from (
                Cause(name, description, theirs, other) for theirs in _values(results, other)
            )
    if digits >= 4:
        yield from _dropped_batches(results, reading)


def _values(results: Results, reading: Reading) -> list[float]:
    """The value if there is one, and its mean over folds."""
    value = results.value_or_none(reading)
    return (
        [] if value is None else [value, *(fmean(values) for values, _ in series(results, reading))]
    )


def _slips(results: Results, reading: Reading, value: float) -> Iterator[Cause]:
    if reading.metric == "roc_auc":
        if (of_labels := _auc_of_labels(results, reading)) is not None:
            yield Cause(
                "auc-from-labels", "the ROC-AUC of the hard labels, not of the scores", of_labels
            )
        yield Cause("flipped-auc", "1 − ROC-AUC: the scores are for the other class", 1 - value)
    elif reading.metric == "rmse":
        yield Cause("missing-root", "the MSE: the square root was not taken", value**2)
    elif reading.metric == "mse":
        yield Cause("missing-root", "the RMSE, not the MSE", value**0.5)
    if None in (repeats := list(map(results.value_or_none, results.repeats(reading)))):
        description = "the mean with the undefined folds or runs counted as 0"
        yield Cause("undefined-as-zero", description, fmean(repeat or 0 for repeat in repeats))
    yield Cause("percent-scale", "100 times too large", value * 100)
    yield Cause("percent-scale", "100 times too small", value / 100)
    if results.traits.has_stored_scores:
        yield from _best_try(results, reading)
    elif not METRICS[reading.metric].is_symmetric:
        with suppress(NoValue):
            runs = (_swapped(run, run.cut(reading)) for run in results.runs(reading))
            swapped = fmean(results.value_on(reading.but(threshold=None), run) for run in runs)
            yield Cause(
                "swapped-arguments", "the value with truth and prediction exchanged", swapped
            )


def _best_try(results: Results, reading: Reading) -> Iterator[Cause]:
    with suppress(NoValue):
        tries = stored.scored_columns(results.scored(reading).data, reading)[0].values.shape[1]
        if reading.metric == PASS_AT_K and tries > int(reading.param("k") or 1):
            best = results.value(reading.with_params(k=tries))
            yield Cause("best-of-n", f"the share solved by any of the {tries} tries", best)


def _auc_of_labels(results: Results, reading: Reading) -> float | None:
    """The mean of sensitivity and specificity. Without a threshold, `predict` cuts at 0.5."""
    if results.traits.has_positive_class and results.scored(reading).data.prediction is None:
        reading = reading.but(threshold=results.threshold(reading) or 0.5)
    recall, specificity = (
        results.value_or_none(results.complete(reading.but(metric=metric)))
        for metric in ("recall", "specificity")
    )
    return None if recall is None or specificity is None else (recall + specificity) / 2


@lru_cache(maxsize=2)
def _swapped(scored: Scored, threshold: float | None) -> Scored:
    truth, prediction = scored.decisions(threshold), scored.data.truth
    if scored.data.traits.has_texts:
        truth, prediction = objects(zip(truth)), objects(row[0] for row in prediction)
    return Scored(scored.data.but(truth=truth, prediction=prediction))


def _dropped_batches(results: Results, reading: Reading) -> Iterator[Cause]:
    scored, *others = results.runs(reading)
    data = scored.data
    if others or data.rows > _MOST_BATCHED_ROWS or data.count is not None or data.boxes:
        return
    for kept, size in {size * (data.rows // size): size for size in _BATCH_SIZES}.items():
        if 0 < kept < data.rows:
            try:
                value = results.value_on(reading, Scored(data.subset(np.arange(kept))))
            except NoValue:
                continue
            description = (
                f"the value on the first {kept:,} of {data.rows:,} rows: the last batch of "
                f"{size} was dropped"
            )
            yield Cause("dropped-batch", description, value)
