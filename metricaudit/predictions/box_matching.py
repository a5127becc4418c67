"""Detections that were saved in another way than their truth, found by how well they meet it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import Notify

# A row of detections holds image, x, y, width, height, score and category.
IMAGE, BOX, SCORE, CATEGORY = 0, slice(1, 5), 5, 6

Readings = Iterator[tuple[str, Array]]  # each with the words that complete "read ..."

_SAMPLE = 500
_FEWEST_HITS = 5
_GOOD_SHARE = 0.2
_CLEARLY_MORE = 2  # times as many hits


class Objects:
    """The true boxes, by image."""

    def __init__(self, annotations: Sequence[Mapping[str, Any]]) -> None:
        rows = ((one["image_id"], *one["bbox"], 1, one["category_id"]) for one in annotations)
        table = np.fromiter(chain.from_iterable(rows), float).reshape(-1, 7)
        self._rows = table[np.argsort(table[:, IMAGE], kind="stable")]

    def hits(self, found: Array, by_class: bool) -> int:
        """How many of the surest detections overlap an object by half."""
        found = _surest(found, self.sample_size(found))
        images = self._rows[:, IMAGE]
        first, end = (np.searchsorted(images, found[:, IMAGE], side) for side in ("left", "right"))
        owner = np.repeat(np.arange(len(found)), end - first)
        true = self._rows[first[owner] + np.arange(len(owner)) - np.searchsorted(owner, owner)]
        meets = _overlap(found[owner, BOX], true[:, BOX]) >= 0.5
        if by_class:
            meets &= found[owner, CATEGORY] == true[:, CATEGORY]
        return len(np.unique(owner[meets]))

    def sample_size(self, found: Array) -> int:
        return min(len(found), len(self._rows), _SAMPLE)


def best_read(
    found: Array,
    others: Callable[[Array], Readings],
    objects: Objects,
    by_class: bool,
    notify: Notify,
) -> Array:
    """The detections as they are, unless another way to read them fits clearly better."""
    size, hits = objects.sample_size(found), objects.hits(found, by_class)
    if _CLEARLY_MORE * hits > size:
        return found
    needed = max(_FEWEST_HITS, _GOOD_SHARE * size, _CLEARLY_MORE * hits)
    best: tuple[str, Array] | None = None
    for how, rows in others(found):
        if (theirs := objects.hits(rows, by_class)) >= needed:
            best, needed = (how, rows), theirs + 1
    if best is None:
        return found
    gain = f"{needed - 1:,} of the {size:,} surest then meet an object, and not {hits:,}"
    notify(f"read {best[0]}: {gain}")
    return best[1]


def in_layouts(found: Array, boxes: Array) -> Readings:
    """`boxes` are the four numbers as they were saved."""
    a, b, c, d = boxes.T
    layouts = {
        "corner, width and height": (a, b, c, d),
        "centre, width and height": (a - c / 2, b - d / 2, c, d),
        "x1, y1, x2, y2": (a, b, c - a, d - b),
        "y1, x1, y2, x2": (b, a, d - b, c - a),
    }
    for name, sides in layouts.items():
        yield f"the boxes as {name}", with_column(found, BOX, np.column_stack(sides))


def renumbered(found: Array, categories: Sequence[int]) -> Readings:
    """Programs count classes from 0 or from 1, whatever numbers the truth gives them."""
    given, known = found[:, CATEGORY].astype(int), np.array(sorted(categories))
    for step, words in ((-1, "minus 1"), (1, "plus 1")):
        yield f"each category as its number {words}", with_column(found, CATEGORY, given + step)
    for first in (0, 1):
        if first <= given.min() and given.max() < len(known) + first:
            how = f"each category as a place in the truth's list, counted from {first}"
            yield how, with_column(found, CATEGORY, known[given - first])


def with_column(found: Array, column: int | slice, values: Array | Sequence[int]) -> Array:
    changed = found.copy()
    changed[:, column] = values
    return changed


def _surest(found: Array, size: int) -> Array:
    found = found[found[:, SCORE] >= np.partition(found[:, SCORE], -size)[-size]]
    return np.asarray(found[np.argsort(-found[:, SCORE], kind="stable")[:size]])


def _overlap(first: Array, second: Array) -> Array:
    ends = np.minimum(first[:, :2] + first[:, 2:], second[:, :2] + second[:, 2:])
    shared = (ends - np.maximum(first[:, :2], second[:, :2])).clip(0).prod(axis=1)
    whole = first[:, 2:].prod(axis=1) + second[:, 2:].prod(axis=1) - shared
    return np.asarray(shared / np.maximum(whole, 1e-12))
