"""Rules on whether the metrics suit the task."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import CLASSIFICATION
from metricaudit.metrics.detection import ALL_IOUS
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.registry import METRICS, SINGLE_LABEL

_AT_K = ("precision_at_k", "recall_at_k", "ndcg", "mrr", "lift", "gain")
_SEES_MISSES = ("recall", "fnr", "npv", "recall_at_k", "gain", "mar")
_SEES_FALSE_ALARMS = ("precision", "specificity", "fpr", "precision_at_k", "lift")
_NAMED_ERRORS = {"false_negative": "misses", "false_positive": "false alarms"}


def _add(case: Case, *readings: Reading) -> str:
    return f"Add {listed(case.scores(*readings) or map(case.title, readings))}."


def accuracy_on_imbalanced(case: Case) -> Iterator[Finding]:
    case.require_task(*SINGLE_LABEL)
    accuracies = case.giving("accuracy", "error_rate")
    is_primary = case.primary is not None and case.primary.metric in ("accuracy", "error_rate")
    stands_alone = (
        accuracies
        and len(accuracies) == len(case.reported)
        and not any(v.claim.reading.label for v in accuracies)
    )
    if not (is_primary or stands_alone) or not case.is_imbalanced():
        return
    name, size = max(case.supports.items(), key=lambda pair: pair[1])
    accuracy = case.value(Reading("accuracy"))
    own = f"; your model scores {accuracy:.1%}" if accuracy is not None else ""
    message = (
        f"accuracy misleads on these classes: always answering '{name}' scores "
        f"{size / sum(case.supports.values()):.1%}{own}"
    )
    better = [Reading("f1", "macro"), Reading("balanced_accuracy")]
    help = (
        "Lead with a metric that weighs each class: "
        f"{listed(case.scores(*better) or map(case.title, better), 'or')}."
    )
    yield (
        Finding(message, case.where("primary"), help)
        if is_primary
        else about(accuracies[0], message, help)
    )


def roc_auc_on_imbalanced(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    if not case.giving("roc_auc") or case.giving("pr_auc"):
        return
    case.require_task("binary", "multilabel")
    total = case.headline().data.size if case.held else sum(case.supports.values())
    share = min(case.supports.values()) / total
    if case.held and case.task == "binary":
        share = case.headline().support[case.headline().data.positive] / total
    if share < case.options["positive_share"]:
        message = (
            f"ROC-AUC stands without PR-AUC, and only {share:.1%} of the examples are positive"
        )
        yield about(case.giving("roc_auc")[0], message, _add(case, Reading("pr_auc")))


def majority_dominated_average(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task(*CLASSIFICATION)
    averaged = [
        v
        for v in case.reported
        if v.reading.variant in ("micro", "weighted") and (v.claim.reading.variant or v.is_accepted)
    ]
    has_balance = any(
        v.reading.variant in ("macro", "binary") or v.reading.metric == "balanced_accuracy"
        for v in case.reported
    )
    if averaged and not has_balance and case.is_imbalanced():
        reading = averaged[0].reading
        message = (
            f"{case.title(reading)} mostly describes the largest class, and no macro or "
            "per-class figure is given"
        )
        yield about(averaged[0], message, _add(case, Reading(reading.metric, "macro")))


def metric_ignores_cost(case: Case) -> Iterator[Finding]:
    costly, primary = case.declared().costly_error, case.primary
    if costly is None or primary is None:
        raise NotChecked(f"the manifest declares no `{'primary' if costly else 'costly_error'}`")
    beta = float(primary.param("beta") or 1)
    sees = (
        "false_negative"
        if primary.metric in _SEES_MISSES or beta > 1
        else "false_positive"
        if primary.metric in _SEES_FALSE_ALARMS or beta < 1
        else "equal"
    )
    if case.held and case.task == "binary" and primary.label not in (None, case.held.positive):
        sees = {"false_negative": "false_positive", "false_positive": "false_negative"}.get(
            sees, sees
        )
    is_averaged = primary.variant not in (None, "binary")
    if sees != costly and not (is_averaged and costly == "equal") and case.task != "regression":
        cost = (
            f"{_NAMED_ERRORS[costly]} cost more"
            if costly != "equal"
            else "both errors cost the same"
        )
        weighs = (
            f"weighs {_NAMED_ERRORS[sees]} more" if sees != "equal" else "does not weigh them more"
        )
        better = {"false_negative": "recall or F2", "false_positive": "precision or F0.5"}.get(
            costly, "F1 or balanced accuracy"
        )
        yield Finding(
            f"{cost}, but the primary metric, {case.title(primary)}, {weighs}",
            case.where("primary"),
            f"Make {better} primary.",
        )


def one_sided_metric(case: Case) -> Iterator[Finding]:
    case.require_task(*CLASSIFICATION)
    if case.held and case.value(Reading("accuracy")) is not None and len(case.supports) > 1:
        scored = case.headline()
        answers = np.flatnonzero(scored.counts().observed.predicted)
        if len(answers) == 1 and case.task != "multilabel":
            answer = case.held.class_name(scored.data.classes[answers[0]])
            message = f"{case.model_title(scored.data.model)} answers '{answer}' for every example"
            yield Finding(
                message,
                case.where("predictions"),
                "Check the threshold, and that the model was trained.",
            )
    case.place_of_results()
    if case.counts("confusion", "tn"):
        return
    recall, precision, accuracy = (
        case.giving(*own) for own in (("recall", "fnr"), ("precision",), ("accuracy",))
    )
    if (
        recall
        and not case.giving("precision", "specificity", "fpr")
        and not case.counts("fp")
        and case.task != "multiclass"
    ):
        yield about(
            recall[0],
            "recall stands without precision or specificity",
            _add(case, Reading("precision")),
        )
    elif precision and not recall:
        yield about(precision[0], "precision stands without recall", _add(case, Reading("recall")))
    elif (
        accuracy
        and not recall
        and not case.giving("f1", "fbeta", "mcc")
        and not case.has_fired("accuracy-on-imbalanced")
    ):
        yield about(accuracy[0], "accuracy stands without F1", _add(case, Reading("f1", "macro")))


def required_metrics(case: Case) -> Iterator[Finding]:
    wanted = dict.fromkeys([*case.options["metrics"], *case.options["with_interval"]])
    if not wanted:
        raise DoesNotApply("no metrics are required")
    place = case.place_of_results()
    for metric in (
        own
        for own in wanted
        if case.task not in METRICS["accuracy"].tasks + ("regression", "ranking", "detection")
        or case.task in METRICS[own].tasks
    ):
        name, given = METRICS[metric].title, case.giving(metric)
        if not given:
            yield Finding(
                f"the policy requires {name}, and no report gives it",
                place,
                _add(case, Reading(metric)),
            )
        elif metric in case.options["with_interval"] and not set(given) & set(case.with_spread):
            yield about(
                given[0],
                f"the policy requires an interval for {name}",
                "`metricaudit metrics --intervals` prints it.",
            )


def missing_per_class_table(case: Case) -> Iterator[Finding]:
    place = case.place_of_results()
    case.require_task(*CLASSIFICATION)
    is_binary = case.task == "binary"
    per_class = {
        v.reading.metric
        for v in case.reported
        if v.claim.reading.label or (is_binary and v.reading.variant in (None, "binary"))
    }
    if (
        per_class >= {"precision", "recall"}
        or per_class >= {"recall", "specificity"}
        or case.counts("confusion")
        or case.states("per_class_table")
    ):
        return
    if len(case.supports) < 3 and not case.is_imbalanced():
        raise DoesNotApply("there are two classes of similar size")
    weakest = ""
    if case.held and case.value(Reading("f1")) is not None:
        own = weakest_class(case.held, case.held.headline)
        scores = [
            figure(value) if (value := case.value(own.but(metric=m))) is not None else "undefined"
            for m in ("precision", "recall")
        ]
        weakest = (
            f"; the weakest is '{case.held.class_name(str(own.label))}', with precision "
            f"{scores[0]} and recall {scores[1]}"
        )
    yield Finding(
        f"no report gives precision and recall per class{weakest}",
        place,
        "Paste the table from `metricaudit metrics --format markdown`.",
    )


def incomplete_regression_metrics(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task("regression")
    given = case.giving("mae", "rmse", "mse", "r2")
    lacking = [
        Reading(name)
        for name, forms in (("mae", ["mae"]), ("rmse", ["rmse", "mse"]))
        if not case.giving(*forms)
    ]
    if given and lacking:
        message = (
            f"{case.title(given[0].reading.of(given[0].reading.metric))} stands without "
            f"{listed(map(case.title, lacking))}"
        )
        yield about(given[0], message, _add(case, *lacking))


def missing_ranking_metric(case: Case) -> Iterator[Finding]:
    capacity = case.declared().review_capacity
    if capacity is None and case.task != "ranking":
        raise DoesNotApply("no `review_capacity` or ranking task is declared")
    place = case.place_of_results()
    if not case.giving(*_AT_K):
        why = f"only {capacity:,} cases can be reviewed" if capacity else "this is a ranking task"
        at_k = [Reading(metric).with_params(k=capacity or 10) for metric in _AT_K[:2]]
        yield Finding(f"{why}, and no report gives a metric at k", place, _add(case, *at_k))


def incomplete_detection_metrics(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task("detection")
    given = [
        v
        for v in case.giving("map")
        if v.reading.param("iou") in (0.5, ALL_IOUS)
        and (v.claim.reading.param("iou") or v.is_accepted)
    ]
    lacking = {0.5, ALL_IOUS} - {verdict.reading.param("iou") for verdict in given}
    if len(lacking) == 1 and len(given) >= len(
        [v for v in case.giving("map") if v.reading.param("iou") != 0.75]
    ):
        other = Reading("map").with_params(iou=0.5 if 0.5 in lacking else ALL_IOUS)
        yield about(
            given[0],
            f"{case.title(given[0].reading)} stands without {case.title(other)}",
            _add(case, other),
        )


RULES = (
    accuracy_on_imbalanced,
    roc_auc_on_imbalanced,
    majority_dominated_average,
    metric_ignores_cost,
    one_sided_metric,
    required_metrics,
    missing_per_class_table,
    incomplete_regression_metrics,
    missing_ranking_metric,
    incomplete_detection_metrics,
)
