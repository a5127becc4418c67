"""Metrics that mislead on these classes, or under these costs."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.help_text import add, named_scores
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import CLASSIFICATION
from metricaudit.metrics.registry import SINGLE_LABEL
from metricaudit.verify.verdicts import Verdict

_ACCURACY = ("accuracy", "error_rate")
_MISSES, _FALSE_ALARMS, _EQUAL = "false_negative", "false_positive", "equal"
_SEES = {
    **dict.fromkeys(("recall", "fnr", "npv", "recall_at_k", "gain", "mar"), _MISSES),
    **dict.fromkeys(("precision", "specificity", "fpr", "precision_at_k", "lift"), _FALSE_ALARMS),
}
_ERRORS = {_MISSES: "misses", _FALSE_ALARMS: "false alarms"}
_FITTING = {
    _MISSES: "recall or F2",
    _FALSE_ALARMS: "precision or F0.5",
    _EQUAL: "F1 or balanced accuracy",
}


def accuracy_on_imbalanced(case: Case) -> Iterator[Finding]:
    case.require_task(*SINGLE_LABEL)
    given = case.giving(*_ACCURACY)
    is_primary = case.primary is not None and case.primary.metric in _ACCURACY
    is_alone = len(given) == len(case.reported) > 0 and not any(map(_is_per_class, given))
    if not (is_primary or is_alone) or not case.is_imbalanced():
        return
    name, size = max(case.supports.items(), key=lambda pair: pair[1])
    share = size / sum(case.supports.values())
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
    case.require_task("binary", "multilabel")
    name, size = min(case.supports.items(), key=lambda pair: pair[1])
    total = case.headline().data.size if case.held else sum(case.supports.values())
    if case.held and case.held.positive:
        name = case.held.class_name(case.held.positive)
        size = case.supports.get(name, 0)
    if size / total < case.options["positive_share"] and case.lacks("pr_auc"):
        message = (
            f"ROC-AUC stands without PR-AUC, and only {size / total:.1%} of the examples are "
            f"'{name}'"
        )
        yield about(given[0], message, add(case, Reading("pr_auc")))


def majority_dominated_average(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task(*CLASSIFICATION)
    averaged = [
        own
        for own in case.reported
        if own.reading.variant in ("micro", "weighted")
        and (own.claim.reading.variant or own.is_accepted)
    ]
    if not averaged or any(map(_sees_small_classes, case.reported)):
        return
    if not case.states("per_class_table") and case.is_imbalanced():
        first = min(averaged, key=case.distance_from_headline)
        largest = max(case.supports, key=case.supports.__getitem__)
        message = (
            f"{case.title(first.reading)} mostly describes the largest class, '{largest}', and no "
            "macro or per-class figure is given"
        )
        yield about(first, message, add(case, Reading(first.reading.metric, "macro")))


def _is_per_class(verdict: Verdict) -> bool:
    return verdict.claim.reading.label is not None


def _sees_small_classes(verdict: Verdict) -> bool:
    reading = verdict.reading
    is_bare_rate = reading.metric in ("precision", "recall", "specificity") and not reading.variant
    return (
        reading.variant in ("macro", "binary")
        or reading.metric == "balanced_accuracy"
        or is_bare_rate
        or _is_per_class(verdict)
    )


def metric_ignores_cost(case: Case) -> Iterator[Finding]:
    costly = case.declared().costly_error
    if case.task == "regression":
        raise DoesNotApply("this is a regression task")
    if costly is None:
        raise NotChecked("the manifest declares no `costly_error`")
    if case.primary is None:
        raise NotChecked("the manifest declares no primary metric that can be recomputed")
    sees = _error_weighed_more(case, case.primary)
    is_averaged = case.primary.variant not in (None, "binary")
    if sees == costly or (is_averaged and costly == _EQUAL):
        return
    cost = "both errors cost the same" if costly == _EQUAL else f"{_ERRORS[costly]} cost more"
    weighs = "does not weigh them more" if sees == _EQUAL else f"weighs {_ERRORS[sees]} more"
    message = f"{cost}, but the primary metric, {case.title(case.primary)}, {weighs}"
    yield Finding(message, case.where("primary"), f"Make {_FITTING[costly]} primary.")


def _error_weighed_more(case: Case, primary: Reading) -> str:
    beta = float(primary.param("beta") or 1)
    sees = _SEES.get(primary.metric, _MISSES if beta > 1 else _FALSE_ALARMS if beta < 1 else _EQUAL)
    if case.task != "binary" or sees == _EQUAL:
        return sees
    # One class's miss is the other's false alarm, so an average over both takes no side.
    if primary.variant not in (None, "binary"):
        return _EQUAL
    is_negative_class = case.held and primary.label not in (None, case.held.positive)
    return {_MISSES: _FALSE_ALARMS, _FALSE_ALARMS: _MISSES}[sees] if is_negative_class else sees
