"""Metrics that say too little without another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from metricaudit.checks import from_report
from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.help_text import add, with_uncertainty
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.estimators.from_labels import per_class
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.registry import (
    FALSE_ALARMS,
    METRICS,
    metric_of,
    metrics_with,
)
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.verdicts import Verdict

_F_SCORES = metrics_with(is_f_score=True)
_USUAL_K = 10
_EVEN_RECALLS = 0.05  # a smaller gap between the best and worst class is not worth naming


def one_sided_metric(case: Case) -> Iterator[Finding]:
    case.require_task(has_classes=True)
    if case.held and case.held.traits.is_single_label and len(case.supports) > 1:
        yield from _one_answer_models(case)
    case.place_of_results()
    recall, precision, accuracy = map(case.giving_for_models, ("recall", "precision", "accuracy"))
    # With no predictions to tell more, a score that both kinds of error lower will do.
    if not case.results and case.giving(*_F_SCORES):
        return
    case.require_understood(*(recall or precision or accuracy))
    if recall and case.lacks(*metrics_with(punishes=FALSE_ALARMS, uses_threshold=True)):
        message = "recall is reported without precision or specificity, so false alarms do not show"
        yield about(recall[0], message, add(case, recall[0].reading.but(metric="precision")))
    elif precision and case.lacks("recall", *metrics_with(complement="recall")):
        message = "precision is reported without recall, so misses do not show"
        yield about(precision[0], message, add(case, precision[0].reading.but(metric="recall")))
    elif accuracy and not case.has_fired("accuracy-on-imbalanced"):
        has_both_recalls = recall and case.giving("specificity")
        if not has_both_recalls and case.lacks(*_F_SCORES):
            case.require_own_protocol()
            yield _accuracy_alone(case, accuracy[0])


def _accuracy_alone(case: Case, accuracy: Verdict) -> Finding:
    """With predictions, say whether it hides a weak class, so that the author can weigh it."""
    message, help = "accuracy is reported without F1", add(case, Reading("f1", "macro"))
    recalls = _recalls(case)
    if len(recalls) < 2:
        return about(accuracy, f"{message}, so a weak class would not show", help)
    (low, worst), (high, best) = min(recalls), max(recalls)
    if high - low < _EVEN_RECALLS:
        message += f"; it hides little here, as every class has a recall of {figure(low)} or more"
    else:
        message += f", and hides that recall is {figure(low)} for '{worst}'"
        message += f" against {figure(high)} for '{best}'"
    return about(accuracy, message, help)


def _recalls(case: Case) -> list[tuple[float, str]]:
    """The headline model's recall on each class that has examples, with the class's name."""
    if not case.held or case.value(Reading("accuracy")) is None:
        return []
    scored = case.headline()
    values = per_class("recall", scored.counts().observed).tolist()
    names = map(case.held.class_name, scored.data.classes)
    pairs = zip(values, names, strict=True)
    return [(recall, name) for recall, name in pairs if not math.isnan(recall)]


def _one_answer_models(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    for subject in case.candidates:
        scored = results.scored(subject)
        with suppress(NoValue):
            first, *others = np.flatnonzero(scored.counts().observed.predicted)
            if not others:
                answer = results.class_name(scored.data.classes[first])
                message = f"{case.model_title(subject.model)} answers '{answer}' for every example"
                help = "Check the threshold, and that the model was trained."
                yield Finding(message, Location(scored.data.path), help)


def required_metrics(case: Case) -> Iterator[Finding]:
    wanted = dict.fromkeys([*case.options["metrics"], *case.options["with_interval"]])
    if not wanted:
        raise DoesNotApply("no metrics are required")
    place = case.place_of_results()
    for metric in wanted:
        if case.possible_tasks and all(metric not in task.metrics for task in case.possible_tasks):
            continue
        name, needs_interval = METRICS[metric].title, metric in case.options["with_interval"]
        given = case.giving_for_models(metric)
        if given and (not needs_interval or _has_interval(case, metric)):
            continue
        reading = given[0].reading if given else Reading(metric)
        shown = with_uncertainty(case, reading) if needs_interval else None
        if given:
            help = f"Report {shown}." if shown else "Give a 95% confidence interval."
            yield about(given[0], f"{name} is required with an interval, and has none", help)
        else:
            help = f"Add {shown}." if shown else add(case, reading)
            yield Finding(f"{name} is required, and no report gives it", place, help)


def _has_interval(case: Case, metric: str) -> bool:
    if any(verdict in case.with_spread for verdict in case.giving_for_models(metric)):
        return True
    # An interval in a sentence of its own, as in "the 95% CI of recall is 0.67 to 0.89".
    facts = case.statements.stating("spread_given")
    return any({name.metric for name in fact.metrics} == {metric} for fact in facts)


def missing_per_class_table(case: Case) -> Iterator[Finding]:
    place = case.place_of_results()
    case.require_task(has_classes=True)
    if case.states("per_class_table") or _gives_each_class(case):
        return
    is_told_of_many = not case.held and case.task and case.task.picks_top_class
    if not (is_told_of_many or len(case.supports) > 2 or case.is_imbalanced()):
        raise DoesNotApply("there are two classes of similar size")
    case.require_own_protocol()
    if from_report.unread_metrics(case.statements) & {"precision", "recall"}:
        raise NotChecked("the report names them beside numbers that could not be read")
    message, help = "no report gives precision and recall per class", "Add a table of them."
    if case.held and case.value(Reading("f1")) is not None:
        message += f"; the weakest is {_weakest_class(case)}"
    if case.held and case.evaluation:
        help = "Paste the table from `metricaudit metrics --format markdown`."
    yield Finding(message, place, help)


def _weakest_class(case: Case) -> str:
    results = case.predictions()
    weakest = weakest_class(results, results.headline)
    values = (case.value(weakest.but(metric=name)) for name in ("precision", "recall"))
    precision, recall = ("undefined" if value is None else figure(value) for value in values)
    name = results.class_name(str(weakest.label))
    return f"'{name}', with precision {precision} and recall {recall}"


def _gives_each_class(case: Case) -> bool:
    """With two classes, the positive one's figures tell the other's."""
    named = [verdict for verdict in case.reported if verdict.claim.reading.label]
    if any(task.has_positive_class for task in case.possible_tasks):
        named += [
            verdict for verdict in case.reported if verdict.reading.variant in (None, "binary")
        ]
    elif len({verdict.claim.reading.label for verdict in named}) < 2:
        return False
    metrics = {verdict.reading.metric for verdict in named}
    return "recall" in metrics and not metrics.isdisjoint(("precision", "specificity"))


def incomplete_regression_metrics(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task(has_unit=True)
    given = case.giving(*metrics_with(unit_power=1), *metrics_with(unit_power=2), "r2")
    if not given:
        return
    case.require_own_protocol()
    lacking = []
    if case.lacks("mae"):
        lacking.append(Reading("mae"))
    if case.lacks("rmse", "mse"):
        lacking.append(Reading("rmse"))
    if lacking:
        name = metric_of(given[0].reading).title
        message = f"{name} is reported without {listed(map(case.title, lacking))}"
        yield about(given[0], message, add(case, *lacking))


def missing_ranking_metric(case: Case) -> Iterator[Finding]:
    capacity = case.declared().review_capacity
    if capacity is None and not (case.task and case.task.has_queries):
        raise DoesNotApply("no `review_capacity` or ranking task is declared")
    place = case.place_of_results()
    if case.lacks(*metrics_with(is_at_k=True)):
        why = f"only {capacity:,} cases can be reviewed" if capacity else "this is a ranking task"
        k = capacity or _USUAL_K
        at_k = [Reading(metric).with_params(k=k) for metric in ("precision_at_k", "recall_at_k")]
        yield Finding(f"{why}, and no report gives a metric at k", place, add(case, *at_k))


def incomplete_detection_metrics(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    case.require_task(has_boxes=True)
    values = case.giving("map")
    if not all(value.claim.reading.param("iou") or value.is_accepted for value in values):
        raise NotChecked("an mAP does not say its IoU")
    given = [verdict for verdict in values if verdict.reading.param("iou") in (0.5, ALL_IOUS)]
    if len({verdict.reading.param("iou") for verdict in given}) == 1:
        has_loose = given[0].reading.param("iou") == 0.5
        other = Reading("map").with_params(iou=ALL_IOUS if has_loose else 0.5)
        message = f"{case.title(given[0].reading)} is reported without {case.title(other)}"
        yield about(given[0], message, add(case, other))
