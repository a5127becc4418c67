"""Tables of predictions to entries, with the truth beside them or in a second file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed, plural
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, ColumnNames, EntryDraft, Unsure
from metricaudit.discover.inference import truth_files
from metricaudit.discover.inference.answer_columns import Answer, answers_in
from metricaudit.discover.inference.class_names import class_names
from metricaudit.discover.inference.sheets import Field, Sheet
from metricaudit.discover.inference.truth_columns import Truth, truths_alone, truths_beside_answers
from metricaudit.discover.names import folded, is_listed, says, split_in, telling
from metricaudit.discover.project_files import relative_name, stem_words
from metricaudit.predictions.readers.table import header_key

_FEWEST_ROWS = 4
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
        is_hinted = bool(sheet.hinting("prediction", "score"))
        is_named = is_hinted or sheet.is_named_as_predictions
        if _claims_to_be_predictions(sheet) and (total := sheet.total_row):
            raise Unsure(f"its last row, `{total}`, is no example. Delete it")
        if (is_named or sheet.hinting("truth", "weak_score")) and (
            found := self._with_own_truth(sheet, truths_beside_answers(sheet))
        ):
            return found
        if sheet.is_named_as_truth and not is_hinted:
            return []
        if (is_named or truth_files.is_sibling_of_truth(sheet, self.sheets)) and (
            found := self._with_truth_file(sheet)
        ):
            return found
        return self._as_told(sheet) if _claims_to_be_predictions(sheet) else []

    def _name(self, sheet: Sheet) -> str:
        return relative_name(sheet.source, self.folder)

    def _as_told(self, sheet: Sheet) -> list[EntryDraft]:
        answers = sheet.hinting("prediction", "score", "weak_score")
        names = [own.name for own in sheet.fields if own not in answers]
        if names and sheet.fields[1:]:
            answer = self.ask(f"Which column of {self._name(sheet)} holds the true values?", names)
            truth = sheet.field(answer) if answer else None
            if truth and (found := self._with_own_truth(sheet, [Truth((truth,))])):
                return found
        columns = listed(f"`{own.name}`" for own in sheet.fields)
        if sheet.hinting("truth"):
            raise Unsure(f"cannot tell which of {columns} holds the predictions")
        rows = plural(len(sheet.fields[0]), "row")
        if not names or not sheet.fields[1:]:
            raise Unsure(f"found no true values for its {rows}")
        candidates = listed((f"`{own}`" for own in names), "or")
        raise Unsure(f"cannot tell whether {candidates} holds the true values")

    def _with_own_truth(self, sheet: Sheet, truths: list[Truth]) -> list[EntryDraft]:
        if not truths or (len(truths[0].first) < _FEWEST_ROWS and not sheet.is_given):
            return []
        pairs: dict[Field, list[tuple[Truth, Answer]]] = {}
        for truth in truths:
            for answer in answers_in(sheet, truth, truths):
                if all(map(truth.fits, answer.fields)) or not truths[1:]:
                    pairs.setdefault(answer.fields[0], []).append((truth, answer))
        entries = [self._entry(sheet, *self._likeliest(own)) for own in pairs.values()]
        if entries and (whole := self._whole_data_set(sheet, truths[0].first)):
            for entry in entries:
                entry.objection = f"it has as many rows as {whole}, so it may hold training rows"
        return entries

    def _likeliest(self, pairs: list[tuple[Truth, Answer]]) -> tuple[Truth, Answer]:
        """Of several truths in one table, the one that an answer is named like."""
        best = [pair for pair in pairs if _likeness(pair) == max(map(_likeness, pairs))]
        if all(truth.first.is_like(best[0][0].first) for truth, _ in best):
            return best[0]
        names = [truth.first.name for truth, _ in best]
        answer = self.ask(f"Which column is the truth for `{best[0][1].fields[0].name}`?", names)
        if answer is None:
            raise Unsure(f"the truth could be {listed((f'`{own}`' for own in names), 'or')}")
        return best[names.index(answer)]

    def _whole_data_set(self, sheet: Sheet, truth: Field) -> str | None:
        """The data set that this table is a copy of, with predictions added for every row."""
        if split_in(sheet.words) or not {"split", "fold"}.isdisjoint(sheet.roles):
            return None
        for other in self.sheets:
            shared = [own for own in other.fields if sheet.table.has(own.name)]
            is_data = len(shared) > 2 and not other.hinting("prediction", "score")
            if other is not sheet and is_data and split_in(other.words) in (None, "train"):
                with suppress(AuditError):
                    if len(shared[0]) == len(truth):
                        return self._name(other)
        return None

    def _with_truth_file(self, sheet: Sheet) -> list[EntryDraft]:
        found: dict[Sheet, tuple[Truth, list[Answer]]] = {}
        sheet.read(sheet.fields[:1])  # a fault in this file is not to be blamed on the others
        for other in truth_files.truth_sheets(sheet, self.sheets):
            with suppress(*[AuditError] * (not other.is_given)):
                for truth in truths_alone(other, sheet):
                    answers = [
                        own
                        for own in answers_in(sheet, truth)
                        if other.is_given or all(map(truth.fits, own.predictions))
                    ]
                    if answers and truth_files.can_join(answers[0].fields[0], truth.first):
                        found[other] = truth, answers
        nearness = {other: truth_files.nearness(sheet, other) for other in found}
        best = [other for other in found if nearness[other] == max(nearness.values())]
        if not all(found[own][0].first.is_like(found[best[0]][0].first) for own in best):
            names = list(map(self._name, best))
            answer = self.ask(f"Which file holds the true values for {self._name(sheet)}?", names)
            if answer is None:
                raise Unsure(f"its truth could be in {listed(names, 'or')}")
            best = [best[names.index(answer)]]
        return [self._entry(sheet, found[o][0], own) for o in best[:1] for own in found[o][1]]

    def _entry(self, sheet: Sheet, truth: Truth, answer: Answer) -> EntryDraft:
        home, first = truth.first.sheet, answer.fields[0]
        is_ranked = "query" in sheet.roles and not answer.predictions
        task, is_sure = truth.task(first if answer.predictions else None, is_ranked)
        entry = EntryDraft(
            task,
            self._name(sheet),
            _column_names(truth, answer),
            telling(sheet.words),
            answer.words,
            truth.words,
            None if home is sheet else self._name(home),
            sheet.name,
            split_in(first.words) or split_in(sheet.words) or split_in(home.words),
            is_given=sheet.is_given,
            is_baseline="baseline" in folded((*first.words, *stem_words(sheet.source))),
            scored_class=answer.score_classes[0] if len(answer.score_classes) == 1 else None,
            class_names=class_names(truth, answer),
            groupings=_groupings(sheet, [*truth.fields, *answer.fields]),
            doubts=[*answer.doubts, *filter(None, [truth.doubt])],
        )
        entry.columns |= {
            r: own.name for r, own in sheet.roles.items() if r != "query" or is_ranked
        }
        if key := _own_id(sheet) if home is sheet else truth_files.joining_id(sheet, home):
            entry.columns["id"] = key.name
        elif (
            home is not sheet
            and not answer.fields[1:]
            and truth_files.seem_shuffled(first, truth.first)
        ):
            entry.objection = (
                f"it agrees with {self._name(home)} no better than chance, "
                "so their rows may be in different orders"
            )
        _mind_dividers(entry, sheet)
        if not is_sure:
            question = f"Are the whole numbers in {self._name(home)} classes, or amounts?"
            told = self.ask(question, ["multiclass", "regression"], task)
            entry.task = told or task
            entry.doubts += [] if told else [f"{question} The task was taken to be {task}"]
        return entry


def _mind_dividers(entry: EntryDraft, sheet: Sheet) -> None:
    for column in sheet.dividers("stage"):
        entry.objection = f"its rows differ in `{column.name}`, so they may be several test sets"
    if settings := [own.name for own in sheet.dividers("setting")]:
        entry.columns["slices"] = [*settings]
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


def _likeness(pair: tuple[Truth, Answer]) -> tuple[int, ...]:
    truth, answer = pair[0].first, pair[1].fields[0]
    shared = folded(truth.telling) & folded(answer.telling)
    return (
        split_in(truth.words) == split_in(answer.words),
        len(shared),
        len(shared) - len(truth.telling),
        len(folded(truth.words) & folded(answer.words)),
    )


def _column_names(truth: Truth, answer: Answer) -> ColumnNames:
    labels = [" ".join(own.telling) if own.hint else own.name for own in truth.fields]
    columns: ColumnNames = {}
    roles = {"truth": truth.fields, "prediction": answer.predictions, "score": answer.scores}
    for role, fields in roles.items():
        names = [own.name for own in fields]
        if role == "score" and answer.score_classes[1:]:
            spelled = [truth.first.spellings.get(own, own) for own in answer.score_classes]
            columns[role] = dict(zip(spelled, names, strict=True))
        elif names[1:]:
            is_renamed = len(names) == len(labels) and names != labels
            columns[role] = dict(zip(labels, names, strict=True)) if is_renamed else names
        elif names and not _is_only_column(fields[0]):
            columns[role] = names[0]
    # A column with a usual name would otherwise be filled in, though it was passed over.
    sheet = answer.fields[0].sheet
    unused = [own.name for own in sheet.fields if own not in (*truth.fields, *answer.fields)]
    for role in ("prediction", "score"):
        if not roles[role] and any(is_listed(name, "certain", role) for name in unused):
            columns[role] = []
    return columns


def _is_only_column(field: Field) -> bool:
    return field.sheet.table.is_bare and len(field.sheet.table.header) == 1


def _own_id(sheet: Sheet) -> Field | None:
    """Only a plain `id` that never repeats: a wrong one would raise a charge of duplicates."""
    for own in sheet.ids if sheet.is_narrow else ():
        if header_key(own.name) == "id" and len(own.classes) == len(own) == len(sheet.fields[0]):
            return own
    return None


def _groupings(sheet: Sheet, taken: Sequence[Field]) -> dict[str, frozenset[str]]:
    """The columns of a few words each, by which a report may break its results down."""
    others = [own for own in sheet.hinting(None) if own not in taken] if sheet.is_narrow else []
    return {
        own.name: own.classes
        for own in others
        if own.numbers is None
        and 1 < len(own.classes) <= _MOST_SLICES
        and len(own) == len(taken[0])
    }
