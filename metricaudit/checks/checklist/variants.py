"""Whether each metric's name says which of its variants is meant."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks import from_report
from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.claims import doubts
from metricaudit.claims.doubts import Grade
from metricaudit.core.phrasing import listed
from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.metrics.registry import METRICS, metrics_with
from metricaudit.tasks.task import Task
from metricaudit.verify.verdicts import Verdict

RATES = metrics_with(is_often_averaged=True, is_f_score=False)  # precision and recall
_WITH_VARIANTS = (*metrics_with(is_f_score=True), "roc_auc", "pr_auc", "map")


def unnamed_variant(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    reported, unsure = set(case.reported), None
    # The finding stands at a number that has the name beside it.
    for verdict in sorted(case.verdicts, key=lambda verdict: "tight" not in verdict.claim.cues):
        choices = _open_variants(case, verdict) if verdict in reported else None
        if choices is None:
            continue
        claim, metric = verdict.claim, verdict.claim.reading.metric
        if metric in ("f1", *RATES) and _may_name_a_class(verdict):
            unsure = unsure or claim
            continue
        name = "AUC" if "bare" in claim.cues else METRICS[metric].title
        name = claim.name.words if claim.name else name
        help = f"Say whether it is {choices}."
        if fits := [case.title(reading) for reading in verdict.fits]:
            help = f"{claim.number.text} matches the {listed(fits, 'and the')}: name it."
        message = f"`{name}` does not say which variant it is"
        yield about(verdict, message, help, cause=metric, rests_on_words=metric not in RATES)
    if unsure:
        raise NotChecked(f"the words at {unsure.location} may name a class")
    if not case.giving(*_WITH_VARIANTS) and not any(
        _is_averaged_rate(case, one) for one in reported
    ):
        raise DoesNotApply("no F1, AUC or mAP is reported")


def _may_name_a_class(verdict: Verdict) -> bool:
    claim = verdict.claim
    if not verdict.fits:
        return claim.doubt.grade > Grade.FIRM
    has_words = claim.doubt.id == doubts.QUALIFIER.id or "some_class" in claim.cues
    return has_words and all(fit.label for fit in verdict.fits)


def _open_variants(case: Case, verdict: Verdict) -> str | None:
    """The choices that a claim's words leave open, if they leave any."""
    claim, stated = verdict.claim, verdict.claim.reading
    # A column headed only by an evaluation's name holds that evaluation's primary metric.
    if (claim.spot and claim.name is None and stated.evaluation) or "in_words" in claim.cues:
        return None
    if stated.metric == "map":
        return "mAP@0.5 or mAP@0.5:0.95" if _lacks_iou(case, verdict) else None
    if "bare" in claim.cues:
        return None if _is_clearly_roc_auc(case, verdict) else "ROC-AUC or PR-AUC"
    # A range of F1s runs over classes or models.
    if _names_its_variant(verdict) or "range" in claim.cues or (case.task and case.task.has_boxes):
        return None
    if case.task and _has_one_usual_average(case.task, verdict):
        return None
    if stated.metric != "f1" and not _is_averaged_rate(case, verdict):
        return None
    defined = {reading.variant for reading in _definitions(case, verdict)}
    if defined and (not verdict.fits or defined & {reading.variant for reading in verdict.fits}):
        return None
    return "macro, weighted, micro or of one class"


def _lacks_iou(case: Case, verdict: Verdict) -> bool:
    readings = (verdict.claim.reading, *_definitions(case, verdict))
    if any(reading.param("iou") or reading.param("area") for reading in readings):
        return False
    if case.results and not case.results.traits.has_boxes:
        return False
    is_of_boxes = bool(case.results) or from_report.speaks_of_boxes(case.statements)
    return is_of_boxes and not case.states("iou_stated")


def _has_one_usual_average(task: Task, verdict: Verdict) -> bool:
    """The F1 of a text has no classes, and that of entities is micro unless it says otherwise."""
    is_usual = not verdict.fits or any(fit.variant in task.averages[:1] for fit in verdict.fits)
    return not task.averages or (task.has_spans and is_usual)


def _names_its_variant(verdict: Verdict) -> bool:
    """An average taken from earlier text does not count if the value matches another one."""
    stated = verdict.claim.reading
    if stated.variant in AVERAGES and verdict.fits and not stated.label:
        return any(reading.variant == stated.variant for reading in verdict.fits)
    return bool(stated.variant or stated.label)


def _definitions(case: Case, verdict: Verdict) -> list[Reading]:
    """The variants that the report names anywhere: an abstract comes before the method."""
    metric, document = verdict.claim.reading.metric, verdict.claim.position.document
    if document is None:
        return [case.primary] if case.primary and case.primary.metric == metric else []
    return [
        definition.reading
        for definition in case.statements.definitions
        if definition.reading.metric == metric and definition.position.document is document
    ]


def _is_clearly_roc_auc(case: Case, verdict: Verdict) -> bool:
    document = verdict.claim.position.document
    return verdict.reading.metric == "roc_auc" and any(
        fact.position.document is document for fact in case.statements.stating("roc")
    )


def _is_averaged_rate(case: Case, verdict: Verdict) -> bool:
    """A binary task's bare precision or recall is the positive class's, and needs no more."""
    if verdict.claim.reading.metric not in RATES:
        return False
    if verdict.fits:
        return all(reading.variant in AVERAGES for reading in verdict.fits)
    return case.results is not None and case.results.traits.has_many_classes
