"""Settle the classes of a binary or multiclass set, and turn its answers into class positions."""

from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed, shortened
from metricaudit.manifest.model import Evaluation
from metricaudit.predictions.answers import Answers
from metricaudit.predictions.columns import Array, Labels, code_type
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.score_columns import (
    in_order,
    score_classes,
    without_common_affix,
)
from metricaudit.predictions.labels.spelling import (
    Spellings,
    in_class_order,
    label_key,
    polarity,
)
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import BLANK, Notify

_SAMPLE = slice(100_000)


def encode_classes(
    answers: Answers, evaluation: Evaluation, rows: Rows, truth_rows: Rows, notify: Notify
) -> dict[str, Any]:
    """The fields of a PredictionSet that depend on its classes."""
    spellings = Spellings(evaluation, notify)
    typed = _from_one_hot(answers.truth, truth_rows, None, spellings)
    spellings.number_classes(typed.present())
    truth = spellings.respell(typed)
    found = list(dict.fromkeys([*evaluation.classes, *truth.present()]))
    prediction = None
    if answers.prediction is not None:
        typed = _from_one_hot(answers.prediction, rows, answers.blank, spellings)
        prediction = _in_words_of(truth, found, spellings.respell(typed), rows, notify)
        found += [label for label in prediction.present() if label != BLANK]
    if evaluation.task == "binary":
        for labels, where in ((truth, truth_rows), (prediction, rows)):
            if labels is not None:
                _refuse_third_class(labels, truth, evaluation, where)
        found = _two_classes(in_class_order(found), evaluation, spellings)

    score, columns = answers.score, None
    if score is not None and score.values.ndim > 1:
        evidence = truth if prediction is None else prediction
        columns = score_classes(score, in_class_order(found), evidence, spellings, rows)
    classes = in_class_order([*found, *(columns or [])])
    if evaluation.task == "binary":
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
        fields["score"] = in_order(score.values, columns, classes, fields.get("positive"), rows)
    return fields


def _positions(labels: Labels, position: dict[str, int]) -> Array:
    return labels.lookup([position.get(name, 0) for name in labels.names], code_type(len(position)))


def _from_one_hot(
    answer: Labels | Matrix, rows: Rows, blank: Array | None, spellings: Spellings
) -> Labels:
    if isinstance(answer, Matrix):
        values = answer.values.reshape(len(answer.values), -1)
        faulty = ((values == 1).sum(axis=1) != 1) | ((values != 0).sum(axis=1) != 1)
        help = "Each row needs exactly one 1. For several labels per row, use `task: multilabel`."
        rows.refuse(faulty if blank is None else faulty & ~blank, "this row is not one-hot", help)
        names = answer.names or spellings.by_position(values.shape[1])
        if not all(map(spellings.find, names)):
            names = without_common_affix(names)[-1]
        answer = Labels(values.argmax(axis=1), names)
    if blank is None or not blank.any():
        return answer
    codes = np.where(blank, len(answer.names), answer.codes.astype(np.int32))
    return Labels(codes, [*answer.names, BLANK])


def _in_words_of(
    truth: Labels, known: list[str], prediction: Labels, rows: Rows, notify: Notify
) -> Labels:
    """Predictions such as yes and no, in the truth's own labels such as 1 and 0."""
    own = [label for label in prediction.present() if label != BLANK]
    strangers = set(own) - set(known)
    if not strangers:
        return prediction
    renames = _by_number(own, known) or _by_polarity(own, known)
    renamed = prediction.renamed(renames.get(name, name) for name in prediction.names)
    # An outlier detector's -1 is the positive class, and nothing but the values says so.
    if "-1" in (*own, *known) and renames and not _beats_chance(truth, renamed):
        raise rows.error(
            0,
            f"cannot tell how the predicted {listed(own)} pair with the true {listed(known)}",
            "Save the same labels in both. An outlier detector gives -1 for an outlier.",
        )
    if renames:
        notify("read " + listed(f"`{old}` as `{renames[old]}`" for old in own if old in strangers))
    elif len(strangers) == len(own):
        raise nothing_in_common(known, own, rows)
    else:
        named = listed(f"`{shortened(label)}`" for label in own if label in strangers)
        notify(f"the predictions hold {named}, which the truth never does")
    return renamed


def nothing_in_common(true: list[str], predicted: list[str], rows: Rows) -> AuditError:
    theirs, ours = (listed(map(shortened, labels), most=4) for labels in (true, predicted))
    return rows.error(
        0,
        "truth and predictions have no label in common: "
        f"the truth has {theirs}, and the predictions have {ours}",
        "Pair them in the manifest, as in `classes: {0: cat, 1: dog}`, or save the same labels.",
    )


def _by_number(own: list[str], known: list[str]) -> dict[str, str]:
    """A Hugging Face pipeline calls class 0 `LABEL_0`."""
    renames = {label: label.removeprefix("LABEL_") for label in own}
    are_numbered = all(new != old and new.isdigit() for old, new in renames.items())
    return renames if are_numbered and set(renames.values()) & set(known) else {}


def _by_polarity(own: list[str], known: list[str]) -> dict[str, str]:
    theirs, ours = ({polarity(label_key(x)): x for x in labels} for labels in (known, own))
    is_one_each = len(theirs) == len(known) and len(ours) == len(own)
    if None in theirs or not is_one_each or not ours.keys() <= theirs.keys():
        return {}
    return {label: theirs[meaning] for meaning, label in ours.items()}


def _beats_chance(truth: Labels, prediction: Labels) -> bool:
    recalls = [prediction.is_(label)[truth.is_(label)].mean() for label in truth.present()]
    return bool(np.mean(recalls) >= 0.5)


def _pass_over_lone_score(prediction: Labels | None, rows: Rows, notify: Notify) -> None:
    message = "a multiclass task needs one score per class, and there is one in all"
    if prediction is None:
        help = "Map each class to its column under `columns.score`, or name a `prediction` column."
        raise AuditError(message, rows.tables[0].header_place(), help)
    notify(f"{message}, so only the labels are used")


def _refuse_third_class(labels: Labels, truth: Labels, evaluation: Evaluation, rows: Rows) -> None:
    counts = dict(zip(truth.names, np.bincount(truth.codes[_SAMPLE]), strict=False))
    by_frequency = sorted(truth.present(), key=lambda label: -counts.get(label, 0))
    found = [label for label in labels.present() if label != BLANK]
    two = list(dict.fromkeys([*evaluation.classes, *by_frequency, *found]))[:2]
    if len(evaluation.classes) > 2:
        return  # the manifest is at fault, and not a row
    for label in found:
        if label not in two:
            rows.refuse(
                labels.is_(label),
                f"the task is binary, but `{shortened(label)}` is a third class "
                f"beside {listed(map(shortened, two))}",
                "Correct it, name it under `classes`, or use `task: multiclass`.",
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
    return in_class_order([*classes, spellings.add(other)])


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
    is_scored = ~np.isnan(score) if score is not None else second
    if score is not None and 0 < second[is_scored].mean() < 1:
        guess = int(np.nanmean(score[second]) >= np.nanmean(score[~second]))
    else:
        guess = int(second.mean() <= 0.5)
    notify(f"no `positive` class is declared, so `{classes[guess]}` was taken")
    return {"positive": guess, "positive_is_guessed": True}
