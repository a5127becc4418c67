"""Find generated texts and tags, each with the references that it agrees with row by row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.draft import ColumnNames, EntryDraft
from metricaudit.discover.inference.sheets import Field, Sheet
from metricaudit.discover.inference.text_columns import (
    ANSWER,
    EITHER,
    INPUT,
    REFERENCE,
    TextColumn,
    file_columns,
    file_role,
    head_tags,
    may_be_lines,
    role_of,
    sheet_columns,
)
from metricaudit.discover.names import (
    Words,
    folded,
    names_baseline,
    says,
    split_in,
    subject_of,
    words_of,
)
from metricaudit.discover.project_files import relative_name
from metricaudit.predictions.labels.texts import texts_in
from metricaudit.predictions.readers.table import header_key
from metricaudit.tasks import task_with

# A text and its source in another language share names and numbers, and little else.
_SAME_LANGUAGE = 0.2
_COPY = 0.97  # as a reference is of itself, once tokenised


class Texts:
    def __init__(self, folder: Source, files: Sequence[Source], given: set[Source]) -> None:
        self._folder, self._given = folder, given
        self._columns: list[TextColumn] = []
        self._whole: list[TextColumn] = []  # of the CoNLL files that hold their own truth
        for file in self._worth_reading(files):
            with suppress(AuditError):
                found = file_columns(file, folder)
                (self._whole if found[1:] else self._columns).extend(found[-1:])
        self.lines = {column.source for column in (*self._whole, *self._columns)}
        self.files: set[Source] = set()  # that are used, and so are no other table or report

    def _worth_reading(self, files: Sequence[Source]) -> list[Source]:
        """Those that are named as answers or references or hold tags, and then their like."""
        sizes: dict[Source, int] = {}
        seeds = []
        plain = (file for file in files if file in self._given or may_be_lines(file))
        ranked = sorted(plain, key=self._precedence)
        for file in ranked[: limits.GUESSED_TEXTS]:
            with suppress(AuditError):
                if (
                    split_in(words_of(file.path.name)) != "train"
                    and file.size() <= limits.GUESSED_BYTES
                ):
                    sizes[file] = file.size()
                    is_named = file in self._given or file_role(file) not in (None, INPUT)
                    seeds += [file] if is_named or head_tags(file) == 2 else []
        # The search for files passes over a folder named `references`, which mostly holds papers.
        for place in {file.parent.parent for file in seeds if file.parent != self._folder}:
            beside = (one for one in place.glob("*") if role_of((one.path.name,)) == REFERENCE)
            inside = (file for one in beside if one.is_folder() for file in one.glob("*"))
            for file in islice(filter(may_be_lines, inside), limits.GUESSED_TEXTS):
                sizes |= {file: file.size()} if file.is_file() else {}
        return [
            file
            for file, size in sizes.items()
            if any(sizes[seed] / 30 < size < sizes[seed] * 30 for seed in seeds)
        ]

    def _precedence(self, file: Source) -> tuple[bool, ...]:
        """A folder's name may stand for thousands of documents."""
        return file not in self._given, not role_of(words_of(file.path.name)), not file_role(file)

    def entries(self, sheets: Sequence[Sheet]) -> list[EntryDraft]:
        for sheet in sheets:
            with suppress(AuditError):
                self._columns += sheet_columns(sheet)
        wanted = [one for one in (*self._whole, *self._columns) if self._is_wanted(one)]
        pairs = [(one, [] if one in self._whole else self._truths(one)) for one in wanted]
        pairs = [(one, truths) for one, truths in pairs if truths or one in self._whole]
        used_as_truth = {truth for _, truths in pairs for truth in truths}
        pairs = [pair for pair in pairs if pair[0] not in used_as_truth]
        self.files = {column.source for one, truths in pairs for column in (one, *truths)}
        return [self._entry(*pair) for pair in pairs]

    def _is_wanted(self, column: TextColumn) -> bool:
        if self._given:
            return column.source in self._given and column.role not in (REFERENCE, INPUT)
        return column in self._whole or column.role not in (REFERENCE, INPUT)

    def _truths(self, answers: TextColumn) -> list[TextColumn]:
        """The likeliest references, with those that differ from them only by a number."""
        sheet = answers.field and answers.field.sheet
        others = [one for one in self._columns if one is not answers and one.role != ANSWER]
        beside = [one for one in others if one.field and one.field.sheet is sheet]
        if sheet and not self._may_be_answers(answers):
            return []
        if any(one.role == REFERENCE for one in beside):
            beside = [one for one in beside if one.role is not None]
        if not any(one.role in (REFERENCE, EITHER) for one in beside):
            beside += [one for one in others if _can_join(answers, one)]
        ranks = {one: rank for one in beside if (rank := _rank(answers, one))}
        if not ranks:
            return []
        best = max(ranks, key=ranks.__getitem__)
        family = [one for one in ranks if one.stem == best.stem and _home(one) == _home(best)]
        return family if best.role == REFERENCE and not best.has_tags else [best]

    def _may_be_answers(self, column: TextColumn) -> bool:
        assert column.field
        cells = islice(column.field.spellings.values(), 100)
        if not column.has_tags and (
            column.field.lists_labels and all(texts_in(cell) != (cell,) for cell in cells if cell)
        ):
            return False
        if column.role == ANSWER:
            return True
        # A data set, too, has several columns of text.
        is_named = column.field.sheet.is_named_as_predictions
        return is_named and all(
            one.role != ANSWER for one in self._columns if one.source == column.source
        )

    def _entry(self, answers: TextColumn, truths: list[TextColumn]) -> EntryDraft:
        truth = truths[0] if truths else answers
        field, is_apart = answers.field, truth.source != answers.source
        truth_file = relative_name(truth.source, self._folder)
        if truths[1:] and not truth.field:
            truth_file = truth_file.removesuffix(truth.source.path.name) + truth.stem
        entry = EntryDraft(
            task=task_with(has_spans=answers.has_tags, has_texts=not answers.has_tags).name,
            file=relative_name(answers.source, self._folder),
            columns=_column_names(answers, truths),
            path_words=_subject(answers.words),
            column_words=_subject(field.words) if field else (),
            truth_file=truth_file if is_apart else None,
            sheet=field.sheet.name if field else None,
            split=split_in(answers.words) or split_in(truth.words),
            is_given=answers.source in self._given,
            is_baseline=names_baseline((*answers.words, *(field.words if field else ()))),
        )
        if len(answers.texts) < len(truth.texts) and not field and _has_ids(answers):
            entry.missing = "drop"
            entry.doubts.append(
                f"do the utterances that {entry.file} lacks count? Here they do not"
            )
        name = f"`{truth.field.name}`" if truth.field else truth_file
        if truths and truth.role != REFERENCE:
            entry.doubts.append(f"does {name} hold the references? Its name does not say so")
        elif truths and not answers.agreement(truth):
            entry.doubts.append(f"does {name} hold the references? The answers do not follow it")
        return entry


def _home(column: TextColumn) -> object:
    return column.field.sheet if column.field else column.source.parent


def _has_ids(column: TextColumn) -> bool:
    return isinstance(next(iter(column.texts)), str)


def _can_join(answers: TextColumn, truth: TextColumn) -> bool:
    if answers.source == truth.source or _has_ids(answers) != _has_ids(truth):
        return False
    return _has_ids(answers) or len(answers.texts) == len(truth.texts)


def _rank(answers: TextColumn, truth: TextColumn) -> tuple[float, ...] | None:
    """The less the names say, the more the texts must agree."""
    is_answer, is_reference = answers.role == ANSWER, truth.role == REFERENCE
    if truth.role == INPUT or not (is_answer or is_reference or answers.role == EITHER):
        return None
    if not (is_answer or is_reference) and truth.role == EITHER:
        return None
    agreement = answers.agreement(truth)
    is_named = is_answer and truth.role in (REFERENCE, EITHER)
    if is_named and answers.source == truth.source and (is_reference or agreement):
        if not agreement and _are_of_two_things(answers, truth):
            return None
        return is_reference, 0, agreement
    if agreement <= (0 if is_named else _SAME_LANGUAGE) or (agreement > _COPY and not is_answer):
        return None
    shared = len(folded(answers.words) & folded(truth.words))
    return is_reference and agreement > _SAME_LANGUAGE / 2, shared, agreement


def _are_of_two_things(answers: TextColumn, truth: TextColumn) -> bool:
    """As `pred.cause` and `gold.lines` are, beside `gold.cause`."""
    if not (answers.field and truth.field):
        return False
    subject = _subject(answers.field.words)
    others = (one for one in truth.field.sheet.hinting("truth") if one is not truth.field)
    return bool(subject) and any(_subject(other.words) == subject for other in others)


def _subject(words: Words) -> Words:
    kept = (
        word for word in subject_of(words) if not says([word.rstrip("0123456789")], section="texts")
    )
    return tuple(kept)


def _column_names(answers: TextColumn, truths: list[TextColumn]) -> ColumnNames:
    columns: ColumnNames = {}
    if names := [truth.field.name for truth in truths if truth.field]:
        columns["truth"] = names if names[1:] else names[0]
    if answers.field is None:
        return columns
    columns["prediction"] = answers.field.name
    sheet = answers.field.sheet
    columns |= {
        role: sheet.roles[role].name
        for role in ("model", "split", "run", "fold")
        if role in sheet.roles
    }
    is_undivided = not sheet.has_role("model", "run") and truths[0].source == answers.source
    if is_undivided and (systems := next(_systems(sheet, truths[0]), None)):
        columns["model"] = systems.name
    for field in sheet.ids:
        if header_key(field.name) == "id" and field.is_unique:
            columns["id"] = field.name
    return columns


def _systems(sheet: Sheet, truth: TextColumn) -> Iterator[Field]:
    """A column each of whose values has the same references, whatever it is called."""
    references = list(truth.texts.values())
    for field in sheet.fields if sheet.is_cheap and not truth.has_tags else ():
        if 1 < len(field.classes) <= len(field) // 2 and len(field) == len(references):
            parts: dict[int, list[str]] = {}
            for code, text in zip(field.labels.codes.tolist(), references, strict=True):
                parts.setdefault(code, []).append(text)
            if len({tuple(sorted(texts)) for texts in parts.values()}) == 1:
                yield field
