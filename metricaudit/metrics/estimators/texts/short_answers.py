"""Exact match and token F1, as SQuAD's script defines them: the best reference, then the mean."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from metricaudit.core.reading import Reading
from metricaudit.core.resources import vocabulary
from metricaudit.metrics.estimators.texts.rows import (
    References,
    is_not_latin,
    per_row,
    remembered,
    without_punctuation,
)
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator
from metricaudit.metrics.variants import Variant, rare, settings_of

_PARTS = {"exact_match": 0, "accuracy": 0, "precision": 1, "recall": 2, "f1": 3}
_ASCII_MARKS = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Matching:
    words: Callable[[str], list[str]]
    first_only: bool = False
    may_contain: bool = False  # an answer matches if a reference stands anywhere in it


def _squad_words(text: str) -> list[str]:
    articles = "|".join(vocabulary("columns")["articles"])
    return re.sub(rf"\b(?:{articles})\b", " ", text.lower().translate(_ASCII_MARKS)).split()


def _plain_words(text: str) -> list[str]:
    return without_punctuation(text.lower()).split()


def _lower_words(text: str) -> list[str]:
    return text.lower().split()


ANSWER_VARIANTS = (
    Variant("SQuAD's normalisation", Matching(_squad_words)),
    Variant("as written", Matching(str.split)),
    Variant("lower case", Matching(_lower_words)),
    Variant("lower case, no punctuation", Matching(_plain_words)),
    Variant("first reference only", Matching(_squad_words, first_only=True)),
    Variant("by characters", Matching(lambda text: [*"".join(_plain_words(text))]), is_not_latin),
    Variant("reference within the answer", Matching(_squad_words, may_contain=True), rare),
    Variant(
        "lower case, reference within the answer", Matching(_lower_words, may_contain=True), rare
    ),
)


def token_match(scored: Scored, reading: Reading) -> Estimator:
    scores = per_row(scored, _best_scores, settings_of(ANSWER_VARIANTS, reading))
    return scored.mean(scores[:, _PARTS[reading.metric]])


@remembered
def _best_scores(answer: str, references: References, how: Matching) -> tuple[float, ...]:
    """Whether it matches, then precision, recall and F1."""
    given = how.words(answer)
    # A reference with no word left counts only where the question has no other.
    truths = list(filter(None, map(how.words, references[:1] if how.first_only else references)))
    if not (given and truths):
        return (float(not given and not truths),) * 4
    matches = given in truths or (
        how.may_contain and any(" ".join(true) in " ".join(given) for true in truths)
    )
    overlaps = (((Counter(given) & Counter(true)).total(), len(true)) for true in truths)
    shared, size = max(overlaps, key=lambda pair: pair[0] / (pair[1] + len(given)))
    return matches, shared / len(given), shared / size, 2 * shared / (size + len(given))
