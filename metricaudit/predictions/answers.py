"""Read one set's truth, predictions and scores from its rows, refusing what cannot be scored."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.manifest.model import Columns
from metricaudit.predictions.columns import Array, Labels, is_list, list_items
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.spelling import is_fraction, label_key, polarity

_MISSING_HELP = "Fill it in, or set `missing: wrong` or `missing: drop` in the entry."


@dataclass(frozen=True)
class Matrix:
    """Numbers with one column per class, or a single column. Bare columns have no `names`."""

    values: Array
    names: list[str] | None = None
    lists_members: bool = False  # from cells that name the labels that apply, so some may be absent

    def __getitem__(self, rows: Array) -> Matrix:
        return Matrix(self.values[rows], self.names)


@dataclass(frozen=True)
class Answers:
    truth: Labels | Matrix
    prediction: Labels | Matrix | None
    score: Matrix | None
    blank: Array  # rows with no prediction


def holds_numbers(task: str, role: str, columns: Columns) -> bool:
    """Whether a role's columns are best read as numbers straight away."""
    if role in ("truth", "prediction"):
        return task == "regression" or (task != "multilabel" and not isinstance(columns[role], str))
    return role in ("score", "count")


def read_answers(
    task: str, columns: Columns, predicted: Rows, truth_rows: Rows, allow_blanks: bool
) -> Answers:
    truth = _read(task, "truth", columns, truth_rows)
    _refuse_blanks(truth, "truth", columns, truth_rows, "Fill it in, or remove the row.")
    found = {
        role: _read(task, role, columns, predicted)
        for role in ("prediction", "score")
        if role in columns and (role, task) != ("score", "regression")
    }
    blank = np.zeros(len(predicted), bool)
    for role, answer in found.items():
        if allow_blanks:
            blank |= _blanks(answer)
        else:
            _refuse_blanks(answer, role, columns, predicted, _MISSING_HELP)

    prediction, score = found.get("prediction"), found.get("score")
    if task != "regression" and score is None and _holds_scores(task, prediction, truth):
        if isinstance(prediction, Labels):
            prediction = Matrix(predicted.numbers(column_names(columns, "prediction")[0], False))
            _refuse_blanks(prediction[~blank], "prediction", columns, predicted, _MISSING_HELP)
        prediction, score = None, prediction
    assert not isinstance(score, Labels)
    return Answers(truth, prediction, score, blank)


def _read(task: str, role: str, columns: Columns, rows: Rows) -> Labels | Matrix:
    declared, numeric = columns[role], holds_numbers(task, role, columns)
    names = column_names(columns, role)
    if not names:
        raise AuditError(f"`columns.{role}` names no column", rows.tables[0].source.location)
    if isinstance(declared, str) or (len(names) == 1 and task in ("regression", "ranking")):
        if numeric:
            return Matrix(_finite(rows, names[0], rows.numbers(names[0])))
        column = rows.column(names[0])
        if not isinstance(column, Labels) and column.ndim > 1:
            return Matrix(_finite(rows, names[0], column.astype(float)))
        labels = rows.labels(names[0])
        if any(map(_is_vector, labels.names[:50])) and task != "multilabel":
            return Matrix(_finite(rows, names[0], rows.numbers(names[0], False)))
        return _label_sets(labels, rows, names[0]) if task == "multilabel" else labels
    parts = [
        _finite(rows, name, rows.numbers(name)) if numeric else _flags(rows, name) for name in names
    ]
    if any(part.ndim > 1 for part in parts):
        raise AuditError(f"`columns.{role}` names several columns of lists", rows.place(0))
    is_bare = rows.tables[0].is_bare and not isinstance(declared, dict)
    return Matrix(np.column_stack(parts), None if is_bare else list(declared))


def _flags(rows: Rows, name: str) -> Array:
    """A multilabel column: yes and no words, or numbers."""
    labels = rows.labels(name)
    meanings = [polarity(label_key(text)) if text else np.nan for text in labels.names]
    if None in meanings:
        return _finite(rows, name, rows.numbers(name, False))
    return labels.lookup(meanings, float)


def _label_sets(labels: Labels, rows: Rows, name: str) -> Matrix:
    """A multilabel cell: a row of numbers, or the names of the labels that apply."""
    vectors = [list_items(text) for text in labels.present() if text]
    is_dense = len({len(items) for items in vectors}) == 1 and all(
        label_key(item) in ("0", "1") or is_fraction(item) for items in vectors for item in items
    )
    if is_dense and all(map(is_list, filter(None, labels.present()))):
        return Matrix(_finite(rows, name, rows.numbers(name, False)).reshape(len(labels), -1))
    members = [
        {item.strip(" '\"") for item in re.split(r"[,;|]", text.strip("[](){}"))} - {""}
        for text in labels.names
    ]
    names = sorted(set().union(*members))
    flags = [[label in own for label in names] for own in members]
    return Matrix(labels.lookup(flags, float), names, lists_members=True)


def _is_vector(text: str) -> bool:
    return is_list(text) and len(list_items(text)) > 1


def _finite(rows: Rows, name: str, values: Array) -> Array:
    infinite = np.isinf(values)
    faulty = infinite if values.ndim == 1 else np.asarray(infinite.any(axis=1))
    rows.refuse(faulty, f"`{name}` is infinite", "Find why the model gave this, and save it again.")
    return values


def _blanks(answer: Labels | Matrix) -> Array:
    if isinstance(answer, Matrix):
        blank = np.isnan(answer.values)
        return blank if blank.ndim == 1 else np.asarray(blank.any(axis=1))
    keys = [label_key(name) for name in answer.names]
    words = {"", "nan", "inf", "-inf", "na", "n/a", "#n/a", "none", "null", "<na>"}
    # `NA` and `None` can be classes, but not among labels that are otherwise numbers.
    are_numbers = all(key in words or key.lstrip("-")[:1].isdigit() for key in keys)
    return answer.lookup([key in (words if are_numbers else ("",)) for key in keys], bool)


def _refuse_blanks(
    answer: Labels | Matrix, role: str, columns: Columns, rows: Rows, help: str
) -> None:
    names = column_names(columns, role)
    is_named = len(names) == 1 and not rows.tables[0].is_bare
    what = f"`{names[0]}`" if is_named else f"the {role}"
    rows.refuse(_blanks(answer), f"{what} is blank or not a number", help)


def _holds_scores(task: str, prediction: Labels | Matrix | None, truth: Labels | Matrix) -> bool:
    """Whether what was given as predictions is scores, as a bare array or `y_pred` often is."""
    if isinstance(prediction, Matrix):
        values = prediction.values[~_blanks(prediction)]
        return not np.isin(values, (0, 1)).all()
    if prediction is None or task not in ("binary", "ranking"):
        return False
    known = set(truth.names) if isinstance(truth, Labels) else set()
    fractions = any(
        is_fraction(label_key(n.rstrip("%"))) for n in prediction.names if n not in known
    )
    return task == "ranking" or fractions
