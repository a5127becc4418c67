"""Faults in the numbers that show with no predictions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding, NotChecked, Related, about
from metricaudit.checks.numbers.within_report import slips_of
from metricaudit.core.phrasing import plural, shortened
from metricaudit.metrics.registry import title
from metricaudit.verify.consistency.contradictions import contradictions
from metricaudit.verify.describe import describe
from metricaudit.verify.verdicts import Verdict

_MOST_RELATED = 8


def impossible_number(case: Case) -> Iterator[Finding]:
    for verdict in case.verdicts:
        if verdict.status == "impossible":
            related = tuple(
                Related(other.location, f"{other.number.text} is given with it")
                for other in verdict.related[:_MOST_RELATED]
            )
            message = f"{describe(verdict)} cannot be {verdict.claim.number.text}: {verdict.reason}"
            means = " If these are means over folds or runs, say so." if related else ""
            help = f"Recompute it.{means}"
            yield about(verdict, message, help, related=related, rests_on_words=True)
        elif verdict.is_suspect:
            yield _questioned(verdict)
        elif verdict.claim.parts and not verdict.was_checked:
            yield _wrong_total(verdict)
    if not case.values:
        case.place_of_results()


def _questioned(verdict: Verdict) -> Finding:
    claim = verdict.claim
    name = title(claim.reading)
    if verdict.related:
        fault = "does not fit the numbers beside it"
        help = "If it is another average than they are, or of another target, say so."
    else:
        fault = "is out of range"
        help = "If it is a change, or on another scale, say so in its label."
    message = f"{name} {claim.number.text} {fault}: {verdict.reason}"
    cause = claim.position.document, claim.reading.metric
    return about(verdict, message, help, cause=cause, at_most="warning", rests_on_words=True)


def _wrong_total(verdict: Verdict) -> Finding:
    """Only a warning, since groups may overlap or go unlisted."""
    parts = verdict.claim.parts
    terms = " + ".join(f"{part:,}" for part in parts)
    terms = terms if len(parts) <= _MOST_RELATED else f"the {len(parts)} counts"
    message = f"the counts do not add up to {verdict.claim.number.text}: {terms} = {sum(parts):,}"
    help = "Correct the counts or their total, or say what makes up the difference."
    return about(verdict, message, help, at_most="warning", rests_on_words=True)


def contradictory_numbers(case: Case) -> Iterator[Finding]:
    help = "Update the old one, or name what sets them apart."
    pairs = list(contradictions(case.verdicts))
    firm = {verdict for pair in pairs for verdict in pair}
    for finding in slips_of(case, "contradiction", help):
        yield finding if firm.isdisjoint(finding.verdicts) else replace(finding, at_most=None)
    if not case.statements.sheets:
        case.place_of_results()
    for first, second in pairs:
        if first.slip or second.slip:
            continue
        kept, odd = (second, first) if second.is_accepted else (first, second)
        here, other = odd.claim.number.text, kept.claim.number.text
        yield about(
            odd,
            f"{describe(odd)} is {here} here, but {other} at {kept.claim.location}",
            help,
            related=(Related(kept.claim.location, f"here it is {other}"),),
            rests_on_words=True,
        )


def nothing_checked(case: Case) -> Iterator[Finding]:
    for document in case.documents:
        for gap in document.gaps:
            # Gaps of one kind end in the same word, whatever file or page they name.
            kind = (document, gap.reason.split()[-1])
            help = "Give this part as text, or check it by hand."
            yield Finding(gap.reason, gap.location, help, cause=kind, rests_on_words=True)
    if not case.documents:
        raise NotChecked("there is no report")
    values, has_predictions = case.values, case.results and case.results.sets
    if any(verdict.was_checked or not has_predictions for verdict in values):
        return
    place = case.report() if values else case.documents[0].source.location
    if values:
        reason = Counter(verdict.doubt.detail or verdict.reason for verdict in values).most_common(
            1
        )[0][0]
        message = f"none of the {plural(len(values), 'result')} in the reports could be checked"
        if len(values) == 1:
            message = "the one result in the reports could not be checked"
        yield Finding(message, place, f"Mostly because {reason}. `--verbose` lists each.")
    else:
        help = "If they have their own names for metrics, list those under `metric_aliases`."
        help = help if case.evaluation else "Give each result as text, beside its metric's name."
        yield Finding("no result was found in the reports", place, help)


def unlabelled_spread(case: Case) -> Iterator[Finding]:
    case.report()
    labelled = {fact.position.document for fact in case.statements.stating("spread_named")}
    for verdict in case.verdicts:
        claim, document = verdict.claim, verdict.claim.position.document
        if "plus_minus" in claim.cues and document not in labelled:
            yield about(
                verdict,
                f"± {shortened(claim.number.text)} does not say what kind of spread it is",
                "Say once whether ± is a standard deviation, a standard error or an interval.",
                cause=document,
                rests_on_words=True,
            )
