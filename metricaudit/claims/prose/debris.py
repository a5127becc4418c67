"""A PDF gives the pieces of formulas, plots and unread tables as if they were sentences."""

from __future__ import annotations

from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.pairing.pairs import Pair

_LONGEST_ROW = 3  # figures that a sentence may set side by side with no word or comma
_LARGEST_CONSTANT = 2


def is_debris(sentence: Sentence, pair: Pair) -> bool:
    tokens = sentence.tokens
    is_piece = _is_numerator(tokens, pair) or _is_stray(tokens) or _is_in_row(tokens, pair)
    return is_piece and sentence.text.locate(0, 1).page is not None


def _is_numerator(tokens: list[Token], pair: Pair) -> bool:
    """The line of `MAE = 1/n ∑ …` ends at the 1, since the n is set below it."""
    number, after = pair.figure.printed, at(tokens, pair.index + 1)
    is_constant = number.is_whole and not number.percent and number.value <= _LARGEST_CONSTANT
    is_cut_off = after.kind == "edge" or (after.kind == "word" and len(after.key) == 1)
    return is_constant and is_cut_off and at(tokens, pair.index - 1).key == "="


def _is_stray(tokens: list[Token]) -> bool:
    """A line with no word at all, such as a plot's label, is not of the metric above it."""
    return all(
        token.kind in ("figure", "mark") or (token.kind == "word" and len(token.key) == 1)
        for token in tokens
    )


def _is_in_row(tokens: list[Token], pair: Pair) -> bool:
    first = last = pair.index
    while at(tokens, first - 1).kind == "figure":
        first -= 1
    while at(tokens, last + 1).kind == "figure":
        last += 1
    return last - first >= _LONGEST_ROW
