"""A folder with no manifest, audited by a guessed one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metricaudit.core.errors import AuditError, Problem
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.draft import Draft
from metricaudit.discover.drafting.draft_project import draft_manifest
from metricaudit.discover.drafting.manifest_text import guessed_manifest
from metricaudit.discover.drafting.summary import guesses, omissions
from metricaudit.discover.project_files import relative_name
from metricaudit.discover.targets.paths import Target


def guessed_target(
    folder: Source, reports: Sequence[Source] = (), predictions: Sequence[Source] = ()
) -> Target:
    """What is not given is looked for in the folder. The notices state every guess."""
    draft = draft_manifest(folder, reports, predictions)
    if predictions and not draft.evaluations:
        help = "Name its columns `y_true` and `y_pred`, or declare them in a manifest."
        reasons = draft.left_out or {file.name: "it holds no predictions" for file in predictions}
        raise AuditError.listing(
            Problem(why, Location(name), help) for name, why in reasons.items()
        )
    if not draft.evaluations and not draft.reports:
        help = "; ".join(omissions(draft)) or "Check that this is the right folder."
        raise AuditError(f"found no report and no predictions in `{folder.path.name}`", help=help)
    notices = list(_notices(draft, are_reports_given=bool(reports)))
    manifest = guessed_manifest(draft) if draft.evaluations else None
    return Target(manifest, draft.reports, notices, is_undeclared=not predictions)


def _notices(draft: Draft, are_reports_given: bool) -> Iterator[str]:
    yield from (f"guessed that {guess}" for guess in guesses(draft))
    if draft.reports and not are_reports_given:
        names = listed(relative_name(report, draft.folder) for report in draft.reports)
        yield f"took {names} for the {'reports' if len(draft.reports) > 1 else 'report'}"
    if not draft.evaluations:
        yield "found no predictions, so the text was audited alone"
    yield from (f"unsure: {doubt}" for doubt in draft.doubts)
    yield from (f"left out {omission}" for omission in omissions(draft))
