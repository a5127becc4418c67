"""What the name of a column or of a file says. The words are in `vocabulary/columns.yaml`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from metricaudit.core.resources import vocabulary
from metricaudit.predictions.readers.table import header_key
from metricaudit.predictions.roles import split_named

Words = tuple[str, ...]

_LONGEST_NAME = 300
_LONGEST_MODEL_NAME = 4  # words
_WORD_STARTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])")


@cache
def listed_words(section: str, *kinds: str) -> frozenset[str]:
    """The words of some lists in the vocabulary, or of all the lists in a section."""
    words = vocabulary("columns")[section]
    if isinstance(words, dict):
        words = [word for kind in kinds or words for word in words[kind]]
    return frozenset(map(header_key, words))


def is_listed(name: str, section: str, *kinds: str) -> bool:
    return header_key(name) in listed_words(section, *kinds)


def says(words: Iterable[str], *kinds: str, section: str = "hints") -> bool:
    """Whether any of the words is in one of these lists."""
    return any(is_listed(word, section, *kinds) for word in words)


def names_predictions(words: Words) -> bool:
    return says(words, "prediction", "score") or says(words, "predictions", section="files")


def names_truth(words: Words) -> bool:
    is_truth = says(words, "truth", "outcome") or says(words, "truth", section="files")
    return is_truth and not says(words, "prediction", "score", "weak_score")


def names_baseline(words: Words) -> bool:
    return says(words, "baseline", section="models")


@lru_cache(maxsize=2**14)
def words_of(name: str) -> Words:
    """`PredictedLabel` and `prob1` are two words each, but `AdaBoost` and `resnet50` are one."""
    words: list[str] = []
    for word in re.findall(r"[^\W_]+", name[:_LONGEST_NAME]):
        parts = _WORD_STARTS.split(word)
        is_numbered_model = is_listed(parts[0], "models", "numbered") and parts[-1].isdigit()
        is_compound = (says(parts) or says(parts, section="splits")) and not is_numbered_model
        words += parts if is_compound and not model_in([word]) else [word]
    return tuple(words)


def folded(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word.casefold() for word in words)


def without(words: Iterable[str], others: Iterable[str]) -> Words:
    unwanted = folded(others)
    return tuple(word for word in words if word.casefold() not in unwanted)


def subject_of(words: Sequence[str]) -> Words:
    """The words that name a model, a data set or a target, and not a role or a split."""
    model = model_in(words)
    return tuple(word for word in words if word in model or not (says([word]) or split_named(word)))


@lru_cache(maxsize=2**14)
def split_in(words: Words) -> str | None:
    """The last split that these words name. A vague word such as `eval` yields to any other."""
    named = [word for word in words if split_named(word)]
    clear = [word for word in named if not is_listed(word, "vague_splits")]
    return split_named((clear or named)[-1]) if named else None


def model_in(words: Sequence[str]) -> Words:
    """The longest run of words that is a well-known kind of model."""
    endings = "|".join(listed_words("models", "endings"))
    for length in range(min(len(words), _LONGEST_MODEL_NAME), 0, -1):
        for start in range(len(words) - length + 1):
            run = tuple(words[start : start + length])
            unnumbered = re.split("(?<=[a-z]{3})[0-9]", "".join(run).casefold())[0]
            if says(run[1:], "prediction"):
                continue  # what follows a version number is not all part of the name
            if re.sub(f"(?:{endings})$", "", unnumbered) in _known_models():
                return run
    return ()


@cache
def _known_models() -> frozenset[str]:
    known = vocabulary("models")
    names = [*known["others"], *(name for family in known["families"] for name in family)]
    return frozenset(header_key(name) for name in names if isinstance(name, str))
