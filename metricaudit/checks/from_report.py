"""What the words of a report show about its evaluation, with no manifest to say it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from metricaudit.claims.context.other_metrics import QUANTITY
from metricaudit.claims.context.scope import BASELINE
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim, Statements
from metricaudit.core.resources import vocabulary
from metricaudit.documents.model import Document
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.registry import Needs, metric_of
from metricaudit.tasks import task_with, tasks_with
from metricaudit.tasks.task import Task

_MOST_UNKNOWN = 1 / 3  # of a report's results, for it to be judged by the others
_LONG = 80  # blocks
_FEW = 3


def is_understood(reported: Sequence[Claim], statements: Statements) -> bool:
    """Whether the metrics that rules know are those that the report is about."""
    unknown = sum(
        claim.kind == "metric"
        and not metric_of(claim.reading).needs
        and not metric_of(claim.reading).is_objective
        and claim.doubt.grade < Grade.FOREIGN
        and not claim.cues & {"log", QUANTITY}
        for claim in statements.claims
    )
    return unknown <= _MOST_UNKNOWN * (unknown + len(reported))


def is_barely_read(reported: Sequence[Claim], documents: Sequence[Document]) -> bool:
    """In a long text, a few numbers that are all in doubt may well be no results."""
    is_long = sum(len(document.blocks) for document in documents) > _LONG
    is_sure = any("tight" in claim.cues and not claim.doubt.grade for claim in reported)
    return is_long and len(reported) <= _FEW and not is_sure


def possible_tasks(reported: Sequence[Claim], statements: Statements) -> list[Task]:
    """One task, or all those of one label per example, or none if the metrics do not tell."""
    needs = [metric_of(claim.reading).needs for claim in reported]
    if Needs.BOXES in needs:
        return [task_with(has_boxes=True)] if speaks_of_boxes(statements) else []
    if needs.count(Needs.AMOUNTS) * 2 > len(needs):
        return [task_with(has_unit=True)]
    two_classes = task_with(has_positive_class=True)
    if not any(claim.reading.metric in two_classes.metrics for claim in reported):
        return []
    # Answers to questions have an accuracy too.
    if len(statements.stating("open_answers")) > len(statements.stating("classifying")):
        return []
    if len({claim.reading.label for claim in statements.claims} - {None}) > 2:
        return [task_with(picks_top_class=True)]
    if _shows_two_classes(reported, statements):
        return [two_classes]
    return tasks_with(is_single_label=True)


def speaks_of_boxes(statements: Statements) -> bool:
    """Retrieval and tagging have an mAP too, with no IoU."""
    with_iou = sum(claim.reading.param("iou") is not None for claim in statements.claims)
    signs = with_iou + len(statements.stating("boxes"))
    return signs >= max(len(statements.stating("ranked_lists")), 1)


def _shows_two_classes(reported: Sequence[Claim], statements: Statements) -> bool:
    counts = [claim for claim in statements.claims if claim.kind == "count"]
    sizes = supports(claim for claim in counts if claim.reading.metric == "support")
    readings = [claim.reading for claim in reported]
    signs = (
        len(sizes) == 2 or {claim.reading.label for claim in counts} >= {"positive", "negative"},
        any(claim.reading.metric == "tn" for claim in counts),
    )
    has_specificity = any(one.metric == "specificity" and not one.variant for one in readings)
    # A report on two classes may mention many in passing, and the reverse.
    for_two = len(statements.stating("binary")) + 2 * sum(signs) + has_specificity
    return for_two > 2 * len(statements.stating("several_classes"))


def supports(counts: Iterable[Claim]) -> dict[str, float]:
    """The test classes' sizes, if the report gives one size for each of two classes or more."""
    firm = [claim for claim in counts if claim.reading.label and claim.doubt.grade == Grade.FIRM]
    tested = [claim for claim in firm if claim.reading.split in ("test", "held-out")]
    tested = tested or [claim for claim in firm if claim.reading.split is None]
    pairs = {(str(claim.reading.label), float(claim.number.value)) for claim in tested}
    pairs = {(label, size) for label, size in pairs if size > 0}
    sizes = dict(sorted(pairs))
    return sizes if len(sizes) == len(pairs) > 1 else {}


def unread_metrics(statements: Statements) -> set[str]:
    """Metrics that stand beside a number somewhere, and of which no value was read."""
    named = {name.metric for fact in statements.stating("metric_valued") for name in fact.metrics}
    values = [claim for claim in statements.claims if claim.kind == "metric"]
    return named - {reading.metric for claim in values for reading in claim.readings}


def is_of_baseline(claim: Claim) -> bool:
    return claim.reading.model in (BASELINE, *TRIVIAL_BASELINES) or "baseline" in claim.cues


def is_trivial(model: str) -> bool:
    """Whether a model's name says that it is there to be beaten."""
    patterns = vocabulary("columns")["models"]["trivial"]
    return any(re.search(pattern, model, re.IGNORECASE) for pattern in patterns)
