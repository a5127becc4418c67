"""Join the lines of a PDF, where a hyphen at a line's end may or may not belong to the word."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from metricaudit.core.resources import vocabulary
from metricaudit.documents.text import Text

# pdfium puts one of these in place of a hyphen that ends a line.
LINE_END_HYPHENS = "\ufffe\x02"
_WORD = re.compile(r"\w+(?:-\w+)?")
_BROKEN_WORD = re.compile(rf"(?<!\w)\w+[{LINE_END_HYPHENS}]\n\w+")
_CUT_NUMBER = re.compile(r"\S*\d\.\d*\n\d+%?|\S*\d\.\n\d\S*|[-+−–]?\d+\n\.\d+%?|[-−–]\n[\d.]+%?")
_PREFIXES = vocabulary("documents")["hyphenated_prefixes"]


class Spelling:
    """The words of one document, which decide how a word that is broken over lines was spelled."""

    def __init__(self, lines: Iterable[str]) -> None:
        words = set(_WORD.findall(_BROKEN_WORD.sub(" ", "\n".join(lines).lower())))
        self._words = words | {part for word in words for part in word.split("-")}

    def join(self, lines: list[Text], in_cell: bool = False) -> Text:
        parts = []
        for line, following in pairwise([*lines, Text()]):
            if line.value.endswith(tuple(LINE_END_HYPHENS)):
                stem = line.slice(0, len(line.value) - 1)
                parts += [stem, Text("" if self._is_one_word(stem, following) else "-")]
            else:
                is_compound = line.value[-1:] == "-" and line.value[-2:-1].isalnum()
                is_whole = is_compound or (in_cell and self._was_cut(line, following))
                parts += [line, Text("" if is_whole else " ")]
        return Text.join(parts).strip()

    def _is_one_word(self, before: Text, after: Text) -> bool:
        head, tail = re.split(r"\W", before.value[-30:])[-1], _first_word(after.value)
        whole = (head + tail).lower()
        if not whole.isalpha() or f"{head}-{tail}".lower() in self._words:
            return False
        if whole in self._words:
            return True
        are_words = min(len(head), len(tail)) > 2 and {head.lower(), tail.lower()} <= self._words
        return tail.islower() and not are_words and head.lower() not in _PREFIXES

    def _was_cut(self, before: Text, after: Text) -> bool:
        """A word or a number that is wider than its cell is cut without a hyphen."""
        if is_cut_number(before.value, after.value):
            return True
        tail = _first_word(after.value)
        return bool(tail) and (before.value + tail).lower() in self._words


def is_cut_number(before: str, after: str) -> bool:
    return bool(_CUT_NUMBER.fullmatch(f"{before[-40:]}\n{after[:40]}"))


def _first_word(text: str) -> str:
    return re.split(r"\W", text[:30])[0]
