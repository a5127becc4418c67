"""Two classes, of which one is the one to find."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed, shortened
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.baselines import majority_set
from metricaudit.metrics.mistakes import Mistake, wrong_labels
from metricaudit.metrics.registry import Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.answers import Answers, read_answers
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.classes import as_positions, named_labels, real_labels
from metricaudit.predictions.labels.score_columns import in_order, score_classes, score_form
from metricaudit.predictions.labels.spelling import Spellings, in_class_order, label_key, polarity
from metricaudit.predictions.missing import settle_blanks, worst_scores
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task

_SAMPLE = slice(100_000)


def from_rows(examples: Examples) -> PredictionSet:
    evaluation, answers = examples.evaluation, read_answers(examples)
    spellings = examples.spellings()
    truth, prediction, classes = _two_labels(answers, spellings, examples)

    score = None if answers.score is None else answers.score.values
    scored_classes = None
    if answers.score is not None and answers.score.values.ndim > 1:
        evidence = truth if prediction is None else prediction
        scored_classes = score_classes(answers.score, classes, evidence, spellings, examples.rows)
        classes = _two_classes(in_class_order([*classes, *scored_classes]), evaluation, spellings)

    true_positions = as_positions(truth, classes)
    positive = _known_positive(classes, evaluation, spellings)
    is_guessed = positive is None
    if positive is None:
        positive = _likely_positive(true_positions, None if scored_classes else score)
        examples.notify(f"no `positive` class is declared, so `{classes[positive]}` was taken")

    predicted = None if prediction is None else as_positions(prediction, classes)
    kind = "probability"
    if score is not None:
        if scored_classes:
            score = in_order(score, scored_classes, classes, positive, examples.rows)
        score, kind = _score_of_positive(score, positive, predicted, examples)
    data = examples.as_set(
        classes=tuple(classes),
        positive=positive,
        positive_is_guessed=is_guessed,
        truth=true_positions,
        prediction=predicted,
        score=score,
        score_kind=kind,
    )
    return settle_blanks(data, answers.blank, examples, _made_wrong)


def _two_labels(
    answers: Answers, spellings: Spellings, examples: Examples
) -> tuple[Labels, Labels | None, list[str]]:
    truth, prediction, found = named_labels(answers, spellings, examples)
    _refuse_third_class(truth, truth, examples.evaluation, examples.truth_rows)
    if prediction is not None:
        _refuse_third_class(prediction, truth, examples.evaluation, examples.rows)
    return truth, prediction, _two_classes(found, examples.evaluation, spellings)


def _refuse_third_class(labels: Labels, truth: Labels, evaluation: Evaluation, rows: Rows) -> None:
    if len(evaluation.classes) > 2:
        return  # the manifest is at fault, and not a row
    counts = dict(zip(truth.names, np.bincount(truth.codes[_SAMPLE]), strict=False))
    by_frequency = sorted(truth.present(), key=lambda label: -counts.get(label, 0))
    found = real_labels(labels)
    two = list(dict.fromkeys([*evaluation.classes, *by_frequency, *found]))[:2]
    for label in found:
        if label not in two:
            rows.refuse(
                labels.is_(label),
                f"the task is binary, but `{shortened(label)}` is a third class "
                f"beside {listed(map(shortened, two))}",
                "Correct it, name it under `classes`, or use `task: multiclass`.",
            )


def _two_classes(classes: list[str], evaluation: Evaluation, spellings: Spellings) -> list[str]:
    """The classes, with a name for the second where the rows hold only one."""
    if len(classes) > 2:
        message = f"the task is binary, but there are {len(classes)} classes: {listed(classes)}"
        raise AuditError(message, evaluation.where("classes"), "Use `task: multiclass`.")
    if len(classes) == 2:
        return classes
    if evaluation.positive is not None and spellings.find(evaluation.positive) is None:
        return in_class_order([*classes, spellings.add(evaluation.positive)])
    other = {"0": "1", "1": "0", "-1": "1"}.get(classes[0], f"not {classes[0]}")
    return in_class_order([*classes, spellings.add(other)])


def _known_positive(classes: list[str], evaluation: Evaluation, spellings: Spellings) -> int | None:
    """The class that the manifest declares or, of labels such as yes and no, the yes."""
    meanings = [polarity(label_key(label)) for label in classes]
    by_meaning = meanings.index(True) if set(meanings) == {True, False} else None
    declared = evaluation.positive
    if declared is None:
        return by_meaning
    if (label := spellings.find(declared)) in classes:
        return classes.index(str(label))
    if polarity(label_key(declared)) and by_meaning is not None:
        return by_meaning
    message = f"the positive class `{declared}` is not in the predictions"
    raise AuditError(message, evaluation.where("positive"), suggest(declared, classes))


def _likely_positive(truth: Array, score: Array | None) -> int:
    """The class with the higher scores or, failing that, the rarer one."""
    is_second = truth == 1
    if score is not None and 0 < is_second[~np.isnan(score)].mean() < 1:
        return int(np.nanmean(score[is_second]) >= np.nanmean(score[~is_second]))
    return int(is_second.mean() <= 0.5)


def _score_of_positive(
    score: Array, positive: int, prediction: Array | None, examples: Examples
) -> tuple[Array, str]:
    """One column of scores, for the positive class, and their kind."""
    score, kind = score_form(score, examples)
    if score.ndim > 1 and kind == "probability":
        score = score[:, positive].copy()
    elif score.ndim > 1:
        score, kind = score[:, positive] - score[:, 1 - positive], "logit"
    if prediction is None or not _is_confidence(score, prediction):
        return score, kind
    name = examples.score_names[0]
    seems = f"`{name}` seems to be the probability of whichever class was predicted"
    if "score" in examples.entry.columns:
        examples.notify(
            f"{seems}, but it is declared as `score`, so it is taken for the positive class's"
        )
        return score, kind
    examples.notify(f"{seems}, so the positive class's was worked out from it")
    return np.where(prediction == positive, score, 1 - score), kind


def _is_confidence(score: Array, prediction: Array) -> bool:
    """Whether the score is that of the predicted class, which no threshold would explain."""
    if not 0.5 <= np.nanmin(score) <= np.nanmax(score) <= 1:
        return False
    first, second = (score[(prediction == label) & ~np.isnan(score)] for label in (0, 1))
    if not (len(first) and len(second)):
        return False
    return bool(first.max() > second.min() and second.max() > first.min())


def _made_wrong(data: PredictionSet, blank: Array) -> PredictionSet:
    if data.prediction is not None:
        data = data.but(prediction=np.where(blank, 1 - data.truth, data.prediction))
    return worst_scores(data, blank, is_true=data.truth == data.positive)


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    data = scored.data
    if data.score is None:
        return wrong_labels(results, scored, most)
    score = scored.shown_scores()
    badness = np.where(data.truth == data.positive, 1 - score, score)
    return wrong_labels(results, scored, most, score, badness)


def plain_words(results: Results) -> Iterator[str]:
    model = words.model_name(results)
    recall = results.value_or_none(results.complete(Reading("recall")))
    if recall is None:
        pairs = words.some(words.value_of(results, "roc_auc"), "pairs")
        yield (
            f"{model} gives the positive case the higher score in {pairs} "
            "of a positive and a negative one."
        )
        return
    caught = words.some(recall, words.cases_of(results, str(results.positive)))
    precision = results.value_or_none(results.complete(Reading("precision")))
    if precision is None:
        yield f"{model} catches {caught}; it raises no alarm."
    else:
        yield f"{model} catches {caught}; {words.some(precision, 'alarms')} are real."
    yield words.against_majority(results)


TASK = Task(
    name="binary",
    from_rows=from_rows,
    has_classes=True,
    is_single_label=True,
    has_positive_class=True,
    has_threshold=True,
    has_one_score=True,
    gives=(Needs.LABELS, Needs.ONE_LABEL, Needs.SCORES, Needs.RANKED_LIST),
    usual_primary=Reading("f1"),
    why_primary="it weighs misses and false alarms alike",
    key_metrics=(
        *("accuracy", "precision", "recall", "specificity", "f1", "f1:macro"),
        *("roc_auc", "pr_auc", "brier", "precision_at_k", "recall_at_k"),
    ),
    class_metrics=("precision", "recall", "f1"),
    baselines=("majority",),
    baseline_metrics=("accuracy",),
    baseline_set=majority_set,
    plots=(
        *("confusion_matrix", "roc_curve", "precision_recall_curve"),
        *("threshold_sweep", "reliability_diagram", "gains_and_lift"),
    ),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
