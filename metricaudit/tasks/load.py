"""An evaluation's predictions, read in the way of its task."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.source import Source
from metricaudit.manifest.model import TRIVIAL_BASELINES, Evaluation
from metricaudit.metrics.results import Results
from metricaudit.predictions.load import Loader
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import task_of


def load_sets(folder: Source, evaluation: Evaluation) -> list[PredictionSet]:
    return Loader(folder, evaluation, task_of(evaluation)).load()


def results_of(evaluation: Evaluation, sets: Sequence[PredictionSet]) -> Results:
    return Results(evaluation, task_of(evaluation), sets)


def load_results(folder: Source, evaluation: Evaluation, notices: list[str]) -> Results:
    task = task_of(evaluation)
    loader = Loader(folder, evaluation, task, notices)
    results = Results(evaluation, task, loader.load(), loader.training_rows())
    baseline, known = evaluation.baseline, (*results.models, *TRIVIAL_BASELINES)
    if results.sets and baseline and not baseline.published and baseline.name not in known:
        published = "For a published result, use `{name: ..., source: ...}`."
        raise AuditError(
            f"the baseline `{baseline.name}` is not a declared model",
            evaluation.where("baseline"),
            f"{suggest(baseline.name, known)} {published}",
        )
    return results
