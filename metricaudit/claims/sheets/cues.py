"""The lists of `vocabulary/sheets.yaml`, as patterns."""

from __future__ import annotations

import re
from functools import cache

from metricaudit.core.resources import vocabulary


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_pattern, vocabulary("sheets")[name])), re.IGNORECASE)


def says(text: str, name: str) -> bool:
    return bool(cue(name).search(text))


def _pattern(phrase: str) -> str:
    if not phrase.isascii() or not phrase[0].isalpha():
        return re.escape(phrase)
    words = r"[\s-]".join(map(re.escape, phrase.removesuffix("*").split()))
    return rf"(?<![a-z]){words}" + ("[a-z]*" if phrase.endswith("*") else "(?![a-z])")
