"""The usual mistakes that reproduce a wrong number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.history.versions import Version
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.matching import match_claim
from metricaudit.verify.verdicts import Cause, Verdict

Earlier = Callable[[Results], Sequence[Version]]

_MOST_ALTERNATIVES = 50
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


def explain(verdicts: Sequence[Verdict], earlier: Earlier) -> None:
    """Give each wrong value its causes, those that explain several claims first."""
    wrong = [
        v
        for v in verdicts
        if v.claim.kind == "metric" and (v.status == "mismatch" or v.is_doubtful)
    ]
    for verdict in wrong:
        found: dict[str, Cause] = {}
        for cause in _trials(verdict, earlier) if verdict.claim.relation in ("=", "~") else ():
            matched = cause.name not in found and match_claim(
                verdict.claim, cause.value, verdict.reading.metric
            )
            if matched and matched[0].status == "verified":
                found[cause.name] = cause
        verdict.causes = list(found.values())
    explained = Counter(cause.name for verdict in wrong for cause in verdict.causes)
    for verdict in wrong:
        verdict.causes.sort(key=lambda cause: -explained[cause.name])


def _trials(verdict: Verdict, earlier: Earlier) -> Iterator[Cause]:
    """The most telling causes come first."""
    results, reading, value = verdict.results, verdict.reading, verdict.recomputed
    if results is None or value is None:
        return
    for version in earlier(results):
        if (
            old := version.results.value_or_none(version.results.complete(_as_stated(verdict)))
        ) is not None:
            yield Cause("stale", f"what the predictions of commit {version.commit.label} gave", old)
    yield from _slips(results, reading, value)
    for name, other, description in _other_readings(results, reading, verdict.claim.number.digits):
        if other != reading and (own := results.value_or_none(other)) is not None:
            yield Cause(name, description, own, other)
    if verdict.claim.number.digits >= 4:
        yield from _dropped_batches(results, reading)


def _as_stated(verdict: Verdict) -> Reading:
    return verdict.reading.but(threshold=verdict.claim.reading.threshold)


def _slips(results: Results, reading: Reading, value: float) -> Iterator[Cause]:
    metric, runs = reading.metric, results.runs(reading)
    if metric == "roc_auc":
        labels = reading.of("balanced_accuracy")
        if (
            results.task == "binary"
            and (own := results.value_or_none(results.complete(labels))) is not None
        ):
            yield Cause("auc-from-labels", "the ROC-AUC of the hard labels, not of the scores", own)
        elif results.task != "binary":
            parts = [
                results.value_or_none(results.complete(reading.but(metric=m)))
                for m in ("recall", "specificity")
            ]
            if None not in parts:
                yield Cause(
                    "auc-from-labels",
                    "the ROC-AUC of the hard labels, not of the scores",
                    sum(filter(None, parts)) / 2,
                )
        yield Cause("flipped-auc", "1 − ROC-AUC: the scores are for the other class", 1 - value)
    if metric == "rmse":
        yield Cause("missing-root", "the MSE: the square root was not taken", value**2)
    if metric == "mse":
        yield Cause("missing-root", "the RMSE, not the MSE", value**0.5)
    yield Cause("percent-scale", "100 times too large", value * 100)
    yield Cause("percent-scale", "100 times too small", value / 100)
    if metric in _SWAPPABLE and not runs[1:]:
        try:
            swapped = _swapped(
                runs[0], runs[0].cut(reading) if results.task != "regression" else None
            )
            own = results.value_on(reading.but(threshold=None), swapped)
        except NoValue:
            return
        yield Cause("swapped-arguments", "the value with truth and prediction exchanged", own)


@lru_cache(maxsize=2)
def _swapped(scored: Scored, threshold: float | None) -> Scored:
    return Scored(scored.data.but(truth=scored.decisions(threshold), prediction=scored.data.truth))


def _other_readings(
    results: Results, reading: Reading, digits: int
) -> Iterator[tuple[str, Reading, str]]:
    metric = METRICS[reading.metric]

    def titled(name: str, other: Reading) -> tuple[str, Reading, str]:
        other = results.complete(other)
        return name, other, f"the {results.title(other)}"

    for split in results.splits(reading.model):
        yield "other-split", reading.but(split=split), f"the value on the {split} split"
    for model in results.models[:_MOST_ALTERNATIVES]:
        other = results.complete(reading.but(model=model, threshold=None))
        if model != reading.model:
            yield "other-model", other, f"the value for {model}"
    if metric.has_variants:
        for variant in (
            ("binary", "weighted", *AVERAGES)
            if results.task == "binary"
            else ("weighted", *AVERAGES)
        ):
            if variant != reading.variant:
                yield titled("other-variant", reading.but(variant=variant, label=None))
    if reading.metric == "map":
        for iou in ("0.5:0.95", 0.5, 0.75):
            yield titled("other-variant", reading.with_params(iou=iou))
    if reading.label is not None or (
        metric.has_variants and results.task == "binary" and reading.variant is None
    ):
        for label in results.classes[:_MOST_ALTERNATIVES]:
            yield titled("other-class", reading.but(label=label))
    if metric.uses_threshold and results.task != "multiclass":
        steps = range(1, 20) if digits >= 3 else range(2, 20, 2)
        for cut in dict.fromkeys([0.5, results.threshold(reading), *(step / 20 for step in steps)]):
            if cut is not None:
                yield (
                    "other-threshold",
                    reading.but(threshold=cut),
                    f"the value at threshold {cut:g}",
                )
    for name, other_metric in METRICS.items():
        is_alike = other_metric.is_share == metric.is_share and name not in (
            "spearman",
            "ndcg",
            "mrr",
        )
        if name != reading.metric and results.task in other_metric.tasks and is_alike:
            own = (
                reading.but(metric=name, params=())
                if other_metric.has_variants
                else reading.of(name)
            )
            yield titled("other-metric", own)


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
