"""A size that a sentence breaks down: `900 images: 600 for training, 100 for validation and …`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.figures import is_year
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at, has, has_key, places_of
from metricaudit.claims.statements import Claim
from metricaudit.claims.totals.stated import is_near, total_claim

_SMALLEST = 20
_SLIP = 0.02  # groups that come this close to a size were meant to make it up


def sentence_totals(sentence: Sentence, around: Surroundings) -> Iterator[Claim]:
    tokens = sentence.tokens
    places = [place for place in places_of(tokens, "figure") if _is_count(tokens[place])]
    if len(places) < 3:
        return
    size, *parts = (int(tokens[place].value.printed.value) for place in places)
    if size < _SMALLEST or max(parts) >= size or not is_near(size, parts):
        return
    # A reader adds up what the sentence says, so a smaller run of parts may be the whole.
    if any(sum(parts[:end]) == size for end in range(2, len(parts))):
        return
    is_slip = abs(sum(parts) - size) <= _SLIP * size and _is_itemised(tokens, places)
    if is_slip or (_are_all_splits(tokens[places[0] :], parts) and _count_alike(tokens, places)):
        yield total_claim(sentence.text, tokens[places[0]].value, parts, around)


def _is_count(token: Token) -> bool:
    figure = token.value
    is_exact = figure.relation == "=" and not (figure.unit or figure.upper)
    return token.is_whole and is_exact and not is_year(figure.printed)


def _are_all_splits(tokens: list[Token], parts: list[int]) -> bool:
    splits = {token.value for token in tokens if token.kind == "split"}
    return len(parts) == 3 and splits == {"train", "validation", "test"}


def _count_alike(tokens: list[Token], places: list[int]) -> bool:
    """`500 patients` are not the sum of so many scans."""
    nouns = {at(tokens, place + 1).key for place in places if at(tokens, place + 1).is_("example")}
    return len(nouns) < 2


def _is_itemised(tokens: list[Token], places: list[int]) -> bool:
    """As in `900 scans (600 benign, 300 malignant)`, or with `of which` or a colon."""
    between = tokens[places[0] + 1 : places[1]]
    is_opened = at(between, len(between) - 1).key in ("(", ":") or has(between, "of_them", "holds")
    gaps = (tokens[start:end] for start, end in pairwise(places[1:]))
    is_list = all(has_key(gap[-1:], ",", ";", "and") for gap in gaps)
    return is_opened and is_list and len(between) < 8 and _count_alike(tokens, places)
