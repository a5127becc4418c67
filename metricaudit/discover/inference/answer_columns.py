"""Which columns hold each model's labels and scores, given the truth."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from metricaudit.discover.inference.sheets import Field, Sheet
from metricaudit.discover.inference.threshold_range import Gap
from metricaudit.discover.inference.truth_columns import Truth
from metricaudit.discover.names import Words, folded, is_listed, model_in, says, split_in, without
from metricaudit.predictions.labels.spelling import in_class_order, label_key, polarity

_NARROW = 3  # columns in a table that can hold little but answers


@dataclass
class Answer:
    """One model's columns. Several in one role are one per class."""

    words: Words
    predictions: list[Field] = field(default_factory=list)
    scores: list[Field] = field(default_factory=list)
    score_classes: list[str] = field(default_factory=list)  # where the headers name them
    doubts: list[str] = field(default_factory=list)

    @property
    def fields(self) -> list[Field]:
        return [*self.predictions, *self.scores]


def answers_in(sheet: Sheet, truth: Truth, others: Sequence[Truth] = ()) -> list[Answer]:
    """`others` are the table's other truths, whose columns are nobody's answers."""
    taken = [own for each in (truth, *others) for own in each.fields]
    free = [own for own in sheet.fields if own not in taken]
    sure = [own for own in free if _is_sure(own, truth)]
    sheet.read(free if sheet.is_narrow else sure)
    is_expected = sure or sheet.is_named_as_predictions or truth.first.sheet is not sheet
    if truth.fields[1:]:
        return _per_label(free, truth) or _vectors(sure or free, truth) if is_expected else []
    per_class = _per_class_scores(free, truth)
    if not is_expected and not (len(free) == 1 and free[0].hint == "weak_score"):
        return [own for own in per_class if own.scores[0].hint]
    rest = [own for own in free if not any(own in answer.scores for answer in per_class)]
    chosen = _chosen(rest, [own for own in sure if own in rest], truth, bool(per_class))
    singles = [_single(own, truth) for own in chosen]
    return _paired([*per_class, *(own for own in singles if own and not _is_other_class(own))])


def _is_sure(answer: Field, truth: Truth) -> bool:
    """Whether its name marks a column as an answer to this truth."""
    if answer.hint in ("prediction", "score"):
        return True
    is_in_context = answer.sheet.is_named_as_predictions or truth.first.hint == "truth"
    is_usual = is_listed(answer.name, "certain", "score") and "y" in folded(answer.words)
    is_model = bool(model_in(answer.words)) and answer.hint != "truth"
    return is_usual or (is_in_context and is_model)


def _chosen(free: list[Field], sure: list[Field], truth: Truth, has_scores: bool) -> list[Field]:
    sheet_has_truth = all(own.sheet is truth.first.sheet for own in free)
    if not sheet_has_truth and not sure and not has_scores:
        named_alike = [own for own in free if own.name == truth.first.name]
        if found := named_alike or [own for own in free if own.hint == "outcome"]:
            sure = found
        elif len(free) == 1:
            return free
    chosen = [own for own in sure if truth.fits(own) or own.hint == "score" or not sure[1:]]
    vague = [own for own in free if own not in sure and own.hint not in ("truth", "yes_or_no")]
    weak = [own for own in vague if own.hint in ("weak_score", "weak_prediction")]
    chosen += [own for own in weak if _is_borne_out(own, chosen, weak, truth, len(free))]
    # A table with nothing in it but columns like the truth holds one model in each.
    unnamed = [own for own in vague if own.hint is None]
    is_side_by_side = truth.first.hint == "truth" or not sheet_has_truth or len(free) == 1
    if not is_side_by_side or has_scores or any(own.hint for own in chosen):
        return chosen
    alike = [own for own in unnamed if _is_like(own, truth)]
    return chosen + alike * (len(unnamed) - len(alike) < max(len(chosen), 1))


def _is_borne_out(
    weak: Field, chosen: list[Field], rivals: list[Field], truth: Truth, columns: int
) -> bool:
    """Whether a column such as `risk_score` or `flag` is a model's answer, and not a feature."""
    if not truth.fits(weak):
        return False
    if any(_cuts_into(weak, own) or _cuts_into(own, weak) for own in (*chosen, *rivals)):
        return True
    if says(weak.words, "weak_prediction") and "baseline" in folded(weak.words):
        return _is_like(weak, truth)
    if chosen:
        return weak.width > 1
    is_usual = is_listed(weak.name, "certain", "score")
    is_about_truth = bool(truth.words) and folded(truth.words) == folded(weak.telling)
    is_alike = weak.has_fractions if weak.hint == "weak_score" else _is_like(weak, truth)
    is_plain = is_usual or is_about_truth or columns <= _NARROW or len(rivals) == columns
    return is_alike and is_plain


def _cuts_into(score: Field, labels: Field) -> bool:
    """Whether some threshold on one column gives the other."""
    if score.numbers is None or not score.has_fractions or score.width > 1:
        return False
    if len(labels.classes) != 2 or len(score) != len(labels):
        return False
    sides = map(labels.labels.is_, labels.classes)
    return any(Gap.between(score.numbers, side).is_open for side in sides)


def _is_like(answer: Field, truth: Truth) -> bool:
    """Whether the values alone would pass for a model's answers."""
    if not truth.fits(answer):
        return False
    if answer.width > 1 or (len(truth.classes) == 2 and answer.has_fractions):
        return answer.is_share
    if answer.classes and answer.classes <= truth.classes:
        return True
    own, true = answer.numbers, truth.first.numbers
    if own is None or true is None or len(truth.classes) == 2:
        return False
    return bool(abs(np.nanmean(own) - np.nanmean(true)) < np.nanstd(true))


def _single(column: Field, truth: Truth) -> Answer | None:
    words = without(column.telling, truth.words)
    is_binary = len(truth.classes) in (1, 2) or (truth.is_matrix and truth.width == 2)
    is_vector = column.width > 1
    if is_vector and column.is_flag:
        return Answer(words, [column])
    if is_vector or (column.has_fractions and (is_binary or "query" in column.sheet.roles)):
        named = _class_named(column, truth)
        return Answer(without(words, named[1]), scores=[column], score_classes=named[0])
    if column.hint in ("score", "weak_score") and not model_in(column.words):
        # One probability beside several classes is the confidence in the predicted one.
        is_coarse_score = is_binary and column.numbers is not None
        return Answer(words, scores=[column]) if is_coarse_score else None
    return Answer(words, [column])


def _class_named(column: Field, truth: Truth) -> tuple[list[str], Words]:
    """The class that a header ends or starts with, and the words that name it."""
    words = column.words
    runs = [words[i:] for i in range(len(words))] + [words[:i] for i in range(len(words), 0, -1)]
    classes = {re.sub(r"[\W_]", "", own): own for own in sorted(truth.classes)}
    for run in runs:
        if label := classes.get(re.sub(r"[\W_]", "", label_key("".join(run)))):
            return [label], run
    return [], ()


def _per_class_scores(free: list[Field], truth: Truth) -> list[Answer]:
    count = truth.width if truth.is_matrix else len(truth.classes)
    if count < 2:
        return []
    columns = [own for own in free if own.hint != "truth" and own.width == 1 and own.has_fractions]
    groups: dict[frozenset[str], Answer] = {}
    for column in columns:
        labels, run = _class_named(column, truth)
        if labels:
            rest = without(column.words, run)
            answer = groups.setdefault(folded(rest), Answer(without(column.telling, run)))
            answer.scores.append(column)
            answer.score_classes += labels
    named = [
        answer
        for answer in groups.values()
        if sorted(answer.score_classes) == sorted(truth.classes)
        and (_add_up(answer.scores) or _are_raw_scores(answer.scores))
    ]
    if named:
        return named
    # The headers name the classes in other words, or number them: their order is all there is.
    for scores in ([own for own in columns if own.hint], columns):
        is_bare = bool(scores) and scores[0].sheet.table.is_bare
        if len(scores) >= count and (_add_up(scores) or (is_bare and len(scores) == count)):
            answer = Answer((), scores=scores)
            if not truth.is_matrix and truth.first.numbers is None:
                order = ", ".join(in_class_order(truth.classes))
                answer.doubts.append(f"are the score columns in the order {order}?")
            return [answer]
    return []


def _add_up(scores: Sequence[Field]) -> bool:
    if len({len(own) for own in scores}) > 1:
        return False
    total = np.sum([own.numbers for own in scores if own.numbers is not None], axis=0)
    return bool(np.nanmax(abs(total - 1)) <= 0.011 + 0.005 * len(scores))


def _are_raw_scores(scores: Sequence[Field]) -> bool:
    """Logits, or one-against-the-rest scores. Two probabilities that don't add up are models."""
    is_hinted = all(own.hint in ("score", "weak_score") for own in scores)
    return is_hinted and (len(scores) > 2 or not all(own.is_share for own in scores))


def _per_label(free: list[Field], truth: Truth) -> list[Answer]:
    """Sets of columns that mirror the truth's own, one for each label."""
    groups: dict[tuple[frozenset[str], bool], dict[Field, Field]] = {}
    for column in free:
        about = [own for own in truth.fields if _names_label(column, own)]
        if about and column.numbers is not None:
            label = max(about, key=lambda own: len(own.telling))
            key = folded(without(column.words, label.telling)), column.has_fractions
            groups.setdefault(key, {})[label] = column
    answers = []
    for (_, are_scores), group in groups.items():
        if len(group) == len(truth.fields):
            columns = [group[own] for own in truth.fields]
            words = without(columns[0].telling, truth.first.telling)
            answers.append(Answer(words, columns * (not are_scores), columns * are_scores))
    return _paired(answers)


def _names_label(column: Field, label: Field) -> bool:
    is_namesake = bool(label.telling) and folded(label.telling) <= folded(column.telling)
    return column.name == label.name or is_namesake


def _vectors(free: list[Field], truth: Truth) -> list[Answer]:
    return [Answer(own.telling, scores=[own]) for own in free if own.width == truth.width]


def _paired(answers: list[Answer]) -> list[Answer]:
    """Each model's labels together with its scores."""
    labelled: list[Answer] = []
    for answer in (own for own in answers if own.predictions):
        twin = next((own for own in labelled if _are_twins(own, answer)), None)
        if twin is None:
            labelled.append(answer)
    scored = [own for own in answers if own.scores]
    is_one_pair = len(labelled) == len(scored) == 1
    for belong_together in (_are_namesakes, partial(_may_be_one_model, is_one_pair=is_one_pair)):
        for scores in [*scored]:
            free = (own for own in labelled if not own.scores and belong_together(own, scores))
            if partner := next(free, None):
                partner.scores, partner.score_classes = scores.scores, scores.score_classes
                partner.words, partner.doubts = partner.words or scores.words, scores.doubts
                scored.remove(scores)
    return [*labelled, *scored]


def _are_namesakes(labels: Answer, scores: Answer) -> bool:
    first, second = labels.predictions[0], scores.scores[0]
    is_same_split = split_in(first.words) == split_in(second.words)
    return folded(labels.words) == folded(scores.words) and is_same_split


def _may_be_one_model(labels: Answer, scores: Answer, is_one_pair: bool) -> bool:
    is_unnamed = not (labels.words and scores.words)
    follows = _cuts_into(scores.scores[0], labels.predictions[0])
    return (is_unnamed or follows) if is_one_pair else (is_unnamed and follows)


def _are_twins(one: Answer, other: Answer) -> bool:
    """Whether two columns are one prediction, as its number and as its name."""
    first, second = one.predictions[0], other.predictions[0]
    if folded(one.words) != folded(other.words) or len(first) != len(second):
        return False
    return bool(first.classes) and np.array_equal(first.labels.codes, second.labels.codes)


def _is_other_class(answer: Answer) -> bool:
    """A lone `prob_0` would be read as the score of class 1."""
    return [polarity(label) for label in answer.score_classes] == [False]
