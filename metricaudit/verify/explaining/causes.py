"""The usual mistakes that reproduce a wrong number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from statistics import fmean

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.history.versions import Version
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.comparing.matching import match_claim
from metricaudit.verify.comparing.repeats import series
from metricaudit.verify.explaining.similar_readings import other_readings
from metricaudit.verify.verdicts import Cause, Verdict

Earlier = Callable[[Results], Sequence[Version]]

_BATCH_SIZES = (8, 10, 16, 20, 32, 50, 64, 100, 128, 256, 512, 1024)
_MOST_BATCHED_ROWS = 200_000
_SWAPPABLE = (
    "precision",
    "recall",
    "specificity",
    "npv",
    "fpr",
    "fnr",
    "f1",
    "fbeta",
    "balanced_accuracy",
    "r2",
    "mape",
)


def with_causes(verdicts: Sequence[Verdict], earlier: Earlier) -> list[Verdict]:
    """Give each wrong value its causes, those that explain several claims first."""
    tried: dict[object, list[Cause]] = {}
    found: dict[Verdict, list[Cause]] = {}
    for verdict in filter(_can_be_explained, verdicts):
        claim, by_name = verdict.claim, dict[str, Cause]()
        key = verdict.reading, verdict.recomputed, claim.reading.threshold, claim.number.digits
        if key not in tried:
            tried[key] = list(_trials(verdict, earlier))
        for cause in tried[key]:
            matched = match_claim(claim, cause.value, verdict.reading.metric)
            if matched and matched[0].status == "verified":
                by_name.setdefault(cause.name, cause)
        found[verdict] = list(by_name.values())
    explained = Counter(cause.name for causes in found.values() for cause in causes)
    return [
        replace(verdict, causes=tuple(sorted(found[verdict], key=lambda c: -explained[c.name])))
        if verdict in found
        else verdict
        for verdict in verdicts
    ]


def _can_be_explained(verdict: Verdict) -> bool:
    is_point = verdict.claim.kind == "metric" and verdict.claim.relation in ("=", "~")
    return is_point and verdict.differs and not verdict.is_over_evaluations


def _trials(verdict: Verdict, earlier: Earlier) -> Iterator[Cause]:
    """The most telling causes come first."""
    results, reading, value = verdict.results, verdict.reading, verdict.recomputed
    if results is None or value is None:
        return
    as_stated = reading.but(threshold=verdict.claim.reading.threshold)
    for version in earlier(results):
        description = f"what the predictions of commit {version.commit.label} gave"
        for old in _values(version.results, version.results.complete(as_stated)):
            yield Cause("stale", description, old)
    yield from _slips(results, reading, value)
    for name, other, description in other_readings(results, reading, verdict.claim.number.digits):
        for own in _values(results, other) if other != reading else ():
            yield Cause(name, description, own, other)
    if verdict.claim.number.digits >= 4:
        yield from _dropped_batches(results, reading)


def _values(results: Results, reading: Reading) -> list[float]:
    """The value if there is one, and its mean over folds."""
    value = results.value_or_none(reading)
    return (
        [] if value is None else [value, *(fmean(one.values) for one in series(results, reading))]
    )


def _slips(results: Results, reading: Reading, value: float) -> Iterator[Cause]:
    if reading.metric == "roc_auc":
        if (own := _auc_of_labels(results, reading)) is not None:
            yield Cause("auc-from-labels", "the ROC-AUC of the hard labels, not of the scores", own)
        yield Cause("flipped-auc", "1 − ROC-AUC: the scores are for the other class", 1 - value)
    elif reading.metric == "rmse":
        yield Cause("missing-root", "the MSE: the square root was not taken", value**2)
    elif reading.metric == "mse":
        yield Cause("missing-root", "the RMSE, not the MSE", value**0.5)
    if None in (repeats := list(map(results.value_or_none, results.repeats(reading)))):
        description = "the mean with the undefined folds or runs counted as 0"
        yield Cause("undefined-as-zero", description, fmean(one or 0 for one in repeats))
    yield Cause("percent-scale", "100 times too large", value * 100)
    yield Cause("percent-scale", "100 times too small", value / 100)
    if reading.metric in _SWAPPABLE:
        with suppress(NoValue):
            runs = (_swapped(run, run.cut(reading)) for run in results.runs(reading))
            own = fmean(results.value_on(reading.but(threshold=None), run) for run in runs)
            yield Cause("swapped-arguments", "the value with truth and prediction exchanged", own)


def _auc_of_labels(results: Results, reading: Reading) -> float | None:
    """The mean of sensitivity and specificity. Without a threshold, `predict` cuts at 0.5."""
    if results.task == "binary" and results.scored(reading).data.prediction is None:
        reading = reading.but(threshold=results.threshold(reading) or 0.5)
    recall, specificity = (
        results.value_or_none(results.complete(reading.but(metric=metric)))
        for metric in ("recall", "specificity")
    )
    return None if recall is None or specificity is None else (recall + specificity) / 2


@lru_cache(maxsize=2)
def _swapped(scored: Scored, threshold: float | None) -> Scored:
    return Scored(scored.data.but(truth=scored.decisions(threshold), prediction=scored.data.truth))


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
