"""What a caption, a bullet, a numbered title and a lone value look like, in any format."""

import re

from metricaudit.core.resources import vocabulary


def any_word(listed_as: str) -> str:
    """A regular expression for the words of one list in the vocabulary."""
    return "|".join(map(re.escape, vocabulary("documents")[listed_as]))


# `Table 3 shows` starts a sentence, and is no caption.
CAPTION = re.compile(
    rf"\W{{0,3}}(?:(?P<table>{any_word('table_captions')})|{any_word('figure_captions')})"
    r"\s{0,2}(?:[A-Z]?\d[\d.-]{0,6}+|[IVXⅠ-Ⅻ]{1,5}\b|(?=:))(?!\s{1,2}(?-i:[a-z]))",
    re.IGNORECASE,
)
LONE_VALUE = re.compile(r"\s{0,9}[~≈$]?-?\d[\d.,]{0,30}\s?%?\s{0,9}")
BULLET = re.compile(
    r"\s{0,12}(?:[-*–]\s|o\s(?=[A-Z])|[•◦▪●○■‣➢➔➤❖✓\uf0b7\uf0a7\uf0d8]|\d{1,2}[.)]\s)\s{0,8}"
)
_NUMBERED_TITLE = re.compile(
    r"([1-9]\d?(?:\.\d{1,2}){0,3}|[IVX]{1,4}|[A-H](?=\.))\.? {1,9}[A-Z][^.:=%]{2,70}"
)


def numbered_title_level(line: str) -> int | None:
    """2 for `3 Results`, 3 for `3.1 Baselines`, and None for a line that is no such title."""
    title = _NUMBERED_TITLE.fullmatch(line)
    return title[1].count(".") + 2 if title else None
