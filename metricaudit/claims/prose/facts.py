"""Facts such as "states the threshold", from the patterns in `rules/vocabulary/facts.yaml`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache

from metricaudit.claims.lexing.figures import is_year
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at, places_of, preceding
from metricaudit.claims.statements import Fact, Position
from metricaudit.core.resources import vocabulary
from metricaudit.documents.text import Text

_WORDS = re.compile(r"[^\W\d_]+|[<>]=?|[≥:]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_LONGEST_STEM = 16


class _Patterns:
    """Each list of each pattern has a number, and each entry knows the lists that it is in."""

    def __init__(self) -> None:
        self.facts: list[tuple[str, frozenset[int]]] = []
        self.words: dict[str, set[int]] = defaultdict(set)  # a stem keeps its `*`
        self.phrases: dict[str, list[tuple[str, int]]] = defaultdict(list)  # by first word
        number = 0
        for name, patterns in vocabulary("facts").items():
            for pattern in patterns:
                self.facts.append((name, frozenset(range(number, number + len(pattern)))))
                for entries in pattern:
                    self._index(entries, number)
                    number += 1

    def _index(self, entries: list[str], number: int) -> None:
        for entry in entries:
            if " " in entry:
                self.phrases[entry.split()[0]].append((f" {entry} ".replace("* ", ""), number))
            else:
                self.words[entry].add(number)


_patterns = cache(_Patterns)


def facts_in(
    sentences: Sequence[Sentence], position: Position, results: Collection[tuple[Text, int]]
) -> Iterator[Fact]:
    """The facts that these sentences state together, as the cells of a row do.

    `results` are where the values of metrics start.
    """
    sentences = [sentence for sentence in sentences if sentence.tokens]
    tokens = [
        token._replace(kind="result")
        if token.kind == "figure" and (sentence.text, token.value.number.start) in results
        else token
        for sentence in sentences
        for token in sentence.tokens
    ]
    words = _WORDS.findall(
        _HUMP.sub(" ", " ".join(sentence.words for sentence in sentences)).lower()
    )
    patterns, spaced, distinct = _patterns(), f" {' '.join(words)} ", set(words)
    met = set[int]().union(*map(_lists_with, distinct | {f"<{kind}>" for kind in _kinds(tokens)}))
    for word in distinct & patterns.phrases.keys():
        met.update(number for phrase, number in patterns.phrases[word] if phrase in spaced)
    if names := _facts_with(frozenset(met)):
        first = sentences[0]
        location = first.text.locate(first.tokens[0].start, first.tokens[-1].end)
        metrics = tuple(token.value for token in tokens if token.kind == "metric")
        yield from (Fact(name, location, position, metrics) for name in names)


def thresholds_in(sentences: Sequence[Sentence]) -> list[float]:
    settings = (token.value for sentence in sentences for token in sentence.of_kind("set"))
    return [setting[1] for setting in settings if setting[0] == "threshold"]


@lru_cache(maxsize=2**12)
def _facts_with(met: frozenset[int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name, lists in _patterns().facts if lists <= met))


@lru_cache(maxsize=2**14)
def _lists_with(word: str) -> frozenset[int]:
    entries = (word, *(f"{word[:end]}*" for end in range(1, min(len(word), _LONGEST_STEM) + 1)))
    return frozenset().union(*(_patterns().words.get(entry, ()) for entry in entries))


def _kinds(tokens: list[Token]) -> set[str]:
    kinds = set[str]().union(*[token.tags for token in tokens])
    kinds.update(kind for token in tokens if token.kind != "word" for kind in _kinds_of(token))
    figures = {index: tokens[index].value.printed for index in places_of(tokens, "figure")}
    counts = [index for index, number in figures.items() if number.is_whole or number.percent]
    holds = {
        "counted_class": "label" in kinds
        and any(_counts_a_class(tokens, index) for index in counts),
        "many_classes": "kinds" in kinds
        and any(_counts_classes(tokens, index) for index in range(len(tokens))),
        "several_counts": len(counts) > 2,
    }
    return kinds | {kind for kind, is_so in holds.items() if is_so}


def _counts_a_class(tokens: list[Token], index: int) -> bool:
    """As in `50 frauds`, `fraud: 50`, `fraud (5%)` or `5% of the rows are fraud`."""
    for side in (tokens[index + 1 : index + 7], preceding(tokens, index, 5)[::-1]):
        for token in side:
            if token.kind == "label" or token.sets("label"):
                return True
            if not token.is_("link", "example", "split", "holds", "counting"):
                break
    return False


def _counts_classes(tokens: list[Token], index: int) -> bool:
    """As in `16 genres`, `ten different classes` or `C=16 is the number of genres`."""
    token = tokens[index]
    number = token.value.printed if token.kind == "figure" else None
    if not token.is_("several") and not (number and number.is_whole and number.value > 2):
        return False
    reach = 6 if at(tokens, index + 1).key == "is" else 3
    return any(word.is_("kinds") and word.key != "labels" for word in tokens[index : index + reach])


def _kinds_of(token: Token) -> Iterator[str]:
    yield token.kind
    if token.kind == "figure":
        number = token.value.number.value
        yield "number"
        yield "percent" if number.percent else "whole" if number.is_whole else "fraction"
        if is_year(number):
            yield "year"
    elif token.is_("ratio"):
        yield "number"
    elif token.kind == "set":
        yield token.value[0]
    elif token.kind == "count":
        yield "support" if token.value == "support" else "cell"
    elif token.kind == "split":
        yield token.value
    elif token.kind == "metric" and token.value.threshold is not None:
        yield "threshold"
