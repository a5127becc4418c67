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
from metricaudit.metrics.registry import METRICS, Needs, metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.labels.spelling import as_integer
from metricaudit.predictions.sets import BLANK

_IN_SCIPY = ("pearsonr", "spearmanr")


def reproducing_call(results: Results, reading: Reading) -> str | None:
    """None where scikit-learn and SciPy have no such metric."""
    scored = results.scored(reading)
    classes = scored.data.classes
    numbers = [as_integer(label) for label in classes]
    is_numeric = None not in numbers[: int(scored.real_classes.sum())]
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
                expected = float(eval(call, _namespace(scored, reading)))
        except ValueError:  # it refuses some rows that we take, such as a probability of 1.0000001
            return False
        if not math.isclose(ours, expected, rel_tol=1e-9, abs_tol=1e-9):
            raise AuditError(
                f"cross-check failed: {results.title(reading)} for {reading.model} is {ours!r} "
                f"by metricaudit and {expected!r} by `{call}`",
                help="This is a fault in metricaudit. Trust scikit-learn, and please report it.",
            )
    return True


def _namespace(scored: Scored, reading: Reading) -> dict[str, Any]:
    from scipy import stats
    from sklearn import metrics

    data, metric = scored.data, metric_of(reading)
    # A sigmoid keeps the order, except where it rounds two close logits to one probability.
    needs_order = (metric.is_area or metric.is_at_k) and not data.traits.picks_top_class
    keeps_logits = needs_order or metric.needs is Needs.RANKED_CLASSES
    score = scored.probabilities if data.score_kind == "logit" and not keeps_logits else data.score
    return {
        **vars(metrics),
        **{name: getattr(stats, name) for name in _IN_SCIPY},
        "np": np,
        "y_true": data.truth,
        "y_pred": scored.decisions() if data.traits.picks_top_class else data.prediction,
        "y_score": score,
        "count": data.count,
        "query": None if data.query is None else data.query.codes,
    }


class _Call:
    """Writes the call. `literal` gives a class, by its position, as Python code."""

    def __init__(self, scored: Scored, reading: Reading, literal: Callable[[int], str]) -> None:
        self.scored, self.reading, self.literal = scored, reading, literal
        self.data, self.task, self.metric = scored.data, scored.data.traits, metric_of(reading)

    def text(self) -> str | None:
        if self.data.lists is not None:  # scikit-learn knows nothing of what was not retrieved
            return None
        if self.reading.param("form") or self.metric.needs not in self.task.gives:
            return None
        try:
            return self._of_labels() if self.metric.uses_threshold else self._of_numbers()
        except NoValue:
            return None

    def _call(self, function: str | None, *arguments: str) -> str:
        """Empty arguments are left out."""
        if function is None:
            raise NoValue
        weight = "sample_weight=count" if self.data.count is not None else ""
        return f"{function}({', '.join(filter(None, (*arguments, weight)))})"

    def _of_labels(self) -> str:
        if self.metric.is_often_averaged:
            return self._by_class()
        if self.reading.label is not None:
            return self._one_against_rest()
        weights = f'weights="{weights}"' if (weights := self.reading.param("weights")) else ""
        return self._call(self.metric.function, "y_true", self._labels(), weights)

    def _of_numbers(self) -> str | None:
        metric = self.metric
        if metric.function in _IN_SCIPY:  # which take no weights
            is_plain = self.data.count is None
            return f"{metric.function}(y_true, y_pred).statistic" if is_plain else None
        if metric.needs is Needs.AMOUNTS:
            return self._call(metric.function, "y_true", "y_pred")
        if metric.function is None or BLANK in self.data.classes or self.scored.saturates:
            return None
        if metric.is_area:
            return self._area()
        return self._over_queries() if metric.is_at_k else self._of_scores()

    def _labels(self) -> str:
        data, cut = self.data, self.scored.cut(self.reading)
        if self.task.picks_top_class or (cut is None and data.prediction is not None):
            return "y_pred"
        threshold = data.threshold if cut is None else cut
        if self.scored.comparable_scores(threshold) is data.score and data.score_kind == "logit":
            raise NoValue
        above = f"y_score >= {list(threshold) if isinstance(threshold, tuple) else threshold}"
        if self.task.has_label_sets:
            return above
        yes, no = self.literal(data.positive), self.literal(1 - data.positive)
        return above if (yes, no) == ("1", "0") else f"np.where({above}, {yes}, {no})"

    def _against_rest(self, values: str) -> str:
        """Whether each of the values is the reading's class."""
        position = self.scored.position(self.reading.label)
        values = f"({values})" if values.startswith("y_score >=") else values
        if self.task.has_label_sets:
            return f"{values}[:, {position}]"
        return f"{values} == {self.literal(position)}"

    def _by_class(self) -> str:
        reading, function, predicted = self.reading, self.metric.function, self._labels()
        beta = f"beta={reading.param('beta'):g}" if reading.param("beta") else ""
        if reading.variant != "binary":
            labels = ""
            if BLANK in self.data.classes:
                used = averaged_classes(self.scored, self.scored.counts().observed)
                labels = f"labels=[{', '.join(map(self.literal, used))}]"
            average = f'average="{reading.variant}"'
            return self._call(function, "y_true", predicted, beta, labels, average)
        if self.task.has_positive_class:
            label = self.literal(self.scored.position(reading.label))
            positive = "" if label == "1" else f"pos_label={label}"
            return self._call(function, "y_true", predicted, beta, positive)
        return self._call(function, *map(self._against_rest, ("y_true", predicted)), beta)

    def _one_against_rest(self) -> str:
        """scikit-learn lacks some rates, such as specificity, and has one that is related."""
        metric, prefix, positive = self.metric, "", ""
        if metric.function is None and metric.complement:
            metric, prefix = METRICS[metric.complement], "1 - "
        if metric.function is None and metric.mirror:
            metric, positive = METRICS[metric.mirror], "pos_label=False"
        sides = map(self._against_rest, ("y_true", self._labels()))
        return prefix + self._call(metric.function, *sides, positive)

    def _is_positive(self) -> str:
        if self.task.has_queries:
            return "y_true > 0"
        yes, no = self.literal(self.data.positive), self.literal(1 - self.data.positive)
        return "y_true" if (yes, no) == ("1", "0") else f"y_true == {yes}"

    def _class_score(self) -> str:
        position = self.scored.position(self.reading.label)
        if not self.task.has_one_score:
            return f"y_score[:, {position}]"
        return "y_score" if position == self.data.positive else "-y_score"

    def _every_class(self) -> str:
        return f"[{', '.join(map(self.literal, range(len(self.data.classes))))}]"

    def _area(self) -> str:
        reading, data, function = self.reading, self.data, self.metric.function
        if reading.label is not None:
            return self._call(function, self._against_rest("y_true"), self._class_score())
        if self.scored.scores().ndim == 1:
            return self._call(function, self._is_positive(), "y_score")
        average = f'average="{reading.variant}"'
        if self.task.has_label_sets:
            return self._call(function, "y_true", "y_score", average)
        is_distribution = data.score_kind != "raw" and np.allclose(
            self.scored.probabilities.sum(axis=1), 1
        )
        is_whole = self.scored.support.all()
        if reading.metric == "roc_auc" and is_distribution and is_whole and len(data.classes) > 2:
            return self._call(function, "y_true", "y_score", 'multi_class="ovr"', average)
        classes = "np.unique(y_true)" if is_whole else self._every_class()
        return self._call(function, f"y_true[:, None] == {classes}", "y_score", average)

    def _over_queries(self) -> str | None:
        data, k, function = self.data, self.reading.param("k"), self.metric.function
        # scikit-learn takes no share for k, and no list of one item.
        sizes = np.array([data.rows]) if data.query is None else np.bincount(data.query.codes)
        if data.count is not None or isinstance(k, str) or (sizes == 1).any():
            return None
        truth = "y_true" if self.task.has_queries else self._is_positive()
        top = f"k={k}" if k else ""
        if data.query is None:
            return self._call(function, f"[{truth}]", "[y_score]", top)
        truth = truth if truth == "y_true" else f"({truth})"
        each = self._call(function, f"[{truth}[query == q]]", "[y_score[query == q]]", top)
        return f"np.mean([{each} for q in np.unique(query)])"

    def _of_scores(self) -> str | None:
        data, support, function = self.data, self.scored.support, self.metric.function
        if self.task.has_positive_class:
            labels = "" if support.all() else "labels=[0, 1]"
            return self._call(function, self._is_positive(), "y_score", labels)
        if self.reading.label is not None:
            if not self.metric.uses_probabilities:
                return None
            is_one_sided = support[self.scored.position(self.reading.label)] in (0, data.size)
            labels = "labels=[False, True]" if is_one_sided else ""
            return self._call(function, self._against_rest("y_true"), self._class_score(), labels)
        if self.task.has_label_sets and data.count is None:
            return self._call(function, "y_true.ravel()", "y_score.ravel()")
        if not self.task.picks_top_class or len(data.classes) < 3:
            return None
        top = f"k={self.reading.param('k')}" if "k" in self.metric.params else ""
        labels = "" if support.all() else f"labels={self._every_class()}"
        return self._call(function, "y_true", "y_score", top, labels)
