"""A folder's files to a guessed manifest."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.core.errors import AuditError, Problem
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, Draft, ask_nobody
from metricaudit.discover.drafting.entries import EntryFinder
from metricaudit.discover.drafting.evaluations import evaluations_of
from metricaudit.discover.drafting.manifest_text import guessed_manifest
from metricaudit.discover.drafting.primary_metric import ask_primary
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.drafting.settings import settle
from metricaudit.discover.drafting.summary import guesses, omissions
from metricaudit.discover.project_files import own_files, relative_name
from metricaudit.discover.targets.paths import Target
from metricaudit.predictions.readers.formats import SUFFIXES


def guessed_target(
    folder: Source, reports: Sequence[Source] = (), predictions: Sequence[Source] = ()
) -> Target:
    """What is not given is looked for in the folder. The notices state every guess."""
    draft = draft_manifest(folder, reports, predictions)
    if predictions and not draft.evaluations:
        help = "Name its columns `y_true` and `y_pred`, or declare them in a manifest."
        reasons = draft.left_out or {own.name: "it holds no predictions" for own in predictions}
        raise AuditError.listing(Problem(why, Location(n), help) for n, why in reasons.items())
    if not draft.evaluations and not draft.reports:
        help = "; ".join(omissions(draft)) or "Check that this is the right folder."
        raise AuditError(f"found no report and no predictions in `{folder.path.name}`", help=help)
    notices = [f"guessed that {guess}" for guess in guesses(draft)]
    if draft.reports and not reports:
        names = listed(relative_name(own, folder) for own in draft.reports)
        notices.append(f"took {names} for the report{'s' * (len(draft.reports) > 1)}")
    if not draft.evaluations:
        notices.append("found no predictions, so the text was audited alone")
    notices += [f"unsure: {doubt}" for doubt in draft.doubts]
    notices += [f"left out {omission}" for omission in omissions(draft)]
    return Target(guessed_manifest(draft) if draft.evaluations else None, draft.reports, notices)


def draft_manifest(
    folder: Source,
    reports: Sequence[Source] = (),
    predictions: Sequence[Source] = (),
    ask: Ask = ask_nobody,
) -> Draft:
    given = [file for source in predictions for file in _files_in(source)]
    if given and reports:
        # Files that are complete in themselves spare a search of the whole folder.
        alone = _drafted(folder, [], reports, given, ask)
        if alone.evaluations and not alone.left_out:
            return alone
    files = own_files(folder)
    if given and not given[0].path.is_relative_to(folder.path):
        files += [own for own in given[0].parent.glob("*") if own.is_file()]
    return _drafted(folder, [own for own in files if own not in reports], reports, given, ask)


def _drafted(
    folder: Source, files: list[Source], reports: Sequence[Source], given: list[Source], ask: Ask
) -> Draft:
    draft = Draft(folder)
    finder = EntryFinder(draft, files, given, ask)
    draft.evaluations = evaluations_of(finder.entries(), draft)
    reader = Reports(draft)
    draft.reports = list(reports) or reader.among([f for f in files if f not in finder.data_files])
    for evaluation in draft.evaluations:
        settle(evaluation, files, reader, ask)
        reader.add_slices(evaluation)
        reader.put_headline_first(evaluation, ask)
        ask_primary(evaluation, ask)
    if not draft.evaluations:
        draft.reported_task = reader.task()
    return draft


def _files_in(source: Source) -> list[Source]:
    if source.is_folder():
        if found := [own for own in own_files(source) if own.suffix in SUFFIXES]:
            return found
        raise AuditError("this folder holds no predictions", source.location, "Name a file.")
    if not source.is_file():
        raise source.not_found()
    return [source]
