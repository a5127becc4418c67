"""Read one set's truth, predictions and scores from its rows, refusing what cannot be scored."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.resources import vocabulary
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.cells import flags_in, label_sets_in, scores_by_name
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.spelling import as_integer, is_fraction, label_key
from metricaudit.predictions.numerals import (
    MISSING_WORDS,
    SPREADSHEET_ERRORS,
    is_list,
    list_items,
)
from metricaudit.predictions.roles import column_names, holds_numbers
from metricaudit.predictions.rows import Rows

_MISSING_HELP = "Fill it in, or set `missing: wrong` or `missing: drop` in the entry."
_SUMMARY = re.compile(rf"(?:{'|'.join(vocabulary('cells')['summaries'])})\b.{{0,20}}")


@dataclass(frozen=True)
class Answers:
    truth: Labels | Matrix
    prediction: Labels | Matrix | None
    score: Matrix | None
    blank: Array  # rows with no prediction


def read_answers(examples: Examples) -> Answers:
    task, rows = examples.task, examples.rows
    classes = examples.evaluation.classes.items()
    known = {label_key(name) for label, names in classes for name in (label, *names)}
    truth = _read_truth(examples, known)
    if isinstance(truth, Labels):
        known |= set(map(label_key, truth.present()))

    given: dict[str, Labels | Matrix] = {
        role: _read(examples, role, rows, known)
        for role in ("prediction", "score")
        if role in examples.columns and role in task.answer_roles
    }
    are_scores = "score" not in given and _holds_scores(examples, given["prediction"], known)
    if are_scores and isinstance(given["prediction"], Labels):
        given["prediction"] = _numbers(rows, examples.score_names[0], False)
    blank = _blank_rows(examples, given, known)

    prediction, score = given.get("prediction"), given.get("score")
    if are_scores:
        prediction, score = None, prediction
    assert not isinstance(score, Labels)
    return Answers(truth, prediction, score, blank)


def _read_truth(examples: Examples, declared: Collection[str]) -> Labels | Matrix:
    rows = examples.truth_rows
    truth = _read(examples, "truth", rows, declared)
    if isinstance(truth, Labels):
        _refuse_summary_row(truth, declared, rows)
    blank = _blanks(truth, declared, rows, words_are_blank=False)
    rows.refuse(blank, _blank_message(examples, "truth", rows), "Fill it in, or remove the row.")
    return truth


def _blank_rows(
    examples: Examples, given: dict[str, Labels | Matrix], known: Collection[str]
) -> Array:
    rows, are_allowed = examples.rows, examples.entry.missing is not None
    # With two classes, `NA` cannot be a third.
    words_are_blank = are_allowed or examples.task.has_positive_class
    blank = np.zeros(len(rows), bool)
    for role, answer in given.items():
        blank |= _blanks(answer, known, rows, words_are_blank)
        if not are_allowed:
            rows.refuse(blank, _blank_message(examples, role, rows), _MISSING_HELP)
    if blank.all():
        raise AuditError("every prediction is blank", rows.place(0), "Save the predictions again.")
    return blank


def _read(examples: Examples, role: str, rows: Rows, known: Collection[str]) -> Labels | Matrix:
    declared = examples.columns[role]
    numeric = holds_numbers(examples.task, role, examples.columns)
    if not isinstance(declared, str):
        values = _side_by_side(rows, role, column_names(examples.columns, role), numeric)
        is_bare = rows.is_bare and not isinstance(declared, dict)
        return Matrix(values, None if is_bare else list(declared))
    column = rows.column(declared, numeric)
    if isinstance(column, Labels) and (by_name := scores_by_name(column, rows, declared)):
        return Matrix(_finite(rows, declared, by_name.values), by_name.names)
    if numeric or (not isinstance(column, Labels) and column.ndim > 1):
        return _numbers(rows, declared, numeric)
    labels = rows.labels(declared)
    if examples.task.has_label_sets:
        return label_sets_in(labels, known, rows) or _numbers(rows, declared, False)
    if any(is_list(text) and len(list_items(text)) > 1 for text in labels.names[:50]):
        return _numbers(rows, declared, False)
    return labels


def _side_by_side(rows: Rows, role: str, names: list[str], numeric: bool) -> Array:
    """Several columns as one matrix of numbers."""
    columns = []
    for name in names:
        flags = None if numeric else flags_in(rows.labels(name))
        columns.append(_numbers(rows, name, numeric).values if flags is None else flags)
    if any(column.ndim > 1 for column in columns):
        message = f"`columns.{role}` names several columns, and a cell of one holds a list"
        raise rows.error(0, message, "Name that column alone.")
    return np.stack(columns, axis=1)


def _numbers(rows: Rows, name: str, numeric: bool) -> Matrix:
    return Matrix(_finite(rows, name, rows.numbers(name, numeric)))


def _finite(rows: Rows, name: str, values: Array) -> Array:
    what = "a value" if rows.is_bare else f"`{name}`"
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
    # `nan` and `NaN` are how Python writes the float. `Nan` may be a class.
    is_blank = [
        key in words or (name in ("nan", "NaN") and key not in known)
        for key, name in zip(keys, answer.names, strict=True)
    ]
    return answer.lookup(is_blank, bool) if any(is_blank) else np.zeros(len(answer), bool)


def _blank_message(examples: Examples, role: str, rows: Rows) -> str:
    names = column_names(examples.columns, role)
    what = f"`{names[0]}`" if len(names) == 1 and not rows.is_bare else f"the {role}"
    return f"{what} is blank or not a number"


def _refuse_summary_row(truth: Labels, declared: Collection[str], rows: Rows) -> None:
    last = truth.at(len(truth) - 1)
    is_summary = _SUMMARY.fullmatch(last.lower()) and label_key(last) not in declared
    if is_summary and len(truth) > 10 and truth.is_(last).sum() == 1:
        help = "Remove it. If it is a class, list it under `classes`."
        raise rows.error(len(truth) - 1, f"`{last}` looks like a summary row, not an example", help)


def _holds_scores(examples: Examples, prediction: Labels | Matrix, known: Collection[str]) -> bool:
    """Whether what was given as predictions is scores, as a bare array or `y_pred` often is."""
    task = examples.task
    if not task.has_classes:
        return task.has_one_score
    if isinstance(prediction, Matrix):
        values = prediction.values
        return not ((values == 0) | (values == 1) | np.isnan(values)).all()
    keys = map(label_key, islice(prediction.names, limits.CLASSES))
    return task.has_one_score and any(
        key not in known and (is_fraction(key) or key.endswith("%")) for key in keys
    )
