"""Work out how a text table divides its cells."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from metricaudit.predictions.numerals import is_number
from metricaudit.predictions.readers.header import SAMPLE_ROWS, TITLE_ROWS, expected_keys, hits_in
from metricaudit.predictions.readers.table import names_later_position

ONE_COLUMN = "\x1f"  # a delimiter that no file holds
SPACES = " "


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    has_quotes: bool = True

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        if self.delimiter == SPACES:
            lines = (line.strip().removeprefix("# ").replace("\t", " ") for line in lines)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )


def find_dialect(lines: list[str], declared: Collection[str], plain: bool) -> Dialect:
    """`plain` is for a .txt file, where a comma is more likely part of a label."""
    filled = [line for line in lines if line.strip()]
    if _has_bare_quotes(filled):
        return Dialect("\t", has_quotes=False)
    top = [line.strip() for line in filled[:SAMPLE_ROWS]]
    expected = expected_keys(declared)
    # A tie goes against the comma, which is also a decimal mark.
    fits = {delimiter: _fit(filled, delimiter, expected) for delimiter in "\t;|,"}
    best = max(fits, key=fits.__getitem__)
    hits, share = fits[best]
    if hits < 2 and all(re.fullmatch(r"\[[^][]*\]|\([^()]*\)", line) for line in top[1:] or top):
        return Dialect(ONE_COLUMN)  # a list on each line
    if hits > 1 or share >= (0.9 if plain and not hits else 0.5):
        is_one = best == "," and not names_later_position(declared) and _are_decimal_commas(top)
        return Dialect(ONE_COLUMN if is_one else best)
    hits, share = _fit(filled, SPACES, expected)
    are_numbers = all(is_number(cell) for line in top[1:] for cell in line.split()[:50])
    is_spaced = (hits > 1 and share >= 0.75) or (
        share >= 0.5 and (are_numbers or names_later_position(declared))
    )
    return Dialect(SPACES if is_spaced and top[1:] else ONE_COLUMN)


def _fit(lines: list[str], delimiter: str, expected: set[str]) -> tuple[int, float]:
    """How many expected names a delimiter puts in one row, and the share of rows of one width."""
    rows = list(islice(Dialect(delimiter).reader(lines), SAMPLE_ROWS))
    for width, count in Counter(map(len, reversed(rows))).most_common(1):
        wide = [row for row in rows[:TITLE_ROWS] if len(row) > 1]
        hits = max((hits_in(row[:10_000], expected) for row in wide), default=0)
        if count == 1 and len(lines) > len(rows):
            break  # under this delimiter a quotation mark never closes, and swallows the rows
        if width > 1 or hits > 1:
            return hits, count / len(rows) if width > 1 else 0
    return 0, 0


def _has_bare_quotes(lines: list[str]) -> bool:
    """Tab-separated text is often written with no quoting, so a quotation mark is just text."""
    tabs = {line.count("\t") for line in lines}
    if len(tabs) != 1 or tabs == {0}:
        return False
    try:
        return sum(1 for _ in Dialect("\t").reader(lines, strict=True)) < len(lines)
    except csv.Error:
        return True


def _are_decimal_commas(lines: list[str]) -> bool:
    """Whether lines such as `0,53` are one number each, and not two."""
    if not all(re.fullmatch(r"-?\d+(?:,\d+)?(?:[eE]-?\d+)? ?%?", line) for line in lines[1:]):
        return False
    if "," not in lines[0] and not is_number(lines[0]):
        return True
    parts = [line.split(",") for line in lines if "," in line]
    if not is_number(lines[0]) or any(re.match(r"0\d", whole) for whole, *_ in parts):
        return False
    are_shares = all(whole == "0" for whole, *_ in parts) and any(len(p[1]) > 1 for p in parts)
    return are_shares or any(re.match(r"0\d", part[1]) for part in parts)
