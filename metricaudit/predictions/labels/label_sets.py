"""Line up a multilabel set's truth, predictions and scores, one column per label."""

from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core.phrasing import listed
from metricaudit.manifest.model import Evaluation
from metricaudit.predictions.answers import Answers
from metricaudit.predictions.columns import Array
from metricaudit.predictions.labels.classes import nothing_in_common
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.score_columns import named_classes, without_common_affix
from metricaudit.predictions.labels.spelling import Spellings, as_integer, in_class_order, label_key
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import Notify


def encode_label_sets(
    answers: Answers, evaluation: Evaluation, rows: Rows, truth_rows: Rows, notify: Notify
) -> dict[str, Any]:
    truth = answers.truth
    assert isinstance(truth, Matrix)
    others = {"prediction": answers.prediction, "score": answers.score}
    matrices = {role: own for role, own in others.items() if isinstance(own, Matrix)}
    spellings = Spellings(evaluation, notify)
    true_labels = [spellings.add(name) for name in _true_names(truth, matrices, spellings)]
    classes = list(dict.fromkeys(true_labels))
    labels = {role: _labels(own, classes, spellings, rows) for role, own in matrices.items()}
    if truth.lists_members:
        classes = [*evaluation.classes, *classes]
    classes = list(dict.fromkeys([*classes, *(x for own in labels.values() for x in own or ())]))
    if not classes:
        raise truth_rows.error(0, "no row has a label", "Name another `truth` column.")
    if truth.lists_members and not evaluation.classes:
        classes = in_class_order(classes)

    truth_rows.refuse(
        _is_not_flags(truth), "a multilabel truth must be 0 or 1", "Correct the cell."
    )
    fields: dict[str, Any] = {"truth": _spread(truth, true_labels, classes) == 1}
    for role, matrix in matrices.items():
        own = labels[role] or classes
        if not matrix.lists_members and not _width(matrix) == len(set(own)) == len(classes):
            message = f"the {role} has {_width(matrix)} labels, but there are {len(classes)}"
            raise rows.error(0, message, f"Give one column each for {listed(classes)}.")
        fields[role] = _spread(
            matrix, (labels[role] or []) if matrix.lists_members else own, classes
        )
    if "prediction" in fields:
        faulty = _is_not_flags(matrices["prediction"]) & ~answers.blank
        rows.refuse(faulty, "a multilabel prediction must be 0 or 1", "Declare it as `score`.")
        fields["prediction"] = fields["prediction"] == 1
    return fields | {"classes": tuple(classes)}


def _true_names(truth: Matrix, others: dict[str, Matrix], spellings: Spellings) -> list[str]:
    named = [own.names for own in others.values() if own.names and not own.lists_members]
    if truth.names is None:
        fitting = [names for names in named if len(names) == _width(truth)]
        positions = spellings.by_position(_width(truth))
        return fitting[0] if fitting and not spellings.declared else positions
    if truth.lists_members:
        spellings.number_classes(truth.names)
        return truth.names
    if truth.names in named and not spellings.declared:
        return truth.names
    # `true_cat` is the label `cat` where the manifest lists that, or `pred_cat` stands beside it.
    theirs = [set(own) for names in named for own in without_common_affix(names)]
    forms = without_common_affix(truth.names)
    fitting = [own for own in forms if all(map(spellings.find, own))]
    fitting += [own for own in reversed(forms) if set(own) in theirs][:1]
    return fitting[0] if fitting else truth.names


def _labels(
    matrix: Matrix, classes: list[str], spellings: Spellings, rows: Rows
) -> list[str] | None:
    """The label of each column. None where they can only be in the truth's order."""
    if not matrix.lists_members:
        numbers = [as_integer(label_key(label)) for label in classes]
        are_positions = all(n is not None and 0 <= n < _width(matrix) for n in numbers)
        if matrix.names is None and are_positions and len(classes) < _width(matrix):
            return [spellings.add(str(position)) for position in range(_width(matrix))]
        return named_classes(matrix.names or [], len(classes), spellings)
    labels = [spellings.add(name) for name in matrix.names or ()]
    if labels and classes and set(labels).isdisjoint(classes):
        raise nothing_in_common(classes, labels, rows)
    return labels


def _width(matrix: Matrix) -> int:
    return 1 if matrix.values.ndim == 1 else int(matrix.values.shape[1])


def _is_not_flags(matrix: Matrix) -> Array:
    faulty = (matrix.values != 0) & (matrix.values != 1)
    return np.asarray(faulty if faulty.ndim == 1 else faulty.any(axis=1))


def _spread(matrix: Matrix, labels: list[str], classes: list[str]) -> Array:
    """The columns in the order of `classes`. Two spellings of one label are one column."""
    values = matrix.values.reshape(len(matrix.values), _width(matrix))
    if labels == classes:
        return values
    spread, seen = np.zeros((len(values), len(classes)), values.dtype), set()
    index = {label: at for at, label in enumerate(classes)}
    for column, label in zip(values.T, labels, strict=True):
        at = index[label]
        spread[:, at] = np.maximum(spread[:, at], column) if label in seen else column
        seen.add(label)
    return spread
