"""A result as HTML for a notebook's cell."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

from metricaudit.core.phrasing import plural
from metricaudit.output.escaping import for_terminal
from metricaudit.output.result import Finding, Result
from metricaudit.output.terminal import VERDICT_WORDS

_MOST_ROWS = 30
_COLOURS = {"error": "#d03030", "warning": "#b07000"}  # legible on light and dark themes
_CELL = '<td style="text-align:left;vertical-align:top">{}</td>'


def summary_html(result: Result) -> str:
    claims = {word: result.summary.claims[name] for name, word in VERDICT_WORDS.items()}
    checked = f"{plural(len(result.claims), 'claim')}: {_counted(claims)}"
    found = ", ".join(plural(n, name) for name, n in result.summary.findings.items() if n)
    skipped = {rule.rule for rule in result.rules if rule.status == "not-checked"}
    unchecked = f" {plural(len(skipped), 'rule')} not checked." if skipped else ""
    parts = [f"<p><b>{checked if result.claims else 'No claims found'}.</b> "]
    parts.append(f"{found or 'No findings'}.{unchecked}</p>")
    standing = [finding for finding in result.findings if not finding.waived]
    shown = [finding for level in _COLOURS for finding in standing if finding.severity == level]
    if shown:
        parts += ["<table>", *map(_row, shown[:_MOST_ROWS]), "</table>"]
    if others := len(result.findings) - len(shown[:_MOST_ROWS]):
        parts.append(f"<p><code>.findings</code> holds {others:,} more.</p>")
    parts += (f"<p><small>{_text(notice)}</small></p>" for notice in result.notices)
    return f"<div>{''.join(parts)}</div>"


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)


def _row(finding: Finding) -> str:
    heading = f'<b style="color:{_COLOURS[finding.severity]}">{finding.severity}</b>'
    notes = {**finding.notes, "help": finding.help}
    details = "".join(f"<br>{_text(f'{name}: {note}')}" for name, note in notes.items() if note)
    cells = (
        f"{heading}<br>{finding.rule}",
        f"<b>{_text(finding.message)}</b>{details}",
        _text(str(finding.location)),
    )
    return f"<tr>{''.join(map(_CELL.format, cells))}</tr>"


def _text(text: str) -> str:
    """Notebooks typeset what stands between dollar signs, except inside a `code` element."""
    safe = escape(for_terminal(text))
    return f"<code>{safe}</code>" if "$" in text or "\\" in text else safe
