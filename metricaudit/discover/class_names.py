"""The names that a report may use for classes that a file numbers."""

from __future__ import annotations

import numpy as np

from metricaudit.discover.answers import Answer
from metricaudit.discover.naming import says
from metricaudit.discover.profile import Field
from metricaudit.discover.truths import Truth
from metricaudit.predictions.spelling import in_class_order


def class_names(truth: Truth, answer: Answer) -> dict[str, str]:
    column = truth.first
    if not truth.classes or column.numbers is None:
        return {}
    for other in column.sheet.hinting("truth", "outcome"):
        if names := _spelled_out(column, other):
            return names
    named = [" ".join(own.telling) for own in answer.scores]
    are_words = all(name[:1].isalpha() for name in named) and not answer.score_classes
    if are_words and len(named) == len(truth.classes) > 1:
        return dict(zip(in_class_order(truth.classes), named, strict=True))
    if truth.classes == {"0", "1"} and says(column.words, "yes_or_no") and column.telling:
        return {"1": " ".join(column.telling)}
    return {}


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
