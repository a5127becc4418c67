"""Compare a report's words with a log's keys: `Random Forest`, `RandomForest` and `rf` are one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from metricaudit.claims.lexing.lexicon import Lexicon, phrase_key
from metricaudit.claims.lexing.sentences import read_label
from metricaudit.claims.lexing.tokens import CARRYING, Token
from metricaudit.core.resources import vocabulary
from metricaudit.documents.text import Text

Name = tuple[str, ...]  # its pieces, in lower case

MEAN = "mean"

_PIECE = re.compile(r"\d+(?:\.\d+)?|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_NO_NAMES = ("mark", "metric", "split", "variant", "citation", "ours", "link", "overall")
_LONGEST_JOIN = 4
_SHORTEST_ABBREVIATION = 4


@lru_cache(maxsize=2**14)
def lexed(name: str) -> list[Token]:
    """A key's words. The `p` of `SR-p53` is no precision, though a whole key `P` may be."""
    spaced = re.sub(r"[_/]|(?<!\d)\.|\.(?!\d)", " ", re.sub(r"_at_(?=[1-9])", "@", name))
    tokens = read_label(Text(spaced), _plain_lexicon()).tokens
    if not any(token.is_unknown or token.is_("name", "figure") for token in tokens):
        return tokens
    return [token.as_word() if token.is_("label_only") else token for token in tokens]


def name_of(tokens: Iterable[Token]) -> Name:
    """The words that say what a number is of, apart from its metric, split and average."""
    return tuple(piece for token in tokens for piece in _pieces(token))


def families_in(words: Iterable[str]) -> set[str]:
    return set(_families().values()).intersection(words)


def spellings(names: Iterable[Name]) -> frozenset[str]:
    """Each piece, and each run of pieces as one word, since keys often leave the spaces out."""
    return frozenset(joined for name in names for joined, _ in _runs(name))


@lru_cache(maxsize=2**16)
def said(name: Name, known: frozenset[str]) -> frozenset[str]:
    """The pieces of a name that are among the known spellings, or that abbreviate one."""
    found = {piece for joined, run in _runs(name) if joined in known for piece in run}
    shortened = _abbreviations(known)
    for piece in name:
        if piece in shortened or not known.isdisjoint(_abbreviations(frozenset([piece]))):
            found.add(piece)
    return frozenset(found)


@lru_cache(maxsize=2**14)
def _abbreviations(words: frozenset[str]) -> frozenset[str]:
    ends = ((word, range(_SHORTEST_ABBREVIATION, len(word))) for word in words if word.isalpha())
    return frozenset(word[:end] for word, own in ends for end in own)


@lru_cache(maxsize=2**14)
def _runs(name: Name) -> list[tuple[str, Name]]:
    ends = range(1, len(name) + 1)
    runs = (name[start:end] for end in ends for start in range(max(end - _LONGEST_JOIN, 0), end))
    return [("".join(run), run) for run in runs]


def _pieces(token: Token) -> Iterator[str]:
    if token.kind == "set":
        setting, value = token.value
        if setting not in ("step", "iou", "top"):
            yield from _split(f"{value:g}" if isinstance(value, float) else str(value))
    elif token.is_("model", "word") and (family := _families().get(token.key)):
        yield family
    elif token.is_("mean") and token.kind == "word":
        yield MEAN
    elif token.kind == "figure":
        if token.is_whole:
            yield token.value.printed.text
    elif token.kind == "word" and token.text.isupper():
        yield token.key  # the `A` of `model A` is no article
    elif not token.is_(*_NO_NAMES, *CARRYING) or token.is_("baseline", "negation", "excludes"):
        yield from _split(token.text)


def _split(text: str) -> Sequence[str]:
    return [piece.casefold() for piece in _PIECE.findall(text)]


@cache
def _families() -> dict[str, str]:
    families = vocabulary("models")["families"]
    return {phrase_key(name): phrase_key(family[0]) for family in families for name in family}


@cache
def _plain_lexicon() -> Lexicon:
    return Lexicon()
