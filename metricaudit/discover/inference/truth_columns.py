"""Which columns hold the truth, and what task they set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metricaudit.discover.inference.sheets import Field, Sheet
from metricaudit.discover.inference.truth_files import joining_id
from metricaudit.discover.names import Words, folded, is_listed, model_in, split_in, without
from metricaudit.predictions.labels.spelling import polarity

_FEW_CLASSES = 20
_SURE_ANSWERS = ("prediction", "score")


@dataclass(frozen=True)
class Truth:
    """One column, or one column of flags per class."""

    fields: tuple[Field, ...]
    doubt: str | None = None
    is_repeated: bool = False  # once for each model, as `svm.y_true` and `forest.y_true`

    @property
    def first(self) -> Field:
        return self.fields[0]

    @property
    def is_matrix(self) -> bool:
        return len(self.fields) > 1 or self.first.width > 1

    @property
    def width(self) -> int:
        return sum(field.width for field in self.fields)

    @property
    def classes(self) -> frozenset[str]:
        return frozenset() if self.is_matrix else self.first.classes

    @property
    def words(self) -> Words:
        """What the truth is of, such as `churn`."""
        words = () if self.fields[1:] or self.is_repeated else self.first.telling
        return without(words, model_in(words))

    @property
    def is_usable(self) -> bool:
        if self.is_matrix:
            return all(field.is_flag for field in self.fields)
        is_prose = len(self.classes) > max(_FEW_CLASSES, 0.8 * len(self.first))
        return self.first.numbers is not None or self.first.lists_labels or not is_prose

    def fits(self, answer: Field) -> bool:
        """Whether a column holds the same kind of value, as a prediction would."""
        truth = self.first
        if len(answer) != len(truth) and answer.sheet is truth.sheet:
            return False
        if self.is_matrix or answer.width > 1:
            return answer.numbers is not None or bool(answer.classes)
        if len(self.classes) <= 2 and self.classes and answer.has_fractions:
            return True
        if truth.numbers is not None and answer.numbers is not None:
            return len(self.classes) != 2 or len(answer.classes) <= 3
        are_polar = all(polarity(own) is not None for own in self.classes | answer.classes)
        return truth.lists_labels or are_polar or bool(self.classes & answer.classes)

    def task(self, prediction: Field | None, has_query: bool) -> tuple[str, bool]:
        """The task, and whether it is beyond doubt."""
        truth = self.first
        if self.is_matrix:
            flags = np.column_stack([own.numbers for own in self.fields if own.numbers is not None])
            if (flags.sum(axis=1) != 1).any():
                return "multilabel", True
            return "binary" if self.width == 2 else "multiclass", True
        if truth.lists_labels:
            return "multilabel", True
        if has_query:
            return "ranking", True
        if truth.has_fractions:
            return "regression", True
        answered = prediction.classes if prediction else frozenset()
        if len(self.classes | answered if self.classes & answered else self.classes) <= 2:
            return "binary", True
        if truth.numbers is None or prediction is None or prediction.width > 1:
            return "multiclass", True
        if prediction.has_fractions:
            return "regression", True
        are_codes = np.nanmax(truth.numbers) < 2 * len(self.classes) and (truth.numbers >= -1).all()
        is_few = len(self.classes) <= min(_FEW_CLASSES, len(truth) // 2)
        if are_codes and (
            len(self.classes) <= _FEW_CLASSES or not _misses_are_near(prediction, truth)
        ):
            return "multiclass", True
        return "multiclass" if is_few else "regression", False


def _misses_are_near(prediction: Field, truth: Field) -> bool:
    """A wrong class is any other, but a wrong amount is close to the right one."""
    if prediction.numbers is None or truth.numbers is None or len(prediction) != len(truth):
        return False
    misses = abs(prediction.numbers - truth.numbers)
    return bool((misses > 0).any() and np.median(misses[misses > 0]) < np.nanstd(truth.numbers) / 3)


def truths_beside_answers(sheet: Sheet) -> list[Truth]:
    """The truth in a table that holds answers as well. Several targets give several."""
    answers = sheet.hinting(*_SURE_ANSWERS)
    weak = sheet.hinting("weak_prediction", "weak_score") * sheet.is_named_as_predictions
    namesakes = [
        field
        for field in sheet.hinting(None, "outcome", "yes_or_no")
        if any(_is_about(answer, field) for answer in answers or weak)
    ]
    usual = [own for own in sheet.hinting("outcome") if not own.telling]
    tiers = [sheet.hinting("truth"), namesakes, usual, sheet.hinting("outcome")]
    for tier in tiers:
        if found := _usable(tier, answers):
            return found
    if not (answers and sheet.is_named_as_predictions):
        return []
    # With no name to go by, only the one column that can be the truth is taken for it.
    fitting = [own for own in sheet.hinting(None, "yes_or_no") if _mirrors(own, answers)]
    related = [
        own for own in fitting if any(folded(own.telling) & folded(a.telling) for a in answers)
    ]
    fitting = related or fitting
    is_narrow = len(sheet.fields) - len(answers) <= 2
    is_plain = is_narrow or related or all(own.numbers is None for own in fitting)
    if len(fitting) == 1 and is_plain:
        return [Truth((fitting[0],), f"is `{fitting[0].name}` the truth? Its name does not say")]
    return []


def truths_alone(sheet: Sheet, predicted: Sheet) -> list[Truth]:
    """The truth in a table without answers, for those in another file."""
    key = joining_id(predicted, sheet)
    free = [own for own in sheet.fields if own is not key]
    shared = [own for own in free if predicted.field(own.name)]
    usual = [own for own in sheet.fields if is_listed(own.name, "certain", "truth")]
    answers = predicted.hinting(*_SURE_ANSWERS)
    namesakes = [own for own in sheet.fields if any(_is_about(one, own) for one in answers)]
    whole = free if sheet.is_named_as_truth else []
    for tier in (sheet.hinting("truth"), usual, namesakes, shared * (not answers), whole):
        sheet.read(tier)
        if len(tier) > 1 and all(field.is_flag and field.width == 1 for field in tier):
            return [Truth(tuple(tier))]
        if len(found := _usable(tier, ())) == 1:
            return found
    return []


def _usable(fields: Sequence[Field], answers: Sequence[Field]) -> list[Truth]:
    if not fields:
        return []
    first = fields[0]
    first.sheet.read([*fields, *answers])
    if fields[1:] and all(own.is_copy_of(first) for own in fields):
        return [Truth((first,), is_repeated=True)]
    names = {folded(field.telling) for field in fields}
    parts = {(split_in(field.words), len(field)) for field in fields}
    are_flags = all(field.is_flag and field.width == 1 for field in fields)
    if len(names) == len(fields) > 1 and len(parts) == 1 and are_flags:
        return [Truth(tuple(fields))]
    is_plainly_named = first.hint == "truth" or (first.hint == "outcome" and not first.telling)
    is_sure = not answers or (is_plainly_named and len(fields) == 1)
    truths = [Truth((field,)) for field in fields]
    return [own for own in truths if own.is_usable and (is_sure or any(map(own.fits, answers)))]


def _is_about(answer: Field, truth: Field) -> bool:
    """As `churn_pred` is about `churn`. A model's name beside it changes nothing."""
    words = folded(truth.telling)
    return bool(words) and words <= folded(answer.telling) and not model_in(truth.words)


def _mirrors(field: Field, answers: Sequence[Field]) -> bool:
    """Whether a column has the classes of a prediction, or follows one that is a number."""
    for answer in answers:
        if len(field) != len(answer) or field.width > 1:
            continue
        if answer.classes and len(field.classes) > 1 and answer.classes <= field.classes:
            return len(field.classes) <= 2 * len(answer.classes)
        if answer.has_fractions and answer.is_share and len(field.classes) == 2:
            return True
        if answer.numbers is not None and field.numbers is not None and answer.width == 1:
            error = np.nanmean((answer.numbers - field.numbers) ** 2)
            if error < np.nanvar(field.numbers):
                return True
    return False
