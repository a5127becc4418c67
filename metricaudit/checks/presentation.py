"""Rules on what a reader needs beside the numbers."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding
from metricaudit.claims.statements import Position
from metricaudit.core.phrasing import listed, plural
from metricaudit.metrics.registry import plain_title

_CLASS_COUNTS = ("support", "share", "confusion", "tn")


def missing_test_setup(case: Case) -> Iterator[Finding]:
    place, lacks, help = case.report(), [], "Add a sentence on the set-up."
    case.require_own_protocol()
    has_counts = case.counts("examples", "support", "confusion", "tn")
    if not (has_counts or case.states("test_size") or case.states("pictured_matrix")):
        lacks.append("how large the test set is")
        help += f" The predictions have {plural(*case.size())}." if case.held else ""
    if not (case.states("split_method") or case.states("named_benchmark")):
        lacks.append("how the data was split")
    if lacks:
        yield Finding(f"no report says {listed(lacks, 'or')}", place, help)


def missing_confusion_matrix(case: Case) -> Iterator[Finding]:
    place = case.report()
    case.require_task(is_single_label=True)
    if not case.states("confusion_matrix") and not case.counts("confusion", "tp", "fp", "fn"):
        help = "Add one." + _writeup(case, "prints it")
        yield Finding("no report shows a confusion matrix", place, help)


def unexplained_choice(case: Case) -> Iterator[Finding]:
    place = case.report()
    if not case.states("metric_reason") and not case.has_fired("missing-primary-metric"):
        names = listed(plain_title(verdict.reading) for verdict in case.reported)
        name = case.title(case.primary) if case.primary else names or "its metric"
        reason = case.evaluation and case.evaluation.primary and case.evaluation.primary.reason
        help = f"Give the manifest's reason: {reason}" if reason else "Add a sentence of reasons."
        yield Finding(f"the report does not say why it uses {name}", place, help)
    if case.task and case.task.has_threshold and case.states("threshold"):
        yield from _unexplained_threshold(case)


def _unexplained_threshold(case: Case) -> Iterator[Finding]:
    fact = case.statements.stating("threshold")[0]
    cut = _threshold(case)
    if cut not in (None, 0.5) and not case.states("threshold_reason"):
        message = f"the report does not say why the threshold is {cut:g}"
        help = "Say how it was chosen, and on which data."
        yield Finding(message, fact.location, help, position=fact.position)
    if _is_setup_in_other_sections(case):
        message = (
            "the threshold and the class distribution are not in the same section as the results"
        )
        help = "Repeat them beside the results, for instance in a caption."
        yield Finding(message, fact.location, help)


def _threshold(case: Case) -> float | None:
    if case.held and case.evaluation:
        return case.held.threshold(case.held.headline)
    stated = {verdict.claim.reading.threshold for verdict in case.reported} - {None}
    return stated.pop() if len(stated) == 1 else None


def _is_setup_in_other_sections(case: Case) -> bool:
    facts = [*case.statements.stating("threshold"), *case.statements.stating("class_distribution")]
    counts = [verdict.claim for verdict in case.counts(*_CLASS_COUNTS)]
    setup = _sections([fact.position for fact in facts] + [count.position for count in counts])
    results = _sections([verdict.claim.position for verdict in case.reported])
    has_both = counts or case.states("class_distribution")
    return bool(has_both and results) and results.isdisjoint(setup)


def _sections(positions: list[Position]) -> set[object]:
    return {(position.document, position.section) for position in positions}


def missing_error_analysis(case: Case) -> Iterator[Finding]:
    place = case.report()
    # "We use F1 because misses cost more" names errors, and says nothing of the model's.
    reasons = _sentences(case, "primary_metric") & _sentences(case, "metric_reason")
    if _sentences(case, "error_analysis") <= reasons:
        help = "Describe the worst mistakes." + _writeup(case, "lists them")
        yield Finding("no passage discusses the model's errors", place, help)


def _sentences(case: Case, name: str) -> set[object]:
    """Those that state a fact. In Word and PDF, a place alone does not tell sentences apart."""
    return {(fact.position, fact.location, fact.metrics) for fact in case.statements.stating(name)}


def _writeup(case: Case, does: str) -> str:
    """The command needs a manifest and predictions."""
    return f" `metricaudit writeup` {does}." if case.held and case.evaluation else ""


RULES = (missing_test_setup, missing_confusion_matrix, unexplained_choice, missing_error_analysis)
