"""Rows of scores to a set with one row per question, so that repeats are resampled together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed, shortened
from metricaudit.core.reading import Reading
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import SCORES
from metricaudit.manifest.score_names import score_reading
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.scores import lm_eval
from metricaudit.predictions.scores.cells import Cells, read_cells
from metricaudit.predictions.scores.columns import located, usual_column, usual_scores
from metricaudit.predictions.scores.coverage import SUBTASK, logged_parts
from metricaudit.predictions.scores.tries import Tries, by_question
from metricaudit.predictions.selection import rows_where
from metricaudit.predictions.sets import PredictionSet

_SHOWN_CHARACTERS = 200


class Questions:
    def __init__(self, examples: Examples) -> None:
        examples = _without_summaries(_with_every_filter(examples))
        self._examples, self._rows = examples, examples.rows
        self.columns = _score_columns(examples)
        self._texts = _text_columns(examples)
        usual_id = (
            None if "id" in examples.entry.columns else usual_column(self._rows.tables[0], "id")
        )
        wanted = (*self.columns.values(), *self._texts.values(), usual_id)
        self._rows.prefetch({name: False for name in wanted if name and self._rows.has(name)})
        self._data = self._per_row(usual_id)
        self._first_rows, self._question = _questions(self._data, len(self._rows))

    def as_set(self, stored: dict[Reading, Tries]) -> PredictionSet:
        data = self._data.subset(self._first_rows)
        is_divided = data.ids is not None and len(data.ids.present()) < data.rows
        return data.but(
            stored=stored,
            classes=tuple(dict.fromkeys(reading.label for reading in stored if reading.label)),
            group=data.ids if data.group is None and is_divided and not data.fold else data.group,
            shown={
                role: _brief(self._text(role)[self._first_rows])
                for role in ("question", "target")
                if role in self._texts
            },
        )

    def cells(self, name: str) -> Cells:
        return read_cells(self._rows, self.columns[name], self._examples.entry.values)

    def tries(self, name: str, cells: Cells) -> Iterator[tuple[Reading, Tries]]:
        """The first filter that `where` keeps stands for the metric, and each for itself."""
        reading, filters = score_reading(name), dict(self._filters())
        if not filters:
            yield reading, self._tries(name, cells, np.ones(len(self._rows), bool))
        kept = self._examples.entry.where.get(lm_eval.FILTER, filters)
        is_first = True
        for filter_name, rows in filters.items():
            is_kept = filter_name.casefold() in map(str.casefold, kept)
            tries = self._tries(name, cells, rows)
            tries = replace(tries, filter=filter_name, is_left_out=not is_kept)
            if is_kept and is_first:
                is_first = False
                yield reading, tries
            if filter_name != lm_eval.NO_FILTER or not is_kept:
                label = " ".join(filter(None, (reading.label, filter_name)))
                yield (
                    reading.but(label=label),
                    replace(tries, name=f"{name} ({filter_name})", is_repeat=True),
                )

    def _per_row(self, usual_id: str | None) -> PredictionSet:
        data = self._examples.as_set(truth=np.zeros(len(self._rows), np.int8))
        slices, coverage = logged_parts(self._rows)
        ids = data.ids
        if ids is None and usual_id and not self._rows.labels(usual_id).is_("").any():
            ids = self._rows.labels(usual_id)
        if ids is not None and SUBTASK in slices:  # each subtask counts its documents from 0
            pairs = (labels.lookup(labels.names, object) for labels in (slices[SUBTASK], ids))
            ids = Labels.of(map(" / ".join, zip(*pairs, strict=True)))
        return data.but(ids=ids, slices={**data.slices, **slices}, coverage=coverage)

    def _filters(self) -> Iterator[tuple[str, Array]]:
        if lm_eval.is_samples(self._rows.tables[0]) and self._rows.has(lm_eval.FILTER):
            filters = self._rows.labels(lm_eval.FILTER)
            yield from ((name, filters.is_(name)) for name in filters.present())

    def _tries(self, name: str, cells: Cells, rows: Array) -> Tries:
        size, kept = len(self._first_rows), rows[cells.row]
        question, values = self._question[cells.row[kept]], cells.values[kept]
        widest = int(np.bincount(question).max())
        help = "Check that `id` names a question, and not a part of the benchmark."
        limits.enforce(size * widest, limits.TRIES, "tries", self._rows.name, help)
        blanks = np.bincount(question[np.isnan(values)], minlength=size)
        tries = Tries(name, by_question(question, values, size), blanks, cells.has_lists)
        if "answer" not in self._texts:
            return tries
        answers, chosen = _unwrapped(self._text("answer")), np.flatnonzero(rows)
        if answers.at(0).startswith("["):  # the likelihood of each choice, and no text
            return tries
        none = vocabulary("scores")["no_answer"]
        is_none = answers.lookup([not text or text.lower() in none for text in answers.names], bool)
        first = np.zeros(size, int)
        first[self._question[chosen[::-1]]] = chosen[::-1]
        unanswered = np.bincount(self._question[rows & is_none], minlength=size)
        return replace(tries, answers=_brief(answers[first]), unanswered=unanswered)

    def _text(self, role: str) -> Labels:
        name = self._texts[role]
        return (self._rows if self._rows.has(name) else self._examples.truth_rows).labels(name)


def _with_every_filter(examples: Examples) -> Examples:
    """A report may name a filter that `where` leaves out, or quote it by mistake."""
    where, rows = dict(examples.entry.where), examples.rows
    is_whole = rows is examples.truth_rows and {"model", "split", "run"}.isdisjoint(
        examples.columns
    )
    if not (where.pop(lm_eval.FILTER, None) and is_whole and lm_eval.is_samples(rows.tables[0])):
        return examples
    if examples.file_folds is not None or examples.count is not None:
        return examples
    rows = rows_where(rows.whole(), where, examples.entry)
    return replace(examples, rows=rows, truth_rows=rows)


def _without_summaries(examples: Examples) -> Examples:
    """Scripts often end a table of cases with rows such as `mean` and `std`."""
    rows, table = examples.rows, examples.rows.tables[0]
    name = next(iter(column_names(examples.columns, "id")), None) or usual_column(table, "id")
    name = name or usual_column(table, "case") or table.header[0] or "Unnamed: 0"
    if table.source.suffix in (".json", ".jsonl") or not rows.has(name):
        return examples
    labels, words = rows.labels(name), vocabulary("scores")["summaries"]
    is_summary = labels.lookup([text.casefold() in words for text in labels.names], bool)
    if not is_summary.any() or is_summary.all():
        return examples
    found = listed(f"`{text}`" for text in labels[is_summary].present())
    examples.notify(f"left out the rows {found}, which sum up the others")
    return examples.take(np.flatnonzero(~is_summary))


def _score_columns(examples: Examples) -> dict[str, str]:
    table, declared = examples.rows.tables[0], examples.columns.get(SCORES)
    if not isinstance(declared, dict):
        declared = {name: name for name in column_names(examples.columns, SCORES, "score")}
    if found := declared or usual_scores(examples.rows):
        return {name: located(column, table) for name, column in found.items()}
    raise AuditError(
        f"cannot tell which column of {table.source.name} holds the scores",
        examples.entry.location,
        "Add `columns: {scores: {the report's name for it: column}}`. "
        f"Its columns are {listed(filter(None, table.header), most=20)}.",
    )


def _text_columns(examples: Examples) -> dict[str, str]:
    """What the review shows of a question, where all the files have it."""
    tables, found = examples.rows.tables, {}
    for role, declared in (("question", ""), ("target", "truth"), ("answer", "prediction")):
        usual = usual_column(tables[0], role)
        if names := column_names(examples.columns, declared):
            found[role] = names[0]
        elif usual and all(table.has(usual) and not table.is_ragged for table in tables):
            found[role] = usual
    return found


def _questions(data: PredictionSet, rows: int) -> tuple[Array, Array]:
    """The first row of each question, and each row's question. Slices and folds divide one."""
    if data.ids is None or data.count is not None:
        return np.arange(rows), np.arange(rows)
    parts = (data.ids, data.fold, data.group, *data.slices.values())
    keys = np.zeros(rows, np.int64)
    for part in (part for part in parts if part is not None):
        keys = np.unique(keys * len(part.names) + part.codes, return_inverse=True)[1]
    first_rows = np.unique(keys, return_index=True)[1]
    return np.sort(first_rows), np.argsort(np.argsort(first_rows))[keys]


def _unwrapped(answers: Labels) -> Labels:
    """lm-evaluation-harness puts each answer in a list."""
    return answers.renamed(
        text[2:-2].replace("\\n", " ").strip() if text[:2] in ("['", '["') else text
        for text in answers.names
    )


def _brief(texts: Labels) -> Labels:
    return texts.renamed(
        shortened(" ".join(text.split()), _SHOWN_CHARACTERS) for text in texts.names
    )
