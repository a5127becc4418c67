"""Merge tokens into the phrases of the lexicon, the longest first."""

from __future__ import annotations

from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple

from metricaudit.claims.lexing.lexicon import JOINERS, Phrases, Term
from metricaudit.claims.lexing.parameters import JOINED_K
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.core.resources import vocabulary

_LONGEST_PHRASE = 24


class _Meaning(NamedTuple):
    kind: str | None
    value: Any
    tags: frozenset[str]


def find_mentions(tokens: list[Token], text: str, phrases: Phrases, is_label: bool) -> list[Token]:
    merged: list[Token] = []
    index = 0
    while index < len(tokens):
        token, index = _longest(tokens, index, text, phrases, is_label)
        merged.append(token)
    return merged


def _longest(
    tokens: list[Token], first: int, text: str, phrases: Phrases, is_label: bool
) -> tuple[Token, int]:
    start = tokens[first]
    best, key = (start, first + 1), ""
    spaces: set[int] = set()
    for index in range(first, min(first + _LONGEST_PHRASE, len(tokens))):
        token = tokens[index]
        if key and token.key == "." and _is_abbreviation(tokens[index - 1], phrases):
            continue
        if key and token.key in JOINERS:
            is_dash = token.gap and tokens[index - 1].kind == "word"
            if is_dash and not at(tokens, index + 1).key.isalpha():
                break
            continue
        if token.kind == "number" and token.value.percent:
            break
        if key and token.gap:
            spaces.add(len(key))
        key += _respelt(token.key) if len(token.key) > 6 else token.key
        known = key if key in phrases.terms or key[-1:] != "s" else key[:-1]
        if known in phrases.terms and spaces <= phrases.breaks[known]:
            typed = text[start.start : token.end]
            sign = at(tokens, index + 1).key
            may_label = is_label or sign in (":", "=", "@")
            is_before_k = sign == "@" or bool(JOINED_K.match(text, token.end))
            meaning = _meaning(phrases, known, typed, may_label, known != key, is_before_k)
            if meaning and (index == first or not _is_value(tokens, first, index)):
                kind = meaning.kind or ("word" if start.kind == "number" else start.kind)
                value = meaning.value if meaning.kind else start.value
                found = Token(
                    kind, start.start, token.end, known, typed, start.gap, value, meaning.tags
                )
                best = found, index + 1
        if key not in phrases.prefixes:
            break
    return best


def _is_abbreviation(token: Token, phrases: Phrases) -> bool:
    return len(token.key) > 2 and any(
        term.tag == "abbreviation" for term in phrases.terms.get(token.key, ())
    )


def _fits(term: Term, typed: str, may_label: bool, is_plural: bool, is_before_at: bool) -> bool:
    if is_plural and (term.kind not in ("metric", "label", "model") or len(typed) < 3):
        return False
    if term.tag == "label_only":
        return may_label and not is_plural
    if term.tag == "before_at":
        return is_before_at
    return term.capitals is None or typed == term.capitals


def _is_value(tokens: list[Token], first: int, last: int) -> bool:
    """In `F 1` or `R 2` at the end of a text, the digit is a value and no part of a name."""
    is_spaced_digit = last > first and tokens[last].kind == "number" and bool(tokens[last].gap)
    is_letter = len(tokens[first].key) == 1
    return is_spaced_digit and is_letter and last + 1 == len(tokens) and first > 0


@lru_cache(maxsize=2**14)
def _meaning(
    phrases: Phrases, key: str, typed: str, may_label: bool, is_plural: bool, is_before_at: bool
) -> _Meaning | None:
    meanings = phrases.terms[key]
    terms = [term for term in meanings if _fits(term, typed, may_label, is_plural, is_before_at)]
    if not terms:
        return None
    tags = {term.tag for term in terms if term.kind is None and term.tag}
    named = next((term for term in terms if term.kind), None)
    if named is None:
        tags |= {"unknown"} if all(term.is_hint for term in terms) else set()
        return _Meaning(None, None, frozenset(tags))
    if named.kind in ("model", "evaluation", "metric"):
        tags &= {"abbreviation", "agreement", "chosen"}
    tags |= {named.tag} if named.tag else set()
    return _Meaning(named.kind, named.value, frozenset(tags))


@lru_cache(maxsize=2**14)
def _respelt(key: str) -> str:
    spelling = vocabulary("spelling")
    alike = [word for word in spelling["often_misspelt"] if word[0] == key[0]]
    alike = [word for word in alike if abs(len(word) - len(key)) < 2]
    if not alike or key in spelling["not_misspelt"]:
        return key
    return next(iter(get_close_matches(key, alike, 1, 0.87)), key)
