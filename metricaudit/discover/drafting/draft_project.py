"""The steps from a folder's files to a draft."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, Draft, ask_nobody
from metricaudit.discover.drafting.entries import EntryFinder
from metricaudit.discover.drafting.evaluations import evaluations_of
from metricaudit.discover.drafting.primary_metric import ask_primary
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.drafting.settings import fill_in_settings
from metricaudit.discover.project_files import project_files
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
        alone = _drafted(folder, [], reports, given, ask)
        if alone.evaluations and not alone.left_out:
            return alone
    files = project_files(folder)
    if given and not given[0].path.is_relative_to(folder.path):
        files += [file for file in given[0].parent.glob("*") if file.is_file()]
    return _drafted(folder, [file for file in files if file not in reports], reports, given, ask)


def _drafted(
    folder: Source, files: list[Source], reports: Sequence[Source], given: list[Source], ask: Ask
) -> Draft:
    draft = Draft(folder)
    finder = EntryFinder(draft, files, given, ask)
    draft.evaluations = evaluations_of(finder.entries(), draft)
    reader = Reports(draft)
    others = [file for file in files if file not in finder.data_files]
    draft.reports = list(reports) or reader.among(others)
    for evaluation in draft.evaluations:
        fill_in_settings(evaluation, files, reader, ask)
        ask_primary(evaluation, ask)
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
