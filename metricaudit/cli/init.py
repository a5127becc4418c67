import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from typer import Argument, Option

from metricaudit.cli.console import say, with_clear_errors
from metricaudit.core.atomic import create_file
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed, plural
from metricaudit.core.source import Source
from metricaudit.discover.draft import Draft, ask_nobody
from metricaudit.discover.drafting.draft_project import draft_manifest
from metricaudit.discover.drafting.log_patterns import log_patterns
from metricaudit.discover.drafting.manifest_text import DOUBT_MARK, manifest_text
from metricaudit.discover.drafting.summary import guesses, omissions
from metricaudit.discover.project_files import relative_name
from metricaudit.manifest.model import MANIFEST_NAMES
from metricaudit.output.escaping import for_terminal


@with_clear_errors
def init(
    folder: Annotated[str, Argument(help="The project's folder.")] = ".",
    no_input: Annotated[
        bool, Option("--no-input", help="Ask nothing, and mark each doubt in the manifest.")
    ] = False,
) -> None:
    """Draft a commented manifest from the files that are there."""
    source = Source.at(folder)
    if not source.is_folder():
        raise AuditError(f"`{folder}` is not a folder", help="Name the project's folder.")
    for existing in map(source.child, MANIFEST_NAMES):
        if os.path.lexists(existing.path):
            help = "Edit it, or rename it to draft a new one."
            raise AuditError(f"{existing.name} exists already, and was left as it is", help=help)
    is_asking = not no_input and at_terminal()
    draft = draft_manifest(source, ask=_ask if is_asking else ask_nobody)
    if not draft.evaluations and not draft.reports:
        help = "; ".join(omissions(draft)) or "Run this in the folder that holds them."
        raise AuditError(f"found no report and no predictions in `{source.name}`", help=help)
    manifest, text = source.child(MANIFEST_NAMES[0]), manifest_text(draft)
    create_file(manifest.path, text.encode(errors="backslashreplace"))
    if is_asking:
        say([""])
    say(map(for_terminal, _summary(draft, manifest, text.count(DOUBT_MARK))))


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def _ask(question: str, choices: Sequence[str] = (), default: str | None = None) -> str | None:
    say(["", for_terminal(question)])
    if choices:
        say([for_terminal(f"  Choose from: {listed(choices, 'or', most=40)}.")])
    hint = "Enter to skip" if default is None else f"Enter for {for_terminal(default)}, ? if unsure"
    by_key = {choice.casefold(): choice for choice in choices}
    while True:
        answer: str = typer.prompt(f"  ({hint})", default="", show_default=False).strip()
        if answer in ("", "?"):
            return None if answer else default
        if not choices or answer in choices:
            return answer
        if answer.casefold() in by_key:
            return by_key[answer.casefold()]
        say([for_terminal(f"  {suggest(answer, choices)}")])


def _summary(draft: Draft, manifest: Source, doubts: int) -> Iterator[str]:
    yield f"Wrote {manifest.name}."
    yield from (f"  - {guess}" for guess in guesses(draft))
    if draft.logs:
        yield f"  - the logged metrics are in {listed(log_patterns(draft), most=3)}"
    elif not draft.evaluations:
        yield "  - found no predictions, so only the text can be audited"
    names = listed(relative_name(report, draft.folder) for report in draft.reports)
    yield f"  - the numbers to check are in {names}" if names else "  - found no report"
    yield from (f"  - left out {omission}" for omission in omissions(draft))
    yield ""
    yield "Next:"
    if doubts:
        yield f"  - answer the {plural(doubts, 'question')} marked `{DOUBT_MARK}` in it"
    if not all(evaluation.primary for evaluation in draft.evaluations):
        yield "  - fill in `primary`: the metric that the work is judged by, and why"
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    where = [] if draft.folder.name == "." else [draft.folder.name]
    yield f"  - run `{join(['metricaudit', 'check', *where])}`"
