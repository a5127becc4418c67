"""One group of rows to a PredictionSet."""

from __future__ import annotations

from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed, plural
from metricaudit.manifest.model import Columns, Entry, Evaluation
from metricaudit.predictions.answers import Answers, Matrix, read_answers
from metricaudit.predictions.classes import Notify, Spellings, encode_classes
from metricaudit.predictions.columns import Array, CellError, Labels, as_numbers
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import BLANK, PredictionSet
from metricaudit.predictions.spelling import label_key, polarity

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
    answers = read_answers(task, columns, rows, truth_rows, entry.missing is not None)
    if answers.blank.all():
        raise AuditError("every prediction is blank", rows.place(0), "Save the predictions again.")
    if task == "regression":
        fields = _regression(answers, rows)
    elif task == "ranking":
        fields = _ranking(answers, evaluation, rows, truth_rows)
    elif task == "multilabel":
        fields = _multilabel(answers, evaluation, rows, truth_rows, notify)
    else:
        fields = encode_classes(answers, evaluation, rows, truth_rows, notify)
    if fields.get("score") is not None:
        fields |= _score_form(task, fields, column_names(columns, "score"))

    def holder(role: str) -> Rows:
        return truth_rows if truth_rows.has(column_names(columns, role)[0]) else rows

    fields["fold"] = file_folds
    for role, name in _KEY_ROLES.items():
        if names := column_names(columns, role):
            fields[name] = holder(role).keys(names)
    if "count" in columns:
        fields["count"] = _counts(holder("count"), column_names(columns, "count")[0])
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
        slices=slices,
        **fields,
    )
    return _settle_blanks(built, answers.blank, entry, notify) if answers.blank.any() else built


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
    keys = [label_key(name) for name in truth.names]
    if evaluation.positive is not None:
        relevance = truth.lookup([key == label_key(evaluation.positive) for key in keys], float)
    elif None not in (meanings := [polarity(key) for key in keys]):
        relevance = truth.lookup(meanings, float)
    else:
        try:
            relevance = as_numbers(truth)
        except CellError as error:
            help = "Give relevance as numbers, or name the relevant label under `positive`."
            place = truth_rows.place(error.row)
            raise AuditError(f"the truth {error.message}", place, help) from None
        faulty = ~np.isfinite(relevance) | (relevance < 0)
        truth_rows.refuse(faulty, "relevance must be 0 or more", "Correct the cell.")
    return {"truth": relevance, "score": score.values}


def _multilabel(
    answers: Answers, evaluation: Evaluation, rows: Rows, truth_rows: Rows, notify: Notify
) -> dict[str, Any]:
    truth = answers.truth
    assert isinstance(truth, Matrix)
    spellings = Spellings(evaluation, notify)
    width = truth.values.shape[1]
    declared = list(evaluation.classes) if len(evaluation.classes) == width else None
    classes = [spellings.add(name) for name in truth.names or declared or map(str, range(width))]
    others = {"prediction": answers.prediction, "score": answers.score}
    matrices = {role: other for role, other in others.items() if isinstance(other, Matrix)}
    for matrix in matrices.values():
        if matrix.lists_members:
            classes += [
                label for label in map(spellings.add, matrix.names or ()) if label not in classes
            ]

    def aligned(matrix: Matrix, role: str) -> Array:
        values = matrix.values.reshape(len(matrix.values), -1)
        labels = [spellings.find(name) for name in matrix.names or ()]
        if matrix is truth:
            labels = [*classes[:width]]
        if set(labels) == set(classes) or matrix.lists_members or matrix is truth:
            ordered = np.zeros((len(values), len(classes)))
            ordered[:, [classes.index(str(label)) for label in labels]] = values
            return ordered
        if values.shape[1] != len(classes):
            message = f"the {role} has {values.shape[1]} labels, but the truth has {len(classes)}"
            raise AuditError(message, rows.place(0), f"Give one column each for {listed(classes)}.")
        return values

    flags = aligned(truth, "truth")
    faulty = np.asarray(~np.isin(flags, (0, 1)).all(axis=1))
    truth_rows.refuse(faulty, "a multilabel truth must be 0 or 1", "Correct the cell.")
    fields = {role: aligned(matrix, role) for role, matrix in matrices.items()}
    if "prediction" in fields:
        faulty = ~np.isin(fields["prediction"], (0, 1)).all(axis=1) & ~answers.blank
        rows.refuse(faulty, "a multilabel prediction must be 0 or 1", "Declare it as `score`.")
        fields["prediction"] = fields["prediction"] == 1
    return {**fields, "truth": flags == 1, "classes": tuple(classes)}


def _score_form(task: str, fields: dict[str, Any], names: list[str]) -> dict[str, Any]:
    score = fields["score"]
    # Sums of float32 probabilities stray a little outside [0, 1].
    in_unit_range = np.nanmin(score) >= -1e-6 and np.nanmax(score) <= 1 + 1e-6
    says_logit = any("logit" in name.lower() for name in names)
    if task == "binary" and score.ndim > 1:
        own, other = score[:, fields["positive"]], score[:, 1 - fields["positive"]]
        if in_unit_range and not says_logit:
            return {"score": own}
        return {"score": own - other, "score_kind": "logit"}
    if says_logit or (score.ndim > 1 and np.nanmin(score) < -1e-6):
        return {"score_kind": "logit"}
    return {"score_kind": "probability" if in_unit_range else "raw"}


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


def _settle_blanks(
    built: PredictionSet, blank: Array, entry: Entry, notify: Notify
) -> PredictionSet:
    how_many = plural(int(blank.sum()), "blank prediction")
    if entry.missing == "drop":
        notify(f"dropped {how_many} of {built.rows:,} (`missing: drop`)")
        return built.subset(~blank)
    if built.task in ("regression", "ranking"):
        message = f"`missing: wrong` has no meaning for {built.task}, and there are {how_many}"
        raise AuditError(message, entry.location, "Use `missing: drop`, or fill them in.")
    notify(f"counted {how_many} of {built.rows:,} as wrong (`missing: wrong`)")
    changes: dict[str, Any] = {}
    if built.task == "multiclass":
        is_true = built.truth[:, None] == np.arange(len(built.classes))
        answered = built.prediction
        if answered is None and built.score is not None:
            answered = built.score.argmax(axis=1)
        assert answered is not None
        changes["prediction"] = np.where(blank, len(built.classes), answered.astype(np.int32))
        changes["classes"] = (*built.classes, BLANK)
    else:
        is_true = built.truth if built.task == "multilabel" else built.truth == built.positive
        if built.prediction is not None:
            opposite = ~built.truth if built.task == "multilabel" else 1 - built.truth
            changes["prediction"] = _where_blank(blank, opposite, built.prediction)
    if built.score is not None:
        low, high = np.nanmin(built.score), np.nanmax(built.score)
        low, high = (0, 1) if built.score_kind == "probability" else (low - 1, high + 1)
        changes["score"] = _where_blank(blank, np.where(is_true, low, high), built.score)
    return built.but(**changes)


def _where_blank(blank: Array, worst: Array, given: Array) -> Array:
    return np.where(blank if given.ndim == 1 else blank[:, None], worst, given)
