"""Metrics that mislead on these classes, or under these costs."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.checklist.variants import RATES
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.help_text import add, named_scores
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import (
    FALSE_ALARMS,
    MISSES,
    metric_of,
    metrics_with,
)
from metricaudit.verify.verdicts import Verdict

_ACCURACY = metrics_with(is_accuracy=True)
_EQUAL = "equal"
_ERRORS = {MISSES: "misses", FALSE_ALARMS: "false alarms"}
_FITTING = {
    MISSES: "recall or F2",
    FALSE_ALARMS: "precision or F0.5",
    _EQUAL: "F1 or balanced accuracy",
}


def accuracy_on_imbalanced(case: Case) -> Iterator[Finding]:
    case.require_task(is_single_label=True)
    given = case.giving(*_ACCURACY)
    is_primary = case.primary is not None and case.primary.metric in _ACCURACY
    is_alone = len(given) == len(case.reported) > 0 and not any(map(_is_per_class, given))
    if not (is_primary or is_alone) or not case.is_imbalanced():
        return
    name = case.largest_class
    share = case.supports[name] / sum(case.supports.values())
    message = f"accuracy misleads on these classes: always answering '{name}' scores {share:.1%}"
    if (accuracy := case.value(Reading("accuracy"))) is not None:
        message += f"; your model scores {accuracy:.1%}"
    better = named_scores(
        case, Reading("f1", "macro"), Reading("balanced_accuracy"), conjunction="or"
    )
    help = f"Lead with a metric that weighs each class: {better}."
    if is_primary:
        yield Finding(message, case.where("primary"), help)
    else:
        yield about(given[0], message, help)


def roc_auc_on_imbalanced(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    given = case.giving("roc_auc")
    if not given or case.giving("pr_auc"):
        return
    case.require_task(has_threshold=True)
    name, size = min(case.supports.items(), key=lambda pair: pair[1])
    total = case.headline().data.size if case.held else sum(case.supports.values())
    if case.held and case.held.positive:
        name = case.held.class_name(case.held.positive)
        size = case.supports.get(name, 0)
    if size / total < case.options["positive_share"] and case.lacks("pr_auc"):
        message = (
            f"ROC-AUC is reported without PR-AUC, and only {size / total:.1%} of the examples are "
            f"'{name}'"
        )
        yield about(given[0], message, add(case, Reading("pr_auc")))


def majority_dominated_average(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task(has_classes=True)
    averaged = [
        verdict
        for verdict in case.reported
        if verdict.reading.variant in ("micro", "weighted")
        and (verdict.claim.reading.variant or verdict.is_accepted)
    ]
    if not averaged or any(map(_sees_small_classes, case.reported)):
        return
    if not case.states("per_class_table") and case.is_imbalanced():
        first = min(averaged, key=case.distance_from_headline)
        largest = case.largest_class
        message = (
            f"{case.title(first.reading)} mostly describes the largest class, '{largest}', and no "
            "macro or per-class figure is given"
        )
        yield about(first, message, add(case, Reading(first.reading.metric, "macro")))


def _is_per_class(verdict: Verdict) -> bool:
    return verdict.claim.reading.label is not None


def _sees_small_classes(verdict: Verdict) -> bool:
    reading = verdict.reading
    is_bare_rate = reading.metric in (*RATES, "specificity") and not reading.variant
    return (
        reading.variant in ("macro", "binary")
        or reading.metric == "balanced_accuracy"
        or is_bare_rate
        or _is_per_class(verdict)
    )


def metric_ignores_cost(case: Case) -> Iterator[Finding]:
    costly = case.declared().costly_error
    if case.task and case.task.has_unit:
        raise DoesNotApply(f"this is a {case.task.name} task")
    if costly is None:
        raise NotChecked("the manifest declares no `costly_error`")
    if case.primary is None:
        raise NotChecked("the manifest declares no primary metric that can be recomputed")
    weighed = _error_weighed_more(case, case.primary)
    is_averaged = case.primary.variant not in (None, "binary")
    if weighed == costly or (is_averaged and costly == _EQUAL):
        return
    cost = "both errors cost the same" if costly == _EQUAL else f"{_ERRORS[costly]} cost more"
    weighs = "does not weigh them more" if weighed == _EQUAL else f"weighs {_ERRORS[weighed]} more"
    message = f"{cost}, but the primary metric, {case.title(case.primary)}, {weighs}"
    yield Finding(message, case.where("primary"), f"Make {_FITTING[costly]} primary.")


def _error_weighed_more(case: Case, primary: Reading) -> str:
    beta = float(primary.param("beta") or 1)
    error = metric_of(primary).punishes
    if error is None and beta != 1:
        error = MISSES if beta > 1 else FALSE_ALARMS
    if error is None or not (case.task and case.task.has_positive_class):
        return error or _EQUAL
    # One class's miss is the other's false alarm, so an average over both takes no side.
    if primary.variant not in (None, "binary"):
        return _EQUAL
    if case.held and primary.label not in (None, case.held.positive):
        return FALSE_ALARMS if error == MISSES else MISSES
    return error
