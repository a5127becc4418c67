"""A tag for each token of a sentence, where the tags mark spans such as named entities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, compress, count, pairwise

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural, shortened
from metricaudit.core.reading import SCORING, Reading
from metricaudit.metrics.estimators import entities
from metricaudit.metrics.mistakes import Mistake, example_name, worst_rows
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import objects
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.tags import OUTSIDE, Tags, marks_span, split_tag, tags_in
from metricaudit.predictions.load import OwnTables, RunFiles
from metricaudit.predictions.missing import settle_blanks
from metricaudit.predictions.readers.conll import is_conll, read_conll
from metricaudit.predictions.roles import column_names, usual_column
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task

_PADDING = "-100"  # the truth of a piece of a word, which Transformers leaves out of every score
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
    truth = _tags(examples, examples.truth_rows, "truth")
    prediction = _tags(examples, examples.rows, "prediction")
    tokens = _tokens(examples.truth_rows) or _tokens(examples.rows)
    if max(map(len, (*truth, *prediction))) == 1:
        starts = _sentence_starts(examples)
        ends = [*starts[1:], len(truth)]
        truth, prediction, tokens = (
            [tuple(chain(*column[start:end])) for start, end in zip(starts, ends, strict=True)]
            for column in (truth, prediction, tokens)
        )
        examples = _first_rows(examples, starts)
    blank = np.array(
        [bool(true and not given) for true, given in zip(truth, prediction, strict=True)]
    )
    for row, (true, given) in enumerate(zip(truth, prediction, strict=True)):
        if blank[row] and examples.entry.missing:
            given = (OUTSIDE,) * len(true)
        if len(true) != len(given):
            message = f"this sentence has {plural(len(true), 'tag')}, and {len(given):,} predicted"
            help = "Give each token one tag. Fill a sentence that was cut short with O."
            raise examples.rows.error(row, message, help)
        kept = [tag != _PADDING for tag in true]
        truth[row], prediction[row] = tuple(compress(true, kept)), tuple(compress(given, kept))
    truth, prediction = _as_spans(truth, prediction, examples)
    has_sentences = len(truth) > 1 or len(truth[0]) <= _LONGEST_SENTENCE
    if not has_sentences:
        examples.notify(f"nothing marks the sentences, so an example is a run of {_RUN} tokens")
        ends = _ends_of_runs(truth[0], prediction[0])
        truth, prediction, tokens = (
            [whole[start:end] for whole in side for start, end in pairwise([0, *ends])]
            for side in (truth, prediction, tokens)
        )
        examples, blank = _first_rows(examples, [0] * len(ends)), blank.repeat(len(ends))
    kinds = {split_tag(tag)[1] for tag in set().union(*truth, *prediction)} - {""}
    data = examples.as_set(
        truth=objects(truth),
        prediction=objects(prediction),
        classes=tuple(sorted(kinds)),
        tokens=objects(tokens) if any(tokens) else None,
        has_sentences=has_sentences,
    )
    return settle_blanks(data, blank, examples, lambda data, _: data)


def _tags(examples: Examples, rows: Rows, role: str) -> list[Tags]:
    """A number is the tag that `classes` names for it."""
    name, *others = column_names(examples.columns, role)
    if others:
        message, help = f"a tagging task takes one column of {role}", "Name the one with the tags."
        raise AuditError(message, rows.place(0), help)
    declared = examples.evaluation.classes.items()
    named = {label: names[0] for label, names in declared if names and label.isdecimal()}
    cells = rows.labels(name)
    lists = (tuple(named.get(tag, tag) for tag in tags_in(cell)) for cell in cells.names)
    return list(cells.lookup(objects(lists), object))


def _tokens(rows: Rows) -> list[Tags]:
    name = usual_column(rows.tables[0], "tokens", [])
    if name is None:
        return []
    cells = rows.labels(name)
    lists = (
        tuple(tags_in(cell) if cell[:1] + cell[-1:] == "[]" else cell.split())
        for cell in cells.names
    )
    return list(cells.lookup(objects(lists), object))


def _sentence_starts(examples: Examples) -> list[int]:
    """In a table with one token a row. A sentence may be named on its first row alone."""
    rows = examples.truth_rows
    names = column_names(examples.columns, "group") or [
        usual_column(rows.tables[0], "sentence", [])
    ]
    if names[0] is None:
        return [0]
    keys = rows.labels(names[0])
    named = np.flatnonzero(~keys.is_(""))
    return sorted({0, *named[1:][np.diff(keys.codes[named]) != 0].tolist()})


def _ends_of_runs(truth: Tags, prediction: Tags) -> list[int]:
    """Each is put off until no span is cut, so that every score stays as it is."""
    inside = {
        place
        for tags in (truth, prediction)
        for span in entities.lenient_spans(tags)
        for place in range(span.start + 1, span.end)
    }
    starts = range(_RUN, len(truth), _RUN)
    return [
        *(next(end for end in count(start) if end not in inside) for start in starts),
        len(truth),
    ]


def _first_rows(examples: Examples, starts: list[int]) -> Examples:
    rows, folds = np.array(starts), examples.file_folds
    return replace(
        examples,
        rows=examples.rows.take(rows),
        truth_rows=examples.truth_rows.take(rows),
        file_folds=None if folds is None else folds[rows],
        count=None,
    )


def _as_spans(
    truth: list[Tags], prediction: list[Tags], examples: Examples
) -> tuple[list[Tags], list[Tags]]:
    """Where every token has a class, as with parts of speech, each is a span of its own."""
    tags = set().union(*truth)
    if all(tag.isdecimal() for tag in tags):
        help = "Name them in the manifest, as in `classes: {0: O, 1: B-PER, 2: I-PER}`."
        raise AuditError("the tags are numbers, which mark no spans", examples.rows.place(0), help)
    if OUTSIDE in tags or all(map(marks_span, tags)):
        return truth, prediction
    single = [[tuple(f"S-{tag}" for tag in row) for row in side] for side in (truth, prediction)]
    return single[0], single[1]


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
            example_name(data, row).replace("row", "sentence", data.ids is None),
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
