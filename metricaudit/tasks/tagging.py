"""A tag for each token of a sentence, where the tags mark spans such as named entities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, count, filterfalse, pairwise

import numpy as np

from metricaudit.core.phrasing import shortened
from metricaudit.core.reading import SCORING, Reading
from metricaudit.metrics.estimators import entities
from metricaudit.metrics.mistakes import Mistake, example_name, worst_rows
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import objects
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.tags import Tags, split_tag
from metricaudit.predictions.load import OwnTables, RunFiles
from metricaudit.predictions.missing import settle_blanks
from metricaudit.predictions.readers.conll import is_conll, read_conll
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sentences import read_sentences
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task

_RUN, _LONGEST_SENTENCE = 20, 200  # tokens
# From the right, the true and the predicted spans. conlleval ends a type's line with the last.
_COUNTS: dict[str, Callable[[float, float, float], list[float]]] = {
    "examples": lambda right, true, given: [true],
    "support": lambda right, true, given: [true, given],
    "tp": lambda right, true, given: [right],
    "fp": lambda right, true, given: [given - right],
    "fn": lambda right, true, given: [true - right],
}
_SPAN_METRICS = ("precision", "recall", "f1")


def own_tables(files: RunFiles) -> OwnTables:
    declared = column_names(files.entry.columns)
    roles = ["prediction"] if files.truth else ["truth", "prediction"]
    predictions, truth = (
        [read_conll(source, names) for source in sources]
        if all(is_conll(source, declared) for source in sources)
        else []
        for sources, names in ((files.predictions, roles), (files.truth, ["truth"]))
    )
    return predictions, truth


def from_rows(examples: Examples) -> PredictionSet:
    read = read_sentences(examples)
    kinds = {split_tag(tag)[1] for tag in set().union(*read.truth, *read.prediction)} - {""}
    data = read.examples.as_set(
        truth=objects(read.truth),
        prediction=objects(read.prediction),
        classes=tuple(sorted(kinds)),
        tokens=objects(read.tokens) if any(read.tokens) else None,
    )
    data = settle_blanks(data, read.blank, examples, lambda filled, _: filled)
    if data.rows > 1 or len(data.truth[0]) <= _LONGEST_SENTENCE:
        return data
    examples.notify(f"nothing marks the sentences, so an example is a run of {_RUN} tokens")
    return _in_runs(data)


def _in_runs(data: PredictionSet) -> PredictionSet:
    """Resampling needs many examples. A run goes on until no span is cut, so no score changes."""
    assert data.prediction is not None
    wholes = data.truth[0], data.prediction[0], () if data.tokens is None else data.tokens[0]
    spans = (span for tags in wholes[:2] for span in entities.lenient_spans(tags))
    inside = {place for span in spans for place in range(span.start + 1, span.end)}
    size = len(wholes[0])
    starts = [next(filterfalse(inside.__contains__, count(at))) for at in range(0, size, _RUN)]
    truth, prediction, tokens = (
        objects(whole[start:end] for start, end in pairwise([*starts, size])) for whole in wholes
    )
    runs = data.subset(np.zeros(len(starts), int))
    return runs.but(
        truth=truth,
        prediction=prediction,
        tokens=tokens,
        ids=None,
        has_sentences=False,
        row_name=lambda run: f"the tokens from no. {starts[run] + 1:,}",
    )


def counts(scored: Scored, reading: Reading) -> list[float]:
    """A count may be of entities or of tokens, under any variant. A size may be of sentences."""
    data = scored.data
    if reading.metric not in _COUNTS:
        raise NoValue("it may count tokens, entities or sentences")
    if reading.metric == "examples" and not data.has_sentences:
        raise NoValue("nothing marks the sentences")
    found: list[float] = []
    for variant in entities.ENTITY_VARIANTS:
        names, cells = entities.entity_counts(
            scored, reading.with_params(**{SCORING: variant.name})
        )
        if reading.label is None:
            found += _COUNTS[reading.metric](*cells.sum((0, 2)))
        elif not found or reading.label in names:
            found += _COUNTS[reading.metric](
                *cells.sum(0)[:, entities.position(names, reading.label)]
            )
    if reading.metric == "examples":
        return [data.size, *found]
    return [*found, data.size] if reading.metric == "support" and reading.label is None else found


def baseline_set(name: str, scored: Scored, results: Results) -> PredictionSet:
    """The commonest tag for every token. That is O, where the tags mark entities."""
    tags, sizes = np.unique(list(chain(*scored.data.truth)), return_counts=True)
    tag = str(tags[sizes.argmax()])
    return scored.data.but(prediction=objects((tag,) * len(row) for row in scored.data.truth))


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    """The sentences with the most spans that are missed or made up."""
    data, predicted = scored.data, scored.decisions()
    right, true, given = entities.entity_counts(scored, Reading())[1].sum(2).T
    wrong = true + given - 2 * right

    def spans(row: int, tags: Tags, other: Tags) -> str:
        tokens = () if data.tokens is None else data.tokens[row]
        shown = [
            f"{kind} “{' '.join(tokens[start:end])}”"
            if len(tokens) == len(tags)
            else f"{kind} at {start + 1}" + (f"–{end}" if end > start + 1 else "")
            for kind, start, end in entities.lenient_spans(tags)
            if (kind, start, end) not in set(entities.lenient_spans(other))
        ]
        return shortened(", ".join(shown), 300) or "nothing"

    return [
        Mistake(
            row,
            example_name(data, row),
            spans(row, data.truth[row], predicted[row]),
            spans(row, predicted[row], data.truth[row]),
            None,
        )
        for row in worst_rows(wrong > 0, wrong, most)
    ]


def plain_words(results: Results) -> Iterator[str]:
    found = words.some(words.value_of(results, "recall"), "entities")
    yield f"{words.model_name(results)} finds {found}, with the right type and the exact words."
    yield f"Of what it marks, {words.out_of(words.value_of(results, 'precision'))} are right."


TASK = Task(
    name="tagging",
    from_rows=from_rows,
    own_tables=own_tables,
    answer_roles=("truth", "prediction"),
    has_spans=True,
    estimators={
        **dict.fromkeys(_SPAN_METRICS, entities.by_entity),
        "accuracy": entities.token_accuracy,
    },
    variants=dict.fromkeys(_SPAN_METRICS, entities.ENTITY_VARIANTS),
    averages=("micro", "macro", "weighted"),
    counts=counts,
    usual_primary=Reading("f1", "micro"),
    why_primary="it counts whole entities, and most tokens are in none",
    key_metrics=("precision:micro", "recall:micro", "f1:micro", "f1:macro"),
    class_metrics=_SPAN_METRICS,
    baselines=("majority",),
    baseline_set=baseline_set,
    plots=("class_bars",),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
