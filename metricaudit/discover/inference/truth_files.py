"""Predictions in one file and their truth in another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from metricaudit.discover.inference.sheets import SURE_HINTS, Field, Sheet
from metricaudit.discover.names import folded, says, split_in, subject_of
from metricaudit.discover.project_files import shared_depth, stem_words

# With fewer rows, a fair model can agree with the truth no better than chance does.
_ROWS_TO_JUDGE = 50


def truth_sheets(sheet: Sheet, sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    """The tables whose names let them hold the truth for these predictions."""
    split = split_in(sheet.words)
    for other in sheets:
        words, other_split = stem_words(other.source), split_in(other.words)
        is_answers = other.hinting(*SURE_HINTS) or says(words, *SURE_HINTS)
        is_derived = other.is_summary or says(words, "predictions", "partial", section="files")
        is_same_split = other_split in (None, split) or (split is None and other_split != "train")
        is_named = other.is_named_as_truth or other_split is not None or other.is_given
        is_apart = other.source != sheet.source and other.name is None
        if is_apart and is_named and is_same_split and not (is_answers or is_derived):
            yield other


def is_sibling_of_truth(sheet: Sheet, sheets: Sequence[Sheet]) -> bool:
    """Whether it lies beside a file of truth and has the same columns, as `dnn.csv` may."""
    header = [column.name for column in sheet.fields]
    if sheet.is_named_as_truth or split_in(stem_words(sheet.source)) or sheet.table.is_bare:
        return False
    return any(
        other.is_named_as_truth
        and other.source.parent == sheet.source.parent
        and says(stem_words(other.source), "truth")
        and [column.name for column in other.fields] == header
        for other in sheets
    )


def joining_id(sheet: Sheet, truth: Sheet) -> Field | None:
    """The column of the truth by which the rows of the two tables can be matched."""
    if truth.table.is_bare or len(truth.table.header) < 2:
        return None
    for column in (*truth.ids, *truth.hinting(None)[:1]):
        if sheet.table.has(column.name) and column.is_unique:
            return column
    return None


def can_join(answer: Field, truth: Field) -> bool:
    """Two files that the user named are tried in any case, so that the error says what differs."""
    if answer.sheet.is_given and truth.sheet.is_given:
        return True
    if key := joining_id(answer.sheet, truth.sheet):
        return Field(answer.sheet, key.name).classes == key.classes
    is_divided = answer.sheet.has_role("model", "run")
    return len(answer) == len(truth) or (is_divided and len(answer) % len(truth) == 0)


def nearness(sheet: Sheet, truth: Sheet) -> tuple[int, ...]:
    """The higher, the likelier it is that this truth belongs to these predictions."""
    return (
        truth.is_given,
        len(folded(subject_of(sheet.words)) & folded(subject_of(truth.words))),
        (split_in(sheet.words) or "test") == (split_in(truth.words) or "test"),
        shared_depth([sheet.source.path.parts[:-1], truth.source.path.parts[:-1]]),
        truth.is_named_as_truth,
    )


def seem_shuffled(answer: Field, truth: Field) -> bool:
    """Whether two columns, row by row, agree within two standard errors of chance."""
    rows = len(truth)
    if len(answer) != rows or rows < _ROWS_TO_JUDGE or max(answer.width, truth.width) > 1:
        return False
    if answer.has_fractions and answer.numbers is not None and truth.numbers is not None:
        with np.errstate(all="ignore"):
            return bool(abs(np.corrcoef(answer.numbers, truth.numbers)[0, 1]) * rows**0.5 < 2)
    if len(answer.classes) < 2 or not answer.classes & truth.classes:
        return False
    codes = {name: code for code, name in enumerate(truth.labels.names)}
    said = answer.labels.lookup([codes.get(name, len(codes)) for name in answer.labels.names], int)
    said_shares = np.bincount(said, minlength=len(codes) + 1) / rows
    true_shares = np.bincount(truth.labels.codes, minlength=len(codes) + 1) / rows
    chance = said_shares @ true_shares
    gain = np.mean(said == truth.labels.codes) - chance
    return bool(gain < 2 * (chance * (1 - chance) / rows) ** 0.5)
