"""Rules on what a reader needs beside the numbers."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding
from metricaudit.core.phrasing import listed
from metricaudit.metrics.registry import SINGLE_LABEL


def missing_test_setup(case: Case) -> Iterator[Finding]:
    place = case.report()
    has_size = case.states("test_size") or case.counts("examples", "support", "confusion", "tn")
    lacks = ["how large the test set is"] * (not has_size) + ["how the data was split"] * (
        not case.states("split_method")
    )
    if lacks:
        known = (
            f" The predictions have {case.headline().data.size:,} examples."
            if case.held and not has_size
            else ""
        )
        yield Finding(
            f"no report says {listed(lacks, 'or')}", place, f"Add a sentence on the set-up.{known}"
        )


def missing_confusion_matrix(case: Case) -> Iterator[Finding]:
    place = case.report()
    case.require_task(*SINGLE_LABEL)
    if not case.states("confusion_matrix") and not case.counts("confusion", "tp", "fp", "fn"):
        yield Finding(
            "no report shows a confusion matrix",
            place,
            "`metricaudit writeup` prints one to paste.",
        )


def unexplained_choice(case: Case) -> Iterator[Finding]:
    place, statements = case.report(), case.statements
    if not case.states("metric_reason") and not case.has_fired("missing-primary-metric"):
        name = case.title(case.primary) if case.primary else "its metric"
        reason = case.evaluation and case.evaluation.primary and case.evaluation.primary.reason
        yield Finding(
            f"the report does not say why it uses {name}",
            place,
            f"Give the manifest's reason: {reason}" if reason else "Add a sentence of reasons.",
        )
    cut = case.held.threshold(case.held.headline) if case.held else None
    if cut not in (None, 0.5) and case.states("threshold") and not case.states("threshold_reason"):
        fact = statements.stating("threshold")[0]
        yield Finding(
            f"the report does not say why the threshold is {cut:g}",
            fact.location,
            "Say how it was chosen, and on which data.",
            position=fact.position,
        )

    def sections(name: str) -> set[tuple[object, int]]:
        return {
            (fact.position.document, fact.position.section) for fact in statements.stating(name)
        }

    results = {(v.claim.position.document, v.claim.position.section) for v in case.reported}
    setup = [sections("threshold"), sections("class_distribution")]
    if results and all(own and own.isdisjoint(results) for own in setup):
        message = (
            "the threshold and the class distribution stand only in other sections than the results"
        )
        yield Finding(message, place, "Repeat them beside the results, for instance in a caption.")


def missing_error_analysis(case: Case) -> Iterator[Finding]:
    place = case.report()
    if not case.states("error_analysis"):
        yield Finding(
            "no passage discusses the model's errors",
            place,
            "Describe the worst mistakes. `metricaudit writeup` lists them.",
        )


RULES = (missing_test_setup, missing_confusion_matrix, unexplained_choice, missing_error_analysis)
