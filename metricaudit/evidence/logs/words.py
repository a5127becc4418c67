"""What a name in a log says. The words are in `vocabulary/logs.yaml` and `metrics.yaml`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from metricaudit.core.resources import vocabulary

_WORD = re.compile(r"[^\W\d_]+|\d+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_NAME = 200
_LONGEST_PHRASE = 5  # words


@lru_cache(maxsize=2**14)
def is_one_of(name: str, *lists: str) -> bool:
    """Whether the whole name is in one of these lists."""
    key = "".join(_words(name))
    return any(key in _listed(title) for title in lists)


@lru_cache(maxsize=2**14)
def mentions(name: str, *lists: str) -> bool:
    """Whether some words of the name are in one of these lists."""
    return any(not _phrases(name).isdisjoint(_listed(title)) for title in lists)


def holds_name(name: str, part: str) -> bool:
    return "".join(_words(part)) in _phrases(name)


def any_mentions(names: Iterable[str], *lists: str) -> bool:
    return any(mentions(name, *lists) for name in names)


@lru_cache(maxsize=2**14)
def names_metric(name: str) -> bool:
    return not _phrases(name).isdisjoint(_metric_names())


@lru_cache(maxsize=2**14)
def _words(name: str) -> tuple[str, ...]:
    spaced = _HUMP.sub(" ", name[:_LONGEST_NAME].replace("²", "2"))
    return tuple(_WORD.findall(spaced.casefold()))


@lru_cache(maxsize=2**14)
def _phrases(name: str) -> frozenset[str]:
    words = _words(name)
    return frozenset(
        "".join(words[start : start + length])
        for start in range(len(words))
        for length in range(1, _LONGEST_PHRASE + 1)
    )


@cache
def _listed(title: str) -> frozenset[str]:
    return frozenset("".join(_words(name)) for name in vocabulary("logs")[title])


@cache
def _metric_names() -> frozenset[str]:
    names = (
        "".join(_words(name))
        for metric in vocabulary("metrics").values()
        for kind in ("names", "capitals", "bare", "exact")
        for name in metric.get(kind, ())
    )
    return (frozenset(names) | _listed("losses") | _listed("other_metrics")) - _listed("everyday")
