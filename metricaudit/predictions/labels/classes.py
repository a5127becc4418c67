"""One label per row: the truth and the predictions in the same words, and the classes in them."""

from __future__ import annotations

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed, shortened
from metricaudit.predictions.answers import Answers
from metricaudit.predictions.columns import Array, Labels, code_type
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.score_columns import without_common_affix
from metricaudit.predictions.labels.spelling import (
    Spellings,
    in_class_order,
    label_key,
    polarity,
)
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import BLANK


def named_labels(
    answers: Answers, spellings: Spellings, examples: Examples
) -> tuple[Labels, Labels | None, list[str]]:
    """The truth, the predictions if there are any, and the classes in scikit-learn's order."""
    typed = _as_labels(answers.truth, examples.truth_rows, None, spellings)
    spellings.number_classes(typed.present())
    truth = spellings.respell(typed)
    known = list(dict.fromkeys([*spellings.declared, *truth.present()]))
    if answers.prediction is None:
        return truth, None, in_class_order(known)
    typed = _as_labels(answers.prediction, examples.rows, answers.blank, spellings)
    prediction = _in_words_of(truth, known, spellings.respell(typed), examples)
    return truth, prediction, in_class_order([*known, *real_labels(prediction)])


def real_labels(labels: Labels) -> list[str]:
    return [label for label in labels.present() if label != BLANK]


def as_positions(labels: Labels, classes: list[str]) -> Array:
    position = {label: index for index, label in enumerate([*classes, BLANK])}
    return labels.lookup([position.get(name, 0) for name in labels.names], code_type(len(position)))


def nothing_in_common(true: list[str], predicted: list[str], rows: Rows) -> AuditError:
    return rows.error(
        0,
        "truth and predictions have no label in common: "
        f"the truth has {listed(map(shortened, true), most=4)}, "
        f"and the predictions have {listed(map(shortened, predicted), most=4)}",
        "Pair them in the manifest, as in `classes: {0: cat, 1: dog}`, or save the same labels.",
    )


def _as_labels(
    answer: Labels | Matrix, rows: Rows, blank: Array | None, spellings: Spellings
) -> Labels:
    if isinstance(answer, Matrix):
        answer = _from_one_hot(answer, rows, blank, spellings)
    if blank is None or not blank.any():
        return answer
    codes = np.where(blank, len(answer.names), answer.codes.astype(np.int32))
    return Labels(codes, [*answer.names, BLANK])


def _from_one_hot(matrix: Matrix, rows: Rows, blank: Array | None, spellings: Spellings) -> Labels:
    values = matrix.values.reshape(len(matrix.values), -1)
    faulty = ((values == 1).sum(axis=1) != 1) | ((values != 0).sum(axis=1) != 1)
    help = "Each row needs exactly one 1. For several labels per row, use `task: multilabel`."
    rows.refuse(faulty if blank is None else faulty & ~blank, "this row is not one-hot", help)
    names = matrix.names or spellings.by_position(values.shape[1])
    if not all(map(spellings.find, names)):
        names = without_common_affix(names)[-1]
    return Labels(values.argmax(axis=1), names)


def _in_words_of(truth: Labels, known: list[str], prediction: Labels, examples: Examples) -> Labels:
    """Predictions such as yes and no, in the truth's own labels such as 1 and 0."""
    predicted = real_labels(prediction)
    new = set(predicted) - set(known)
    strangers = [label for label in predicted if label in new]
    if not strangers:
        return prediction
    renames = _by_number(predicted, known) or _by_polarity(predicted, known)
    if not renames:
        if strangers == predicted:
            raise nothing_in_common(known, predicted, examples.rows)
        named = listed(f"`{shortened(label)}`" for label in strangers)
        examples.notify(f"the predictions hold {named}, which the truth never does")
    renamed = prediction.renamed(renames.get(name, name) for name in prediction.names)
    # An outlier detector's -1 is the positive class, and nothing but the values says so.
    if renames and "-1" in (*predicted, *known) and not _beats_chance(truth, renamed):
        raise examples.rows.error(
            0,
            f"cannot tell how the predicted {listed(predicted)} pair with the true {listed(known)}",
            "Save the same labels in both. An outlier detector gives -1 for an outlier.",
        )
    if renames:
        examples.notify("read " + listed(f"`{old}` as `{renames[old]}`" for old in strangers))
    return renamed


def _by_number(predicted: list[str], known: list[str]) -> dict[str, str]:
    """A Hugging Face pipeline calls class 0 `LABEL_0`."""
    renames = {label: label.removeprefix("LABEL_") for label in predicted}
    are_numbered = all(new != old and new.isdigit() for old, new in renames.items())
    return renames if are_numbered and set(renames.values()) & set(known) else {}


def _by_polarity(predicted: list[str], known: list[str]) -> dict[str, str]:
    """Yes goes with 1 and no with 0, if each side has at most one word for each."""
    true_words = {polarity(label_key(label)): label for label in known}
    predicted_words = {polarity(label_key(label)): label for label in predicted}
    is_one_each = len(true_words) == len(known) and len(predicted_words) == len(predicted)
    if None in true_words or not is_one_each or not predicted_words.keys() <= true_words.keys():
        return {}
    return {label: true_words[meaning] for meaning, label in predicted_words.items()}


def _beats_chance(truth: Labels, prediction: Labels) -> bool:
    recalls = [prediction.is_(label)[truth.is_(label)].mean() for label in truth.present()]
    return bool(np.mean(recalls) >= 0.5)
