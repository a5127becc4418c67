from collections.abc import Iterator, Sequence

import typer

from metricaudit.auditing import run_audit
from metricaudit.auditing.recording import lock_of
from metricaudit.checks.audit import Audit
from metricaudit.checks.pages import page
from metricaudit.checks.settings import Choices
from metricaudit.cli import FINDINGS
from metricaudit.cli.console import inform, say, with_clear_errors
from metricaudit.cli.init import init
from metricaudit.cli.inputs import ManifestPath
from metricaudit.core.atomic import edit_file
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import Target, find_manifest, manifests_above
from metricaudit.evidence.lock.model import RIGHT, Lock
from metricaudit.evidence.lock.text import lock_text
from metricaudit.output.escaping import for_terminal
from metricaudit.output.terminal import finding_lines
from metricaudit.verify.locking.changes import where_it_stood

_MOST_LISTED = 20


@with_clear_errors
def lock(path: ManifestPath = ".") -> None:
    """Record the right numbers, to guard them without the predictions."""
    source = Source.at(path)
    if source.is_folder() and not any(manifests_above(source)):
        init(path, no_input=True)
        say([""])
    manifest = find_manifest(source)
    audit = run_audit(Target(manifest), Choices(is_locking=True))
    inform(audit.notices)
    evaluations = [case.results for case in audit.cases if case.results and case.results.sets]
    changes = audit.cases[0].lock_changes
    new = lock_of(manifest, evaluations, audit.verdicts, changes.found if changes else {})
    edit_file(new.source.path, lock_text(new).encode(errors="backslashreplace"))
    wrong = [
        finding
        for finding in audit.diagnosed
        if not finding.waived and page(finding.rule).family == "numbers"
        if any(verdict.is_accused for verdict in finding.verdicts)
    ]
    gone = [where_it_stood(number) for number in changes.gone] if changes else []
    say([*finding_lines(wrong, audit), *map(for_terminal, _summary(new, audit, gone))])
    if wrong:
        raise typer.Exit(FINDINGS)


def _summary(new: Lock, audit: Audit, gone: Sequence[str]) -> Iterator[str]:
    if gone:
        yield "No longer guarded:"
        yield from (f"  - {words}" for words in gone[:_MOST_LISTED])
        yield from [f"  - and {len(gone) - _MOST_LISTED} more"] if gone[_MOST_LISTED:] else []
    right = plural(sum(number.state == RIGHT for number in new.numbers), "right number")
    yield f"Wrote {new.source.name}, with {right} and {plural(len(new.files), 'file')}. Commit it."
    if wrong := sum(verdict.is_accused for verdict in audit.verdicts):
        yield f"It approves nothing: correct the {plural(wrong, 'wrong number')}, and lock again."
    if unchecked := sum(verdict.status == "unchecked" for verdict in audit.verdicts):
        numbers = plural(unchecked, "unchecked number")
        yield f"Nothing guards {numbers}: `metricaudit check --verbose` says why."
