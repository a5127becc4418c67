"""Any number of labels for each example."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.baselines import majority_set
from metricaudit.metrics.estimators import from_labels
from metricaudit.metrics.mistakes import Mistake, wrong_labels
from metricaudit.metrics.registry import Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator
from metricaudit.predictions.answers import read_answers
from metricaudit.predictions.columns import Array
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.label_sets import label_columns
from metricaudit.predictions.labels.score_columns import score_form
from metricaudit.predictions.missing import settle_blanks, worst_scores
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task


def from_rows(examples: Examples) -> PredictionSet:
    answers = read_answers(examples)
    classes, truth, prediction, score = label_columns(answers, examples)
    kind = "probability"
    if score is not None:
        score, kind = score_form(score, examples)
    data = examples.as_set(
        classes=tuple(classes), truth=truth, prediction=prediction, score=score, score_kind=kind
    )
    return settle_blanks(data, answers.blank, examples, _made_wrong)


def _made_wrong(data: PredictionSet, blank: Array) -> PredictionSet:
    if data.prediction is not None:
        data = data.but(prediction=np.where(blank[:, None], ~data.truth, data.prediction))
    return worst_scores(data, blank, is_true=data.truth)


def subset_accuracy(scored: Scored, reading: Reading) -> Estimator:
    """An example is right only if every one of its labels is."""
    if reading.label is not None:
        return from_labels.overall(scored, reading)
    is_right = scored.is_right(scored.cut(reading))
    return scored.mean(is_right if reading.metric == "accuracy" else ~is_right)


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    """An example is as bad as its label whose score is farthest on the wrong side."""
    truth = scored.data.truth
    if scored.data.score is None:
        return wrong_labels(results, scored, most)
    scores = scored.shown_scores()
    badness = np.where(scored.decisions() != truth, np.abs(scores - truth), 0)
    worst_score = scores[np.arange(len(scores)), badness.argmax(axis=1)]
    return wrong_labels(results, scored, most, worst_score, badness.max(axis=1))


def plain_words(results: Results) -> Iterator[str]:
    found = words.some(words.value_of(results, "recall", variant="micro"), "true labels")
    yield f"{words.model_name(results)} finds {found}."
    right = words.some(words.value_of(results, "precision", variant="micro"), "labels")
    yield f"Of what it assigns, {right} are right."
    cases = words.some(words.value_of(results, "accuracy"), "cases")
    yield f"It gets every label right in {cases}."
    yield words.on_the_weakest_class(results)


TASK = Task(
    name="multilabel",
    from_rows=from_rows,
    has_classes=True,
    has_label_sets=True,
    has_threshold=True,
    gives=(Needs.LABELS, Needs.LABEL_SETS, Needs.SCORES),
    estimators={"accuracy": subset_accuracy, "error_rate": subset_accuracy},
    usual_primary=Reading("f1", "macro"),
    why_primary="it gives each label a say",
    key_metrics=(
        *("precision:macro", "recall:macro", "f1:macro", "f1:micro"),
        *("roc_auc:macro", "pr_auc:macro"),
    ),
    class_metrics=("precision", "recall", "specificity", "f1", "roc_auc", "pr_auc"),
    baselines=("majority",),
    baseline_metrics=("accuracy",),
    baseline_set=majority_set,
    plots=("class_bars", "roc_curve", "precision_recall_curve"),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
