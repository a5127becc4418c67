"""Longest common subsequences, with each row of the usual table held in the bits of one integer.

This is Hyyrö's method. A table of Python lists takes a minute on a test set of summaries.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence


def common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return len(second) - _rows(first, second)[-1].bit_count()


def common_places(first: Sequence[str], second: Sequence[str]) -> list[int]:
    """The places in `first` of one longest subsequence. Ties are broken as rouge-score does."""
    rows = _rows(first, second)

    def length(i: int, j: int) -> int:
        return j - (rows[i] & ((1 << j) - 1)).bit_count()

    places, i, j = [], len(first), len(second)
    while i and j:
        if first[i - 1] == second[j - 1]:
            i, j = i - 1, j - 1
            places.append(i)
        elif length(i, j - 1) > length(i - 1, j):
            j -= 1
        else:
            i -= 1
    return places


def _rows(first: Sequence[str], second: Sequence[str]) -> list[int]:
    """In row i, bit j is 0 where `second[j]` lengthens the subsequence shared with `first[:i]`."""
    places: dict[str, int] = defaultdict(int)
    for place, word in enumerate(second):
        places[word] |= 1 << place
    full = (1 << len(second)) - 1
    rows = [full]
    for word in first:
        matched = rows[-1] & places[word]
        rows.append(((rows[-1] + matched) | (rows[-1] - matched)) & full)
    return rows
