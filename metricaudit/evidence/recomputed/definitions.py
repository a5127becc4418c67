"""Where the rows leave it open what a reading means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from metricaudit.core.phrasing import plural
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.stored_columns import columns_of, own_columns
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue, blocks
from metricaudit.predictions.labels.spelling import as_integer, label_key

_SPAN_TAG = re.compile(r"O|[BIESLU](?:[-_].+)?")
_FEWEST_ANSWERS = 20
_CLIPPED = 1e-7


def near_readings(results: Results, reading: Reading) -> Iterator[Reading]:
    """A rounded threshold, the usual threshold, or folds counted from 1."""
    declared, cut = results.threshold(reading), reading.threshold
    is_uncut = all(data.prediction is None and data.threshold is None for data in results.sets)
    if cut is not None:
        printed = Printed.parse(f"{cut:.2f}" if round(cut, 2) == cut else repr(cut))
        if declared is None or (printed and printed.rounds_from(declared)):
            yield reading.but(threshold=None)
    elif results.traits.has_threshold and is_uncut:
        yield reading.but(threshold=0.5)
    if reading.fold is not None and reading.fold.isdecimal() and _folds_start_at_0(results):
        yield reading.but(fold=str(int(reading.fold) - 1))


def other_definition(results: Results, reading: Reading) -> str | None:
    metric = metric_of(reading)
    if reading.metric in results.traits.loose_metrics:
        return results.traits.loose_metrics[reading.metric]
    if results.traits.has_stored_scores:
        return _of_stored_scores(results, reading)
    fitting = results.traits.fitting_metrics
    if reading.metric == "f1" and fitting and results.sets and "f1" not in fitting(results):
        return "the F1 of a long text may be of something other than its words"
    is_trivial = reading.model in results.traits.baselines and reading.model not in results.models
    if is_trivial and metric.uses_probabilities:
        return "the baseline's probabilities are not known"
    if is_trivial and results.traits.has_unit and results.training_values is None:
        return f"the training {reading.model} is not known"
    if metric.needs_queries and results.traits.has_classes:
        return "it may be a mean over queries, which the file does not mark"
    are_words = not all(as_integer(label_key(label)) is not None for label in results.classes)
    if are_words and "weights" in metric.params and (reading.param("weights") or reading.variant):
        return "its weights depend on the order of the classes, which are not numbers"
    is_by_class = metric.is_often_averaged and results.traits.has_classes
    if is_by_class and (unit := _scored_unit(results)):
        return f"it may be scored by {unit}, not by rows"
    with suppress(NoValue):
        if reading.metric == "log_loss" and _has_certain_miss(results.scored(reading)):
            return "a true class has probability 0, so the value depends on the clipping"
    return None


def _of_stored_scores(results: Results, reading: Reading) -> str | None:
    with suppress(NoValue):
        data = results.scored(reading).data
        if (sizes := data.coverage) and sizes.held < sizes.scored:
            return f"the samples hold {sizes.held:,} of the {sizes.scored:,} examples in the log"
        if sizes and sizes.absent_subtasks and reading.slice is None:
            return f"the samples lack {plural(sizes.absent_subtasks, 'subtask')} of {sizes.path}"
        if not own_columns(data, reading):
            taken = next(iter(columns_of(data, reading).values())).name
            return f"the file has no score of that name, so `{taken}` was taken"
    return None


def _folds_start_at_0(results: Results) -> bool:
    return any(data.fold is not None and "0" in data.fold.names for data in results.sets)


def _scored_unit(results: Results) -> str | None:
    """Tags that mark spans, and answers in free text, have an F1 of their own."""
    classes = results.classes
    if classes[2:] and all(map(_SPAN_TAG.fullmatch, classes)) and "O" in classes:
        return "entities"
    is_text = results.sets and 2 * len(classes) > max(results.sets[0].size, _FEWEST_ANSWERS)
    return "shared words" if is_text else None


def _has_certain_miss(scored: Scored) -> bool:
    if scored.data.score_kind != "probability":
        return False
    scores = scored.scores()
    if scored.data.traits.has_positive_class:
        positive = scored.data.positive
        misses = (
            abs(scores[rows] - scored.is_class(positive, rows)) for rows in blocks(len(scores))
        )
        return any(miss.max() > 1 - _CLIPPED for miss in misses)
    columns = range(scores.shape[1])
    return any((scores[scored.is_class(column), column] < _CLIPPED).any() for column in columns)
