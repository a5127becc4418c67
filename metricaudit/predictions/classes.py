"""Settle the classes of a binary or multiclass set, and turn its answers into class positions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed
from metricaudit.manifest.model import Evaluation
from metricaudit.predictions.answers import Answers, Matrix
from metricaudit.predictions.columns import Array, Labels, code_type
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import BLANK
from metricaudit.predictions.spelling import as_integer, in_class_order, label_key, polarity

Notify = Callable[[str], None]


class Spellings:
    """Every way in which a class is written, to the one label that stands for it."""

    def __init__(self, evaluation: Evaluation, notify: Notify) -> None:
        self._notify = notify
        self._labels = {label_key(label): label for label in evaluation.classes}
        self._aliases = {
            label_key(name): label for label, names in evaluation.classes.items() for name in names
        }
        self._met: dict[str, str] = {}

    def find(self, text: str) -> str | None:
        key = label_key(text)
        return self._labels.get(key) or self._aliases.get(key)

    def add(self, text: str) -> str:
        key = label_key(text)
        label = self.find(text) or (key if as_integer(key) is not None else text.strip())
        first = self._met.setdefault(key, text)
        if first != text and as_integer(key) is None:
            self._notify(f"read `{first}` and `{text}` as one class")
        self._labels.setdefault(key, label)
        return label

    def respell(self, labels: Labels) -> Labels:
        present = set(labels.present())
        return labels.renamed(self.add(name) if name in present else "" for name in labels.names)


def encode_classes(
    answers: Answers, evaluation: Evaluation, rows: Rows, truth_rows: Rows, notify: Notify
) -> dict[str, Any]:
    """The fields of a PredictionSet that depend on its classes."""
    spellings = Spellings(evaluation, notify)
    truth = spellings.respell(_from_one_hot(answers.truth, truth_rows, None))
    limits.enforce(len(truth.names), limits.CLASSES, "classes", truth_rows.name)
    found = [*evaluation.classes, *truth.present()]
    prediction = None
    if answers.prediction is not None:
        typed = _from_one_hot(answers.prediction, rows, answers.blank)
        limits.enforce(len(typed.names), limits.CLASSES, "classes", rows.name)
        prediction = _in_words_of(found, spellings.respell(typed), rows, notify)
        found += [label for label in prediction.present() if label != BLANK]

    score = answers.score
    columns = None
    if score is not None and score.values.ndim > 1:
        columns = _score_classes(score, in_class_order(found), spellings, rows)
    classes = in_class_order([*found, *(columns or [])])
    if evaluation.task == "binary":
        for labels, where in ((truth, truth_rows), (prediction, rows)):
            if labels is not None:
                _refuse_third_class(labels, truth, evaluation, where)
        classes = _two_classes(classes, evaluation, spellings)

    position = {label: index for index, label in enumerate([*classes, BLANK])}
    fields: dict[str, Any] = {"classes": tuple(classes), "truth": _positions(truth, position)}
    if prediction is not None:
        fields["prediction"] = _positions(prediction, position)
    if evaluation.task == "binary":
        lone_score = score.values if score is not None and columns is None else None
        fields |= _positive(classes, evaluation, spellings, fields["truth"], lone_score, notify)
        fields["score"] = lone_score
    elif score is not None and columns is None:
        _pass_over_lone_score(prediction, rows, notify)
    if score is not None and columns is not None:
        fields["score"] = _in_order(score.values, columns, classes, fields.get("positive"), rows)
    return fields


def _positions(labels: Labels, position: dict[str, int]) -> Array:
    return labels.lookup([position.get(name, 0) for name in labels.names], code_type(len(position)))


def _from_one_hot(answer: Labels | Matrix, rows: Rows, blank: Array | None) -> Labels:
    if isinstance(answer, Matrix):
        values = answer.values.reshape(len(answer.values), -1)
        faulty = ((values == 1).sum(axis=1) != 1) | ((values != 0).sum(axis=1) != 1)
        help = "Each row needs exactly one 1. For several labels per row, use `task: multilabel`."
        rows.refuse(faulty if blank is None else faulty & ~blank, "this row is not one-hot", help)
        names = _without_common_affix(answer.names or list(map(str, range(values.shape[1]))))
        answer = Labels(values.argmax(axis=1), names)
    if blank is None or not blank.any():
        return answer
    codes = np.where(blank, len(answer.names), answer.codes.astype(np.int32))
    return Labels(codes, [*answer.names, BLANK])


def _without_common_affix(names: Sequence[str]) -> list[str]:
    """`p_cat` and `p_dog` become `cat` and `dog`."""
    parts = [re.split(r"(?<=[_ .\-])|(?=[_ .\-])|(?<=[a-z])(?=[0-9])", name) for name in names]
    for end in (0, -1):
        while len(names) > 1 and all(p[1:] and p[end] == parts[0][end] for p in parts):
            for own in parts:
                own.pop(end)
    return ["".join(own) for own in parts]


def _in_words_of(known: list[str], prediction: Labels, rows: Rows, notify: Notify) -> Labels:
    """Predictions such as yes and no, in the truth's own labels such as 1 and 0."""
    own = [label for label in prediction.present() if label != BLANK]
    if not own or set(own) & set(known):
        return prediction
    by_polarity = {polarity(label_key(label)): label for label in known}
    meanings = {label: polarity(label_key(label)) for label in own}
    if None not in by_polarity and all(meaning in by_polarity for meaning in meanings.values()):
        renames = {label: by_polarity[meaning] for label, meaning in meanings.items()}
        notify("read " + listed(f"`{old}` as `{new}`" for old, new in renames.items()))
        return prediction.renamed(renames.get(name, name) for name in prediction.names)
    raise AuditError(
        f"truth and predictions have no label in common: the truth has {listed(known, most=4)}, "
        f"and the predictions have {listed(own, most=4)}",
        rows.place(0),
        "Pair them in the manifest, as in `classes: {0: cat, 1: dog}`, or save the same labels.",
    )


def _score_classes(score: Matrix, known: list[str], spellings: Spellings, rows: Rows) -> list[str]:
    width = score.values.shape[1]
    for names in (score.names, _without_common_affix(score.names or [])):
        labels = [spellings.find(name) for name in names or []]
        if labels and len(set(labels) - {None}) >= min(width, len(known)):
            return [spellings.add(name) for name in names or []]
    if width == len(known):
        return known
    numbers = [as_integer(label_key(label)) for label in known]
    if all(number is not None and 0 <= number < width for number in numbers) and 0 in numbers:
        return [spellings.add(str(number)) for number in range(width)]
    raise AuditError(
        f"there are {width} scores per row, for {len(known)} classes: {listed(known)}",
        rows.place(0),
        "List every class under `classes`, or map each class to its column under `columns.score`.",
    )


def _in_order(
    values: Array, columns: list[str], classes: list[str], positive: int | None, rows: Rows
) -> Array:
    if positive is not None and columns == [classes[positive]]:
        return values[:, 0]
    if absent := [label for label in classes if label not in columns]:
        help = "Map each class to its column under `columns.score`."
        raise AuditError(f"class `{absent[0]}` has no score", rows.tables[0].header_place(), help)
    index = {label: position for position, label in enumerate(columns)}
    return values if columns == classes else values[:, [index[label] for label in classes]]


def _pass_over_lone_score(prediction: Labels | None, rows: Rows, notify: Notify) -> None:
    message = "a multiclass task needs one score per class, and there is one in all"
    if prediction is None:
        help = "Map each class to its column under `columns.score`, or name a `prediction` column."
        raise AuditError(message, rows.tables[0].header_place(), help)
    notify(f"{message}, so only the labels are used")


def _refuse_third_class(labels: Labels, truth: Labels, evaluation: Evaluation, rows: Rows) -> None:
    counts = dict(zip(truth.names, np.bincount(truth.codes[:100_000]), strict=False))
    by_frequency = sorted(truth.present(), key=lambda label: -counts.get(label, 0))
    found = [label for label in labels.present() if label != BLANK]
    two = list(dict.fromkeys([*evaluation.classes, *by_frequency, *found]))[:2]
    for label in found:
        if label not in two:
            rows.refuse(
                labels.is_(label),
                f"the task is binary, but `{label}` is a third class beside {listed(two)}",
                "Correct the label, or use `task: multiclass`.",
            )


def _two_classes(classes: list[str], evaluation: Evaluation, spellings: Spellings) -> list[str]:
    if len(classes) > 2:
        message = f"the task is binary, but there are {len(classes)} classes: {listed(classes)}"
        raise AuditError(message, evaluation.where("classes"), "Use `task: multiclass`.")
    if len(classes) == 2:
        return classes
    if evaluation.positive is not None and spellings.find(evaluation.positive) is None:
        return in_class_order([*classes, spellings.add(evaluation.positive)])
    other = {"0": "1", "1": "0", "-1": "1"}.get(classes[0], f"not {classes[0]}")
    return in_class_order([*classes, other])


def _positive(
    classes: list[str],
    evaluation: Evaluation,
    spellings: Spellings,
    truth: Array,
    score: Array | None,
    notify: Notify,
) -> dict[str, Any]:
    meanings = [polarity(label_key(label)) for label in classes]
    if (declared := evaluation.positive) is not None:
        if (label := spellings.find(declared)) in classes:
            return {"positive": classes.index(str(label))}
        if polarity(label_key(declared)) and meanings.count(True) == 1 and False in meanings:
            return {"positive": meanings.index(True)}
        message = f"the positive class `{declared}` is not in the predictions"
        raise AuditError(message, evaluation.where("positive"), suggest(declared, classes))
    if meanings.count(True) == 1 and False in meanings:
        return {"positive": meanings.index(True)}
    second = truth == 1
    if score is not None and 0 < second.mean() < 1:
        guess = int(np.nanmean(score[second]) >= np.nanmean(score[~second]))
    else:
        guess = int(second.mean() <= 0.5)
    notify(f"no `positive` class is declared, so `{classes[guess]}` was taken")
    return {"positive": guess, "positive_is_guessed": True}
