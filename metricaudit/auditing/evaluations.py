"""Each evaluation's evidence: its predictions or, where those are absent, the lock."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metricaudit.claims.declared import declared_claims
from metricaudit.claims.statements import Statements
from metricaudit.core.errors import MissingFileError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import report_files
from metricaudit.evidence.interface import Evidence
from metricaudit.evidence.lock.digests import require_all_files
from metricaudit.evidence.lock.evidence import Locked
from metricaudit.evidence.lock.model import Lock
from metricaudit.evidence.recomputed.evidence import Recomputed
from metricaudit.history.versions import History
from metricaudit.manifest.model import Manifest
from metricaudit.metrics.results import Results
from metricaudit.tasks.load import load_results, results_of


@dataclass(frozen=True, eq=False)
class Loaded:
    """One evaluation, with the reports that cover it and the claims that its manifest makes."""

    evidence: Evidence
    results: Results
    history: History
    reports: list[Source]
    declared: Statements


def load_evaluations(
    manifest: Manifest,
    given: Sequence[Source],
    lock: Lock | None,
    notices: list[str],
    allow_missing: bool,
) -> Iterator[Loaded]:
    """`given` are the reports beside those that the manifest lists."""
    absent: dict[str, str] = {}  # by what was done instead, the first file that is not there
    for evaluation in (evaluation for evaluation in manifest.evaluations if evaluation.task):
        evidence: Evidence | None = None
        locked = lock.evaluation(evaluation.name) if lock else None
        try:
            if lock and locked:
                require_all_files(manifest, evaluation, lock)
            results = load_results(manifest.folder, evaluation, notices)
        except MissingFileError as error:
            results, why = results_of(evaluation, []), error.problems[0].message
            if lock and locked:
                evidence = Locked(evaluation, locked, lock)
                absent.setdefault(f"the numbers were held against {lock.source.name}", why)
            elif allow_missing:
                absent.setdefault("the text was audited alone", why)
            else:
                raise _with_ways_out(error) from None
        history = History(manifest, results)
        reports = [*report_files(manifest, evaluation), *given]
        declared = Statements(declared_claims(evaluation))
        evidence = evidence or Recomputed(results, history.earlier)
        yield Loaded(evidence, results, history, reports, declared)
    notices += (f"{why}, so {instead}" for instead, why in absent.items())


def _with_ways_out(error: MissingFileError) -> MissingFileError:
    (problem,) = error.problems
    ways = (
        "If they are not committed, run `metricaudit lock` where they are. "
        "--allow-missing-predictions audits the text alone."
    )
    return MissingFileError(
        problem.message, problem.location, f"{problem.help or ''} {ways}".strip()
    )
