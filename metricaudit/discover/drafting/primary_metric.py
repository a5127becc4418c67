"""The metric that suits a task and its class balance. It is a suggestion, never a declaration."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from metricaudit.discover.draft import Ask, EvaluationDraft
from metricaudit.metrics.registry import METRICS

# The same line as `accuracy-on-imbalanced` draws.
_IMBALANCE = 4


class Suggestion(NamedTuple):
    reading: dict[str, str]
    why: str


_BY_TASK = {
    "regression": Suggestion({"metric": "mae"}, "it is in the target's own unit"),
    "ranking": Suggestion({"metric": "ndcg"}, "it rewards relevant items near the top"),
    "detection": Suggestion({"metric": "map"}, "it is the field's standard"),
    "multilabel": Suggestion({"metric": "f1", "variant": "macro"}, "it gives each label a say"),
}


def suggestion(evaluation: EvaluationDraft) -> Suggestion:
    if evaluation.task in _BY_TASK:
        return _BY_TASK[evaluation.task]
    if not evaluation.sets:
        return Suggestion({"metric": "f1", "variant": "macro"}, "it gives each class a say")
    data = next((own for own in evaluation.sets if own.split != "train"), evaluation.sets[0])
    counts = np.bincount(data.truth, data.count)
    counts = counts[counts > 0]
    balance = f"the largest class is {counts.max() / counts.sum():.0%} of the data"
    if counts.max() < _IMBALANCE * counts.min():
        return Suggestion({"metric": "accuracy"}, f"no class is rare, and {balance}")
    why = f"{balance}, so accuracy flatters"
    if evaluation.task == "binary" and data.score is not None:
        return Suggestion({"metric": "pr_auc"}, why)
    return Suggestion({"metric": "f1", "variant": "macro"}, why)


def ask_primary(evaluation: EvaluationDraft, ask: Ask) -> None:
    """Only what the user types is declared, so the suggestion is no default."""
    suggested = suggestion(evaluation)
    names = [name for name, metric in METRICS.items() if evaluation.task in metric.tasks]
    subject = f" on {evaluation.name}" if evaluation.name else ""
    question = (
        f"Which metric is the work{subject} judged by? "
        f"Consider {suggested.reading['metric']}: {suggested.why}."
    )
    if (metric := ask(question, names)) is None:
        return
    evaluation.primary = {"metric": metric}
    is_averaged = metric in ("precision", "recall", "f1", "fbeta") or evaluation.task != "binary"
    if METRICS[metric].has_variants and is_averaged:
        variants = ["binary"] * (evaluation.task == "binary") + ["macro", "micro", "weighted"]
        if variant := ask(f"Which variant of {metric}?", variants):
            evaluation.primary["variant"] = variant
    if reason := ask("Why that metric? One sentence."):
        evaluation.primary["reason"] = reason
