"""Numbers that differ from the logs."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.numbers.remedies import ignoring
from metricaudit.claims import doubts
from metricaudit.verify.describe import describe
from metricaudit.verify.passages.index import section_of
from metricaudit.verify.verdicts import Verdict


def differs_from_log(case: Case) -> Iterator[Finding]:
    for verdict in case.verdicts:
        if verdict.logged and verdict.doubt == doubts.DIFFERS_FROM_LOG:
            logged, number = verdict.logged, verdict.claim.number
            yield about(
                verdict,
                f"{_name(verdict)} is {number.text} here, but {logged.shown(number)} in "
                f"{logged.path} ({logged.key})",
                f"Update the one that is out of date. {ignoring('differs-from-log', verdict)}",
                cause=_passage(verdict),
                rests_on_words=True,
            )
    if case.held and not case.held.evaluation.logs:
        raise DoesNotApply("there are predictions, and no logs")
    if not any(verdict.logged for verdict in case.verdicts):
        raise NotChecked("no claim was found in a log")


def validation_figures(case: Case) -> Iterator[Finding]:
    for verdict in case.verdicts:
        if verdict.logged and verdict.doubt == doubts.VALIDATION_FIGURE:
            yield about(
                verdict,
                f"{verdict.claim.number.text} is given as a test result, but is a validation "
                f"figure in {verdict.logged.path} ({verdict.logged.key})",
                "Give the test value, or say that this is the validation one.",
                cause="validation",
            )


def _passage(verdict: Verdict) -> Hashable:
    return verdict.claim.position.document, section_of(verdict.claim)


def _name(verdict: Verdict) -> str:
    """Without the model, which the log's key shows, and which a title may have only suggested."""
    return describe(replace(verdict, reading=verdict.reading.but(model=None), evidence=None))
