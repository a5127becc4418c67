"""A plain list of COCO boxes, read without making a dictionary for each."""

from __future__ import annotations

from itertools import chain

import msgspec
import numpy as np

from metricaudit.core.source import Source
from metricaudit.predictions.box_matching import BOX, CATEGORY, SCORE
from metricaudit.predictions.columns import Array
from metricaudit.predictions.readers.streams import Stream


class _Detection(msgspec.Struct, gc=False):
    image_id: int | str
    category_id: float
    bbox: tuple[float, float, float, float]
    score: float
    file_name: None = None  # a list that names files is not plain


def plain_boxes(source: Source) -> tuple[list[int | str], Array] | None:
    """Each detection's image id, and its row without the image. None for any other file."""
    try:
        found = msgspec.json.decode(Stream(source).data(), type=list[_Detection])
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    rows = np.zeros((len(found), 7))
    rows[:, SCORE] = [detection.score for detection in found]
    rows[:, CATEGORY] = [detection.category_id for detection in found]
    sides = chain.from_iterable([detection.bbox for detection in found])
    rows[:, BOX] = np.fromiter(sides, float, 4 * len(found)).reshape(-1, 4)
    return [detection.image_id for detection in found], rows
