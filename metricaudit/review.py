"""Audit many submissions, each on its own, and write their pages."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import forkserver
from multiprocessing.context import BaseContext
from pathlib import Path

from metricaudit.auditing import run_audit
from metricaudit.checks.settings import Choices
from metricaudit.core.atomic import OutputFolder
from metricaudit.core.errors import AuditError, Problem, in_plain_words
from metricaudit.core.location import Location
from metricaudit.core.progress import counted
from metricaudit.discover.targets.submissions import Submission, target_of
from metricaudit.manifest.model import Policy
from metricaudit.output.escaping import for_file_name, for_file_names
from metricaudit.output.review.overview import Overview, csv_bytes, overview
from metricaudit.output.review.pages import INDEX, SUMMARY, broken_page, index_page, submission_page
from metricaudit.output.review.rendering import GENERATOR
from metricaudit.output.review.word_comments import commented_copy

Files = dict[str, bytes]
Reviewed = tuple[Overview, Files]

_MOST_WORKERS = 8


def review_all(
    submissions: Sequence[Submission],
    output: OutputFolder,
    policy: Policy,
    strays: Sequence[str] = (),
) -> list[Overview]:
    is_one = len(submissions) == 1
    stems = for_file_names((submission.name for submission in submissions), [Path(INDEX).stem])
    names = [INDEX] if is_one else [f"{stem}.html" for stem in stems]
    pages = dict(zip(names, submissions, strict=True))
    _refuse_other_pages(output, [INDEX, *pages])
    choices = Choices(policy=policy, allow_missing_predictions=True)
    reviewed = [_review(pages[INDEX], INDEX, choices)] if is_one else _in_parallel(pages, choices)
    done: dict[str, Overview] = {}
    for summary, files in counted(reviewed, len(pages), "Reviewing"):
        for name, content in files.items():
            output.write(name, content)
        done[summary.page] = summary
    overviews = [done[page] for page in pages]
    output.write(SUMMARY, csv_bytes(overviews))
    if not is_one:
        output.write(INDEX, index_page(overviews, strays))
    output.remove_outdated()
    return overviews


def _refuse_other_pages(output: OutputFolder, pages: Sequence[str]) -> None:
    """Renaming a page of somebody's site would break it."""
    if output.path.is_file():
        place = Location(output.path.as_posix())
        raise AuditError("--output names a file", place, "Name a folder.")
    for name in pages:
        path = output.path / name
        if output.has_written(name) or not path.is_file():
            continue
        if GENERATOR.encode() not in path.read_bytes()[:1024]:
            place, help = Location(path.as_posix()), "Use another --output."
            raise AuditError("this file is not from an earlier review", place, help)


def _process_context() -> BaseContext:
    """Where possible, workers are forked from one server that has done the imports."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "metricaudit.output.review.warm_up"])
    # The server inherits the ignored signal, so Ctrl-C during its imports shows no traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        forkserver.ensure_running()
    finally:
        signal.signal(signal.SIGINT, handler)
    # Wait for it, or workers could start after a Ctrl-C and be out of reach.
    first = context.Process()
    first.start()
    first.join()
    return context


def _in_parallel(pages: dict[str, Submission], choices: Choices) -> Iterator[Reviewed]:
    """A process for each, so that a file that crashes a parser takes no other with it."""
    context = _process_context()

    def isolated(page: str) -> Reviewed:
        leave_ctrl_c_to_us = (signal.SIGINT, signal.SIG_IGN)
        with ProcessPoolExecutor(1, context, signal.signal, leave_ctrl_c_to_us) as process:
            try:
                return process.submit(_review, pages[page], page, choices).result()
            except BrokenProcessPool:
                problem = Problem("the audit crashed, or ran out of memory")
                return _broken(pages[page], page, [problem])

    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
    try:
        for future in as_completed(threads.submit(isolated, page) for page in pages):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in multiprocessing.active_children():
            child.terminate()


def _review(submission: Submission, page: str, choices: Choices) -> Reviewed:
    try:
        audit = run_audit(target_of(submission), choices)
        summary = overview(submission.name, page, audit)
        stem = for_file_name(submission.name) if page == INDEX else page.removesuffix(".html")
        in_word = [report for report in audit.documents if report.source.suffix == ".docx"]
        files, copies = {}, {}
        for number, report in enumerate(in_word, 1):
            name = f"{stem}.commented.docx" if number == 1 else f"{stem}.{number}.commented.docx"
            files[name], copies[report.source.name] = commented_copy(audit, report), name
        return summary, files | {page: submission_page(audit, summary, copies)}
    except AuditError as error:
        return _broken(submission, page, error.problems)
    except Exception as error:  # even our own fault must not stop the other submissions
        return _broken(submission, page, [Problem(f"the audit failed: {in_plain_words(error)}")])


def _broken(submission: Submission, page: str, problems: Sequence[Problem]) -> Reviewed:
    summary = Overview(submission.name, page, "broken", str(problems[0]))
    return summary, {page: broken_page(summary, problems)}
