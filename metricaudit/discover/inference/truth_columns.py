"""Which columns hold the truth, and what task they set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metricaudit.discover.inference.sheets import SURE_HINTS, WEAK_HINTS, Field, Sheet
from metricaudit.discover.inference.truth_files import joining_id
from metricaudit.discover.names import Words, folded, is_listed, model_in, split_in, without
from metricaudit.predictions.labels.spelling import polarity
from metricaudit.predictions.non_examples import IGNORE_LABEL
from metricaudit.tasks import task_with
from metricaudit.tasks.task import Task

MANY_CLASSES = task_with(picks_top_class=True)
AMOUNTS = task_with(has_unit=True)
_TWO_CLASSES = task_with(has_positive_class=True)
_LABEL_SETS = task_with(has_label_sets=True)

_FEW_CLASSES = 20


@dataclass(frozen=True)
class Truth:
    """One column, or one column of flags per class."""

    fields: tuple[Field, ...]
    doubt: str | None = None
    is_repeated: bool = False  # once for each model, as `svm.y_true` and `forest.y_true`
    objection: str | None = None  # why it is used only if the report's numbers bear it out

    @property
    def first(self) -> Field:
        return self.fields[0]

    @property
    def is_matrix(self) -> bool:
        return len(self.fields) > 1 or self.first.width > 1

    @property
    def width(self) -> int:
        return sum(column.width for column in self.fields)

    @property
    def classes(self) -> frozenset[str]:
        return frozenset() if self.is_matrix else self.first.classes

    @property
    def words(self) -> Words:
        """What the truth is of, such as `churn`."""
        if len(self.fields) > 1 or self.is_repeated:
            return ()
        return without(self.first.subject, model_in(self.first.subject))

    @property
    def is_usable(self) -> bool:
        if self.is_matrix:
            return all(column.is_flag for column in self.fields)
        if self.first.numbers_the_rows and not self.first.sheet.hinting(*SURE_HINTS):
            return False
        is_prose = len(self.classes) > max(_FEW_CLASSES, 0.8 * len(self.first))
        return self.first.numbers is not None or self.first.lists_labels or not is_prose

    def fits(self, answer: Field) -> bool:
        """Whether a column holds the same kind of value, as a prediction would."""
        truth = self.first
        if len(answer) != len(truth) and answer.sheet is truth.sheet:
            return False
        if self.is_matrix or answer.width > 1:
            return answer.numbers is not None or bool(answer.classes)
        if len(self.classes) in (1, 2) and answer.has_fractions:
            return True
        if truth.numbers is not None and answer.numbers is not None:
            return len(self.classes) != 2 or len(answer.classes) <= 3
        are_yes_or_no = all(polarity(label) is not None for label in self.classes | answer.classes)
        return truth.lists_labels or are_yes_or_no or bool(self.classes & answer.classes)

    def task(self, prediction: Field | None, has_query: bool) -> tuple[Task, bool]:
        """The task, and whether it is beyond doubt."""
        truth = self.first
        if self.is_matrix:
            flags = [column.numbers for column in self.fields if column.numbers is not None]
            if (np.column_stack(flags).sum(axis=1) != 1).any():
                return _LABEL_SETS, True
            return _TWO_CLASSES if self.width == 2 else MANY_CLASSES, True
        if truth.lists_labels:
            return _LABEL_SETS, True
        if has_query:
            return task_with(has_queries=True), True
        if truth.has_fractions:
            return AMOUNTS, True
        classes = self.classes
        if prediction and classes & prediction.classes:
            classes |= prediction.classes
        classes -= {IGNORE_LABEL}
        if len(classes) <= 2:
            return _TWO_CLASSES, True
        if truth.numbers is None or prediction is None or prediction.width > 1:
            return MANY_CLASSES, True
        return _task_of_whole_numbers(truth, prediction)


def _task_of_whole_numbers(truth: Field, prediction: Field) -> tuple[Task, bool]:
    """They may be the codes of classes, or amounts."""
    assert truth.numbers is not None
    if prediction.has_fractions:
        return AMOUNTS, True
    count = len(truth.classes)
    numbers = truth.numbers[truth.numbers != int(IGNORE_LABEL)]
    are_codes = np.nanmax(numbers) < 2 * count and (numbers >= -1).all()
    if are_codes and (count <= _FEW_CLASSES or not _misses_are_near(prediction, truth)):
        return MANY_CLASSES, True
    return MANY_CLASSES if count <= min(_FEW_CLASSES, len(truth) // 2) else AMOUNTS, False


def _misses_are_near(prediction: Field, truth: Field) -> bool:
    """A wrong class is any other, but a wrong amount is close to the right one."""
    if prediction.numbers is None or truth.numbers is None or len(prediction) != len(truth):
        return False
    misses = abs(prediction.numbers - truth.numbers)
    return bool((misses > 0).any() and np.median(misses[misses > 0]) < np.nanstd(truth.numbers) / 3)


def truths_beside_answers(sheet: Sheet) -> list[Truth]:
    """The truth in a table that holds answers as well. Several targets give several."""
    answers = sheet.hinting(*SURE_HINTS)
    weak = sheet.hinting(*WEAK_HINTS) if sheet.is_named_as_predictions else []
    predicted = _named_by(answers or weak, sheet.hinting(None, "outcome", "yes_or_no"))
    outcomes = sheet.hinting("outcome")
    plain_outcomes = [column for column in outcomes if not column.subject]
    for columns in (sheet.hinting("truth"), predicted, plain_outcomes, outcomes):
        if truths := _as_truths(columns, answers):
            return [_in_words_of_answers(truth, answers) for truth in truths]
    if not sheet.is_named_as_predictions:
        return []
    answers = answers or [column for column in sheet.hinting(None) if model_in(column.words)]
    return _unnamed_truth(sheet, answers) if answers else []


def _in_words_of_answers(truth: Truth, answers: list[Field]) -> Truth:
    """Of a truth that is there as numbers and as names, the column that the predictions match."""
    labels = [answer for answer in answers if answer.hint == "prediction"]
    sheet = truth.first.sheet
    if not labels or any(map(truth.fits, labels)) or not truth.classes or not sheet.is_cheap:
        return truth
    others = (Truth((column,)) for column in sheet.fields if column not in answers)
    alike = (other for other in others if other.classes and other.first.is_like(truth.first))
    return next((other for other in alike if any(map(other.fits, labels))), truth)


def _unnamed_truth(sheet: Sheet, answers: list[Field]) -> list[Truth]:
    """With no name to go by, a column is taken for the truth only if no other could be."""
    unnamed = [column for column in sheet.hinting(None, "yes_or_no") if column not in answers]
    fitting = [column for column in unnamed if _mirrors(column, answers)]
    answer_words = folded(word for answer in answers for word in answer.subject)
    related = [column for column in fitting if folded(column.subject) & answer_words]
    if len(related or fitting) != 1:
        return []
    column = (related or fitting)[0]
    is_narrow = len(sheet.fields) - len(answers) <= 2
    if is_narrow or related or column.numbers is None:
        return [Truth((column,), f"is `{column.name}` the truth? Its name does not say")]
    return [Truth((column,), objection=f"`{column.name}` may be a feature, and not the truth")]


def truth_for(predictions: Sheet, sheet: Sheet) -> Truth | None:
    """The truth in a table without answers, for those in another file."""
    key = joining_id(predictions, sheet)
    free = [column for column in sheet.fields if column is not key]
    answers = predictions.hinting(*SURE_HINTS)
    likeliest_first = (
        sheet.hinting("truth"),
        [column for column in sheet.fields if is_listed(column.name, "certain", "truth")],
        _named_by(answers, sheet.fields),
        [] if answers else [column for column in free if predictions.field(column.name)],
        free if sheet.is_named_as_truth else [],
    )
    for columns in likeliest_first:
        sheet.read(columns)
        if len(columns) > 1 and _are_flags(columns):
            return Truth(tuple(columns))
        truths = _as_truths(columns, ())
        if len(truths) == 1:
            return truths[0]
    return None


def _as_truths(columns: Sequence[Field], answers: Sequence[Field]) -> list[Truth]:
    """Several columns are copies of one truth, the labels of one, or several truths."""
    if not columns:
        return []
    first = columns[0]
    first.sheet.read([*columns, *answers])
    if len(columns) > 1:
        if all(column.is_copy_of(first) for column in columns):
            return [Truth((first,), is_repeated=True)]
        subjects = {folded(column.subject) for column in columns}
        splits = {(split_in(column.words), len(column)) for column in columns}
        if len(subjects) == len(columns) and len(splits) == 1 and _are_flags(columns):
            return [Truth(tuple(columns))]
    is_plainly_named = first.hint == "truth" or (first.hint == "outcome" and not first.subject)
    is_sure = not answers or (is_plainly_named and len(columns) == 1)
    truths = [Truth((column,)) for column in columns]
    return [
        truth for truth in truths if truth.is_usable and (is_sure or any(map(truth.fits, answers)))
    ]


def _are_flags(columns: Sequence[Field]) -> bool:
    return all(column.is_flag and column.width == 1 for column in columns)


def _named_by(answers: Sequence[Field], columns: Sequence[Field]) -> list[Field]:
    """The columns that some answer is named after, as `svm_churn_pred` is after `churn`."""
    return [
        column
        for column in columns
        if column.subject
        and any(folded(column.subject) <= folded(answer.subject) for answer in answers)
        and not model_in(column.words)
    ]


def _mirrors(column: Field, answers: Sequence[Field]) -> bool:
    """Whether a column has the classes of a prediction, or follows one that is a number."""
    for answer in answers:
        if len(column) != len(answer) or column.width > 1:
            continue
        if answer.classes and len(column.classes) > 1 and answer.classes <= column.classes:
            return len(column.classes) <= 2 * len(answer.classes)
        if answer.has_fractions and answer.is_share and len(column.classes) == 2:
            return True
        if answer.is_share and answer.has_fractions and answer.hint is None:
            continue  # two models' scores follow each other too
        if answer.numbers is not None and column.numbers is not None and answer.width == 1:
            error = np.nanmean((answer.numbers - column.numbers) ** 2)
            if error < np.nanvar(column.numbers):
                return True
    return False
