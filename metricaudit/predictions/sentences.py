"""The true and the predicted tags of each sentence, from rows that are sentences or tokens."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain, compress, pairwise
from typing import NamedTuple

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.predictions.columns import Array, objects
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.tags import OUTSIDE, Tags, marks_span, tags_in
from metricaudit.predictions.labels.texts import texts_in
from metricaudit.predictions.roles import column_names, usual_column
from metricaudit.predictions.rows import Rows

_PADDING = "-100"  # the truth of a piece of a word, which Transformers leaves out of every score


class Sentences(NamedTuple):
    examples: Examples  # with one row for each
    truth: list[Tags]
    prediction: list[Tags]
    tokens: list[Tags]  # empty where the files hold no words
    blank: Array  # those with no prediction, whose tags are all O here


def read_sentences(examples: Examples) -> Sentences:
    truth = _tags(examples, examples.truth_rows, "truth")
    prediction = _tags(examples, examples.rows, "prediction")
    tokens = _tokens(examples.truth_rows) or _tokens(examples.rows) or [()] * len(truth)
    if max(map(len, (*truth, *prediction))) == 1:
        _require_same_lengths(truth, prediction, examples.rows)
        starts = _sentence_starts(examples)
        truth, prediction, tokens = (
            [tuple(chain(*column[start:end])) for start, end in pairwise([*starts, len(column)])]
            for column in (truth, prediction, tokens)
        )
        examples = _first_rows(examples, np.array(starts))
    blank = np.array(
        [bool(true) and not given for true, given in zip(truth, prediction, strict=True)]
    )
    for row in np.flatnonzero(blank) if examples.entry.missing else ():
        prediction[row] = (OUTSIDE,) * len(truth[row])
    _require_same_lengths(truth, prediction, examples.rows)
    kept = [[tag != _PADDING for tag in true] for true in truth]
    truth, prediction = ([*map(tuple, map(compress, side, kept))] for side in (truth, prediction))
    if not _mark_spans(truth, examples.rows):
        truth, prediction = (
            [tuple(f"S-{tag}" for tag in row) for row in side] for side in (truth, prediction)
        )
    return Sentences(examples, truth, prediction, tokens, blank)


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
        texts_in(cell) if cell.startswith("[") else tuple(cell.split()) for cell in cells.names
    )
    return list(cells.lookup(objects(lists), object))


def _require_same_lengths(truth: list[Tags], prediction: list[Tags], rows: Rows) -> None:
    for row, (true, given) in enumerate(zip(truth, prediction, strict=True)):
        if len(true) != len(given):
            message = (
                f"the truth has {plural(len(true), 'tag')} here, and the prediction {len(given):,}"
            )
            help = "Give each token one tag. Fill a sentence that was cut short with O."
            raise rows.error(row, message, help)


def _sentence_starts(examples: Examples) -> list[int]:
    """In a table with one token a row. A sentence may be named on its first row alone."""
    rows = examples.truth_rows
    declared = column_names(examples.columns, "group")
    name = declared[0] if declared else usual_column(rows.tables[0], "sentence", [])
    if name is None:
        return [0]
    keys = rows.labels(name)
    named = np.flatnonzero(~keys.is_(""))
    return sorted({0, *named[1:][np.diff(keys.codes[named]) != 0].tolist()})


def _first_rows(examples: Examples, rows: Array) -> Examples:
    return replace(
        examples,
        rows=examples.rows.take(rows),
        truth_rows=examples.truth_rows.take(rows),
        file_folds=None if examples.file_folds is None else examples.file_folds[rows],
        count=None,
    )


def _mark_spans(truth: list[Tags], rows: Rows) -> bool:
    """If not, as with parts of speech, every token is a span of its own."""
    tags = set().union(*truth)
    if all(tag.isdecimal() for tag in tags):
        help = "Name them in the manifest, as in `classes: {0: O, 1: B-PER, 2: I-PER}`."
        raise AuditError("the true tags are numbers, or there are none", rows.place(0), help)
    return OUTSIDE in tags or all(map(marks_span, tags))
