"""Longest common subsequences, with each row of the usual table held in the bits of one integer.

This is Hyyrö's method. A table of Python lists takes a minute on a test set of summaries.
"""

from __future__ import annotations

from collections.abc import Sequence


def common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return len(second) - _rows(first, second)[-1].bit_count()


def common_places(first: Sequence[str], second: Sequence[str]) -> list[int]:
    """The places in `first` of one longest subsequence. Ties are broken as rouge-score does."""
    rows = _rows(first, second)
    places, i, j = [], len(first), len(second)
    left = j - rows[i].bit_count()
    while left:
        if first[i - 1] == second[j - 1]:
            i, j, left = i - 1, j - 1, left - 1
            places.append(i)
        elif j - (rows[i - 1] & ((1 << j) - 1)).bit_count() < left:
            j -= 1
        else:
            i -= 1
    return places


def _rows(first: Sequence[str], second: Sequence[str]) -> list[int]:
    """In row i, bit j is 0 where `second[j]` lengthens the subsequence shared with `first[:i]`."""
    places: dict[str, int] = {}
    for place, word in enumerate(second):
        places[word] = places.get(word, 0) | 1 << place
    full = (1 << len(second)) - 1
    rows = [row := full]
    for word in first:
        if word in places:
            matched = row & places[word]
            row = ((row + matched) | (row - matched)) & full
        rows.append(row)
    return rows
