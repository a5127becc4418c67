"""The names that a report may use for classes that a file numbers."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.inference.answer_columns import Answer
from metricaudit.discover.inference.sheets import Field
from metricaudit.discover.inference.truth_columns import Truth
from metricaudit.discover.names import is_listed, says
from metricaudit.predictions.labels.spelling import in_class_order


def class_names(truth: Truth, answer: Answer) -> dict[str, str]:
    """From a second column of truth, from the scores' headers, or from a name like `is_fraud`."""
    column = truth.first
    if not truth.classes or column.numbers is None:
        return {}
    for other in column.sheet.hinting("truth", "outcome"):
        if names := _spelled_out(column, other):
            return names
    named = [" ".join(score.subject) for score in answer.scores]
    are_words = all(name[:1].isalpha() for name in named) and not answer.score_classes
    if are_words and len(named) == len(truth.classes) > 1:
        return dict(zip(in_class_order(truth.classes), named, strict=True))
    if truth.classes == {"0", "1"} and says(column.words, "yes_or_no") and column.subject:
        return {"1": " ".join(column.subject)}
    return {}


def listed_class_names(labels: Sequence[str], files: Sequence[Source]) -> dict[str, str]:
    """The names in a file such as `classes.txt`, if there is one list with a name per label."""
    found = []
    for file in files:
        if file.suffix in (".txt", ".json") and is_listed(file.path.stem, "files", "class_names"):
            with suppress(AuditError, ValueError, RecursionError):
                names = _names_in(file.read_text(limits.CLASS_NAMES_BYTES), file.suffix)
                if set(names) == set(labels) and all(map(_is_word, names.values())):
                    found.append({label: names[label] for label in labels})
    return found[0] if found and all(names == found[0] for names in found) else {}


def _is_word(name: object) -> bool:
    return isinstance(name, str) and not name.isdigit()


def _names_in(text: str, suffix: str) -> dict[str, Any]:
    """From a list of names, or a mapping between names and numbers in either direction."""
    lines = [line.strip() for line in text.strip().splitlines()]
    data = json.loads(text) if suffix == ".json" else lines
    if isinstance(data, list):
        return {str(number): name for number, name in enumerate(data)}
    if not isinstance(data, dict):
        return {}
    is_by_name = all(isinstance(value, int) for value in data.values())
    return {str(number): name for name, number in data.items()} if is_by_name else data


def _spelled_out(numbered: Field, named: Field) -> dict[str, str]:
    """The names in a second column that follow the numbers row for row."""
    if named.numbers is not None or not named.is_like(numbered):
        return {}
    pairs = np.unique(np.column_stack([numbered.labels.codes, named.labels.codes]), axis=0)
    names = {
        numbered.labels.names[number]: named.spellings[named.labels.names[name]]
        for number, name in pairs.tolist()
    }
    return {label: names[label] for label in in_class_order(names)}
