"""Rules that turn verdicts into findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding, NotChecked, Related, about
from metricaudit.core.phrasing import plural, shortened
from metricaudit.metrics.reproduce import reproducing_call
from metricaudit.verify.describe import describe
from metricaudit.verify.twins import contradictions
from metricaudit.verify.verdicts import Verdict

# Two digits match by chance, so a cause joins findings only when it explains this many.
_SHARED_CAUSE = 3


def wrong_number(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    named = {
        v
        for f in case.findings
        if f.rule == "not-test-set" and f.severity == "error" and not f.waived
        for v in f.verdicts
    }
    wrong = [
        v for v in _mismatches(case, "metric", "spread", "interval", "p_value") if v not in named
    ]
    shared = Counter(map(_cause_key, wrong))
    for verdict in wrong:
        key = _cause_key(verdict)
        yield _mismatch(verdict, key if key and shared[key] >= _SHARED_CAUSE else verdict.claim.of)


def wrong_count(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in _mismatches(case, "count"):
        yield _mismatch(
            verdict, verdict.claim.group if verdict.reading.metric == "confusion" else None
        )


def wrong_difference(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in _mismatches(case, "difference"):
        own, other = (
            case.value(verdict.reading.but(model=model, threshold=None)) or 0
            for model in (verdict.reading.model, verdict.against)
        )
        relative = f", or {abs(own - other) / abs(other):.1%} relative" if other else ""
        message = (
            f"{describe(verdict)} is {abs(own - other):.4g}{relative}, not "
            f"{verdict.claim.number.text}"
        )
        yield about(
            verdict,
            message,
            "Correct it, and say whether it is in points or relative.",
            label=f"{own:.4g} against {other:.4g}",
        )


def impossible_number(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    for verdict in case.verdicts:
        if verdict.status == "impossible":
            related = tuple(
                Related(own.location, f"{own.number.text} is given with it")
                for own in verdict.related[:8]
            )
            message = f"{describe(verdict)} cannot be {verdict.claim.number.text}: {verdict.reason}"
            help = "Recompute it." + " If these are means over folds or runs, say so." * bool(
                related
            )
            yield about(verdict, message, help, related=related)


def contradictory_numbers(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    for first, second in contradictions(case.verdicts):
        first, second = (second, first) if second.is_accepted else (first, second)
        message = (
            f"{describe(second)} is {second.claim.number.text} here, but "
            f"{first.claim.number.text} at {first.claim.location}"
        )
        related = (Related(first.claim.location, f"here it is {first.claim.number.text}"),)
        yield about(
            second, message, "Update the old one, or name what sets them apart.", related=related
        )


def doubtful_number(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in case.verdicts:
        if verdict.is_doubtful:
            message = (
                f"{verdict.claim.number.text} may be wrong: {describe(verdict)} is "
                f"{verdict.shown()}"
            )
            help = "Correct it, or name its model and split."
            notes = (("not sure", str(verdict.reason)), *_explanation(verdict)[:1])
            yield about(verdict, message, help, notes=notes, cause=verdict.claim.position[:2])


def nothing_checked(case: Case) -> Iterator[Finding]:
    place = case.report() if case.results else None
    for document in case.documents:
        for gap in document.gaps:
            yield Finding(
                gap.reason,
                gap.location,
                "Give this part as text, or check it by hand.",
                cause=(document, gap.reason.split()[-1]),
            )
    if (
        place
        and case.results
        and case.results.sets
        and not any(v.status != "unchecked" and v.claim.kind == "metric" for v in case.shared)
    ):
        reasons = Counter(str(v.reason) for v in case.shared if v.claim.kind == "metric")
        if reasons:
            message = (
                f"none of the {plural(reasons.total(), 'result')} in the reports could be checked"
            )
            yield Finding(
                message,
                place,
                f"Mostly because {reasons.most_common(1)[0][0]}. `--verbose` lists each.",
            )
        else:
            yield Finding(
                "no result was found in the reports",
                place,
                "If they use their own names for metrics, add `metric_aliases`.",
            )


def loose_rounding(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in case.verdicts:
        is_exact = verdict.claim.relation == "=" and verdict.claim.kind in (
            "metric",
            "difference",
            "count",
        )
        if (
            verdict.status == "close"
            and not verdict.causes
            and is_exact
            and "undefined" not in str(verdict.reason)
        ):
            message = (
                f"{describe(verdict)} rounds to {verdict.shown()}, not "
                f"{verdict.claim.number.text}: {verdict.reason}"
            )
            yield about(verdict, message, "Round once, from the exact value.", cause=verdict.reason)


def other_convention(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in case.verdicts:
        if verdict.status == "close" and verdict.causes:
            cause = verdict.causes[0]
            message = (
                f"{verdict.claim.number.text} is {cause.description}; by the usual definition, "
                f"{describe(verdict)} is {verdict.shown()}"
            )
            yield about(
                verdict,
                message,
                "Name the definition in the report, or use the usual one.",
                cause=cause.name,
            )


def unlabelled_spread(case: Case) -> Iterator[Finding]:
    case.report()
    labelled = {fact.position.document for fact in case.statements.stating("spread_named")}
    for verdict in case.verdicts:
        claim = verdict.claim
        if "plus_minus" in claim.cues and claim.position.document not in labelled:
            message = f"± {shortened(claim.number.text)} does not say what kind of spread it is"
            yield about(
                verdict,
                message,
                "Say once whether ± is a standard deviation, a standard error or an interval.",
                cause=claim.position.document,
            )


def _require_comparison(case: Case) -> None:
    if not case.results or not case.results.sets:
        raise NotChecked("there are no predictions")
    case.place_of_results()
    if all(verdict.status == "unchecked" and not verdict.is_doubtful for verdict in case.shared):
        raise NotChecked("no claim could be compared with the predictions")


def _mismatches(case: Case, *kinds: str) -> list[Verdict]:
    return [v for v in case.verdicts if v.status == "mismatch" and v.claim.kind in kinds]


def _cause_key(verdict: Verdict) -> str | None:
    if not verdict.causes:
        return None
    cause = verdict.causes[0]
    is_general = cause.name in ("swapped-arguments", "percent-scale")
    return cause.name if is_general else cause.description


def _mismatch(verdict: Verdict, cause: object) -> Finding:
    claim, results = verdict.claim, verdict.results
    assert results is not None
    stated = {"<": "under ", ">": "over ", "~": "about "}.get(
        claim.relation, ""
    ) + claim.number.text
    is_counted = claim.kind == "count" and not claim.number.percent
    shown = f"{verdict.recomputed:.2g}" if claim.kind == "p_value" else verdict.shown()
    source = results.scored(verdict.reading).data.path
    label = f"{source} gives {shown if is_counted or claim.kind == 'p_value' else verdict.shown(2)}"
    help = (
        "Correct the number. If it is about something else, say so in the text, or pin its reading."
    )
    return about(
        verdict,
        f"{describe(verdict)} is {shown}, not {stated}",
        help,
        label=label,
        notes=_explanation(verdict),
        cause=cause,
    )


def _explanation(verdict: Verdict) -> tuple[tuple[str, str], ...]:
    number = verdict.claim.number
    notes = []
    for index, cause in enumerate(verdict.causes[:2]):
        value = f" ({number.like(cause.value * verdict.scale, 2)})" if cause.reading else ""
        notes.append(
            ("or" if index else "likely cause", f"{number.text} is {cause.description}{value}")
        )
    if (
        verdict.claim.kind == "metric"
        and verdict.results
        and (call := reproducing_call(verdict.results, verdict.reading))
    ):
        notes.append(("reproduce", call + ", as the mean over folds or runs" * _is_mean(verdict)))
    return tuple(notes)


def _is_mean(verdict: Verdict) -> bool:
    results = verdict.results
    return bool(
        results
        and (
            results.each_run(verdict.reading)
            or results.value_or_none(verdict.reading) != verdict.recomputed
        )
    )


RULES = (
    wrong_number,
    impossible_number,
    contradictory_numbers,
    wrong_count,
    wrong_difference,
    doubtful_number,
    nothing_checked,
    loose_rounding,
    other_convention,
    unlabelled_spread,
)
