"""The scikit-learn call that gives each number, for users to run and for `--cross-check`.

The call is over NumPy arrays of the rows that the reading is about: `y_true`, `y_pred`, `y_score`,
`count` and `query`. `y_score` holds probabilities where the file holds logits.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.from_labels import averaged_classes
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.labels.spelling import as_integer
from metricaudit.predictions.sets import BLANK

_SIMPLE = {
    "accuracy": "accuracy_score",
    "error_rate": "zero_one_loss",
    "balanced_accuracy": "balanced_accuracy_score",
    "mcc": "matthews_corrcoef",
    "kappa": "cohen_kappa_score",
    "mae": "mean_absolute_error",
    "mse": "mean_squared_error",
    "rmse": "root_mean_squared_error",
    "r2": "r2_score",
    "mape": "mean_absolute_percentage_error",
}
_BY_CLASS = {
    "precision": "precision_score",
    "recall": "recall_score",
    "f1": "f1_score",
    "fbeta": "fbeta_score",
}
# Each as another metric of one class against the rest: function, positive label, and a prefix.
_BY_COMPLEMENT = {
    "specificity": ("recall_score", "pos_label=False", ""),
    "npv": ("precision_score", "pos_label=False", ""),
    "fpr": ("recall_score", "pos_label=False", "1 - "),
    "fnr": ("recall_score", "", "1 - "),
}
_AGREEMENTS = ("accuracy", "error_rate", "balanced_accuracy", "mcc", "kappa")


def reproducing_call(results: Results, reading: Reading) -> str | None:
    """None where scikit-learn and SciPy have no such metric."""
    scored = results.scored(reading)
    classes = scored.data.classes
    numbers = [as_integer(label) for label in classes]
    is_numeric = all(own is not None for own in numbers[: int(scored.real_classes.sum())])
    return _Call(scored, reading, lambda i: repr((numbers if is_numeric else classes)[i])).text()


def cross_check(results: Results, reading: Reading) -> bool:
    """Recompute a number from the rows with scikit-learn. False if it cannot."""
    for scored in results.runs(reading):
        # Classes go by position here, so nothing from a user's file is in what is evaluated.
        call = _Call(scored, reading, str).text()
        if call is None:
            return False
        ours = results.value_on(reading, scored)
        try:
            with warnings.catch_warnings(action="ignore"):
                theirs = float(eval(call, _namespace(scored, reading)))
        except ValueError:  # it refuses some rows that we take, such as a probability of 1.0000001
            return False
        if not math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9):
            raise AuditError(
                f"cross-check failed: {results.title(reading)} for {reading.model} is {ours!r} "
                f"by metricaudit and {theirs!r} by `{call}`",
                help="This is a fault in metricaudit. Trust scikit-learn, and please report it.",
            )
    return True


def _namespace(scored: Scored, reading: Reading) -> dict[str, Any]:
    from scipy import stats
    from sklearn import metrics

    data = scored.data
    # A sigmoid keeps the order, except where it rounds two close logits to one probability.
    needs_order = reading.metric in ("roc_auc", "pr_auc", "ndcg") and data.task != "multiclass"
    keeps_logits = needs_order or reading.metric == "top_k_accuracy"
    score = scored.probabilities if data.score_kind == "logit" and not keeps_logits else data.score
    prediction = scored.decisions() if data.task == "multiclass" else data.prediction
    names = {"y_true": data.truth, "y_pred": prediction, "y_score": score, "count": data.count}
    return {
        **vars(metrics),
        "pearsonr": stats.pearsonr,
        "spearmanr": stats.spearmanr,
        "np": np,
        "query": None if data.query is None else data.query.codes,
        **names,
    }


class _Call:
    def __init__(self, scored: Scored, reading: Reading, literal: Callable[[int], str]) -> None:
        self.scored, self.data, self.reading, self.literal = scored, scored.data, reading, literal

    def text(self) -> str | None:
        metric, data = self.reading.metric, self.data
        if self.reading.param("form") or data.task == "detection":
            return None
        try:
            if metric in _BY_CLASS:
                return self._by_class()
            if self.reading.label is not None and metric in (*_BY_COMPLEMENT, *_AGREEMENTS):
                return self._one_against_rest()
            if metric in _SIMPLE:
                return self._call(_SIMPLE[metric], "y_true", self._labels())
            if metric in ("pearson", "spearman") and data.count is None:
                return f"{metric}r(y_true, y_pred).statistic"
            if METRICS[metric].uses_threshold or BLANK in data.classes or self.scored.saturates:
                return None
            return self._area() if metric in ("roc_auc", "pr_auc") else self._of_scores()
        except NoValue:
            return None

    def _call(self, function: str, *arguments: str) -> str:
        weight = "sample_weight=count" if self.data.count is not None else ""
        return f"{function}({', '.join(filter(None, (*arguments, weight)))})"

    def _labels(self) -> str:
        data, cut = self.data, self.scored.cut(self.reading)
        if data.task == "multiclass" or (cut is None and data.prediction is not None):
            return "y_pred"
        threshold = data.threshold if cut is None else cut
        if self.scored.comparable_scores(threshold) is data.score and data.score_kind == "logit":
            raise NoValue
        above = f"y_score >= {list(threshold) if isinstance(threshold, tuple) else threshold}"
        if data.task == "multilabel":
            return above
        yes, no = self.literal(data.positive), self.literal(1 - data.positive)
        return above if (yes, no) == ("1", "0") else f"np.where({above}, {yes}, {no})"

    def _against_rest(self, values: str, position: int) -> str:
        values = f"({values})" if values.startswith("y_score >=") else values
        if self.data.task == "multilabel":
            return f"{values}[:, {position}]"
        return f"{values} == {self.literal(position)}"

    def _by_class(self) -> str:
        reading, function = self.reading, _BY_CLASS[self.reading.metric]
        beta = f"beta={float(b):g}" if (b := reading.param("beta")) else ""
        if reading.variant != "binary":
            labels = ""
            if BLANK in self.data.classes:
                used = averaged_classes(self.scored, self.scored.counts().observed)
                labels = f"labels=[{', '.join(map(self.literal, used))}]"
            average = f'average="{reading.variant}"'
            return self._call(function, "y_true", self._labels(), beta, labels, average)
        position = self.scored.position(reading.label)
        if self.data.task == "binary":
            label = "" if self.literal(position) == "1" else f"pos_label={self.literal(position)}"
            return self._call(function, "y_true", self._labels(), beta, label)
        sides = (self._against_rest(values, position) for values in ("y_true", self._labels()))
        return self._call(function, *sides, beta)

    def _one_against_rest(self) -> str:
        metric = self.reading.metric
        function, label, prefix = _BY_COMPLEMENT.get(metric) or (_SIMPLE[metric], "", "")
        position = self.scored.position(self.reading.label)
        sides = (self._against_rest(values, position) for values in ("y_true", self._labels()))
        return prefix + self._call(function, *sides, label)

    def _is_positive(self) -> str:
        if self.data.task == "ranking":
            return "y_true > 0"
        yes, no = self.literal(self.data.positive), self.literal(1 - self.data.positive)
        return "y_true" if (yes, no) == ("1", "0") else f"y_true == {yes}"

    def _area(self) -> str:
        reading, data = self.reading, self.data
        function = "roc_auc_score" if reading.metric == "roc_auc" else "average_precision_score"
        if self.scored.scores().ndim == 1 and reading.label is None:
            return self._call(function, self._is_positive(), "y_score")
        if reading.label is not None:
            position = self.scored.position(reading.label)
            own = f"y_score[:, {position}]" if data.task != "binary" else "y_score"
            own = "-y_score" if data.task == "binary" and position != data.positive else own
            return self._call(function, self._against_rest("y_true", position), own)
        average = f'average="{reading.variant}"'
        if data.task == "multilabel":
            return self._call(function, "y_true", "y_score", average)
        is_distribution = data.score_kind != "raw" and np.allclose(
            self.scored.probabilities.sum(axis=1), 1
        )
        is_whole = self.scored.support.all()
        if reading.metric == "roc_auc" and is_distribution and is_whole and len(data.classes) > 2:
            return self._call(function, "y_true", "y_score", 'multi_class="ovr"', average)
        classes = "np.unique(y_true)" if is_whole else self._every_class()
        return self._call(function, f"y_true[:, None] == {classes}", "y_score", average)

    def _every_class(self) -> str:
        return f"[{', '.join(map(self.literal, range(len(self.data.classes))))}]"

    def _ndcg(self) -> str | None:
        data, k = self.data, self.reading.param("k")
        # scikit-learn takes no share for k, and no list of one item.
        sizes = np.array([data.rows]) if data.query is None else np.bincount(data.query.codes)
        if data.count is not None or isinstance(k, str) or (sizes == 1).any():
            return None
        truth, top = "y_true" if data.task == "ranking" else self._is_positive(), f"k={k}" * bool(k)
        if data.query is None:
            return self._call("ndcg_score", f"[{truth}]", "[y_score]", top)
        truth = truth if truth == "y_true" else f"({truth})"
        each = self._call("ndcg_score", f"[{truth}[query == q]]", "[y_score[query == q]]", top)
        return f"np.mean([{each} for q in np.unique(query)])"

    def _of_scores(self) -> str | None:
        metric, data, k = self.reading.metric, self.data, self.reading.param("k")
        function = {"brier": "brier_score_loss", "log_loss": "log_loss"}.get(metric)
        if metric == "ndcg":
            return self._ndcg()
        if function and data.task == "binary":
            labels = "" if self.scored.support.all() else "labels=[0, 1]"
            return self._call(function, self._is_positive(), "y_score", labels)
        if self.reading.label is not None:
            position = self.scored.position(self.reading.label)
            sides = self._against_rest("y_true", position), f"y_score[:, {position}]"
            labels = "labels=[False, True]" * (self.scored.support[position] in (0, data.size))
            return self._call(function, *sides, labels) if function else None
        if function and data.task == "multilabel" and data.count is None:
            return self._call(function, "y_true.ravel()", "y_score.ravel()")
        if data.task != "multiclass" or len(data.classes) < 3:
            return None
        labels = "" if self.scored.support.all() else f"labels={self._every_class()}"
        if metric == "top_k_accuracy":
            return self._call("top_k_accuracy_score", "y_true", "y_score", f"k={k}", labels)
        return self._call(function, "y_true", "y_score", labels) if function else None
