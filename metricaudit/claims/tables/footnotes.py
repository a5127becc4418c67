"""A caption's note on a mark, such as `†: taken from Lee et al.`, is about the marked cells."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.claims import doubts
from metricaudit.claims.context.ownership import label_ownership
from metricaudit.claims.doubts import Doubt
from metricaudit.claims.lexing.sentences import Sentence

_MARKS = "†‡§¶*∗"


def is_footnote(sentence: Sentence) -> bool:
    return bool(_marks(sentence)) and not sentence.has("metric")


def footnotes_in(caption: Sequence[Sentence]) -> dict[str, Doubt]:
    """A dagger that the caption does not explain is explained elsewhere, and mostly cites."""
    found = dict.fromkeys("†‡", doubts.MAYBE_CITED)
    for sentence in filter(is_footnote, caption):
        doubt = doubts.CITED if sentence.has("citation") else label_ownership(sentence.tokens)
        found |= dict.fromkeys(_marks(sentence), doubt)
    return found


def _marks(sentence: Sentence) -> list[str]:
    # An asterisk is no token, so it may stand just before the sentence.
    start, end = sentence.tokens[0].start, sentence.tokens[-1].end
    return [mark for mark in _MARKS if mark in sentence.text.value[max(start - 2, 0) : end]]
