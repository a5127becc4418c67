"""One group of rows to a PredictionSet."""

from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed
from metricaudit.manifest.model import Columns, Entry, Evaluation
from metricaudit.predictions.answers import Answers, read_answers
from metricaudit.predictions.columns import Array, CellError, Labels, as_numbers
from metricaudit.predictions.labels.classes import encode_classes
from metricaudit.predictions.labels.label_sets import encode_label_sets
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.score_columns import is_confidence, score_form
from metricaudit.predictions.labels.spelling import Spellings, label_key, polarity
from metricaudit.predictions.missing import settle_blanks
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import Notify, PredictionSet

_KEY_ROLES = {"id": "ids", "fold": "fold", "group": "group", "time": "time", "query": "query"}


def build_set(
    evaluation: Evaluation,
    entry: Entry,
    columns: Columns,
    rows: Rows,
    truth_rows: Rows,
    file_folds: Labels | None,
    notify: Notify,
) -> PredictionSet:
    task = evaluation.task
    counts = None
    if names := column_names(columns, "count"):
        counts = _counts(truth_rows if truth_rows.has(names[0]) else rows, names[0])
        if not counts.all():  # such a row stands for no example, so its labels are not classes
            kept = np.flatnonzero(counts)
            rows, truth_rows, counts = rows.take(kept), truth_rows.take(kept), counts[kept]
            file_folds = None if file_folds is None else file_folds[kept]
    answers = read_answers(evaluation, columns, rows, truth_rows, entry.missing is not None)
    if answers.blank.all():
        raise AuditError("every prediction is blank", rows.place(0), "Save the predictions again.")
    if task == "regression":
        fields = _regression(answers, rows)
    elif task == "ranking":
        fields = _ranking(answers, evaluation, rows, truth_rows)
    elif task == "multilabel":
        fields = encode_label_sets(answers, evaluation, rows, truth_rows, notify)
    else:
        fields = encode_classes(answers, evaluation, rows, truth_rows, notify)
    if fields.get("score") is not None:
        names = column_names(columns, "score" if "score" in columns else "prediction")
        fields |= score_form(task, fields["score"], fields.get("positive"), names)
        if task == "binary" and is_confidence(fields["score"], fields.get("prediction")):
            fields["score"] = _from_confidence(fields, names[0], "score" in entry.columns, notify)

    def holder(role: str) -> Rows:
        return truth_rows if truth_rows.has(column_names(columns, role)[0]) else rows

    fields["fold"] = file_folds
    for role, name in _KEY_ROLES.items():
        if names := column_names(columns, role):
            fields[name] = holder(role).keys(names)
    slices = {
        name: (truth_rows if truth_rows.has(name) else rows).labels(name)
        for name in column_names(columns, "slices")
    }
    built = PredictionSet(
        task=task,
        model=entry.model or "",
        split=entry.split,
        path=rows.name,
        place=rows.place,
        threshold=_threshold(entry, evaluation, fields.get("classes", ())),
        count=counts,
        slices=slices,
        **fields,
    )
    return settle_blanks(built, answers.blank, entry, notify) if answers.blank.any() else built


def _regression(answers: Answers, rows: Rows) -> dict[str, Any]:
    truth, prediction = answers.truth, answers.prediction
    assert isinstance(truth, Matrix) and isinstance(prediction, Matrix)
    if truth.values.ndim > 1 or prediction.values.ndim > 1:
        help = "Declare each target under `evaluations`, with its own columns."
        raise AuditError("a regression task takes one number per row", rows.place(0), help)
    return {"truth": truth.values, "prediction": prediction.values}


def _ranking(
    answers: Answers, evaluation: Evaluation, rows: Rows, truth_rows: Rows
) -> dict[str, Any]:
    truth, score = answers.truth, answers.score
    if not isinstance(truth, Labels) or score is None or score.values.ndim > 1:
        help = "Name one `truth` and one `score` column, with one row per ranked item."
        raise AuditError("a ranking task takes one relevance and one score", rows.place(0), help)
    if evaluation.positive is not None:
        spellings = Spellings(evaluation, lambda _: None)
        relevant = spellings.add(evaluation.positive)
        relevance = truth.lookup([spellings.find(own) == relevant for own in truth.names], float)
        if not relevance.any():
            message = f"the positive class `{evaluation.positive}` is not in the truth"
            help = suggest(evaluation.positive, truth.names[:100])
            raise AuditError(message, evaluation.where("positive"), help)
    elif None not in (meanings := [polarity(label_key(name)) for name in truth.names]):
        relevance = truth.lookup(meanings, float)
    else:
        try:
            relevance = as_numbers(truth)
        except CellError as error:
            help = "Give relevance as numbers, or name the relevant label under `positive`."
            raise truth_rows.error(error.row, f"the truth {error.message}", help) from None
        faulty = ~np.isfinite(relevance) | (relevance < 0)
        truth_rows.refuse(faulty, "relevance must be 0 or more", "Correct the cell.")
    return {"truth": relevance, "score": score.values}


def _from_confidence(fields: dict[str, Any], name: str, is_declared: bool, notify: Notify) -> Array:
    score: Array = fields["score"]
    seems = f"`{name}` seems to be the probability of whichever class was predicted"
    if is_declared:
        notify(f"{seems}, but it is declared as `score`, so it is taken for the positive class's")
        return score
    notify(f"{seems}, so the positive class's was worked out from it")
    return np.where(fields["prediction"] == fields["positive"], score, 1 - score)


def _counts(rows: Rows, name: str) -> Array:
    counts = rows.numbers(name).reshape(len(rows), -1)[:, 0]
    faulty = ~(counts >= 0) | (counts != np.round(counts)) | (counts > 2**53)
    rows.refuse(faulty, f"`{name}` must be a whole number of examples", "Correct the cell.")
    if not counts.any():
        raise AuditError(f"`{name}` is 0 in every row", rows.place(0), "Name another column.")
    return counts


def _threshold(
    entry: Entry, evaluation: Evaluation, classes: tuple[str, ...]
) -> float | tuple[float, ...] | None:
    value = entry.threshold.value
    if not isinstance(value, dict):
        return value
    place = evaluation.where("threshold")
    if evaluation.task != "multilabel":
        raise AuditError(
            "only a multilabel task has a threshold per label", place, "Give a number."
        )
    spellings = Spellings(evaluation, lambda _: None)
    given = {label_key(spellings.find(label) or label): cut for label, cut in value.items()}
    if absent := [label for label in classes if label_key(label) not in given]:
        raise AuditError(
            f"no threshold is given for {listed(absent)}", place, "Give one per label."
        )
    return tuple(given[label_key(label)] for label in classes)
