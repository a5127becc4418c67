"""Generated text against its references: translations, summaries, transcripts, answers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import shortened
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.texts import edits, rouge, short_answers, translation
from metricaudit.metrics.estimators.texts.rows import is_not_latin
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.mistakes import Mistake, example_name, worst_rows
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.columns import objects
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.texts import TEXT_KEY, texts_in
from metricaudit.predictions.load import OwnTables, RunFiles
from metricaudit.predictions.missing import settle_blanks
from metricaudit.predictions.readers.lines import (
    aligned_tables,
    bare_table,
    is_plain_text,
    lines_of,
)
from metricaudit.predictions.readers.squad import is_squad, read_squad
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task

_SHOWN_CHARACTERS = 300
_ANSWERS, _SUMMARIES = ("f1", "exact_match"), ("rouge_l", "rouge_1", "rouge_2", "rouge_lsum")
_TRANSCRIPTS, _TRANSLATIONS = ("wer", "cer"), ("chrf", "bleu")
_SAMPLE_ROWS, _SHORT_ANSWER_CHARACTERS, _SUMMARY_CHARACTERS, _TRANSCRIPT_F1 = 200, 30, 200, 0.8
_TOKEN_METRICS = ("exact_match", "f1", "precision", "recall", "accuracy")


def own_tables(files: RunFiles) -> OwnTables:
    if files.truth and all(map(is_squad, files.truth)):
        return [], list(map(read_squad, files.truth))
    declared = column_names(files.entry.columns)
    are_lines, are_true_lines = (
        bool(sources) and all(is_plain_text(source, declared) for source in sources)
        for sources in (files.predictions, files.truth)
    )
    if are_lines and are_true_lines:
        answers, references = aligned_tables(files.predictions, files.truth, files.notify)
        return [answers], [references]
    if are_lines and not files.truth:
        if declared:  # by position, in a table with no header
            return [], []
        help = "Add `truth_file`: one reference a line, or a list of such files."
        raise AuditError("a file of lines needs its references", files.entry.location, help)
    return (
        [bare_table(source, lines_of(source)) for source in files.predictions if are_lines],
        [bare_table(source, lines_of(source)) for source in files.truth if are_true_lines],
    )


def from_rows(examples: Examples) -> PredictionSet:
    truth = examples.columns["truth"]
    names = column_names(examples.columns, "truth")
    if isinstance(truth, dict) and TEXT_KEY in truth:
        names = [truth[TEXT_KEY]]
    columns = [examples.truth_rows.labels(name) for name in names]
    lists = [column.lookup(objects(map(texts_in, column.names)), object) for column in columns]
    references = objects(
        tuple(filter(None, sum(row, ()))) or ("",) for row in zip(*lists, strict=True)
    )
    answer_name, *others = column_names(examples.columns, "prediction")
    if others:
        help = "Give each model an entry of its own, with its column."
        raise AuditError("a text task takes one answer per row", examples.rows.place(0), help)
    cells = examples.rows.labels(answer_name)
    answers = [texts_in(cell) for cell in cells.names]
    # A model may well answer with a list, so only a column of nothing but lists is unpacked.
    are_lists = all(one != (cell,) for one, cell in zip(answers, cells.names, strict=True) if cell)
    if are_lists and all(len(one) == 1 for one in answers):
        cells = cells.renamed(one[0] for one in answers)
    data = examples.as_set(truth=references, prediction=cells.lookup(objects(cells.names), object))
    if examples.entry.missing == "drop":
        return settle_blanks(data, cells.is_(""), examples)
    return data


@lru_cache(maxsize=16)
def fitting_metrics(results: Results) -> tuple[str, ...]:
    """Those of the primary metric's field or, with none, of the field that the texts look like."""
    if primary := results.evaluation.primary:
        for field in (_ANSWERS, _SUMMARIES, _TRANSCRIPTS, _TRANSLATIONS):
            if primary.reading.metric[:4] in (metric[:4] for metric in field):
                return field
    data = results.sets[0]
    references = [row[0] for row in data.truth[:_SAMPLE_ROWS]]
    length = fmean(map(len, references))
    if length < _SHORT_ANSWER_CHARACTERS and not is_not_latin(data):
        return _ANSWERS
    shared = results.value_on(Reading("f1"), Scored(data.subset(np.arange(len(references)))))
    if shared > _TRANSCRIPT_F1:
        return _TRANSCRIPTS
    return _SUMMARIES if length > _SUMMARY_CHARACTERS else _TRANSLATIONS


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    """By the primary metric, on each example alone."""
    data, reading = scored.data, leading_reading(results)
    values = np.nan_to_num(
        [
            results.estimator(reading, Scored(data.subset(np.array([row])))).value()
            for row in range(data.rows)
        ]
    )
    badness = 1 - values if metric_of(reading).higher_is_better else values
    answers = scored.decisions()
    is_wrong = np.array([one not in true for one, true in zip(answers, data.truth, strict=True)])
    return [
        Mistake(
            row,
            example_name(data, row),
            shortened(" | ".join(data.truth[row]), _SHOWN_CHARACTERS) or "(empty)",
            shortened(answers[row], _SHOWN_CHARACTERS) or "(empty)",
            float(values[row]),
        )
        for row in worst_rows(is_wrong & (badness > 0), badness, most)
    ]


def plain_words(results: Results) -> Iterator[str]:
    model, answers = words.model_name(results), results.scored(results.headline).decisions()
    if not metric_of(leading_reading(results)).higher_is_better:
        edited = round(100 * words.value_of(results, "wer"))
        yield f"{model} needs about {edited:,} corrections for every 100 words of the references."
    else:
        found = words.some(words.value_of(results, "recall"), "words of the reference")
        yield f"{model} gives {found}, in an average answer."
    same = words.some(words.value_of(results, "exact_match"), "answers")
    yield f"Ignoring case, punctuation and articles, {same} equal a reference."
    if empty := float(np.mean(answers == "")):
        yield f"It leaves {words.some(empty, 'answers')} empty."


def unanswered(data: PredictionSet, reading: Reading) -> Iterator[tuple[str, int, int]]:
    yield "are empty", int(np.count_nonzero(data.prediction == "")), data.rows


TASK = Task(
    name="text",
    from_rows=from_rows,
    own_tables=own_tables,
    answer_roles=("truth", "prediction"),
    has_texts=True,
    estimators={
        **dict.fromkeys(translation.BLEU_ORDERS, translation.bleu),
        "chrf": translation.chrf,
        **dict.fromkeys((*rouge.KINDS, "rouge"), rouge.rouge),
        **dict.fromkeys(("wer", "cer", "ser"), edits.error_rate),
        **dict.fromkeys(_TOKEN_METRICS, short_answers.token_match),
    },
    variants={
        **dict.fromkeys(translation.BLEU_ORDERS, translation.BLEU_VARIANTS),
        "chrf": translation.CHRF_VARIANTS,
        **dict.fromkeys(rouge.KINDS, rouge.ROUGE_VARIANTS),
        "rouge": rouge.BARE_ROUGE_VARIANTS,
        **dict.fromkeys(("wer", "cer", "ser"), edits.EDIT_VARIANTS),
        **dict.fromkeys(_TOKEN_METRICS, short_answers.ANSWER_VARIANTS),
    },
    loose_metrics={
        "accuracy": "the accuracy of a text may be judged in another way than by exact match",
        "precision": "the precision of a text may be of something other than its words",
        "recall": "the recall of a text may be of something other than its words",
        "ser": "SER may be an error rate of something other than sentences",
        "rouge": "the kind of ROUGE is not named",
        **{f"bleu_{n}": f"BLEU-{n} may be the precision of {n}-grams alone" for n in (1, 2, 3)},
    },
    averages=(),
    usual_primary=Reading("chrf"),
    why_primary="it gives partial credit, in any language",
    key_metrics=_TRANSLATIONS,
    fitting_metrics=fitting_metrics,
    unanswered=unanswered,
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
