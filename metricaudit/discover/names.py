"""What the name of a column or of a file says."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

from metricaudit.core.resources import vocabulary
from metricaudit.predictions.readers.table import header_key
from metricaudit.predictions.roles import split_named

Words = tuple[str, ...]

_LONGEST_NAME = 300
_SEAMS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])")


@cache
def listed_words(section: str, *kinds: str) -> frozenset[str]:
    """The words of some lists in the vocabulary, or of all the lists in a section."""
    lists = vocabulary("columns")[section]
    own = lists if isinstance(lists, list) else [w for k in kinds or lists for w in lists[k]]
    return frozenset(map(header_key, own))


def is_listed(name: str, section: str, *kinds: str) -> bool:
    return header_key(name) in listed_words(section, *kinds)


def says(words: Iterable[str], *kinds: str, section: str = "hints") -> bool:
    return any(is_listed(word, section, *kinds) for word in words)


def words_of(name: str) -> Words:
    """`PredictedLabel` and `prob1` are two words each, but `AdaBoost` and `resnet50` are one."""
    words: list[str] = []
    for word in re.findall(r"[^\W_]+", name[:_LONGEST_NAME]):
        parts = _SEAMS.split(word)
        is_numbered_model = parts[0].casefold() == "model" and parts[-1].isdigit()
        is_compound = (says(parts) or says(parts, section="splits")) and not is_numbered_model
        words += parts if is_compound and not model_in([word]) else [word]
    return tuple(words)


def folded(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word.casefold() for word in words)


def without(words: Iterable[str], others: Iterable[str]) -> Words:
    unwanted = folded(others)
    return tuple(word for word in words if word.casefold() not in unwanted)


def telling(words: Sequence[str]) -> Words:
    """The words that name a model, a data set or a target, and not a role or a split."""
    model = model_in(words)
    return tuple(w for w in words if w in model or not (says([w]) or split_named(w)))


def split_in(words: Sequence[str]) -> str | None:
    """The split that the last of these words to name one names. `eval` yields to any other."""
    named = sorted(filter(split_named, words), key=lambda word: word.casefold() != "eval")
    return split_named(named[-1]) if named else None


def model_in(words: Sequence[str]) -> Words:
    """The longest run of words that is a well-known kind of model."""
    for length in range(min(len(words), 4), 0, -1):
        for start in range(len(words) - length + 1):
            run = tuple(words[start : start + length])
            key = re.split("(?<=[a-z]{3})[0-9]", "".join(run).casefold())[0]
            if re.sub("(?:classifier|regressor)$", "", key) in _models():
                return run
    return ()


@cache
def _models() -> frozenset[str]:
    known = vocabulary("models")
    names = [*known["others"], *(name for family in known["families"] for name in family)]
    return frozenset(header_key(name) for name in names if isinstance(name, str))
