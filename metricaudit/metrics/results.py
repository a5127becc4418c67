"""One evaluation's predictions, which answer for any reading."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from metricaudit.core.file_names import natural_order
from metricaudit.core.reading import SCORING, Reading
from metricaudit.manifest.model import TRIVIAL_BASELINES, Evaluation
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.registry import METRICS, Metric, estimator, title
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, Undefined
from metricaudit.predictions.columns import Array, CellError, Labels, as_numbers
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.load import TrainingRows
from metricaudit.predictions.sets import BLANK, PredictionSet

if TYPE_CHECKING:
    from metricaudit.tasks.task import Task

MOST_SLICE_VALUES = 500


class Results:
    def __init__(
        self,
        evaluation: Evaluation,
        traits: Task,
        sets: Sequence[PredictionSet],
        training: TrainingRows | None = None,
    ) -> None:
        self.evaluation, self.sets, self.training = evaluation, sets, training
        self.task, self.traits = traits.name, traits
        self.models = list(dict.fromkeys(data.model for data in sets))
        self._whole: dict[tuple[str, str], list[Scored]] = {}
        for data in sets:
            self._whole.setdefault((data.model, data.split), []).append(Scored(data))
        self._parts: dict[tuple[object, ...], list[Scored]] = {}
        self._values: dict[Reading, float | NoValue] = {}

    def on(self, sets: Sequence[PredictionSet]) -> Results:
        """The same evaluation on other rows, such as a sample."""
        return Results(self.evaluation, self.traits, sets, self.training)

    @cached_property
    def headline(self) -> Reading:
        """The model and split that a number is about when nothing says otherwise."""
        model, split = self.models[0] if self.models else None, self.evaluation.split.name
        return Reading(evaluation=self.evaluation.name, model=model, split=split)

    @cached_property
    def classes(self) -> list[str]:
        found = dict.fromkeys(
            label for data in self.sets for label in data.classes if label != BLANK
        )
        return list(found or self.evaluation.classes)

    @property
    def positive(self) -> str | None:
        if not self.traits.has_positive_class:
            return None
        return (
            self.sets[0].classes[self.sets[0].positive] if self.sets else self.evaluation.positive
        )

    @cached_property
    def slices(self) -> dict[str, list[str]]:
        """Each slice column's values."""
        values: dict[str, dict[str, None]] = {}
        for data in self.sets:
            for column, labels in data.slices.items():
                values.setdefault(column, {}).update(dict.fromkeys(filter(None, labels.present())))
        return {
            column: sorted(found, key=natural_order)[:MOST_SLICE_VALUES]
            for column, found in values.items()
        }

    @property
    def trivial_baseline(self) -> str:
        declared = self.evaluation.baseline
        if declared and declared.name in TRIVIAL_BASELINES:
            return declared.name
        return next(iter(self.traits.baselines), "majority")

    def splits(self, model: str | None = None) -> list[str]:
        """A model's splits, or those of them all."""
        pairs = (pair for pair in self._whole if model not in self.models or pair[0] == model)
        return list(dict.fromkeys(split for _, split in pairs))

    def class_name(self, label: str) -> str:
        return next(iter(self.evaluation.classes.get(label, ())), label)

    def class_label(self, name: str) -> str | None:
        return self._labels.get(label_key(name))

    @cached_property
    def _labels(self) -> dict[str, str]:
        declared = self.evaluation.classes.items()
        names = {label_key(name): label for label, aliases in declared for name in aliases}
        return names | {label_key(label): label for label in self.classes}

    def title(self, reading: Reading) -> str:
        key = Reading(reading.metric, label=reading.label).with_params(k=reading.param("k"))
        named = next((data.stored[key].name for data in self.sets if key in data.stored), None)
        if named and reading.label and not reading.param(SCORING):
            return named
        name = title(reading, self.class_name(reading.label) if reading.label else None)
        # Multilabel accuracy has several meanings, and this one needs every label right.
        return "subset accuracy" if self.traits.has_label_sets and name == "accuracy" else name

    def complete(self, reading: Reading) -> Reading:
        """A reading with the defaults filled in, and without the parts that do not apply."""
        reading = reading.over(self.headline)
        metric = METRICS.get(reading.metric)
        if metric is None:
            return reading
        variant, label = self._variant_and_label(reading, metric)
        threshold = reading.threshold if metric.uses_threshold else None
        if metric.uses_threshold and threshold is None:
            threshold = self.threshold(reading)
        if "iou" in metric.params and reading.param("iou") is None:
            reading = reading.with_params(iou=ALL_IOUS)
        return reading.but(variant=variant, label=label, threshold=threshold)

    def _variant_and_label(self, reading: Reading, metric: Metric) -> tuple[str | None, str | None]:
        label = reading.label and (self.class_label(reading.label) or reading.label)
        if self.traits.has_one_score and not metric.uses_threshold:  # there is nothing to average
            return None, None if label == self.positive else label
        if not (metric.has_variants and self.traits.averages):
            return None, label
        if reading.variant not in (None, "binary"):
            return reading.variant, None
        label = label or self.positive
        return "binary" if label else self.traits.averages[0], label

    def threshold(self, reading: Reading) -> float | None:
        runs = self._whole.get((reading.model or "", reading.split or ""))
        cut = runs[0].data.threshold if runs and not self.traits.picks_top_class else None
        return cut if isinstance(cut, float) else None

    def runs(self, reading: Reading) -> list[Scored]:
        """The rows that a reading is about, once per run."""
        key = (reading.model, reading.split, reading.slice, reading.fold, reading.param("run"))
        if key not in self._parts:
            self._parts[key] = self._select(reading)
        return self._parts[key]

    def scored(self, reading: Reading) -> Scored:
        return self.runs(reading)[0]

    def estimator(self, reading: Reading, scored: Scored) -> Estimator:
        return estimator(scored, reading)

    def value_on(self, reading: Reading, scored: Scored) -> float:
        value = self.estimator(reading, scored).value()
        if math.isinf(value):
            raise Undefined("the errors are too large to add up")
        if math.isnan(value):
            raise Undefined(METRICS[reading.metric].undefined_when)
        return value

    def value(self, reading: Reading) -> float:
        """The recomputed number: pooled over folds, and the mean over runs."""
        if reading not in self._values:
            try:
                runs = self.runs(reading)
                self._values[reading] = fmean(self.value_on(reading, run) for run in runs)
            except NoValue as why:
                self._values[reading] = why
        if isinstance(found := self._values[reading], NoValue):
            raise found.with_traceback(None)
        return found

    def value_or_none(self, reading: Reading) -> float | None:
        try:
            return self.value(reading)
        except NoValue:
            return None

    def folds(self, reading: Reading) -> list[Reading]:
        fold = self.scored(reading).data.fold if reading.fold is None else None
        names = sorted(fold.present(), key=natural_order) if fold is not None else []
        return [reading.but(fold=name) for name in names] if names[1:] else []

    def each_run(self, reading: Reading) -> list[Reading]:
        runs = self.runs(reading)
        return [reading.with_params(run=scored.data.run) for scored in runs] if runs[1:] else []

    def repeats(self, reading: Reading) -> list[Reading]:
        """What a mean and spread are taken over: runs if there are several, else folds."""
        return self.each_run(reading) or self.folds(reading)

    def _select(self, reading: Reading) -> list[Scored]:
        if reading.fold is not None:
            return [_fold(scored, reading.fold) for scored in self.runs(reading.but(fold=None))]
        if (run := reading.param("run")) is not None:
            return _run(self.runs(reading.with_params(run=None)), str(run))
        if reading.slice is not None:
            return [_slice(scored, reading.slice) for scored in self.runs(reading.but(slice=None))]
        return self._whole_runs(reading.model or "", reading.split or "")

    def _whole_runs(self, model: str, split: str) -> list[Scored]:
        if (model, split) in self._whole:
            return self._whole[model, split]
        if model in self.models:
            whose = f" for {model}" if len(self.models) > 1 else ""
            raise NoValue(f"there are no {split} predictions{whose}")
        if model not in (*TRIVIAL_BASELINES, ALWAYS_POSITIVE):
            whose = f" for {model}" if self.sets else ""
            raise NoValue(f"there are no predictions{whose}")
        for (_, held_split), runs in self._whole.items():
            if held_split == split:
                return [self._baseline(model, run) for run in _one_per_test_set(runs)]
        raise NoValue(f"there are no {split} predictions")

    def _baseline(self, name: str, scored: Scored) -> Scored:
        """A model that ignores its input, on the same rows."""
        is_known = ("majority" if name == ALWAYS_POSITIVE else name) in self.traits.baselines
        if self.traits.baseline_set is None or not is_known:
            raise NoValue(f"a {self.task} task has no `{name}` baseline")
        data = self.traits.baseline_set(name, scored, self)
        return Scored(data.but(model=name, is_trivial=True, score_kind="probability"))

    @cached_property
    def training_values(self) -> Array | None:
        if not self.traits.has_unit:
            return None
        if self.training is not None and self.training.truth is not None:
            try:
                return as_numbers(self.training.truth)
            except CellError:
                return None
        trained = (data for data in self.sets if data.split == "train" and data.count is None)
        return next((data.truth for data in trained), None)


def _one_per_test_set(runs: list[Scored]) -> list[Scored]:
    """Runs that share a test set share a baseline. Those that were each split anew do not."""
    is_shared = all(np.array_equal(runs[0].data.truth, run.data.truth) for run in runs[1:])
    return [Scored(runs[0].data.but(run=None))] if is_shared and runs[1:] else runs


def _run(runs: list[Scored], name: str) -> list[Scored]:
    named = [run for run in runs if label_key(run.data.run or "") == label_key(name)]
    if not named:
        raise NoValue(f"there are no predictions for run {name}")
    return named


def _fold(scored: Scored, name: str) -> Scored:
    fold = scored.data.fold
    if fold is not None and (rows := _rows_named(fold, name)).any():
        return Scored(scored.data.subset(rows))
    raise NoValue(f"there are no predictions for fold {name}")


def _slice(scored: Scored, name: str) -> Scored:
    """`name` is a value, or `column=value`, or several of those joined by ` & `."""
    data = scored.data
    for part in [name] if _slices_named(data, name) else name.split(" & "):
        matches = _slices_named(data, part)
        if len(matches) != 1:
            raise NoValue(f"{'several slices are' if matches else 'no slice is'} named `{part}`")
        data = data.subset(matches[0])
    return Scored(data)


def _slices_named(data: PredictionSet, name: str) -> list[Array]:
    found = (
        _rows_named(labels, name.removeprefix(f"{column}="))
        for column, labels in data.slices.items()
    )
    return [rows for rows in found if rows.any()]


def _rows_named(labels: Labels, name: str) -> Array:
    key = label_key(name)
    return labels.lookup([label_key(label) == key for label in labels.names], bool)
