"""Word and character error rates. jiwer aligns each answer with its nearest reference."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.texts.rows import (
    References,
    is_not_latin,
    per_row,
    pooled,
    remembered,
    without_punctuation,
)
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, ratio
from metricaudit.metrics.variants import Variant, rare, settings_of

_ASCII_MARKS = str.maketrans("", "", string.punctuation)

_NORMALISERS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case": str.lower,
    "lower case, no punctuation": lambda text: without_punctuation(text.lower()),
    "lower case, no punctuation but apostrophes": lambda text: without_punctuation(
        text.lower(), kept="'"
    ),
    "lower case, no ASCII punctuation": lambda text: text.lower().translate(_ASCII_MARKS),
    "lower case, without .,!?;:": lambda text: re.sub("[.,!?;:]", "", text.lower()),
    "lower case, spaces for punctuation": lambda text: without_punctuation(text.lower(), " "),
    "lower case, spaces for punctuation but apostrophes": lambda text: without_punctuation(
        text.lower(), " ", "'"
    ),
    "Whisper's basic normaliser": lambda text: without_punctuation(
        re.sub(r"[<\[][^<>\[\]]*[>\]]|\([^()]+\)", "", text.lower()), " "
    ),
    "no punctuation": without_punctuation,
}


@dataclass(frozen=True)
class Edits:
    normaliser: str
    is_mean: bool = False
    drops_spaces: bool = False  # so that WER, too, counts characters


EDIT_VARIANTS = (
    *(Variant(name, Edits(name)) for name in _NORMALISERS),
    *(Variant(f"{name}, mean of utterances", Edits(name, True)) for name in _NORMALISERS),
    *(
        Variant(f"{name}, characters without spaces", Edits(name, drops_spaces=True), is_usual_for)
        for name, is_usual_for in (
            ("as written", is_not_latin),
            ("lower case, no punctuation", is_not_latin),
            ("lower case", rare),
        )
    ),
)


def error_rate(scored: Scored, reading: Reading) -> Estimator:
    how = settings_of(EDIT_VARIANTS, reading)
    by_character = reading.metric == "cer" or how.drops_spaces
    counts = per_row(scored, _normalised_edits, (how.normaliser, how.drops_spaces, by_character))
    if reading.metric == "ser":
        return scored.mean((counts[:, 0] > 0).astype(float))
    if how.is_mean:  # jiwer's rate for an empty reference is the number of insertions
        counts = np.maximum(counts, [0, 1])
    return pooled(scored, counts, lambda sums: ratio(sums[..., 0], sums[..., 1]), how.is_mean)


def _normalised_edits(
    answer: str, references: References, how: tuple[str, bool, bool]
) -> tuple[int, int]:
    normaliser, drops_spaces, by_character = how

    def normalised(text: str) -> str:
        if normaliser == "as written" and not drops_spaces:
            return text
        return ("" if drops_spaces else " ").join(_NORMALISERS[normaliser](text).split())

    counts = (_edits(normalised(answer), normalised(one), by_character) for one in references)
    return min(counts, key=lambda pair: pair[0] / max(pair[1], 1))


@remembered
def _edits(answer: str, reference: str, by_character: bool) -> tuple[int, int]:
    """The edits, and the length of the reference."""
    import jiwer

    found = (jiwer.process_characters if by_character else jiwer.process_words)(reference, answer)
    missed = found.substitutions + found.deletions
    return missed + found.insertions, missed + found.hits
