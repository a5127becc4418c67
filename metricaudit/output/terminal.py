"""An audit as text for a terminal."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from typer import style

from metricaudit.checks.audited import Audit
from metricaudit.checks.findings import Finding, RuleStatus
from metricaudit.checks.pages import page
from metricaudit.core.errors import Problem
from metricaudit.core.phrasing import plural
from metricaudit.documents.model import texts_of
from metricaudit.documents.text import LINE_BREAK
from metricaudit.output.escaping import for_terminal
from metricaudit.output.result import summary_of
from metricaudit.verify.describe import describe
from metricaudit.verify.verdicts import Verdict

VERDICT_WORDS = {
    "verified": "verified",
    "close": "close",
    "mismatch": "wrong",
    "impossible": "impossible",
    "unchecked": "unchecked",
}

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan", "waived": "green"}
_BEFORE, _AFTER = 70, 30
_MOST_RELATED = 4


def audit_lines(audits: Sequence[Audit], verbose: bool) -> Iterator[str]:
    for audit in audits:
        yield from (
            f"{style('info', bold=True)}: {for_terminal(notice)}" for notice in audit.notices
        )
        yield from [""] * bool(audit.notices)
    findings = sorted(
        ((own, audit) for audit in audits for own in audit.findings),
        key=lambda pair: list(_COLOURS).index(pair[0].severity),
    )
    for finding, audit in findings:
        if verbose or (finding.severity != "note" and not finding.waived):
            yield from _finding(finding, audit, verbose)
            yield ""
    for audit in audits if verbose else ():
        yield from _claims(audit.verdicts)
        yield from _statuses(audit.statuses)
    yield from _summary(audits, verbose)


def problem_lines(problems: Sequence[Problem]) -> Iterator[str]:
    for problem in problems:
        yield f"{style('error', fg='red', bold=True)}: {for_terminal(problem.message)}"
        yield from [f"  --> {for_terminal(str(problem.location))}"] * bool(problem.location)
        yield from [f"   = help: {for_terminal(problem.help or '')}"] * bool(problem.help)


def claims_sentence(audits: Sequence[Audit]) -> str:
    counts = summary_of(audits).claims
    parts = ", ".join(f"{count:,} {VERDICT_WORDS[name]}" for name, count in counts.items() if count)
    return f"{plural(sum(counts.values()), 'claim')}: {parts}." if parts else "No claims found."


def checklist_sentence(statuses: Sequence[RuleStatus]) -> str:
    counts = Counter(own.status for own in statuses if page(own.rule).family == "checklist")
    declared = f" ({counts['declared']} declared)" * bool(counts["declared"])
    others = "".join(
        f", {counts[status]} {status.replace('-', ' ')}"
        for status in ("failed", "not-checked", "off")
        if counts[status]
    )
    return (
        f"Checklist: {counts['passed'] + counts['declared']} of {counts.total()} "
        f"passed{declared}{others}."
    )


def _finding(finding: Finding, audit: Audit, verbose: bool) -> Iterator[str]:
    kind = "waived" if finding.waived else finding.severity
    yield style(f"{kind}[{finding.rule}]", fg=_COLOURS[kind], bold=True) + style(
        f": {for_terminal(finding.message)}", bold=True
    )
    number = str(finding.location.line or "") if finding.location.cell is None else ""
    gutter = " " * max(len(number), 2)
    yield f"{gutter}--> {for_terminal(str(finding.location))}"
    if excerpt := _excerpt(finding, audit):
        before, marked, after = map(for_terminal, excerpt)
        before = "..." + before[-_BEFORE:] if len(before) > _BEFORE + 3 else before
        after = after[:_AFTER] + "..." if len(after) > _AFTER + 3 else after
        carets = style(
            "^" * max(_width(marked), 1) + f" {for_terminal(finding.label or '')}".rstrip(),
            fg=_COLOURS[kind],
        )
        yield from (
            f"{gutter} |",
            f"{number:>{len(gutter)}} | {before}{marked}{after}".rstrip(),
            f"{gutter} | {' ' * _width(before)}{carets}",
        )
    related = finding.related if verbose else finding.related[:_MOST_RELATED]
    notes = [
        *finding.notes,
        *((f"also {place}", "" if text == finding.message else text) for place, text in related),
    ]
    notes += [("and", f"{len(finding.related) - len(related)} more places")] * (
        len(related) < len(finding.related)
    )
    notes += [("waived", finding.waived)] if finding.waived else []
    has_advice = finding.help and not any(
        name in ("likely cause", "reproduce") for name, _ in finding.notes
    )
    for name, text in [*notes, *[("help", str(finding.help))] * bool(has_advice)]:
        yield f"{gutter} = " + for_terminal(f"{name}: {text}" if text else name)


def _excerpt(finding: Finding, audit: Audit) -> tuple[str, str, str] | None:
    """The text before, at and after a finding's place."""
    place, spot = finding.location, finding.verdicts[0].claim.spot if finding.verdicts else None
    content = spot.text.spot(spot.start)[0].content if spot else None
    if spot and content is None:
        value = spot.text.value
        return value[: spot.start], value[spot.start : spot.end], value[spot.end :]
    if content is None and audit.manifest and place.path == audit.manifest.source.name:
        content = audit.manifest.text
    elif content is None and finding.position and (document := finding.position.document):
        origins = (
            run.origin
            for text in texts_of(document.blocks[finding.position.block])
            for run in text.runs
        )
        content = next((own.content for own in origins if own.path == place.path), None)
    if content is None or not place.line or not place.column:
        return None
    line = LINE_BREAK.split(content, place.line)[place.line - 1]
    start = place.column - 1
    end = place.end_column - 1 if place.end_line == place.line and place.end_column else len(line)
    return line[:start], line[start : min(end, start + _BEFORE)], line[min(end, start + _BEFORE) :]


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _claims(verdicts: Sequence[Verdict]) -> Iterator[str]:
    rows = [(str(own.claim.location), own.claim.number.text, own.status) for own in verdicts]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row, verdict in zip(rows, verdicts, strict=True):
        value = (
            f" = {verdict.shown(2 * (verdict.claim.kind != 'count'))}"
            if verdict.recomputed is not None
            else ""
        )
        cells = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        yield for_terminal(
            f"{cells}  {describe(verdict)}{value}" + f" ({verdict.reason})" * bool(verdict.reason)
        )
    yield from [""] * bool(verdicts)


def _statuses(statuses: Sequence[RuleStatus]) -> Iterator[str]:
    for own in statuses:
        if own.status not in ("passed", "failed"):
            yield for_terminal(
                f"{own.status:<12} {own.rule}"
                + f" on {own.evaluation}" * bool(own.evaluation)
                + f": {own.reason}"
            )
    yield ""


def _summary(audits: Sequence[Audit], verbose: bool) -> Iterator[str]:
    statuses = [status for audit in audits for status in audit.statuses]
    yield style(f"{claims_sentence(audits)} {checklist_sentence(statuses)}", bold=True)
    counts = summary_of(audits).findings
    waived = sum(bool(own.waived) for audit in audits for own in audit.findings)
    skipped = {own.rule for own in statuses if own.status == "not-checked"}
    parts = [plural(count, name) for name, count in counts.items() if count] or ["No findings"]
    parts += [f"{waived} waived"] * bool(waived)
    is_folded = not verbose and (
        counts["note"] or waived or skipped or summary_of(audits).claims["unchecked"]
    )
    yield (
        f"{', '.join(parts)}."
        + f" {plural(len(skipped), 'rule')} not checked." * bool(skipped)
        + " --verbose lists all." * bool(is_folded)
    )
