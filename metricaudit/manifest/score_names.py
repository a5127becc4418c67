"""The reading that the name of a per-example score stands for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from metricaudit.core.reading import MEAN_SCORE, Reading
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import SCORES

_WORD = re.compile(r"[^\W\d_]+|\d+")
_AT_K = re.compile(r"([a-z]+)[ _]?(?:@|[ _]at[ _]?)([1-9]\d{0,5})(?!\d)", re.IGNORECASE)
_MOST_WORDS = 12


@cache
def score_reading(name: str) -> Reading:
    """`Dice` is that metric, `Dice WT` is its value for WT, and any other name is a mean score."""
    if (at_k := _AT_K.search(name)) and (metric := _metrics("before_at").get(at_k[1].lower())):
        reading = Reading(metric).with_params(k=int(at_k[2]))
        return reading.but(label=_rest(name, *at_k.span()))
    words = list(_WORD.finditer(name))[:_MOST_WORDS]
    known = _metrics("names", "capitals", "bare") | _short_names()
    for size in range(len(words), 0, -1):
        for start in range(len(words) - size + 1):
            run = words[start : start + size]
            if metric := known.get("".join(word[0] for word in run).lower()):
                return Reading(metric, label=_rest(name, run[0].start(), run[-1].end()))
    return Reading(MEAN_SCORE).with_params(name=name)


def sole_metric(names: Sequence[str]) -> list[Reading]:
    """The first score's metric, if the others are only other forms of it."""
    readings = [score_reading(name) for name in names]
    are_alike = all(reading.metric == readings[0].metric for reading in readings)
    return [reading.but(label=None) for reading in readings[:1] if are_alike]


def label_spellings(label: str) -> list[str]:
    """The words by which a report means one filter or form of a score."""
    return list(vocabulary("scores")["labels"].get(label, [label]))


def _rest(name: str, start: int, end: int) -> str | None:
    """What the name says besides its metric."""
    words = re.split(r"[\s_,()\[\]]+", f"{name[:start]} {name[end:]}")
    fillers = vocabulary("scores")["fillers"]
    kept = (word.strip("-./:") for word in words)
    return " ".join(word for word in kept if word and word.lower() not in fillers) or None


def _short_names() -> dict[str, str]:
    """Such as `HD`, which name a metric only as a column's header."""
    of_task = vocabulary("task_metrics")[SCORES].items()
    return {name: key for key, words in of_task for name in words.get("labels", ())}


@cache
def _metrics(*kinds: str) -> dict[str, str]:
    return {
        "".join(_WORD.findall(name)).lower(): key
        for key, words in vocabulary("metrics").items()
        if " " not in key
        for kind in kinds
        for name in words.get(kind, ())
    }
