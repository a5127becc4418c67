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
from metricaudit.discover.drafting.summary import by_reason, main_guesses, omissions
from metricaudit.discover.project_files import relative_name
from metricaudit.discover.saved import saved_notice
from metricaudit.discover.targets.paths import Target

_MOST_REASONS = 2


def guessed_target(
    folder: Source, reports: Sequence[Source] = (), predictions: Sequence[Source] = ()
) -> Target:
    """What is not given is looked for in the folder. The notices say what was taken."""
    draft = draft_manifest(folder, reports, predictions)
    if predictions and not draft.evaluations:
        help = "Name its columns `y_true` and `y_pred`, or declare them in a manifest."
        reasons = draft.left_out or {file.name: "it holds no predictions" for file in predictions}
        # A reason may end in advice of its own.
        parted = ((name, *why.partition(". ")) for name, why in reasons.items())
        raise AuditError.listing(
            Problem(why, Location(name), f"{advice}." if advice else help)
            for name, why, _, advice in parted
        )
    if not draft.evaluations and not draft.reports:
        help = "; ".join(omissions(draft)) or "Check that this is the right folder."
        raise AuditError(f"found no report and no predictions in `{folder.path.name}`", help=help)
    notices = list(_notices(draft, are_reports_given=bool(reports)))
    manifest = guessed_manifest(draft) if draft.evaluations or draft.logs else None
    return Target(manifest, draft.reports, notices, is_undeclared=not predictions)


def _notices(draft: Draft, are_reports_given: bool) -> Iterator[str]:
    """A few lines. `init` writes down the rest."""
    if any(evaluation.is_saved for evaluation in draft.evaluations):
        yield saved_notice(draft)
    else:
        yield from (f"guessed that {guess}" for guess in main_guesses(draft))
    taken = []
    if draft.reports and not are_reports_given:
        taken.append(_taken(draft.reports, draft.folder, "report"))
    if draft.logs:
        taken.append(_taken(draft.logs, draft.folder, "log"))
    if taken:
        yield f"took {', and '.join(taken)}"
    yield from (f"left out {line}" for line in by_reason(draft.left_out, _MOST_REASONS))
    yield from (f"skipped {line}" for line in by_reason(draft.skipped_logs, _MOST_REASONS))
    doubts = [evaluation.doubt for evaluation in draft.evaluations if evaluation.doubt]
    if doubts:
        yield f"not sure, so a number that differs is only a warning: {doubts[0]}"
    if not draft.reports:
        yield "found no report, so only the predictions were audited"
    if not draft.evaluations and not draft.logs:
        yield "found no predictions, so the text was audited alone"


def _taken(files: Sequence[Source], folder: Source, noun: str) -> str:
    names = listed((relative_name(file, folder) for file in files), most=3)
    return f"{names} for the {noun}{'s' if len(files) > 1 else ''}"
