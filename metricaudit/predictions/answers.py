"""Read one set's truth, predictions and scores from its rows, refusing what cannot be scored."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from metricaudit.core import limits
from metricaudit.manifest.model import Columns, Evaluation
from metricaudit.predictions.columns import Array, Labels, is_list, list_items
from metricaudit.predictions.labels.cells import flags_in, label_sets_in, scores_by_name
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.spelling import as_integer, is_fraction, label_key
from metricaudit.predictions.numerals import MISSING_WORDS, SPREADSHEET_ERRORS
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import Rows

_MISSING_HELP = "Fill it in, or set `missing: wrong` or `missing: drop` in the entry."
_SUMMARY = re.compile(r"(?:grand |sub)?(?:totals?|sum|mean|average|avg|accuracy)\b.{0,20}")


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
    evaluation: Evaluation, columns: Columns, predicted: Rows, truth_rows: Rows, allow_blanks: bool
) -> Answers:
    task = evaluation.task
    declared = {label_key(x) for own, names in evaluation.classes.items() for x in (own, *names)}
    truth = _read(task, "truth", columns, truth_rows, declared)
    if isinstance(truth, Labels):
        _refuse_summary_row(truth, declared, truth_rows)
    blank = _blanks(truth, declared, truth_rows, words_are_blank=False)
    truth_rows.refuse(
        blank, _is_blank("truth", columns, truth_rows), "Fill it in, or remove the row."
    )

    known = declared | set(map(label_key, truth.present() if isinstance(truth, Labels) else ()))
    found = {
        role: _read(task, role, columns, predicted, known)
        for role in ("prediction", "score")
        if role in columns and (role, task) != ("score", "regression")
    }
    are_scores = "score" not in found and _holds_scores(task, found["prediction"], known)
    if are_scores and isinstance(found["prediction"], Labels):
        found["prediction"] = _numbers(predicted, column_names(columns, "prediction")[0], False)
    for role, answer in found.items():
        blank |= _blanks(answer, known, predicted, words_are_blank=allow_blanks or task == "binary")
        if not allow_blanks:
            predicted.refuse(blank, _is_blank(role, columns, predicted), _MISSING_HELP)

    prediction, score = found.get("prediction"), found.get("score")
    if are_scores:
        prediction, score = None, prediction
    assert not isinstance(score, Labels)
    return Answers(truth, prediction, score, blank)


def _read(
    task: str, role: str, columns: Columns, rows: Rows, known: Collection[str]
) -> Labels | Matrix:
    declared, numeric = columns[role], holds_numbers(task, role, columns)
    names = column_names(columns, role)
    if isinstance(declared, str):
        column = rows.column(declared, numeric)
        if isinstance(column, Labels) and (by_name := scores_by_name(column, rows, declared)):
            return Matrix(_finite(rows, declared, by_name.values), by_name.names)
        if numeric or (not isinstance(column, Labels) and column.ndim > 1):
            return _numbers(rows, declared, numeric)
        labels = rows.labels(declared)
        if task == "multilabel":
            return label_sets_in(labels, known, rows) or _numbers(rows, declared, False)
        return (
            _numbers(rows, declared, False) if any(map(_is_vector, labels.names[:50])) else labels
        )
    parts = [None if numeric else flags_in(rows.labels(name)) for name in names]
    arrays = [
        _numbers(rows, name, numeric).values if part is None else part
        for name, part in zip(names, parts, strict=True)
    ]
    if any(array.ndim > 1 for array in arrays):
        message = f"`columns.{role}` names several columns, and a cell of one holds a list"
        raise rows.error(0, message, "Name that column alone.")
    is_bare = rows.tables[0].is_bare and not isinstance(declared, dict)
    return Matrix(np.stack(arrays, axis=1), None if is_bare else list(declared))


def _is_vector(text: str) -> bool:
    return is_list(text) and len(list_items(text)) > 1


def _numbers(rows: Rows, name: str, numeric: bool) -> Matrix:
    return Matrix(_finite(rows, name, rows.numbers(name, numeric)))


def _finite(rows: Rows, name: str, values: Array) -> Array:
    what = "a value" if rows.tables[0].is_bare else f"`{name}`"
    help = "Find why the model gave this, and save it again."
    rows.refuse(_in_any_column(np.isinf(values)), f"{what} is infinite", help)
    return values


def _in_any_column(flags: Array) -> Array:
    return flags if flags.ndim == 1 else np.asarray(flags.any(axis=1))


def _blanks(
    answer: Labels | Matrix, known: Collection[str], rows: Rows, words_are_blank: bool
) -> Array:
    if isinstance(answer, Matrix):
        return _in_any_column(np.isnan(answer.values))
    help = "Check that the column holds classes. For numbers, use `task: regression`."
    limits.enforce(len(answer.names), limits.CLASSES, "classes", rows.name, help)
    keys = [label_key(name) for name in answer.names]
    words = {"", *SPREADSHEET_ERRORS}
    # `NA` and `None` can be classes, but not among labels that are otherwise numbers.
    others = [key for key in keys if key not in words and key not in MISSING_WORDS]
    are_numbers = others and all(as_integer(key) is not None or is_fraction(key) for key in others)
    words |= (MISSING_WORDS if words_are_blank or are_numbers else {"<na>"}).difference(known)
    # A class called Nan is not written as Python writes the float.
    is_blank = [
        key in words or (name in ("nan", "NaN") and key not in known)
        for key, name in zip(keys, answer.names, strict=True)
    ]
    return answer.lookup(is_blank, bool) if any(is_blank) else np.zeros(len(answer), bool)


def _is_blank(role: str, columns: Columns, rows: Rows) -> str:
    names = column_names(columns, role)
    is_named = len(names) == 1 and not rows.tables[0].is_bare
    return f"{f'`{names[0]}`' if is_named else f'the {role}'} is blank or not a number"


def _refuse_summary_row(truth: Labels, declared: Collection[str], rows: Rows) -> None:
    last = truth.at(len(truth) - 1)
    is_summary = _SUMMARY.fullmatch(last.lower()) and label_key(last) not in declared
    if is_summary and len(truth) > 10 and truth.is_(last).sum() == 1:
        help = "Remove it. If it is a class, list it under `classes`."
        raise rows.error(len(truth) - 1, f"`{last}` looks like a summary row, not an example", help)


def _holds_scores(task: str, prediction: Labels | Matrix, known: Collection[str]) -> bool:
    """Whether what was given as predictions is scores, as a bare array or `y_pred` often is."""
    if task in ("regression", "ranking"):
        return task == "ranking"
    if isinstance(prediction, Matrix):
        values = prediction.values
        return not ((values == 0) | (values == 1) | np.isnan(values)).all()
    keys = map(label_key, islice(prediction.names, limits.CLASSES))
    return task == "binary" and any(
        key not in known and (is_fraction(key) or key.endswith("%")) for key in keys
    )
