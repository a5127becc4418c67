"""The steps from a folder's files to a draft."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, Draft, ask_nobody
from metricaudit.discover.drafting.certainty import (
    Preview,
    doubt_about,
    leave_out_bystanders,
    leave_out_other_versions,
    leave_out_unreported_texts,
)
from metricaudit.discover.drafting.entries import EntryFinder
from metricaudit.discover.drafting.evaluations import evaluations_of
from metricaudit.discover.drafting.primary_metric import set_primary
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.drafting.settings import fill_in_settings
from metricaudit.discover.drafting.unnamed_metrics import name_by_numbers
from metricaudit.discover.logs import find_logs
from metricaudit.discover.project_files import (
    Listing,
    list_project,
    project_files,
    without_data_sets,
)
from metricaudit.discover.saved import is_saved, prefer_saved
from metricaudit.discover.scores.finder import ScoreFinder
from metricaudit.predictions.readers.formats import SUFFIXES


def draft_manifest(
    folder: Source,
    reports: Sequence[Source] = (),
    predictions: Sequence[Source] = (),
    ask: Ask = ask_nobody,
) -> Draft:
    """What is not given is looked for in the folder."""
    given = [file for source in predictions for file in _files_in(source)]
    if given and reports:
        # Files that are complete in themselves spare a search of the whole folder.
        alone = _drafted(folder, Listing([], [], False), reports, given, ask)
        if alone.evaluations and not alone.left_out:
            return alone
    listing = list_project(folder)
    files = without_data_sets(listing.files)
    if given and not given[0].path.is_relative_to(folder.path):
        files += [file for file in given[0].parent.glob("*") if file.is_file()]
    files = [file for file in files if file not in reports]
    return _drafted(folder, listing._replace(files=files), reports, given, ask)


@np.errstate(over="ignore", invalid="ignore")  # any column is tried, however large its numbers
def _drafted(
    folder: Source, listing: Listing, reports: Sequence[Source], given: list[Source], ask: Ask
) -> Draft:
    saved = dict.fromkeys(filter(is_saved, given or listing.files))
    if given and len(saved) < len(given):
        saved = {}  # the user wants the other files too
    draft, files = Draft(folder), [file for file in listing.files if file not in saved]
    scores = ScoreFinder(draft, files, given)
    tables, given_tables = ([f for f in some if f not in scores.files] for some in (files, given))
    finder = EntryFinder(draft, tables, given_tables, ask_nobody if saved else ask)
    is_reported = Preview(folder, reports, files).is_given_by
    if not given or (given_tables and not saved):
        draft.evaluations = evaluations_of(finder.entries(is_reported), draft)
    if saved:
        prefer_saved(saved, draft)
    else:
        scores.add_evaluations(finder.sheets, reports)
    finder.data_files |= scores.files
    if not given:
        draft.logs, draft.skipped_logs = find_logs(folder, finder.data_files, listing)
    reader = Reports(draft)
    others = [file for file in files if file not in finder.data_files]
    draft.reports = list(reports) or reader.among(others)
    if name_by_numbers(draft.evaluations, reader.results):
        reader = Reports(draft)
    # Where programs wrote the reports too, a log that differs is only of another run.
    are_logs = not reports and draft.reports and set(draft.reports) <= set(draft.logs)
    draft.logs = [] if are_logs else [log for log in draft.logs if log not in draft.reports]
    for evaluation in draft.evaluations:
        fill_in_settings(evaluation, files, reader, ask)
    if not saved:
        for evaluation in draft.evaluations:
            leave_out_other_versions(evaluation, draft, reader)
        leave_out_unreported_texts(draft, reader)
        leave_out_bystanders(draft, reader)
    for evaluation in draft.evaluations:
        if not evaluation.is_saved:
            evaluation.doubt = doubt_about(evaluation, draft, reader)
        set_primary(evaluation, reader, ask)
    if not draft.evaluations:
        draft.reported_task = reader.task()
    return draft


def _files_in(source: Source) -> list[Source]:
    if source.is_folder():
        if files := [file for file in project_files(source) if file.suffix in SUFFIXES]:
            return files
        raise AuditError("this folder holds no predictions", source.location, "Name a file.")
    if not source.is_file():
        raise source.not_found()
    return [source]
