"""Several labels per row: the truth, predictions and scores lined up, one column per label."""

from __future__ import annotations

from itertools import chain

import numpy as np

from metricaudit.core.phrasing import listed
from metricaudit.predictions.answers import Answers
from metricaudit.predictions.columns import Array
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.classes import nothing_in_common
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.score_columns import named_classes, without_common_affix
from metricaudit.predictions.labels.spelling import (
    Spellings,
    are_positions,
    in_class_order,
)
from metricaudit.predictions.rows import Rows


def label_columns(
    answers: Answers, examples: Examples
) -> tuple[list[str], Array, Array | None, Array | None]:
    """The labels, and with a column for each: the truth, the predictions and the scores."""
    truth, rows, truth_rows = answers.truth, examples.rows, examples.truth_rows
    assert isinstance(truth, Matrix)
    given = {"prediction": answers.prediction, "score": answers.score}
    matrices = {role: answer for role, answer in given.items() if isinstance(answer, Matrix)}
    spellings = examples.spellings()
    true_labels = [spellings.add(name) for name in _true_names(truth, matrices, spellings)]
    known = list(dict.fromkeys(true_labels))
    labels = {role: _labels(matrix, known, spellings, rows) for role, matrix in matrices.items()}

    declared = spellings.declared if truth.lists_members else ()
    classes = list(dict.fromkeys(chain(declared, known, *labels.values())))
    if not classes:
        raise truth_rows.error(0, "no row has a label", "Name another `truth` column.")
    if truth.lists_members and not declared:
        classes = in_class_order(classes)

    message = "a multilabel truth must be 0 or 1"
    truth_rows.refuse(_is_not_flags(truth), message, "Correct the cell.")
    lined_up = {
        role: _lined_up(role, matrix, labels[role], classes, rows)
        for role, matrix in matrices.items()
    }
    prediction = None
    if "prediction" in matrices:
        faulty = _is_not_flags(matrices["prediction"]) & ~answers.blank
        rows.refuse(faulty, "a multilabel prediction must be 0 or 1", "Declare it as `score`.")
        prediction = lined_up["prediction"] == 1
    return classes, _spread(truth, true_labels, classes) == 1, prediction, lined_up.get("score")


def _true_names(truth: Matrix, others: dict[str, Matrix], spellings: Spellings) -> list[str]:
    """What the truth's columns are called, by its own header or by another column's."""
    headers = [other.names for other in others.values() if other.names and not other.lists_members]
    if truth.names is None:
        fitting = [names for names in headers if len(names) == truth.width]
        if fitting and not spellings.declared:
            return fitting[0]
        return spellings.by_position(truth.width)
    if truth.lists_members:
        spellings.number_classes(truth.names)
        return truth.names
    if truth.names in headers and not spellings.declared:
        return truth.names
    # `true_cat` is the label `cat` where the manifest lists that, or `pred_cat` stands beside it.
    other_forms = [set(form) for names in headers for form in without_common_affix(names)]
    forms = without_common_affix(truth.names)
    fitting = [form for form in forms if all(map(spellings.find, form))]
    fitting += [form for form in reversed(forms) if set(form) in other_forms]
    return fitting[0] if fitting else truth.names


def _labels(matrix: Matrix, known: list[str], spellings: Spellings, rows: Rows) -> list[str]:
    """The label of each column. Empty where they can only be in the truth's order."""
    if matrix.lists_members:
        labels = [spellings.add(name) for name in matrix.names or ()]
        if labels and known and set(labels).isdisjoint(known):
            raise nothing_in_common(known, labels, rows)
        return labels
    if matrix.names is None and len(known) < matrix.width and are_positions(known, matrix.width):
        return [spellings.add(str(position)) for position in range(matrix.width)]
    return named_classes(matrix.names or [], len(known), spellings) or []


def _lined_up(
    role: str, matrix: Matrix, labels: list[str], classes: list[str], rows: Rows
) -> Array:
    if not matrix.lists_members:
        labels = labels or classes
        if not matrix.width == len(set(labels)) == len(classes):
            message = f"the {role} has {matrix.width} labels, but there are {len(classes)}"
            raise rows.error(0, message, f"Give one column each for {listed(classes)}.")
    return _spread(matrix, labels, classes)


def _is_not_flags(matrix: Matrix) -> Array:
    faulty = (matrix.values != 0) & (matrix.values != 1)
    return np.asarray(faulty if faulty.ndim == 1 else faulty.any(axis=1))


def _spread(matrix: Matrix, labels: list[str], classes: list[str]) -> Array:
    """The columns in the order of `classes`. Two spellings of one label are one column."""
    values = matrix.values.reshape(len(matrix.values), matrix.width)
    if labels == classes:
        return values
    spread, seen = np.zeros((len(values), len(classes)), values.dtype), set()
    position = {label: index for index, label in enumerate(classes)}
    for column, label in zip(values.T, labels, strict=True):
        at = position[label]
        spread[:, at] = np.maximum(spread[:, at], column) if label in seen else column
        seen.add(label)
    return spread
