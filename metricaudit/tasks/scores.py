"""A score for each example, such as a benchmark's verdict, a judge's preference or a Dice."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import figure, plural
from metricaudit.core.reading import MEAN_SCORE, Reading
from metricaudit.manifest.score_names import score_reading
from metricaudit.metrics.estimators import stored
from metricaudit.metrics.estimators.stored_columns import PASS_AT_K, own_columns
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.mistakes import Mistake, example_name, worst_rows
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.variants import Variant
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.scores.cells import Cells
from metricaudit.predictions.scores.lm_eval import NO_FILTER
from metricaudit.predictions.scores.questions import Questions
from metricaudit.predictions.scores.tries import Tries
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task

_USUAL_K = (1, 5, 10, 100)


def from_rows(examples: Examples) -> PredictionSet:
    questions, found = Questions(examples), dict[Reading, Tries]()
    for name in questions.columns:
        cells = _on_usual_scale(name, questions.cells(name), examples)
        for reading, tries in questions.tries(name, _without_blanks(name, cells, examples)):
            if reading.metric == PASS_AT_K:  # a list holds a problem's samples, and not its parts
                tries = replace(tries, are_parts=False, k=int(reading.param("k") or 1))
            first = found.setdefault(reading, tries)
            if not np.array_equal(first.values, tries.values, equal_nan=True):
                message = f"`{first.name}` and `{name}` name the same metric"
                help = "Keep one under `columns.scores`, or say in its name how it differs."
                raise AuditError(message, examples.entry.location, help)
    return questions.as_set(found)


def _on_usual_scale(name: str, cells: Cells, examples: Examples) -> Cells:
    reading, values = score_reading(name), cells.values[np.isfinite(cells.values)]
    metric = metric_of(reading)
    if not len(values):
        message = f"no row has a score for `{name}`"
        raise AuditError(message, examples.rows.header_place(), "Name another column.")
    if not metric.is_share or metric.high != 1 or values.max() <= 1 + 1e-6:
        return cells
    if reading.metric == "win_rate" and values.max() <= 2 and values[values != 0].min() >= 1:
        examples.notify("read the preferences as AlpacaEval's: 2 is a win, 1 a loss and 0 a tie")
        return cells._replace(values=np.where(cells.values == 0, 0.5, cells.values - 1))
    if values.max() > 100:
        row = int(cells.row[np.nanargmax(cells.values)])
        message = f"`{name}` cannot be {values.max():g}"
        raise examples.rows.error(row, message, "Name another column, or another metric.")
    examples.notify(f"read the scores for `{name}` as percentages")
    return cells._replace(values=cells.values / 100)


def _without_blanks(name: str, cells: Cells, examples: Examples) -> Cells:
    blank, entry = np.isnan(cells.values), examples.entry
    if not blank.any():
        return cells
    how_many = f"{plural(int(blank.sum()), 'blank score')} of {len(blank):,} for `{name}`"
    how_many += f" of {entry.model}" if "model" in examples.columns else ""
    if entry.missing != "wrong":
        examples.notify(f"left out {how_many}")
        return cells
    if not metric_of(score_reading(name)).higher_is_better:
        message = f"`missing: wrong` gives no worst value, and there are {how_many}"
        raise AuditError(message, entry.location, "Use `missing: drop`, or fill them in.")
    examples.notify(f"counted {how_many} as 0 (`missing: wrong`)")
    return cells._replace(values=np.where(blank, 0, cells.values))


def held_readings(data: PredictionSet) -> Iterator[Reading]:
    """Each score, after the mean that it is part of. Several filters go by their names."""
    filters = {tries.filter for tries in data.stored.values() if not tries.is_left_out}
    for reading, tries in data.stored.items():
        if len(own_columns(data, reading.but(label=None))) > 1:
            yield reading.but(label=None)
        if not tries.is_left_out and tries.is_repeat == (len(filters) > 1):
            yield reading
        if reading.metric == PASS_AT_K and tries.has_several:
            yield from (reading.with_params(k=k) for k in _USUAL_K if k <= tries.counts.min())


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    data, leading = scored.data, leading_reading(results)
    values, answers = (
        stored.per_question(data, leading),
        stored.scored_columns(data, leading)[0].answers,
    )
    badness = -values if metric_of(leading).higher_is_better else values
    is_worse = badness > np.nanmin(badness) if np.nanmax(values) else np.isfinite(values)

    def shown(role: str, row: int) -> str:
        return data.shown[role].at(row) if role in data.shown else ""

    return [
        Mistake(
            row,
            ": ".join(filter(None, (example_name(data, row), shown("question", row)))),
            shown("target", row),
            "" if answers is None else answers.at(row) or "(empty)",
            float(values[row]),
        )
        for row in worst_rows(is_worse, badness, most)
    ]


def plain_words(results: Results) -> Iterator[str]:
    leading, model = leading_reading(results), words.model_name(results)
    data, value = results.scored(leading).data, words.out_of(results.value(leading), 100)
    tries, *others = stored.scored_columns(data, leading)
    if leading.metric == "win_rate" and tries.takes_only(0, 0.5, 1):
        wins, ties = (words.out_of(np.mean(tries.scored == score), 100) for score in (1, 0.5))
        yield f"{model} wins {wins} comparisons, and ties {ties}."
    elif others or not tries.takes_only(0, 1):
        low, high = map(figure, np.nanquantile(stored.per_question(data, leading), [0.25, 0.75]))
        yield f"The middle half of the examples lie between {low} and {high}."
    elif tries.are_parts:
        yield f"{model} meets {value} requirements."
    elif (k := leading.param("k")) not in (None, 1):
        yield f"Given {k} tries, {model.replace('The model', 'the model')} gets {value} right."
    else:
        yield f"{model} gets {value} right."


def unanswered(data: PredictionSet, reading: Reading) -> Iterator[tuple[str, int, int]]:
    tries = stored.scored_columns(data, reading)[0]
    blanks = int(tries.blanks.sum())
    total = blanks + len(tries.scored)
    yield f"have no score for {tries.name}, and are left out of its mean", blanks, total
    if tries.unanswered is not None:
        unparsed = "" if tries.filter in (None, NO_FILTER) else f", or unparsed by {tries.filter}"
        answers = data.rows if tries.are_parts else total
        yield f"are empty{unparsed}", int(tries.unanswered.sum()), answers


TASK = Task(
    name="scores",
    from_rows=from_rows,
    answer_roles=(),
    has_stored_scores=True,
    estimators=dict.fromkeys((MEAN_SCORE, PASS_AT_K, "win_rate"), stored.mean),
    variants=dict.fromkeys(METRICS, (Variant(stored.DEFAULT, None),)),
    variant_names=stored.variant_names,
    averages=(),
    held_readings=held_readings,
    usual_primary=Reading(MEAN_SCORE),
    why_primary="it is the first score that the file holds",
    key_metrics=(),
    unanswered=unanswered,
    plots=("score_distribution",),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
