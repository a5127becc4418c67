"""Which columns hold each model's answers, which are its labels and its scores."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from metricaudit.discover.inference.sheets import SCORE_HINTS, SURE_HINTS, WEAK_HINTS, Field, Sheet
from metricaudit.discover.inference.threshold_range import ThresholdRange
from metricaudit.discover.inference.truth_columns import Truth
from metricaudit.discover.names import (
    Words,
    folded,
    is_listed,
    model_in,
    names_baseline,
    says,
    split_in,
    without,
)
from metricaudit.predictions.labels.spelling import in_class_order, label_key, polarity

_NARROW = 3  # a table with so few columns can hold little but answers


@dataclass
class Answer:
    """One model's columns. Several in one role are one per class."""

    words: Words  # that may name the model
    predictions: list[Field] = field(default_factory=list)
    scores: list[Field] = field(default_factory=list)
    score_classes: list[str] = field(default_factory=list)  # where the headers name them
    doubts: list[str] = field(default_factory=list)

    @property
    def fields(self) -> list[Field]:
        return [*self.predictions, *self.scores]


def answers_in(sheet: Sheet, truth: Truth, others: Sequence[Truth] = ()) -> list[Answer]:
    """`others` are the table's other truths, whose columns are nobody's answers."""
    taken = [column for other in (truth, *others) for column in other.fields]
    free = [column for column in sheet.fields if column not in taken]
    named = [column for column in free if _is_named_as_answer(column, truth)]
    sheet.read(free if sheet.is_cheap else named)
    is_expected = named or sheet.is_named_as_predictions or truth.first.sheet is not sheet
    if len(truth.fields) > 1:
        if not is_expected:
            return []
        return _one_column_per_label(free, truth) or _score_vectors(named or free, truth)

    per_class = _one_score_per_class(free, truth)
    is_lone_score = len(free) == 1 and free[0].hint == "weak_score"
    if not is_expected and not is_lone_score:
        return [answer for answer in per_class if answer.scores[0].hint]
    used = {column for answer in per_class for column in answer.scores}
    rest = [column for column in free if column not in used]
    columns = _single_columns(rest, truth, has_scores=bool(per_class))
    singles = filter(None, (_as_answer(column, truth) for column in columns))
    return _paired([*per_class, *(answer for answer in singles if not _scores_negative(answer))])


def _is_named_as_answer(column: Field, truth: Truth) -> bool:
    is_y_score = is_listed(column.name, "certain", "score") and "y" in folded(column.words)
    if column.hint in SURE_HINTS or is_y_score:
        return True
    expects_models = column.sheet.is_named_as_predictions or truth.first.hint == "truth"
    return expects_models and column.hint != "truth" and bool(model_in(column.words))


def _single_columns(free: list[Field], truth: Truth, has_scores: bool) -> list[Field]:
    """The columns that each hold a model's labels or its scores."""
    named = [column for column in free if _is_named_as_answer(column, truth)]
    is_beside_truth = all(column.sheet is truth.first.sheet for column in free)
    if not (is_beside_truth or named or has_scores):
        # A submission names its answers as the data set names its truth.
        named = [column for column in free if column.name == truth.first.name]
        named = named or [column for column in free if column.hint == "outcome"]
        if not named and len(free) == 1:
            return free
    chosen = [
        column
        for column in named
        if truth.fits(column) or column.hint == "score" or len(named) == 1
    ]
    others = [column for column in free if column not in named]
    weak = [column for column in others if column.hint in WEAK_HINTS]
    chosen += [column for column in weak if _is_no_feature(column, chosen, weak, truth, len(free))]

    # A table with nothing in it but columns like the truth holds one model in each.
    is_plain = truth.first.hint == "truth" or truth.doubt is not None
    may_list_models = is_plain or not is_beside_truth or len(free) == 1
    if may_list_models and not has_scores and not any(column.hint for column in chosen):
        unnamed = [column for column in others if column.hint is None]
        alike = [column for column in unnamed if _looks_like_answers(column, truth)]
        if len(unnamed) - len(alike) < max(len(chosen), 1):
            chosen += alike
    return chosen


def _is_no_feature(
    column: Field, chosen: list[Field], weak: list[Field], truth: Truth, free_columns: int
) -> bool:
    """Whether the values show that a column such as `risk_score` or `flag` is a model's."""
    if not truth.fits(column):
        return False
    if any(_cuts_into(column, other) or _cuts_into(other, column) for other in (*chosen, *weak)):
        return True
    # `hybrid_flag` is named as `xgb_flag` is.
    siblings = [other for other in chosen if other.words[-1:] == column.words[-1:]]
    is_sibling = siblings and not any(map(column.is_copy_of, siblings))
    if (is_sibling and free_columns <= len(chosen) + _NARROW) or names_baseline(column.words):
        return _looks_like_answers(column, truth)
    if chosen:
        return column.width > 1
    is_score = column.hint == "weak_score"
    if not (column.has_fractions if is_score else _looks_like_answers(column, truth)):
        return False
    return (
        is_listed(column.name, "certain", "score")
        or (bool(truth.words) and folded(truth.words) == folded(column.subject))
        or free_columns <= _NARROW
        or free_columns == len(weak)
    )


def _cuts_into(score: Field, labels: Field) -> bool:
    """Whether some threshold on one column gives the other."""
    if score.numbers is None or not score.has_fractions or score.width > 1:
        return False
    if len(labels.classes) != 2 or len(score) != len(labels):
        return False
    sides = map(labels.labels.is_, labels.classes)
    return any(ThresholdRange.between(score.numbers, side).exists for side in sides)


def _looks_like_answers(column: Field, truth: Truth) -> bool:
    """By its values alone."""
    if not truth.fits(column):
        return False
    if column.width > 1 or (len(truth.classes) == 2 and column.has_fractions):
        return column.is_share
    if column.classes and column.classes <= truth.classes:
        return True
    predicted, true = column.numbers, truth.first.numbers
    if predicted is None or true is None or len(truth.classes) == 2:
        return False
    return bool(abs(np.nanmean(predicted) - np.nanmean(true)) < np.nanstd(true))


def _as_answer(column: Field, truth: Truth) -> Answer | None:
    """One column as labels or as scores."""
    words = without(column.subject, truth.words)
    is_binary = len(truth.classes) in (1, 2) or (truth.is_matrix and truth.width == 2)
    is_vector = column.width > 1
    if is_vector and column.is_flag:
        return Answer(words, predictions=[column])
    if is_vector or (column.has_fractions and (is_binary or "query" in column.sheet.roles)):
        labels, label_words = _class_named(column, truth)
        return Answer(without(words, label_words), scores=[column], score_classes=labels)
    if _is_confidence(column, truth):
        return None
    if column.hint in SCORE_HINTS and not model_in(column.words):
        # One probability beside several classes is the confidence in the predicted one.
        is_coarse_score = is_binary and column.numbers is not None
        return Answer(words, scores=[column]) if is_coarse_score else None
    return Answer(words, predictions=[column])


def _is_confidence(column: Field, truth: Truth) -> bool:
    """Beside several classes, a share is how sure a model was, and predicts no amount."""
    is_plain_prediction = column.hint == "prediction" and not says(column.words, "weak_score")
    is_share = column.has_fractions and column.is_share
    return is_share and len(truth.classes) > 2 and not is_plain_prediction


def _scores_negative(answer: Answer) -> bool:
    """A lone `prob_0` would be read as the score of class 1."""
    return [polarity(label) for label in answer.score_classes] == [False]


def _class_named(column: Field, truth: Truth) -> tuple[list[str], Words]:
    """The class, if any, that a header ends or starts with, and the words that name it."""
    words = column.words
    endings = [words[start:] for start in range(len(words))]
    beginnings = [words[:end] for end in range(len(words), 0, -1)]
    classes = {re.sub(r"[\W_]", "", label): label for label in sorted(truth.classes)}
    for part in (*endings, *beginnings):
        if label := classes.get(re.sub(r"[\W_]", "", label_key("".join(part)))):
            return [label], part
    return [], ()


def _one_score_per_class(free: list[Field], truth: Truth) -> list[Answer]:
    count = truth.width if truth.is_matrix else len(truth.classes)
    if count < 2:
        return []
    columns = [
        column
        for column in free
        if column.hint != "truth" and column.width == 1 and column.has_fractions
    ]
    return _scores_by_name(columns, truth) or _scores_by_order(columns, truth, count)


def _scores_by_name(columns: list[Field], truth: Truth) -> list[Answer]:
    """Sets of columns such as `svm_cat` and `svm_dog`, which name every class."""
    by_model: dict[frozenset[str], Answer] = {}
    for column in columns:
        labels, label_words = _class_named(column, truth)
        if labels:
            model = folded(without(column.words, label_words))
            answer = by_model.setdefault(model, Answer(without(column.subject, label_words)))
            answer.scores.append(column)
            answer.score_classes += labels
    return [
        answer
        for answer in by_model.values()
        if sorted(answer.score_classes) == sorted(truth.classes)
        and (_add_up_to_one(answer.scores) or _are_raw_scores(answer.scores))
    ]


def _scores_by_order(columns: list[Field], truth: Truth, count: int) -> list[Answer]:
    """The headers name the classes in other words, or number them: their order is all there is."""
    hinted = [column for column in columns if column.hint]
    for scores in (hinted, columns):
        if len(scores) < count:
            continue
        if _add_up_to_one(scores) or (scores[0].sheet.table.is_bare and len(scores) == count):
            answer = Answer((), scores=scores)
            if not truth.is_matrix and truth.first.numbers is None:
                order = ", ".join(in_class_order(truth.classes))
                answer.doubts.append(f"are the score columns in the order {order}?")
            return [answer]
    return []


def _add_up_to_one(scores: Sequence[Field]) -> bool:
    if len(set(map(len, scores))) > 1:
        return False
    total = np.sum([score.numbers for score in scores if score.numbers is not None], axis=0)
    rounding = 0.011 + 0.005 * len(scores)  # each may have been saved with two decimals
    return bool(np.nanmax(abs(total - 1)) <= rounding)


def _are_raw_scores(scores: Sequence[Field]) -> bool:
    """Logits, or one-against-the-rest scores. Two probabilities that don't add up are models."""
    is_hinted = all(score.hint in SCORE_HINTS for score in scores)
    return is_hinted and (len(scores) > 2 or not all(score.is_share for score in scores))


def _one_column_per_label(free: list[Field], truth: Truth) -> list[Answer]:
    """Sets of columns that mirror those of the truth."""
    groups: dict[tuple[frozenset[str], bool], dict[Field, Field]] = {}
    for column in free:
        labels = [label for label in truth.fields if _names_label(column, label)]
        if labels and column.numbers is not None:
            longest = max(labels, key=lambda label: len(label.subject))
            model = folded(without(column.words, longest.subject))
            groups.setdefault((model, column.has_fractions), {})[longest] = column
    answers = []
    for (_, are_scores), by_label in groups.items():
        if len(by_label) == len(truth.fields):
            columns = [by_label[label] for label in truth.fields]
            words = without(columns[0].subject, truth.first.subject)
            answers.append(Answer(words, scores=columns) if are_scores else Answer(words, columns))
    return _paired(answers)


def _names_label(column: Field, label: Field) -> bool:
    has_its_words = bool(label.subject) and folded(label.subject) <= folded(column.subject)
    return column.name == label.name or has_its_words


def _score_vectors(columns: list[Field], truth: Truth) -> list[Answer]:
    vectors = [column for column in columns if column.width == truth.width]
    return [Answer(column.subject, scores=[column]) for column in vectors]


def _paired(answers: list[Answer]) -> list[Answer]:
    """Each model's labels together with its scores."""
    labelled: list[Answer] = []
    for answer in answers:
        if answer.predictions and not any(_are_same_labels(kept, answer) for kept in labelled):
            labelled.append(answer)
    scored = [answer for answer in answers if answer.scores]
    is_one_pair = len(labelled) == len(scored) == 1

    def may_be_one_model(labels: Answer, scores: Answer) -> bool:
        is_unnamed = not (labels.words and scores.words)
        follows = _cuts_into(scores.scores[0], labels.predictions[0])
        return (is_unnamed or follows) if is_one_pair else (is_unnamed and follows)

    scored = _hand_out(scored, labelled, _are_named_alike)
    return [*labelled, *_hand_out(scored, labelled, may_be_one_model)]


def _hand_out(
    scored: list[Answer], labelled: list[Answer], belong_together: Callable[[Answer, Answer], bool]
) -> list[Answer]:
    """Give each set of scores to its labels, and return those that found none."""
    left_over = []
    for scores in scored:
        for labels in labelled:
            if not labels.scores and belong_together(labels, scores):
                labels.scores, labels.score_classes = scores.scores, scores.score_classes
                # In `probability_up` beside `predicted`, the word names a class and no model.
                is_model = len(labelled) > 1 or model_in(scores.words)
                labels.words = labels.words or (scores.words if is_model else ())
                labels.doubts = scores.doubts
                break
        else:
            left_over.append(scores)
    return left_over


def _are_named_alike(labels: Answer, scores: Answer) -> bool:
    is_same_split = split_in(labels.predictions[0].words) == split_in(scores.scores[0].words)
    return is_same_split and folded(labels.words) == folded(scores.words)


def _are_same_labels(one: Answer, other: Answer) -> bool:
    """Whether two columns are one prediction: its number and its name, or a calibrated copy."""
    first, second = one.predictions[0], other.predictions[0]
    extra = without(other.words, one.words)
    if model_in(extra) or without(one.words, other.words):
        return False
    return 0 < len(first.classes) <= len(first) // 2 and first.is_like(second)
