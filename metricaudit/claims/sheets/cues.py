"""The lists of `vocabulary/sheets.yaml`, as patterns."""

from __future__ import annotations

import re
from functools import cache

from metricaudit.core.resources import vocabulary


@cache
def cue(name: str) -> re.Pattern[str]:
    phrases = vocabulary("sheets")[name]
    words = [phrase for phrase in phrases if phrase.isascii() and phrase[0].isalpha()]
    signs = [re.escape(phrase) for phrase in phrases if phrase not in words]
    whole = [rf"(?<![a-z])(?:{'|'.join(map(_pattern, words))})(?![a-z])"] if words else []
    return re.compile("|".join([*whole, *signs]), re.IGNORECASE)


def says(text: str, name: str) -> bool:
    return bool(cue(name).search(text))


def _pattern(phrase: str) -> str:
    words = r"[\s-]".join(map(re.escape, phrase.removesuffix("*").split()))
    return words + ("[a-z]*" if phrase.endswith("*") else "")
