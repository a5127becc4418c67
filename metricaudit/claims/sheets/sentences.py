"""The numbers that a sentence gives: values, and gains between values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metricaudit.claims.context.scope import HELD_OUT
from metricaudit.claims.lexing.figures import is_year
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.pairing.differences import is_difference, may_hold_difference
from metricaudit.claims.sheets.model import Number, Remark
from metricaudit.claims.sheets.names import metrics_in, pieces
from metricaudit.claims.sheets.tables import number_of
from metricaudit.claims.statements import Position

_LONGEST_LIST_GAP = 8  # tokens between two gains of one list
_NARROWING_WORDS = 2


def remarks_in(sentences: Sequence[Sentence], position: Position) -> Iterator[Remark]:
    parts = (part for whole in sentences if whole.has("figure") for part in _statements(whole))
    return filter(None, (remark_of(part, position) for part in parts))


def _statements(sentence: Sentence) -> Iterator[Sentence]:
    """A semicolon outside brackets starts a statement of its own."""
    tokens, start, depth = sentence.tokens, 0, 0
    for index, token in enumerate(tokens):
        depth += token.opens
        if token.key == ";" and depth <= 0:
            yield Sentence(sentence.text, tokens[start:index])
            start = index + 1
    yield Sentence(sentence.text, tokens[start:]) if start else sentence


def remark_of(sentence: Sentence, position: Position) -> Remark | None:
    values: list[Number] = []
    gains: list[Number] = []
    bounds: set[Number] = set()
    tokens, last_gain = sentence.tokens, None
    may_gain = may_hold_difference(tokens)
    for index, token in enumerate(tokens):
        if token.kind != "figure" or at(tokens, index - 1).is_("numbered"):
            continue
        figure, is_spread = token.value, at(tokens, index - 1).key == "±"
        if is_spread or is_year(figure.printed) or _is_part_of_name(tokens, index):
            continue
        number = number_of(figure, sentence.text, position)
        is_listed = last_gain is not None and _goes_on(tokens[last_gain + 1 : index])
        is_gain = is_listed or bool(number.sign > 0) or (may_gain and _is_gain(tokens, index))
        last_gain = index if is_gain else None
        (gains if is_gain else values).append(number)
        is_of_many = is_gain and (figure.is_plus_minus or _is_limit(tokens, index))
        if figure.relation != "=" or figure.upper or is_of_many:
            bounds.add(number)
    # What is left of a table that could not be read has few words among its numbers.
    decimals = sum(number.step < 1 for number in (*values, *gains))
    if not (decimals or gains) or decimals > len(sentence.of_kind("word", "metric")):
        return None
    # The tokens part a name such as `SQuAD` at its capitals.
    words = (sentence.text.value[one.start : one.start + 40] for one in _narrowing(tokens))
    narrowing = frozenset(piece for word in words for piece in pieces(word)[:1])
    others = (one for one in sentence.of_kind("split") if one.value not in ("test", HELD_OUT))
    splits = frozenset(pieces(token.text)[0] for token in others)
    return Remark(
        sentence, position, values, gains, bounds, metrics_in(sentence), narrowing, splits
    )


def _narrowing(tokens: list[Token]) -> Iterator[Token]:
    """The first words after `on`, `for`, `without` and their like."""
    left = 0
    for token in tokens:
        if token.is_("restricts", "excludes") or token.key in ("with", "using", "after"):
            left = _NARROWING_WORDS
        elif token.is_("separator", "figure", "metric", "reports", "author", "preposition"):
            left = 0
        elif left and token.gap and (token.is_unknown or token.is_("set")):
            left -= 1
            yield token


def _is_gain(tokens: list[Token], index: int) -> bool:
    """`a drop to 0.8` gives a value, and `2.1 and 3.4 points higher` two gains."""
    if at(tokens, index + 1).key in ("/", "and") and at(tokens, index + 2).kind == "figure":
        index += 2 * (at(tokens, index + 3).kind != "figure" and not is_difference(tokens, index))
    return at(tokens, index - 1).key not in ("to", "from") and is_difference(tokens, index)


def _is_limit(tokens: list[Token], index: int) -> bool:
    """`up to 20%` is the largest of gains that the sentence need not give."""
    before = at(tokens, index - 1)
    return before.is_("best", "target") or (before.key, at(tokens, index - 2).key) == ("to", "up")


def _goes_on(between: list[Token]) -> bool:
    """As in `by 2.1 and 3.4`, and `by 2.1 on A, and 3.4 on B`."""
    if not 0 < len(between) <= _LONGEST_LIST_GAP or not between[-1].is_("conjunction"):
        return False
    return not any(token.is_("reports", "moves", "new_clause") for token in between)


def _is_part_of_name(tokens: list[Token], index: int) -> bool:
    """As in `Llama-3.1` and `Gemini 2.5`."""
    token, before = tokens[index], at(tokens, index - 1)
    if token.is_percent:
        return False
    is_version = token.value.printed.decimals == 1 and token.value.printed.value < 10
    is_joined = not token.gap and (before.kind != "mark" or (before.key in "-@" and not before.gap))
    return is_joined or (is_version and before.text[:1].isupper() and before.kind != "metric")
