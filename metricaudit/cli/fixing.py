"""`check --fix` and `check --diff`."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.checks.audit import Audit
from metricaudit.cli.console import say, write_document
from metricaudit.core.phrasing import listed, plural
from metricaudit.output.escaping import for_terminal
from metricaudit.output.fixes.edits import Rewrite, rewrites
from metricaudit.output.fixes.proposals import fixes


def show_fixes(audits: Sequence[Audit], unsafe: bool) -> None:
    files, summary = _planned(audits, unsafe, "Would fix")
    write_document("".join(line for file in files for line in file.diff()), is_users_text=True)
    say([summary], is_error=True)


def apply_fixes(audits: Sequence[Audit], unsafe: bool) -> bool:
    """Whether a file changed."""
    files, summary = _planned(audits, unsafe, "Fixed")
    for file in files:
        file.write()
    say([summary], is_error=True)
    return bool(files)


def _planned(audits: Sequence[Audit], unsafe: bool, verb: str) -> tuple[list[Rewrite], str]:
    found = fixes(audits, unsafe)
    files = list(rewrites(edit for fix in found for edit in fix.edits))
    named = sum(fix.is_safe for fix in found)
    counts = {"unnamed variant": named, "wrong number": len(found) - named}
    what = listed(plural(count, noun) for noun, count in counts.items() if count)
    summary = f"{verb} {what} in {listed(file.source.name for file in files)}."
    if not found:
        summary = "Nothing to fix."
    held_back = 0 if unsafe else sum(not fix.is_safe for fix in fixes(audits, unsafe=True))
    if held_back:
        summary += f" --unsafe-fixes would replace {plural(held_back, 'wrong number')}."
    return files, for_terminal(summary)
