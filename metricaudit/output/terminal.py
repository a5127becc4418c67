"""An audit as text for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from typer import style

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import SEVERITIES, Finding, RuleStatus
from metricaudit.checks.pages import page
from metricaudit.core.errors import Problem
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import plural
from metricaudit.documents.model import texts_of
from metricaudit.documents.text import LINE_BREAK
from metricaudit.output.escaping import for_terminal
from metricaudit.output.result import summary_of
from metricaudit.output.tables.grid import screen_width
from metricaudit.verify.describe import describe
from metricaudit.verify.verdicts import Verdict

VERDICT_WORDS = {
    "verified": "verified",
    "close": "close",
    "logged": "logged",
    "mismatch": "wrong",
    "impossible": "impossible",
    "unchecked": "unchecked",
}

_KINDS = (*SEVERITIES, "waived")
_COLOURS = dict(zip(_KINDS, ("red", "yellow", "cyan", "green"), strict=True))
_BEFORE, _MARKED, _AFTER = 60, 70, 40  # characters of an excerpt
_MOST_RELATED, _MOST_VALUES = 4, 12


def audit_lines(audits: Sequence[Audit], verbose: bool) -> Iterator[str]:
    if notices := [notice for audit in audits for notice in audit.notices]:
        yield from (f"{style('info', bold=True)}: {for_terminal(notice)}" for notice in notices)
        yield ""
    findings = [(finding, audit) for audit in audits for finding in audit.diagnosed]
    for finding, audit in sorted(findings, key=lambda pair: _KINDS.index(_kind(pair[0]))):
        if verbose or _kind(finding) in ("error", "warning"):
            yield from _finding(finding, audit, verbose)
            yield ""
    if verbose:
        for audit in audits:
            for lines in filter(None, (_claims(audit.verdicts), _statuses(audit.statuses))):
                yield from map(for_terminal, [*lines, ""])
    yield from _summary(audits, verbose)


def finding_lines(findings: Sequence[Finding], audit: Audit) -> Iterator[str]:
    for finding in findings:
        yield from (*_finding(finding, audit, verbose=False), "")


def problem_lines(problems: Sequence[Problem]) -> Iterator[str]:
    for problem in problems:
        yield f"{style('error', fg='red', bold=True)}: {for_terminal(problem.message)}"
        if problem.location:
            yield f"  --> {for_terminal(str(problem.location))}"
        if problem.help:
            yield f"   = help: {for_terminal(problem.help)}"


def claims_sentence(audits: Sequence[Audit]) -> str:
    counts = summary_of(audits).claims
    parts = ", ".join(
        f"{counts[name]:,} {word}" for name, word in VERDICT_WORDS.items() if counts[name]
    )
    return f"{plural(sum(counts.values()), 'claim')}: {parts}." if parts else "No claims found."


def _checklist_sentence(statuses: Sequence[RuleStatus]) -> str:
    counts = Counter(rule.status for rule in statuses if page(rule.rule).family == "checklist")
    if counts["off"] == counts.total():
        return "Checklist: off."
    declared = f" ({counts['declared']} declared)" if counts["declared"] else ""
    others = "".join(
        f", {counts[status]} {status.replace('-', ' ')}"
        for status in ("failed", "not-checked", "off")
        if counts[status]
    )
    passed = counts["passed"] + counts["declared"]
    return f"Checklist: {passed} of {counts.total()} passed{declared}{others}."


def _kind(finding: Finding) -> str:
    return "waived" if finding.waived else finding.severity


def _finding(finding: Finding, audit: Audit, verbose: bool) -> Iterator[str]:
    colour, place = _COLOURS[_kind(finding)], finding.location
    heading = style(f"{_kind(finding)}[{finding.rule}]", fg=colour, bold=True)
    yield heading + style(f": {for_terminal(finding.message)}", bold=True)
    number = str(place.line) if place.line and place.cell is None else ""
    gutter = " " * max(len(number), 2)
    yield f"{gutter}--> {for_terminal(str(place))}"
    if excerpt := _excerpt(finding, audit):
        before, marked, after = _trimmed(*excerpt)
        pointer = (
            f"{'^' * max(screen_width(marked), 1)} {for_terminal(finding.label or '')}".rstrip()
        )
        yield f"{gutter} |"
        yield f"{number:>{len(gutter)}} | {before}{marked}{after}".rstrip()
        yield f"{gutter} | {' ' * screen_width(before)}{style(pointer, fg=colour)}"
    yield from (f"{gutter} = {for_terminal(note)}" for note in _notes(finding, verbose))


def _notes(finding: Finding, verbose: bool) -> Iterator[str]:
    notes = dict(finding.notes)
    yield from (f"{name}: {text}" for name, text in finding.notes)
    also, most = ("", _MOST_VALUES) if finding.diagnosis else ("also ", _MOST_RELATED)
    others = dict.fromkeys(
        f"{also}{place}" if text == finding.message else f"{also}{place}: {text}"
        for place, text in finding.related
    )
    most = len(others) if verbose or len(others) == most + 1 else most
    yield from list(others)[:most]
    if len(others) > most:
        yield f"and {len(others) - most:,} more places"
    if finding.waived:
        yield f"waived: {finding.waived}"
    # A cause or a call to run says what to do better than the general advice.
    elif finding.help and (
        "not sure" in notes or notes.keys().isdisjoint({"likely cause", "reproduce"})
    ):
        yield f"help: {finding.help}"


def _excerpt(finding: Finding, audit: Audit) -> tuple[str, str, str] | None:
    """The text before, at and after a finding's place."""
    place = finding.location
    spot = finding.verdicts[0].claim.spot if finding.verdicts else None
    if spot:
        content = spot.text.spot(spot.start)[0].content
        if content is None:  # a format with no lines of its own, such as Word or PDF
            value = spot.text.value
            return value[: spot.start], value[spot.start : spot.end], value[spot.end :]
    else:
        content = _content(finding, audit)
    if content is None or not place.line or not place.column:
        return None
    line = "".join(LINE_BREAK.split(content, place.line)[place.line - 1 : place.line])
    end = place.end_column - 1 if place.end_line == place.line and place.end_column else len(line)
    return line[: place.column - 1], line[place.column - 1 : end], line[end:]


def _content(finding: Finding, audit: Audit) -> str | None:
    """The text whose lines the finding's place counts."""
    place, position = finding.location, finding.position
    if audit.manifest and place.path == audit.manifest.source.name:
        return audit.manifest.text
    if position is None or position.document is None:
        return None
    texts = texts_of(position.document.blocks[position.block])
    origins = (run.origin for text in texts for run in text.runs)
    return next((origin.content for origin in origins if origin.path == place.path), None)


def _trimmed(before: str, marked: str, after: str) -> Iterator[str]:
    marked, after = marked[:_MARKED], marked[_MARKED:] + after
    before = f"...{before[-_BEFORE:]}" if len(before) > _BEFORE + 3 else before
    after = f"{after[:_AFTER]}..." if len(after) > _AFTER + 3 else after
    return map(for_terminal, (before, marked, after))


def _claims(verdicts: Sequence[Verdict]) -> list[str]:
    rows = [
        (str(verdict.claim.location), verdict.claim.number.text, verdict.status)
        for verdict in verdicts
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row, verdict in zip(rows, verdicts, strict=True):
        line = "  ".join([*map(str.ljust, row, widths), describe(verdict)])
        if verdict.recomputed is not None:
            line += f" = {verdict.shown(0 if verdict.claim.kind == 'count' else 2)}"
        if logged := verdict.logged:
            line += (
                f" = {verdict.claim.number.like(logged.value, 2)} in {logged.path}, {logged.key}"
            )
        line += f", {verdict.basis}" if verdict.basis else ""
        lines.append(f"{line} ({verdict.reason})" if verdict.reason else line)
    return lines


def _statuses(statuses: Sequence[RuleStatus]) -> list[str]:
    """Rules that have one status for one reason share a line."""
    not_run = [rule for rule in statuses if rule.status not in ("passed", "failed")]
    not_run.sort(key=lambda rule: rule.status)
    lines = []
    alike = grouped(not_run, lambda rule: (rule.status, rule.evaluation, rule.reason))
    for (status, evaluation, reason), rules in alike.items():
        where = f" on {evaluation}" if evaluation else ""
        lines.append(f"{status:<12} {', '.join(rule.rule for rule in rules)}{where}: {reason}")
    return lines


def _summary(audits: Sequence[Audit], verbose: bool) -> Iterator[str]:
    statuses = [status for audit in audits for status in audit.statuses]
    yield style(f"{claims_sentence(audits)} {_checklist_sentence(statuses)}", bold=True)
    summary = summary_of(audits, as_shown=True)
    waived = sum(bool(finding.waived) for audit in audits for finding in audit.findings)
    skipped = {rule.rule for rule in statuses if rule.status == "not-checked"}
    counts = [plural(count, name) for name, count in summary.findings.items() if count]
    line = (", ".join(counts) or "No findings") + (f", {waived} waived." if waived else ".")
    if skipped:
        line += f" {plural(len(skipped), 'rule')} not checked."
    is_folded = summary.findings["note"] or waived or skipped or summary.claims["unchecked"]
    yield f"{line} --verbose lists all." if is_folded and not verbose else line
