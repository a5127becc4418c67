"""What the truth, the predictions and the scores say of the task and its classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from metricaudit.core.phrasing import listed, shortened
from metricaudit.predictions.columns import Array
from metricaudit.predictions.labels.spelling import (
    are_positions,
    as_integer,
    in_class_order,
    label_key,
    polarity,
)
from metricaudit.saving.arrays import (
    SaveError,
    are_flags,
    as_array,
    has_fractions,
    is_numeric,
    label_text,
    label_texts,
)
from metricaudit.tasks import task_with
from metricaudit.tasks.task import Task

# With more different whole numbers than this, they may be amounts.
_USUAL_CLASSES = 20
_CLASSES_HELP = "Give every class as `classes`, in the order of the columns or numbers."


@dataclass(frozen=True)
class Answers:
    task: Task
    columns: dict[str, Array]  # by the names of `save`'s arguments
    classes: dict[str, str] = field(default_factory=dict)  # each label, with its name
    positive: str | None = None


def answers_of(arrays: Mapping[str, Array], classes: object, headers: list[str]) -> Answers:
    """`headers` are the column names of a data frame, which may be the classes."""
    columns, names = dict(arrays), _class_names(classes)
    truth, prediction = columns["y_true"], columns.get("y_pred")
    if truth.ndim == 1 and not names and _are_amounts(columns):
        return _amounts(columns)
    if prediction is not None and _are_scores(prediction, names):
        if "y_score" in columns:
            raise SaveError(
                "y_pred holds scores, and so does y_score", help="Give labels as y_pred."
            )
        columns["y_score"] = columns.pop("y_pred")
    if "y_score" in columns and not is_numeric(columns["y_score"]):
        raise SaveError("y_score must hold numbers", help="Give labels as y_pred.")
    if truth.ndim > 1 and not are_flags(truth):
        help = "Save each target as an `evaluation` of its own. Concatenate batches first."
        raise SaveError("y_true has several columns, and they are not all 0 or 1", help=help)
    if headers and not names and (truth.ndim > 1 or set(label_texts(truth)) <= set(headers)):
        names = _class_names(headers)
    flags = [columns[name] for name in ("y_true", "y_pred") if name in columns]
    if truth.ndim > 1 and not all(map(_is_one_label, flags)):
        return _label_sets(columns, names)
    return _single_labels(columns, names)


def _class_names(classes: object) -> dict[str, str]:
    if classes is None:
        return {}
    if isinstance(classes, Mapping):
        names = {label_text(label): label_text(name) for label, name in classes.items()}
        return {label: names[label] for label in in_class_order(names)}
    labels = label_texts(as_array("classes", classes))
    if len(set(labels)) < len(labels):
        raise SaveError("`classes` names a class twice")
    return dict(zip(labels, labels, strict=True))


def _are_amounts(columns: Mapping[str, Array]) -> bool:
    truth, prediction = columns["y_true"], columns.get("y_pred")
    if has_fractions(truth):
        return True
    if prediction is None or prediction.ndim > 1 or "y_score" in columns:
        return False
    if not (is_numeric(truth) and is_numeric(prediction)):
        return False
    different = len(np.unique(truth))
    if has_fractions(prediction):  # beside two classes, they are scores
        return different > 2 or not np.isin(truth, (-1, 0, 1)).all()
    are_floats = truth.dtype.kind == prediction.dtype.kind == "f"
    seldom_repeat = different > len(truth) / 2 and np.mean(truth == prediction) < 0.1
    return different > _USUAL_CLASSES and bool(are_floats or seldom_repeat)


def _amounts(columns: dict[str, Array]) -> Answers:
    prediction = columns.get("y_pred")
    if prediction is None or "y_score" in columns or prediction.ndim > 1:
        help = "Give one number per example as y_pred, and no y_score."
        raise SaveError("y_true holds fractions, so the task is regression", help=help)
    if not is_numeric(prediction):
        raise SaveError("y_true holds amounts, but y_pred holds text")
    return Answers(task_with(has_unit=True), columns)


def _are_scores(prediction: Array, names: Mapping[str, str]) -> bool:
    """Keras's `predict` gives scores."""
    if prediction.ndim > 1:
        return not are_flags(prediction)
    return has_fractions(prediction) and not set(label_texts(prediction)) <= names.keys()


def _is_one_label(array: Array) -> bool:
    return array.ndim == 1 or bool((array.sum(axis=1) == 1).all())


def _label_sets(columns: dict[str, Array], names: Mapping[str, str]) -> Answers:
    shape = columns["y_true"].shape
    for name, array in columns.items():
        if array.shape != shape:
            raise SaveError(f"y_true is multilabel, of shape {shape}, but {name} is {array.shape}")
    if names and len(names) != shape[1]:
        raise SaveError(f"y_true has {shape[1]} labels, but `classes` has {len(names)}")
    flags = {name: array.astype(np.uint8) for name, array in columns.items() if name != "y_score"}
    return Answers(task_with(has_label_sets=True), columns | flags, _numbered(names))


def _single_labels(columns: dict[str, Array], names: dict[str, str]) -> Answers:
    labels, classes = _labels(columns, names)
    found = in_class_order(set().union(*labels.values()))
    widths = {name: array.shape[1] for name, array in columns.items() if array.ndim > 1}
    order = list(classes) or _column_order(found, max(widths.values(), default=0))
    for name, width in widths.items():
        if width != len(order):
            message = f"{name} has {width} columns, for {len(order)} classes: {_some(order)}"
            raise SaveError(message, help=_CLASSES_HELP)
    score, in_order = columns.get("y_score"), in_class_order(order)
    columns |= {name: np.array(texts, dtype=object) for name, texts in labels.items()}
    if "y_score" in widths:  # they are read back in scikit-learn's order
        columns["y_score"] = columns["y_score"][:, list(map(order.index, in_order))]
    # Listing them keeps `NA` a class, `a` apart from `A`, and a class that no row has.
    if not classes and (order != found or None in map(as_integer, order)):
        classes = dict(zip(order, order, strict=True))
    if len(order) <= 2:
        # A sorted list beside a column for each may be only scikit-learn's `classes_`.
        is_chosen = bool(names) and not ("y_score" in widths and order == in_order)
        positive = _positive(order, is_chosen)
        return Answers(task_with(has_positive_class=True), columns, classes, positive)
    if score is not None and score.ndim == 1:
        message = f"y_score has one score per example, for {len(order)} classes: {_some(order)}"
        raise SaveError(message, help="Give a column per class, or leave y_score out.")
    return Answers(task_with(picks_top_class=True), columns, classes)


def _labels(
    columns: Mapping[str, Array], names: dict[str, str]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The truth and the predictions in the same labels, and the name of each label."""
    labels, numbered = {}, []
    are_words = None in map(as_integer, names)
    for name in [name for name in ("y_true", "y_pred") if name in columns]:
        array = columns[name]
        if not _is_one_label(array):
            raise SaveError(f"y_true has one label per example, but {name} has none or several")
        labels[name] = label_texts(array.argmax(axis=1) if array.ndim > 1 else array)
        unknown = set(labels[name]) - names.keys()
        if names and (unknown or array.ndim > 1):
            if not (are_words or array.ndim > 1) or not are_positions(
                set(labels[name]), len(names)
            ):
                raise SaveError(f"{name} holds {_some(sorted(unknown))}, which `classes` does not")
            numbered.append(name)
    if are_words and len(numbered) == len(labels):
        return labels, _numbered(names)
    order = list(names)
    labels |= {name: [order[int(text)] for text in labels[name]] for name in numbered}
    _refuse_other_labels(set(labels["y_true"]), set(labels.get("y_pred", ())))
    return labels, names


def _refuse_other_labels(true: set[str], predicted: set[str]) -> None:
    are_numbers = {None not in map(as_integer, labels) for labels in (true, predicted)}
    if predicted and true.isdisjoint(predicted) and len(are_numbers) > 1:
        message = f"y_true holds {_some(sorted(true))}, but y_pred holds {_some(sorted(predicted))}"
        raise SaveError(message, help=_CLASSES_HELP)


def _column_order(found: list[str], width: int) -> list[str]:
    """A small test set may lack a class that the model has a column for."""
    return list(map(str, range(width))) if are_positions(found, width) else found


def _positive(order: list[str], is_chosen: bool) -> str | None:
    """A label such as `1` or `yes`, or else the second of two that the user put in order."""
    meanings = {polarity(label_key(label)): label for label in order}
    if meanings.keys() == {True, False}:
        return meanings[True]
    return order[1] if is_chosen and len(order) == 2 else None


def _numbered(names: Mapping[str, str]) -> dict[str, str]:
    return {str(position): name for position, name in enumerate(names.values())}


def _some(labels: list[str]) -> str:
    return listed((f"`{shortened(label)}`" for label in labels), most=4)
