"""Numbers that differ from what the predictions give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Diagnosis, Finding, NotChecked, about
from metricaudit.checks.numbers.remedies import remedy
from metricaudit.checks.numbers.within_report import has_differences, slips_of
from metricaudit.checks.settings import is_milder
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import CELLS, SCORING
from metricaudit.evidence.lock.evidence import Locked
from metricaudit.evidence.recomputed.evidence import predictions_of
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.reproduce import reproducing_call
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.verify.comparing.matching import RESAMPLED
from metricaudit.verify.consistency.bounds import centre
from metricaudit.verify.describe import describe
from metricaudit.verify.passages.index import section_of
from metricaudit.verify.verdicts import Verdict

# Two digits match by chance, so a cause joins findings only when it explains this many.
_SHARED_CAUSE = 3
_PLAINLY_OURS = 3  # verified results
_RELATIONS = {"<": "under ", ">": "over ", "~": "about "}
_CORRECT = "Correct the number. If it is about something else, say so in the text."

_SAY_WHICH_DIFFERENCE = "Correct it, and say whether it is in points or relative."


def wrong_number(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    named = {
        verdict
        for finding in case.findings
        if finding.rule == "not-test-set"
        and not (finding.waived or is_milder(finding.severity, case.severity))
        for verdict in finding.verdicts
    }
    kinds = ("metric", "spread", "interval", "p_value")
    wrong = [verdict for verdict in _mismatches(case, *kinds) if verdict not in named]
    shared = Counter(map(_cause_key, wrong))
    for verdict in wrong:
        key = _cause_key(verdict)
        yield _mismatch(verdict, key if key and shared[key] >= _SHARED_CAUSE else verdict.claim.of)


def wrong_count(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in _mismatches(case, "count"):
        is_cell = verdict.reading.metric in (*CELLS, "confusion")
        yield _mismatch(verdict, verdict.claim.group if is_cell else None)


def wrong_difference(case: Case) -> Iterator[Finding]:
    yield from slips_of(case, "difference", _SAY_WHICH_DIFFERENCE)
    if case.held or not has_differences(case):
        _require_comparison(case)
    for verdict in _mismatches(case, "difference"):
        results, reading, stated = (
            predictions_of(verdict.evidence),
            verdict.reading,
            verdict.claim.number,
        )
        if results is None or verdict.against is None or verdict.is_over_evaluations:
            yield _mismatch(verdict, None)
            continue
        ours, other = map(results.value, (reading, rival(results, reading, verdict.against)))
        gap = abs(ours - other)
        is_in_points = stated.percent or "points" in verdict.claim.cues or verdict.scale == 100
        is_share = METRICS[reading.metric].is_share
        forms = [f"{gap * 100:.1f} points" if is_share and is_in_points else figure(gap)]
        if other:
            forms.append(f"or {gap / abs(other):.1%} relative")
        yield about(
            verdict,
            f"{describe(verdict)} is {', '.join(forms)}, not {stated.text}",
            _SAY_WHICH_DIFFERENCE,
            label=f"{figure(ours)} against {figure(other)}",
            diagnosis=_diagnosis(verdict),
        )


def doubtful_number(case: Case) -> Iterator[Finding]:
    causes = _doubtful_causes(case.verdicts)
    named = {
        one for found in case.findings if found.rule == "missing-rows" for one in found.verdicts
    }
    for verdict in case.verdicts:
        if verdict.is_doubtful and verdict not in named:
            number = verdict.claim.number.text
            yield about(
                verdict,
                f"{number} may be wrong: {describe(verdict)} is {_right_value(verdict)}",
                remedy(verdict),
                notes=(("not sure", str(verdict.reason)), *_causes(verdict)[:1]),
                cause=causes[verdict],
            )
    _require_comparison(case)


def loose_rounding(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in case.verdicts:
        claim = verdict.claim
        is_exact = claim.relation == "=" and claim.kind in ("metric", "difference", "count")
        # A 0 that stands for an undefined value is `undefined-metric`'s to name.
        is_rounding = not verdict.causes and "undefined" not in str(verdict.reason)
        if (
            verdict.status == "close"
            and is_exact
            and is_rounding
            and verdict.reason != RESAMPLED.reason
        ):
            message = (
                f"{describe(verdict)} rounds to {verdict.shown()}, not {claim.number.text}: "
                f"{verdict.reason}"
            )
            yield about(verdict, message, "Round once, from the exact value.", cause=verdict.reason)


def other_convention(case: Case) -> Iterator[Finding]:
    _require_comparison(case)
    for verdict in case.verdicts:
        if verdict.is_accepted and verdict.causes and verdict.reading.param(SCORING):
            yield _other_variant(verdict)
        elif verdict.status == "close" and verdict.causes:
            cause = verdict.causes[0]
            message = (
                f"{verdict.claim.number.text} is {cause.description}; by the usual definition, "
                f"{describe(verdict)} is {verdict.shown()}"
            )
            help = "Name the definition in the report, or use the usual one."
            yield about(verdict, message, help, cause=cause.name)


def _other_variant(verdict: Verdict) -> Finding:
    number, evidence = verdict.claim.number, verdict.evidence
    message = f"{number.text} is {describe(verdict)}"
    by_default = verdict.reading.with_params(**{SCORING: None})
    if evidence and (usual := evidence.value_or_none(by_default)) is not None:
        message += f"; scored in the default way it is {number.like(usual * verdict.scale)}"
    help = "Make sure that the report says so, and compares only with results scored alike."
    return about(verdict, message, help, cause=verdict.reading.param(SCORING))


def _doubtful_causes(verdicts: Sequence[Verdict]) -> dict[Verdict, Hashable]:
    """Doubtful numbers make one finding per section, and a repeated one joins its first place.

    In a report that plainly is about the predictions, they are likely of other experiments, and
    make one finding in all.
    """
    values = [verdict for verdict in verdicts if verdict.claim.kind == "metric"]
    verified = Counter(
        verdict.claim.position.document for verdict in values if verdict.status == "verified"
    )
    first_places: dict[Hashable, Hashable] = {}
    causes: dict[Verdict, Hashable] = {}
    for verdict in (verdict for verdict in verdicts if verdict.status == "unchecked"):
        claim, document = verdict.claim, verdict.claim.position.document
        place = first_places.setdefault(
            (document, claim.reading.metric, centre(claim)), section_of(claim)
        )
        causes[verdict] = (
            document if verified[document] >= _PLAINLY_OURS else verdict.other_run or place
        )
    return causes


def _require_comparison(case: Case) -> None:
    is_locked = any(isinstance(verdict.evidence, Locked) for verdict in case.shared)
    if not is_locked and not (case.results and case.results.sets):
        raise NotChecked("there are no predictions")
    case.place_of_results()
    if not any(verdict.was_checked for verdict in case.shared):
        raise NotChecked("no claim could be compared with the predictions")


def _mismatches(case: Case, *kinds: str) -> list[Verdict]:
    return [
        verdict
        for verdict in case.verdicts
        if verdict.status == "mismatch" and verdict.claim.kind in kinds
    ]


def _cause_key(verdict: Verdict) -> str | None:
    if not verdict.causes:
        return None
    cause = verdict.causes[0]
    return cause.name if cause.name == "percent-scale" else cause.description


def _mismatch(verdict: Verdict, cause: Hashable) -> Finding:
    claim = verdict.claim
    if claim.kind == "p_value":
        shown = exact = f"{verdict.recomputed:.2g}"
    else:
        is_whole = claim.kind == "count" and not claim.number.percent
        shown, exact = _right_value(verdict), verdict.shown(0 if is_whole else 2)
    stated = _RELATIONS.get(claim.relation, "") + claim.number.text
    return about(
        verdict,
        f"{describe(verdict)} is {shown}, not {stated}",
        _correction(verdict),
        label=f"{_source(verdict)} gives {exact}",
        notes=(*_causes(verdict), *_reproduction(verdict)),
        cause=cause,
        diagnosis=_diagnosis(verdict),
    )


def _source(verdict: Verdict) -> str:
    assert verdict.evidence is not None
    if verdict.is_over_evaluations:
        return verdict.basis or "the mean over the evaluations"
    path = verdict.evidence.path(verdict.reading)
    return f"{path} ({verdict.basis})" if verdict.basis else path


def _diagnosis(verdict: Verdict) -> Diagnosis | None:
    if (run := verdict.other_run) is None:
        return None
    evidence = f"{run.wrong} of its {run.compared} results differ from the predictions"
    if run.wrong == run.compared:
        evidence = f"none of its {run.compared} results matches the predictions"
    if run.sizes:
        evidence += f"; it counts {run.sizes[0]:,} examples, and they hold {run.sizes[1]:,}"
    help = "Save the predictions of the run that you report, or update the numbers from these ones."
    return Diagnosis(run.place, f"this {run.name} seems to be from another run: {evidence}", help)


def _right_value(verdict: Verdict) -> str:
    """In the claim's digits, but against a claim of 0.5, a value of 0.96 is not given as 1.0."""
    claim = verdict.claim
    number = claim.number
    is_coarse = claim.kind != "count" and not number.percent and abs(number.value) <= 1
    extra_digits = 2 - number.decimals if is_coarse and 0 <= number.decimals < 2 else 0
    return number.unlike((verdict.recomputed or 0) * verdict.scale, extra_digits)


def _correction(verdict: Verdict) -> str:
    stale = next((cause for cause in verdict.causes if cause.name == "stale"), None)
    return f"Update the number: it is likely {stale.description}." if stale else _CORRECT


def _causes(verdict: Verdict) -> list[tuple[str, str]]:
    number = verdict.claim.number
    notes = []
    for name, cause in zip(("likely cause", "or"), verdict.causes, strict=False):
        value = f" ({number.like(cause.value * verdict.scale, 2)})" if cause.reading else ""
        notes.append((name, f"{number.text} is {cause.description}{value}"))
    return notes


def _reproduction(verdict: Verdict) -> Iterator[tuple[str, str]]:
    results, reading = predictions_of(verdict.evidence), verdict.reading
    is_one_value = verdict.claim.kind == "metric" and not verdict.is_over_evaluations
    if is_one_value and results and (call := reproducing_call(results, reading)):
        is_mean = results.each_run(reading) or results.value_or_none(reading) != verdict.recomputed
        yield "reproduce", f"{call}, as the mean over folds or runs" if is_mean else call
