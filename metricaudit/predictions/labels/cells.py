"""Cells that speak of several classes: yes or no for one, a set of labels, or a score by name."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from metricaudit.core import limits
from metricaudit.predictions.columns import Array, CellError, Labels, is_list, list_items
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.spelling import in_class_order, is_fraction, label_key, polarity
from metricaudit.predictions.numerals import is_number, parse_numbers
from metricaudit.predictions.rows import Rows

_QUOTED = re.compile(r"""'([^']{0,500})'|"([^"]{0,500})\"""")
_NAMED_SCORE = re.compile(r"""[{,]\s{0,9}('[^']{0,500}'|"[^"]{0,500}"|\d{1,9}): ?([^,}]{1,60})""")


def flags_in(labels: Labels) -> Array | None:
    """A column of yes and no words as ones and zeros. None if it holds anything else."""
    if len(labels.names) > 20:
        return None
    keys = [label_key(text) for text in labels.names]
    meanings = [polarity(key) if key else np.nan for key in keys]
    # Beside 0 and 1, a -1 means that the label is unknown.
    has_unknowns = {"-1", "0"} <= set(map(label_key, labels.present()))
    return None if None in meanings or has_unknowns else labels.lookup(meanings, float)


def label_sets_in(labels: Labels, known: Collection[str], rows: Rows) -> Matrix | None:
    """Cells that name the labels that apply, or give a digit for each. None for number lists."""
    texts = [text for text in labels.present() if text]
    if all(map(is_list, texts)) and _are_dense([list_items(text) for text in texts]):
        return None
    on_spaces = not any(re.search("[,;|]", text) for text in texts) and all(
        is_number(word) or label_key(word) in known
        for text in texts
        for word in text.strip("[](){}").split()
    )
    members = [_members(text, on_spaces) for text in labels.names]
    if all(re.fullmatch("[01]{3,}", text) for text in texts):
        members = [list(text) for text in labels.names]
    filled = [items for items in members if items]
    if _are_dense(filled) and len(filled[0]) > 1 and all(map(is_number, filled[0])):
        width = len(filled[0])
        table = [[float(label_key(item)) for item in items] for items in members]
        return Matrix(labels.lookup([numbers or [np.nan] * width for numbers in table], float))
    return _flags_of(labels, members, rows)


def _flags_of(labels: Labels, members: list[list[str]], rows: Rows) -> Matrix:
    """A column for each label. `members` holds the labels that each distinct cell names."""
    names = in_class_order(label for named in members for label in named)
    limits.enforce(len(names), limits.CLASSES, "classes", rows.name)
    limits.enforce(len(names) * len(labels), limits.VALUES, "rows times labels", rows.name)
    column = {label: position for position, label in enumerate(names)}
    flags = np.zeros((len(members), len(names)), bool)
    for row, named in enumerate(members):
        flags[row, [column[label] for label in named]] = True
    return Matrix(labels.lookup(flags, bool), names, lists_members=True)


def scores_by_name(labels: Labels, rows: Rows, name: str) -> Matrix | None:
    """Cells such as `{'cat': 0.9, 'dog': 0.1}`. None if the column holds something else."""
    first = next((text for text in labels.names[:50] if text), "")
    names = [key.strip("'\"") for key, _ in _NAMED_SCORE.findall(first)]
    if not first.startswith("{") or not names:
        return None
    lists = []
    for code, text in enumerate(labels.names):
        scores = {key.strip("'\""): value for key, value in _NAMED_SCORE.findall(text)}
        if text and scores.keys() != set(names):
            message = f"`{name}` names other classes here than in the first row"
            rows.refuse(labels.codes == code, message, "Save a score for every class in every row.")
        lists.append(f"[{' '.join(scores.get(key, 'nan') for key in names)}]")
    try:
        return Matrix(
            labels.lookup(parse_numbers(lists, False).reshape(len(lists), -1), float), names
        )
    except CellError as error:
        row = int(np.argmax(labels.codes == error.row))
        raise rows.error(row, f"column `{name}` {error.message}", error.help) from None


def _members(text: str, on_spaces: bool) -> list[str]:
    if text[:1] in "[({" and (quoted := _QUOTED.findall(text)):
        items = [single or double for single, double in quoted]
    else:
        inner = "" if text == "set()" else text.strip("[](){}")
        items = inner.split() if on_spaces else re.split("[,;|]", inner)
    return [item.strip() for item in items if item.strip()]


def _are_dense(rows: list[list[str]]) -> bool:
    """Whether the rows give a number for every label, and not the numbers of those that apply."""
    items = {item for row in rows for item in row} if len(set(map(len, rows))) == 1 else set()
    keys = set(map(label_key, items))
    return bool(keys) and (keys <= {"0", "1"} or all(map(_is_score, keys - {"0", "1"})))


def _is_score(key: str) -> bool:
    return key == "nan" or is_fraction(key)
