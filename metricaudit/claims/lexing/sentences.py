"""Run the token stages over a text, and cut it into sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from metricaudit.claims.lexing.ambiguous_names import settle_senses, with_tags, without_glosses
from metricaudit.claims.lexing.figures import gather_figures
from metricaudit.claims.lexing.formulas import without_formulas
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.phrases import find_mentions
from metricaudit.claims.lexing.set_up_names import with_set_up
from metricaudit.claims.lexing.settings import take_settings
from metricaudit.claims.lexing.signatures import without_signatures
from metricaudit.claims.lexing.tokens import EDGE, Token, at, has, has_key, tokenize
from metricaudit.documents.text import Text

# No sentence is this long. Cutting keeps the work on a huge line linear.
_LONGEST = 250
_STOPS = (".", "!", "?")
_MAY_NAME = ("top", "error", "err", "p")  # words that a later stage may make part of a metric
_NUMBERING = re.compile(r"\s{0,9}[1-9]\d?(?:\.\d\d?){0,4}[.):]?\s{1,9}(?=[A-Z])")


@dataclass(frozen=True, eq=False)
class Sentence:
    text: Text
    tokens: list[Token]

    def of_kind(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def has(self, *roles: str) -> bool:
        return not self._roles.isdisjoint(roles)

    @cached_property
    def _roles(self) -> set[str]:
        return {token.kind for token in self.tokens}.union(*[token.tags for token in self.tokens])

    @property
    def words(self) -> str:
        first, last = (self.tokens[0].start, self.tokens[-1].end) if self.tokens else (0, 0)
        return " ".join(self.text.value[first:last].split())


def read_label(text: Text, lexicon: Lexicon) -> Sentence:
    """A cell or a heading, which is one sentence whatever its punctuation."""
    plain = tokenize(text.value)[:_LONGEST]
    tokens = find_mentions(plain, text.value, lexicon.phrases, True)
    if sum(token.kind != "mark" for token in tokens) > 4:
        tokens = find_mentions(plain, text.value, lexicon.phrases, False)
    return _finish(text, tokens, lexicon)


def read_heading(text: Text, lexicon: Lexicon) -> Sentence:
    numbering = _NUMBERING.match(text.value)
    return read_label(text.slice(numbering.end()) if numbering else text, lexicon)


def read_sentences(text: Text, lexicon: Lexicon, by_line: bool = False) -> list[Sentence]:
    tokens = find_mentions(tokenize(text.value), text.value, lexicon.phrases, False)
    if len(tokens) < 9 and _NUMBERING.match(text.value) and tokens[0].kind == "number":
        # A heading that the format did not mark as one. `3.2 MAE` alone may be a result.
        tokens = tokens[len(tokens) > 2 :]
    return [_finish(text, word, lexicon) for word in _cut(tokens, by_line) if word]


def _cut(tokens: list[Token], by_line: bool) -> Iterator[list[Token]]:
    start = 0
    for index in range(1, len(tokens)):
        may_start = tokens[index].gap == "\n" or tokens[index - 1].key in _STOPS
        if index - start >= _LONGEST or (may_start and _starts_sentence(tokens, index, by_line)):
            yield tokens[start:index]
            start = index
    yield tokens[start:]


def _starts_sentence(tokens: list[Token], index: int, by_line: bool) -> bool:
    token, before, earlier = tokens[index], tokens[index - 1], at(tokens, index - 2)
    if token.gap == "\n":
        is_wrapped_value = token.kind == "number" and (
            before.key in (":", "=") or before.kind == "metric"
        )
        if by_line:
            ends_line = index + 1 == len(tokens) or tokens[index + 1].gap in ("\n", "")
            return not (is_wrapped_value and ends_line)
        is_label = has_key(tokens[index + 1 : index + 6], ":", "=")
        if is_label and token.text[0].isupper() and before.kind == "number":
            return True
    if before.key not in _STOPS or not token.gap:
        return False
    is_initial = earlier.kind == "word" and len(earlier.key) == 1 and earlier.key.isascii()
    if earlier.is_("abbreviation") or (is_initial and earlier.key != "s"):
        return False
    is_lower_case = token.text[0].islower() and earlier.kind != "number"
    return not is_lower_case and token.key not in (":", "=", "(")


def _finish(text: Text, tokens: list[Token], lexicon: Lexicon) -> Sentence:
    pairs = pairwise([EDGE, *without_signatures(with_tags(tokens))])
    tokens = [
        token for before, token in pairs if token.key != "." or not before.is_("abbreviation")
    ]
    tokens = [
        _as_adverb(tokens, index) if token.key.endswith("ly") and token.is_unknown else token
        for index, token in enumerate(tokens)
    ]
    may_name = has(tokens, "metric", "beats", "trails") or has_key(tokens, *_MAY_NAME)
    tokens = with_set_up(tokens) if may_name else tokens
    if may_name or has(tokens, "number"):
        tokens = gather_figures(take_settings(without_formulas(tokens), text.value), text.value)
    if may_name:
        tokens = settle_senses(without_glosses(tokens), lexicon)
    return Sentence(text, tokens)


def _as_adverb(tokens: list[Token], index: int) -> Token:
    """`clearly` narrows nothing, but `the elderly`, `monthly MAE` and `MAE daily` do."""
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    is_noun = before.is_("determiner", "preposition") and not after.is_("rating", "comparative")
    is_label = len(tokens) == 1 or (before.kind == "metric" and after.is_("edge", "mark"))
    if is_noun or is_label or (after.kind == "metric" and not after.is_("beside_value")):
        return token
    return token._replace(tags=token.tags - {"unknown"} | {"grammar"})
