"""An amount for each example, such as a price or a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.mistakes import Mistake, example_name, worst_rows
from metricaudit.metrics.registry import Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.answers import read_answers
from metricaudit.predictions.columns import Array
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.missing import settle_blanks
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task


def from_rows(examples: Examples) -> PredictionSet:
    answers = read_answers(examples)
    truth, prediction = answers.truth, answers.prediction
    assert isinstance(truth, Matrix) and isinstance(prediction, Matrix)
    if truth.values.ndim > 1 or prediction.values.ndim > 1:
        help = "Declare each target under `evaluations`, with its own columns."
        raise AuditError("a regression task takes one number per row", examples.rows.place(0), help)
    data = examples.as_set(truth=truth.values, prediction=prediction.values)
    return settle_blanks(data, answers.blank, examples)


def baseline_set(name: str, scored: Scored, results: Results) -> PredictionSet:
    """Always the mean or the median: of the training rows if they are known, else of these."""
    data = scored.data
    values, weights = data.truth, data.count
    if results.training_values is not None:
        values, weights = results.training_values, None
    centre = np.average(values, weights=weights) if name == "mean" else _median(values, weights)
    return data.but(prediction=np.broadcast_to(centre, data.rows))


def _median(values: Array, weights: Array | None) -> float:
    if weights is None:
        return float(np.median(values))
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    middle = [np.searchsorted(reached, reached[-1] / 2, side) for side in ("left", "right")]
    return float(values[order][middle].mean())


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    data, prediction = scored.data, scored.decisions()
    errors = np.abs(data.truth - prediction)
    return [
        Mistake(
            row,
            example_name(data, row),
            f"{data.truth[row]:,.6g}",
            f"{prediction[row]:,.6g}",
            float(errors[row]),
        )
        for row in worst_rows(errors > 0, errors, most)
    ]


def plain_words(results: Results) -> Iterator[str]:
    trivial = results.trivial_baseline
    error = figure(words.value_of(results, "mae"))
    trivial_error = figure(words.value_of(results, "mae", model=trivial))
    yield (
        f"{words.model_name(results)} is typically off by {error}, in the target's own units; "
        f"always answering the {trivial} is off by {trivial_error}."
    )


TASK = Task(
    name="regression",
    from_rows=from_rows,
    answer_roles=("truth", "prediction"),
    has_unit=True,
    gives=(Needs.AMOUNTS,),
    usual_primary=Reading("mae"),
    why_primary="it is in the target's own unit",
    key_metrics=("mae", "rmse", "r2"),
    baselines=("mean", "median"),
    baseline_metrics=("mae", "rmse"),
    baseline_set=baseline_set,
    plots=("predicted_against_actual", "residuals"),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
