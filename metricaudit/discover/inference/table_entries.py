"""Tables of predictions to entries, with the truth beside them or in a second file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed, plural
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, ColumnNames, EntryDraft, Unsure
from metricaudit.discover.inference import truth_files
from metricaudit.discover.inference.answer_columns import Answer, answers_in
from metricaudit.discover.inference.class_names import class_names
from metricaudit.discover.inference.label_pairs import paired_labels
from metricaudit.discover.inference.sheets import SURE_HINTS, Field, Sheet
from metricaudit.discover.inference.truth_columns import (
    AMOUNTS,
    MANY_CLASSES,
    Truth,
    truth_for,
    truths_beside_answers,
)
from metricaudit.discover.names import (
    folded,
    names_baseline,
    names_predictions,
    says,
    split_in,
    subject_of,
)
from metricaudit.discover.project_files import relative_name, stem_words
from metricaudit.predictions.readers.table import header_key

Item = TypeVar("Item")

_FEWEST_ROWS = 4
_FEWEST_UNNAMED_ROWS = 20  # with fewer, and no name to tell, a row is a run or a seed
_DATA_SET_COLUMNS = 4  # more than this, with no answer among them, are features
_MOST_SLICES = 12


@dataclass
class TableGuesser:
    folder: Source
    sheets: Sequence[Sheet]
    ask: Ask

    def entries(self, sheet: Sheet) -> list[EntryDraft]:
        """Nothing for a table that holds no predictions. Raises Unsure for one that may."""
        if sheet.is_summary and not sheet.is_given:
            return []
        is_expected = _claims_to_be_predictions(sheet)
        if is_expected and (total := sheet.total_row):
            raise Unsure(f"its last row, `{total}`, is not an example. Delete it")
        has_answers = bool(sheet.hinting(*SURE_HINTS))
        is_named = has_answers or sheet.is_named_as_predictions
        may_hold_both = is_named or sheet.hinting("truth", "weak_score")
        truths = truths_beside_answers(sheet) if may_hold_both else []
        doubtful = [truth for truth in truths if truth.objection]
        entries = [] if doubtful else self._with_truth_beside(sheet, truths)
        if entries or (sheet.is_named_as_truth and not has_answers):
            return entries
        if is_named or truth_files.is_sibling_of_truth(sheet, self.sheets):
            entries = self._with_truth_file(sheet)
        return self._by_asking(sheet, doubtful) if is_expected and not entries else entries

    def _name(self, sheet: Sheet) -> str:
        return relative_name(sheet.source, self.folder)

    def _by_asking(self, sheet: Sheet, doubtful: list[Truth]) -> list[EntryDraft]:
        answers = sheet.hinting(*SURE_HINTS, "weak_score")
        names = [column.name for column in sheet.fields if column not in answers]
        may_hold_truth = bool(names) and len(sheet.fields) > 1
        if may_hold_truth:
            reply = self.ask(f"Which column of {self._name(sheet)} holds the true values?", names)
            truth = sheet.field(reply) if reply else None
            if truth and (entries := self._with_truth_beside(sheet, [Truth((truth,))])):
                return entries
        if entries := self._with_truth_beside(sheet, doubtful):
            return entries
        if sheet.hinting("truth"):
            columns = listed(f"`{column.name}`" for column in sheet.fields)
            raise Unsure(f"cannot tell which of {columns} holds the predictions")
        rows = plural(len(sheet.fields[0]), "row")
        if not may_hold_truth:
            raise Unsure(f"found no true values for its {rows}")
        raise Unsure(f"cannot tell whether {_one_of(names)} holds the true values")

    def _with_truth_beside(self, sheet: Sheet, truths: list[Truth]) -> list[EntryDraft]:
        if not truths:
            return []
        is_plain = sheet.hinting("truth", "outcome", *SURE_HINTS)
        is_named = names_predictions(stem_words(sheet.source))
        fewest = _FEWEST_ROWS if is_plain or is_named else _FEWEST_UNNAMED_ROWS
        if len(truths[0].first) < fewest and not sheet.is_given:
            if _claims_to_be_predictions(sheet):
                raise Unsure(f"it has only {plural(len(truths[0].first), 'row')}")
            return []
        by_answer: dict[Field, list[tuple[Truth, Answer]]] = {}
        for truth in truths:
            for answer in answers_in(sheet, truth, truths):
                if all(map(truth.fits, answer.fields)) or len(truths) == 1:
                    by_answer.setdefault(answer.fields[0], []).append((truth, answer))
        entries = [self._entry(sheet, *self._likeliest(pairs)) for pairs in by_answer.values()]
        if entries and (whole := self._whole_data_set(sheet, truths[0].first)):
            for entry in entries:
                entry.objection = f"it has as many rows as {whole}, so it may hold training rows"
        return entries

    def _likeliest(self, pairs: list[tuple[Truth, Answer]]) -> tuple[Truth, Answer]:
        """Of several truths in one table, the one that an answer is named like."""
        best = _highest(pairs, [_name_likeness(*pair) for pair in pairs])
        first_truth, answer = best[0]
        if all(truth.first.is_like(first_truth.first) for truth, _ in best):
            return best[0]
        names = [truth.first.name for truth, _ in best]
        reply = self.ask(f"Which column is the truth for `{answer.fields[0].name}`?", names)
        if reply is None:
            raise Unsure(f"the truth could be {_one_of(names)}")
        return best[names.index(reply)]

    def _whole_data_set(self, sheet: Sheet, truth: Field) -> str | None:
        """The data set that this table is a copy of, with predictions added for every row."""
        if split_in(sheet.words) or sheet.has_role("split", "fold"):
            return None
        for other in self.sheets:
            shared = [column for column in other.fields if sheet.table.has(column.name)]
            is_data = len(shared) > 2 and not other.hinting(*SURE_HINTS)
            if other is not sheet and is_data and split_in(other.words) in (None, "train"):
                with suppress(AuditError):
                    if len(shared[0]) == len(truth):
                        return self._name(other)
        return None

    def _with_truth_file(self, sheet: Sheet) -> list[EntryDraft]:
        sheet.read(sheet.fields[:1])  # a fault in this file is not to be blamed on the others
        others = truth_files.truth_sheets(sheet, self.sheets)
        pairs = list(filter(None, (_joined(sheet, other) for other in others)))
        if not pairs:
            return []
        nearness = [truth_files.nearness(sheet, truth.first.sheet) for truth, _ in pairs]
        best = _highest(pairs, nearness)
        truth, answers = best[0]
        if not all(other.first.is_like(truth.first) for other, _ in best):
            names = [self._name(other.first.sheet) for other, _ in best]
            reply = self.ask(f"Which file holds the true values for {self._name(sheet)}?", names)
            if reply is None:
                raise Unsure(f"its truth could be in {listed(names, 'or')}")
            truth, answers = best[names.index(reply)]
        return [self._entry(sheet, truth, answer) for answer in answers]

    def _entry(self, sheet: Sheet, truth: Truth, answer: Answer) -> EntryDraft:
        truth_sheet, first = truth.first.sheet, answer.fields[0]
        is_ranked = sheet.has_role("query") and not answer.predictions
        task, is_sure = truth.task(first if answer.predictions else None, is_ranked)
        entry = EntryDraft(
            task=task.name,
            file=self._name(sheet),
            columns=_column_names(truth, answer),
            path_words=subject_of(sheet.words),
            column_words=answer.words,
            truth_words=truth.words,
            truth_file=None if truth_sheet is sheet else self._name(truth_sheet),
            sheet=sheet.name,
            split=split_in(first.words) or split_in(sheet.words) or split_in(truth_sheet.words),
            is_given=sheet.is_given,
            is_expected=sheet.is_named_as_predictions or first.hint in SURE_HINTS,
            is_baseline=names_baseline((*first.words, *stem_words(sheet.source))),
            scored_class=answer.score_classes[0] if len(answer.score_classes) == 1 else None,
            class_names=class_names(truth, answer),
            possible_slices=_possible_slices(sheet, [*truth.fields, *answer.fields]),
            doubts=list(filter(None, [*answer.doubts, truth.doubt])),
        )
        for role, column in sheet.roles.items():
            if role != "query" or is_ranked:
                entry.columns[role] = column.name
        if answer.predictions and (pairs := paired_labels(truth.first, first)):
            entry.class_names = entry.label_pairs = pairs
        entry.objection = truth.objection
        _add_id(entry, truth, answer)
        _add_dividers(entry, sheet)
        if not is_sure:
            self._ask_task(entry)
        return entry

    def _ask_task(self, entry: EntryDraft) -> None:
        question = f"Are the whole numbers in {entry.truth_file or entry.file} classes, or amounts?"
        if reply := self.ask(question, [MANY_CLASSES.name, AMOUNTS.name], entry.task):
            entry.task = reply
        else:
            entry.doubts.append(f"{question} The task was taken to be {entry.task}")


def _one_of(columns: Sequence[str]) -> str:
    return listed((f"`{name}`" for name in columns), "or")


def _highest(items: Sequence[Item], ranks: Sequence[tuple[int, ...]]) -> list[Item]:
    """All the items that tie for the highest rank."""
    return [item for item, rank in zip(items, ranks, strict=True) if rank == max(ranks)]


def _joined(sheet: Sheet, other: Sheet) -> tuple[Truth, list[Answer]] | None:
    """The truth in another table with this one's answers to it, if their rows can be matched."""
    try:
        truth = truth_for(sheet, other)
        if truth is None:
            return None
        answers = [
            answer
            for answer in answers_in(sheet, truth)
            if other.is_given or all(map(truth.fits, answer.predictions))
        ]
        if _is_same_data(answers, truth):
            return None
        if answers and truth_files.can_join(answers[0].fields[0], truth.first):
            return truth, answers
    except AuditError:
        if other.is_given:
            raise
    return None


def _is_same_data(answers: list[Answer], truth: Truth) -> bool:
    """Two forms of one data set, such as its raw and its scaled features, share their labels."""
    return any(
        column.hint not in SURE_HINTS
        and len(column.sheet.fields) > _DATA_SET_COLUMNS
        and not column.sheet.is_given
        and column.is_copy_of(truth.first)
        for answer in answers
        for column in answer.predictions
        if not truth.is_matrix
    )


def _add_id(entry: EntryDraft, truth: Truth, answer: Answer) -> None:
    first = answer.fields[0]
    if entry.truth_file is None:
        key = _plain_id(first.sheet)
    else:
        key = truth_files.joining_id(first.sheet, truth.first.sheet)
        if not key and len(answer.fields) == 1 and truth_files.seem_shuffled(first, truth.first):
            entry.objection = (
                f"it agrees with {entry.truth_file} no better than chance, "
                "so their rows may be in different orders"
            )
    if key:
        entry.columns["id"] = key.name


def _plain_id(sheet: Sheet) -> Field | None:
    """Only an `id` that never repeats, since a wrong one would be reported as duplicate rows."""
    if sheet.is_cheap:
        for column in sheet.ids:
            is_plain = header_key(column.name) == "id"
            if is_plain and column.is_unique and len(column) == len(sheet.fields[0]):
                return column
    return None


def _add_dividers(entry: EntryDraft, sheet: Sheet) -> None:
    for column in sheet.dividers("stage"):
        entry.objection = f"its rows differ in `{column.name}`, so they may be several test sets"
    if settings := [column.name for column in sheet.dividers("setting")]:
        entry.columns["slices"] = settings
        entry.doubts.append(f"do the overall numbers pool every `{settings[0]}`? Here they do")


def _claims_to_be_predictions(sheet: Sheet) -> bool:
    """Whether the user would wonder why this table was passed over."""
    if not sheet.fields or sheet.is_given:
        return bool(sheet.fields)
    if says(stem_words(sheet.source), "partial", section="files"):
        return False
    is_narrow = len(sheet.fields) <= _DATA_SET_COLUMNS
    is_named = says(sheet.words, "prediction") or says(sheet.words, "predictions", section="files")
    if sheet.hinting("prediction"):
        return is_named or is_narrow
    return is_narrow and says(stem_words(sheet.source), "prediction")


def _name_likeness(truth: Truth, answer: Answer) -> tuple[int, ...]:
    true, predicted = truth.first, answer.fields[0]
    shared = folded(true.subject) & folded(predicted.subject)
    return (
        split_in(true.words) == split_in(predicted.words),
        len(shared),
        len(shared) - len(true.subject),
        len(folded(true.words) & folded(predicted.words)),
    )


def _column_names(truth: Truth, answer: Answer) -> ColumnNames:
    labels = [" ".join(column.subject) if column.hint else column.name for column in truth.fields]
    roles = {"truth": truth.fields, "prediction": answer.predictions, "score": answer.scores}
    columns: ColumnNames = {}
    for role, fields in roles.items():
        names = [column.name for column in fields]
        if role == "score" and len(answer.score_classes) > 1:
            spelled = [truth.first.spellings.get(label, label) for label in answer.score_classes]
            columns[role] = dict(zip(spelled, names, strict=True))
        elif len(names) > 1:
            is_renamed = len(names) == len(labels) and names != labels
            columns[role] = dict(zip(labels, names, strict=True)) if is_renamed else names
        elif names and not fields[0].sheet.is_one_bare_column:
            columns[role] = names[0]
    # The loader would take a column with a usual name, though it was passed over here.
    used = (*truth.fields, *answer.fields)
    unused = [column.name for column in answer.fields[0].sheet.fields if column not in used]
    for role in ("prediction", "score"):
        if not roles[role] and says(unused, role, section="certain"):
            columns[role] = []
    return columns


def _possible_slices(sheet: Sheet, taken: Sequence[Field]) -> dict[str, frozenset[str]]:
    """The columns of a few words each, by which a report may break its results down."""
    if not sheet.is_cheap:
        return {}
    return {
        column.name: column.classes
        for column in sheet.hinting(None)
        if column not in taken
        and column.numbers is None
        and 1 < len(column.classes) <= _MOST_SLICES
        and len(column) == len(taken[0])
    }
