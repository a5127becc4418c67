"""An audit as Markdown, for the page of a GitHub job."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metricaudit.checks.findings import SEVERITIES
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import listed, plural, shortened
from metricaudit.output.escaping import for_markdown
from metricaudit.output.outcome import Outcome
from metricaudit.output.result import summary_of
from metricaudit.output.terminal import claims_sentence

# GitHub drops a summary of over 1 MiB.
_TABLE_BYTES, _LONGEST_CELL = 150_000, 1000


def job_summary(outcome: Outcome, has_failed: bool) -> str:
    result = "failed" if has_failed else "passed" if outcome.audits else "nothing to audit"
    blocks = [f"## metricaudit: {'could not audit' if outcome.problems else result}"]
    if outcome.audits:
        counts = summary_of(outcome.audits).findings
        found = ", ".join(plural(count, name) for name, count in counts.items() if count)
        reports = (report.source.name for audit in outcome.audits for report in audit.documents)
        blocks.append(f"{claims_sentence(outcome.audits)} {found or 'No findings'}.")
        blocks.append(f"Reports: {for_markdown(listed(reports, most=20)) or 'none'}.")
    blocks += _tables(outcome)
    return "\n\n".join(blocks) + "\n\n"


def _tables(outcome: Outcome) -> Iterator[str]:
    problems = [(problem.location, problem.message, problem.help) for problem in outcome.problems]
    yield from _table(("Where", "Could not audit", "What to do"), problems)
    yield from _table(("Notice",), [(notice,) for notice in outcome.notices])
    findings = [finding for finding, _ in outcome.findings]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    standing = [
        (
            finding.severity,
            finding.rule,
            finding.location,
            finding.message,
            dict(finding.notes).get("likely cause") or finding.help,
        )
        for finding in findings
        if not finding.waived
    ]
    yield from _table(("Level", "Rule", "Where", "Finding", "Cause or remedy"), standing)
    waived = [
        (finding.rule, finding.location, finding.waived) for finding in findings if finding.waived
    ]
    yield from _table(("Waived", "Where", "Reason"), waived)
    statuses = (status for audit in outcome.audits for status in audit.statuses)
    skipped = (status for status in statuses if status.status == "not-checked")
    reasons = [
        (", ".join(dict.fromkeys(status.rule for status in alike)), reason)
        for reason, alike in grouped(skipped, lambda status: status.reason).items()
    ]
    yield from _table(("Not checked", "Reason"), reasons)


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    lines, size = [_row(header), _row(["---"] * len(header))], 0
    for shown, row in enumerate(rows):
        if size > _TABLE_BYTES:
            lines.append(f"\nAnd {len(rows) - shown:,} more, which are in the job's log.")
            break
        lines.append(_row(row))
        size += len(lines[-1].encode())
    if rows:
        yield "\n".join(lines)


def _row(cells: Sequence[object]) -> str:
    texts = (for_markdown(shortened(str(cell or ""), _LONGEST_CELL)) for cell in cells)
    return f"| {' | '.join(texts)} |"
