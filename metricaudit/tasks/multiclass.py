"""One class for each example, out of any number."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.reading import Reading
from metricaudit.metrics.baselines import majority_set
from metricaudit.metrics.mistakes import Mistake, wrong_labels
from metricaudit.metrics.registry import Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.answers import read_answers
from metricaudit.predictions.columns import Array
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.classes import as_positions, named_labels
from metricaudit.predictions.labels.score_columns import in_order, score_classes, score_form
from metricaudit.predictions.labels.spelling import in_class_order
from metricaudit.predictions.missing import settle_blanks, worst_scores
from metricaudit.predictions.sets import BLANK, PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task


def from_rows(examples: Examples) -> PredictionSet:
    answers, spellings = read_answers(examples), examples.spellings()
    truth, prediction, classes = named_labels(answers, spellings, examples)
    score, kind = None, "probability"
    if answers.score is not None and answers.score.values.ndim == 1:
        _pass_over_lone_score(examples, has_labels=prediction is not None)
    elif answers.score is not None:
        evidence = truth if prediction is None else prediction
        scored_classes = score_classes(answers.score, classes, evidence, spellings, examples.rows)
        classes = in_class_order([*classes, *scored_classes])
        ordered = in_order(answers.score.values, scored_classes, classes, None, examples.rows)
        score, kind = score_form(ordered, examples)
    data = examples.as_set(
        classes=tuple(classes),
        truth=as_positions(truth, classes),
        prediction=None if prediction is None else as_positions(prediction, classes),
        score=score,
        score_kind=kind,
    )
    return settle_blanks(data, answers.blank, examples, _made_wrong)


def _pass_over_lone_score(examples: Examples, has_labels: bool) -> None:
    message = "a multiclass task needs one score per class, and there is one in all"
    if not has_labels:
        help = "Map each class to its column under `columns.score`, or name a `prediction` column."
        raise AuditError(message, examples.rows.header_place(), help)
    examples.notify(f"{message}, so only the labels are used")


def _made_wrong(data: PredictionSet, blank: Array) -> PredictionSet:
    """A blank is predicted as a class of its own, which no truth holds."""
    width = len(data.classes)
    prediction = np.where(blank, width, Scored(data).decisions().astype(np.int32))
    is_true = data.truth[:, None] == np.arange(width)
    data = worst_scores(data, blank, is_true, wrong_classes=max(width - 1, 1))
    return data.but(prediction=prediction, classes=(*data.classes, BLANK))


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    top_score = None if scored.data.score is None else scored.shown_scores().max(axis=1)
    return wrong_labels(results, scored, most, top_score, top_score)


def plain_words(results: Results) -> Iterator[str]:
    yield f"{words.model_name(results)} chooses among {len(results.classes):,} classes."
    yield words.against_majority(results)
    yield words.on_the_weakest_class(results)


TASK = Task(
    name="multiclass",
    from_rows=from_rows,
    has_classes=True,
    is_single_label=True,
    picks_top_class=True,
    gives=(Needs.LABELS, Needs.ONE_LABEL, Needs.SCORES, Needs.RANKED_CLASSES),
    usual_primary=Reading("f1", "macro"),
    why_primary="it gives each class a say",
    key_metrics=(
        *("accuracy", "precision:macro", "recall:macro"),
        *("f1:macro", "f1:weighted", "roc_auc:macro"),
    ),
    class_metrics=("precision", "recall", "specificity", "f1", "roc_auc", "pr_auc"),
    baselines=("majority",),
    baseline_metrics=("accuracy",),
    baseline_set=majority_set,
    plots=(
        *("confusion_matrix", "class_bars"),
        *("roc_curve", "precision_recall_curve", "reliability_diagram"),
    ),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
