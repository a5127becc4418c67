"""Facts such as "states the threshold", from the patterns in `rules/vocabulary/facts.yaml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from metricaudit.claims.sentences import Sentence
from metricaudit.claims.statements import Fact, Position
from metricaudit.claims.tokens import Token, at
from metricaudit.core.resources import vocabulary
from metricaudit.documents.text import Text

_WORDS = re.compile(r"[^\W\d_]+|[<>]=?|[≥:]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_SHORTEST_STEM = 3
_COUNTING = ("them", "class", "make", "up", "share", "prevalence")

# One list of a pattern: whole words and kinds, stems, and phrases of several words.
_Group = tuple[frozenset[str], frozenset[str], tuple[str, ...]]


def facts_in(
    sentences: Sequence[Sentence], position: Position, results: Collection[tuple[Text, int]]
) -> Iterator[Fact]:
    """The facts that these sentences state together, as the cells of a row do.

    `results` are where the values of metrics start.
    """
    sentences = [sentence for sentence in sentences if sentence.tokens]
    if not sentences:
        return
    words = _WORDS.findall(_HUMP.sub(" ", " ".join(s.words for s in sentences)).lower())
    tokens = [
        token._replace(kind="result")
        if token.kind == "figure" and (s.text, token.value.number.start) in results
        else token
        for s in sentences
        for token in s.tokens
    ]
    kinds = [set(_kinds(token)) for token in tokens]
    present = {*words, *(f"<{kind}>" for own in kinds for kind in own)}
    counts = [index for index, own in enumerate(kinds) if own & {"whole", "percent"}]
    if any(_counts_a_class(tokens, index) for index in counts):
        present.add("<counted_class>")
    if any(_counts_classes(tokens, index) for index in counts):
        present.add("<many_classes>")
    present |= {"<several_counts>"} if len(counts) > 2 else set()
    stems = {
        word[:end] for word in present for end in range(_SHORTEST_STEM, min(len(word), 16) + 1)
    }
    spaced = f" {' '.join(words)} "

    def holds(group: _Group) -> bool:
        whole, starts, phrases = group
        return not (whole.isdisjoint(present) and starts.isdisjoint(stems)) or any(
            p in spaced for p in phrases
        )

    first = sentences[0]
    for name, patterns in _patterns().items():
        if any(all(map(holds, pattern)) for pattern in patterns):
            location = first.text.locate(first.tokens[0].start, first.tokens[-1].end)
            yield Fact(
                name, location, position, tuple(t.value for t in tokens if t.kind == "metric")
            )


def _counts_a_class(tokens: list[Token], index: int) -> bool:
    """As in `50 frauds`, `fraud: 50`, `fraud (5%)` or `5% of the rows are fraud`."""
    for step in (1, -1):
        for token in (
            tokens[index + 1 : index + 7] if step == 1 else tokens[max(index - 5, 0) : index][::-1]
        ):
            if token.kind == "label" or (token.kind == "set" and token.value[0] == "label"):
                return True
            if not token.is_("link", "example", "split", "holds") and token.key not in _COUNTING:
                break
    return False


def _counts_classes(tokens: list[Token], index: int) -> bool:
    """As in `16 genres`, `10 different classes` or `C=16 is the number of genres`."""
    number = tokens[index].value.printed
    is_named = any(token.is_("kinds") for token in tokens[index + 1 : index + 3])
    is_defined = at(tokens, index + 1).key == "is" and any(
        t.is_("kinds") for t in tokens[index : index + 6]
    )
    return bool(number.is_whole and number.value > 2 and (is_named or is_defined))


def _kinds(token: Token) -> Iterator[str]:
    yield token.kind
    yield from token.tags
    if token.kind == "figure":
        number = token.value.number.value
        yield "number"
        is_year = number.is_whole and 1900 < number.value < 2100 and "," not in number.text
        yield "percent" if number.percent else "whole" if number.is_whole else "fraction"
        yield from ["year"] * is_year
    elif token.kind == "set":
        yield token.value[0]
    elif token.kind == "count":
        yield "support" if token.value == "support" else "cell"
    elif token.kind == "split":
        yield token.value
    elif token.kind == "metric" and token.value.threshold is not None:
        yield "threshold"


@cache
def _patterns() -> dict[str, list[list[_Group]]]:
    return {
        name: [[_group(entries) for entries in pattern] for pattern in patterns]
        for name, patterns in vocabulary("facts").items()
    }


def _group(entries: list[str]) -> _Group:
    single = [entry for entry in entries if " " not in entry]
    return (
        frozenset(entry for entry in single if not entry.endswith("*")),
        frozenset(entry[:-1] for entry in single if entry.endswith("*")),
        tuple(f" {entry} ".replace("* ", "") for entry in entries if " " in entry),
    )
