"""Every metric: its name for people, its range, its tasks, and how it is computed."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators import (
    calibration,
    detection,
    from_labels,
    from_scores,
    ranking,
    regression,
)
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator

SINGLE_LABEL = ("binary", "multiclass")
LABELS = (*SINGLE_LABEL, "multilabel")
LISTS = ("binary", "ranking")
REGRESSION = ("regression",)


@dataclass(frozen=True)
class Metric:
    title: str
    estimator: Callable[[Scored, Reading], Estimator]
    tasks: tuple[str, ...]
    low: float = 0
    high: float = 1
    higher_is_better: bool = True
    has_variants: bool = False
    uses_threshold: bool = False
    is_share: bool = True  # may be printed as a percentage
    no_interval: str | None = None
    undefined_when: str = "its denominator is 0"


def _by_class(title: str, undefined_when: str, higher_is_better: bool = True) -> Metric:
    return Metric(
        title,
        from_labels.by_class,
        LABELS,
        higher_is_better=higher_is_better,
        has_variants=True,
        uses_threshold=True,
        undefined_when=undefined_when,
    )


def _agreement(title: str) -> Metric:
    why = "the truth or the predictions hold only one class"
    return Metric(
        title, from_labels.overall, SINGLE_LABEL, -1, uses_threshold=True, undefined_when=why
    )


def _area(title: str) -> Metric:
    why = "the truth holds only one class"
    tasks = (*LABELS, "ranking")
    return Metric(title, from_scores.area_under_curve, tasks, has_variants=True, undefined_when=why)


def _loss(
    title: str,
    estimator: Callable[[Scored, Reading], Estimator],
    tasks: tuple[str, ...],
    high: float = math.inf,
) -> Metric:
    return Metric(title, estimator, tasks, 0, high, higher_is_better=False, is_share=False)


def _coco(title: str) -> Metric:
    return Metric(
        title,
        detection.coco,
        ("detection",),
        no_interval="detections are not resampled",
        undefined_when="the truth holds no such object",
    )


_ABSENT = "the class has no example"
_IRRELEVANT = "nothing is relevant"
_ALONE = "every example is of this class"

METRICS: dict[str, Metric] = {
    "accuracy": Metric("accuracy", from_labels.overall, LABELS, uses_threshold=True),
    "balanced_accuracy": Metric(
        "balanced accuracy", from_labels.overall, SINGLE_LABEL, uses_threshold=True
    ),
    "error_rate": Metric(
        "error rate", from_labels.overall, LABELS, higher_is_better=False, uses_threshold=True
    ),
    "precision": _by_class("precision", "the class is never predicted"),
    "recall": _by_class("recall", _ABSENT),
    "specificity": _by_class("specificity", _ALONE),
    "npv": _by_class("negative predictive value", "the class is always predicted"),
    "fpr": _by_class("false-positive rate", _ALONE, higher_is_better=False),
    "fnr": _by_class("false-negative rate", _ABSENT, higher_is_better=False),
    "f1": _by_class("F1", "the class is absent and never predicted"),
    "fbeta": _by_class("F-beta", "the class is absent and never predicted"),
    "mcc": _agreement("MCC"),
    "kappa": _agreement("Cohen's kappa"),
    "roc_auc": _area("ROC-AUC"),
    "pr_auc": _area("PR-AUC"),
    "log_loss": _loss("log loss", calibration.log_loss, LABELS),
    "brier": _loss("Brier score", calibration.brier, LABELS, high=2),
    "ece": Metric(
        "ECE",
        calibration.ece,
        SINGLE_LABEL,
        higher_is_better=False,
        no_interval="resampling biases ECE upward",
    ),
    "top_k_accuracy": Metric(
        "top-k accuracy", from_scores.top_k_accuracy, ("multiclass",), undefined_when=_ABSENT
    ),
    "precision_at_k": Metric("precision@k", ranking.at_k, LISTS),
    "recall_at_k": Metric("recall@k", ranking.at_k, LISTS, undefined_when=_IRRELEVANT),
    "ndcg": Metric("NDCG@k", ranking.ndcg, LISTS),
    "mrr": Metric("MRR@k", ranking.mrr, LISTS),
    "lift": Metric(
        "lift@k", ranking.at_k, LISTS, high=math.inf, is_share=False, undefined_when=_IRRELEVANT
    ),
    "gain": Metric("cumulative gain@k", ranking.at_k, LISTS, undefined_when=_IRRELEVANT),
    "mae": _loss("MAE", regression.mae, REGRESSION),
    "mse": _loss("MSE", regression.mse, REGRESSION),
    "rmse": _loss("RMSE", regression.rmse, REGRESSION),
    "r2": Metric("R²", regression.r2, REGRESSION, low=-math.inf),
    "mape": Metric("MAPE", regression.mape, REGRESSION, high=math.inf, higher_is_better=False),
    "pearson": Metric("Pearson's r", regression.correlation, REGRESSION, low=-1),
    "spearman": Metric("Spearman's rho", regression.correlation, REGRESSION, low=-1),
    "map": _coco("mAP"),
    "mar": _coco("mAR"),
}


def title(reading: Reading, class_name: str | None = None) -> str:
    """A reading's metric as a report would name it, such as `macro-F1` or `recall for fraud`."""
    if reading.metric not in METRICS:
        return reading.metric.replace("_", " ")
    name, k = METRICS[reading.metric].title, reading.param("k")
    name = name.replace("top-k", f"top-{k or 'k'}").replace("@k", f"@{k}" if k else "")
    if beta := reading.param("beta"):
        name = f"F{beta:g}"
    if reading.metric == "ece" and (bins := reading.param("bins")) not in (None, 10):
        name += f" on {bins} bins"
    if reading.metric in ("map", "mar"):
        name = name.removeprefix("m") if reading.label else name
        name += f"@{iou}" if (iou := reading.param("iou")) else ""
        name += f", {area} objects" if (area := reading.param("area")) not in (None, "all") else ""
        most = reading.param("max_dets")
        name += f", maxDets={most}" if most not in (None, 100) else ""
    if reading.variant not in (None, "binary"):
        is_f_score = reading.metric in ("f1", "fbeta") and reading.variant in ("macro", "micro")
        name = f"{reading.variant}{'-' if is_f_score else ' '}{name}"
    label = class_name or reading.label
    if label is None:
        return name
    return f"{name} for {'class ' if label.lstrip('-').isdigit() else ''}{label}"
