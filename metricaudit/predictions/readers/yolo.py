"""Folders of YOLO text files, one per image."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.predictions.box_matching import (
    BOX,
    CATEGORY,
    SCORE,
    Objects,
    Readings,
    best_read,
    in_layouts,
    renumbered,
    with_column,
)
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import Boxes, Notify

# Overlap does not change when an axis is stretched, so any image size serves normalised boxes.
_SIDE = 1000
_NAMES_FILE = "classes.txt"
_FARTHEST = 2  # a box may reach a little outside its image
_POSE_SAMPLE = 1000
_NO_CONFIDENCE = "this detection has no confidence", "Run Ultralytics with `save_conf=True`."


class _Line(NamedTuple):
    image: int
    label: float
    values: list[float]
    place: Location


def read_yolo(found: list[Source], truths: list[Source], notify: Notify) -> Boxes:
    predicted, labelled = _by_image(found), _by_image(truths)
    if not labelled.keys() & predicted.keys():
        message = "no file of detections is named like a file of labels"
        help = "Each image's detections and labels must be in files of the same name."
        raise AuditError(message, found[0].parent.location, help)
    if background := predicted.keys() - labelled.keys():
        notify(f"took {plural(len(background), 'image')} with no label file to hold no object")
    number = {stem: index for index, stem in enumerate(sorted(labelled | predicted), 1)}
    true_lines, lines = (list(_lines(files, number)) for files in (labelled, predicted))
    true_points = _pose_values(true_lines, scored=False)
    true_rows = _rows(true_lines, true_points, scored=False)
    objects = [
        {"image_id": int(image), "category_id": int(category), "bbox": box}
        for image, *box, _, category in true_rows.tolist()
    ]
    results = _rows(lines, _predicted_pose_values(lines, true_points), scored=True)
    results = _as_meant(results, objects, notify)
    labels = np.union1d(true_rows[:, CATEGORY], results[:, CATEGORY]).astype(int).tolist()
    names = _class_names(truths)
    truth = {
        "images": [
            {"id": image, "file_name": stem, "width": _SIDE, "height": _SIDE}
            for stem, image in number.items()
        ],
        "annotations": [
            box | {"id": index, "iscrowd": 0, "area": box["bbox"][2] * box["bbox"][3]}
            for index, box in enumerate(objects, 1)
        ],
        "categories": [{"id": label, "name": names.get(label) or str(label)} for label in labels],
    }
    limits.enforce(len(truth["categories"]), limits.CLASSES, "classes", truths[0].parent.name)
    return Boxes(truth, results if len(results) else [], "bbox", has_pixel_sizes=False)


def _by_image(sources: list[Source]) -> dict[str, Source]:
    files: dict[str, Source] = {}
    for source in sources:
        if source.path.name != _NAMES_FILE and files.setdefault(source.path.stem, source) != source:
            message = f"{files[source.path.stem].name} is for an image of the same name"
            raise AuditError(message, source.location, "Name one folder, or rename the images.")
    return files


def _class_names(truths: list[Source]) -> dict[int, str]:
    lists = (file.read_text(limits.LINE_BYTES) for file in truths if file.path.name == _NAMES_FILE)
    return dict(enumerate(map(str.strip, next(lists, "").splitlines())))


def _as_meant(rows: Array, objects: list[dict[str, Any]], notify: Notify) -> Array:
    """With the boxes and the classes read in the way that fits the truth."""

    def placed_otherwise(rows: Array) -> Readings:
        corner, size = np.hsplit(rows[:, BOX], 2)
        saved = np.column_stack([corner + size / 2, size, rows[:, SCORE] * _SIDE])
        yield from in_layouts(rows, saved[:, :4])
        for how, read in in_layouts(with_column(rows, SCORE, saved[:, 0] / _SIDE), saved[:, 1:]):
            yield f"the confidence first, and {how}", read

    def numbered_otherwise(rows: Array) -> Readings:
        readings = renumbered(rows, list({box["category_id"] for box in objects}))
        return (pair for pair in readings if pair[1][:, CATEGORY].min() >= 0)

    if not len(rows) or not objects:
        return rows
    truth = Objects(objects)
    rows = best_read(rows, placed_otherwise, truth, False, notify)
    return best_read(rows, numbered_otherwise, truth, True, notify)


def _lines(files: dict[str, Source], number: dict[str, int]) -> Iterator[_Line]:
    for stem, source in files.items():
        for at, line in enumerate(source.read_text(limits.LINE_BYTES).splitlines(), 1):
            if line.strip(" \t\x1a"):
                try:
                    label, *values = map(float, line.split())
                except ValueError:
                    label, values = math.nan, []
                yield _Line(number[stem], label, values, Location(source.name, at))


def _rows(lines: list[_Line], points: int, scored: bool) -> Array:
    """One row per line: image, x, y, width, height, score and class."""
    rows = []
    for image, label, given, place in lines:
        values = given[:4] + given[4 + points :]
        if fault := _fault(label, values, scored):
            raise AuditError(fault[0], place, fault[1])
        score = values.pop() if scored else 1
        if len(values) == 4:
            x, y, width, height = values
            left, top = x - width / 2, y - height / 2
        else:  # a polygon, as segmentation data sets have
            left, top = min(values[::2]), min(values[1::2])
            width, height = max(values[::2]) - left, max(values[1::2]) - top
        rows.append((image, *(side * _SIDE for side in (left, top, width, height)), score, label))
    return np.array(rows, float).reshape(-1, 7)


def _predicted_pose_values(lines: list[_Line], true_points: int) -> int:
    widths = {len(line.values) - 4 for line in lines}
    if not true_points or len(widths) != 1:
        return _pose_values(lines, scored=True)
    if (width := widths.pop()) in (0, true_points):
        raise AuditError(_NO_CONFIDENCE[0], lines[0].place, _NO_CONFIDENCE[1])
    return max(width - 1, 0)


def _pose_values(lines: list[_Line], scored: bool) -> int:
    """How many numbers after each box are the points of a pose, which may pass for a polygon."""
    widths = {len(line.values) - 4 - scored for line in lines}
    if len(widths) != 1 or (count := widths.pop()) < 2:
        return 0
    values = np.array([line.values for line in lines[:_POSE_SAMPLE]])
    centre, size, rest = values[:, None, :2], values[:, None, 2:4], values[:, 4 : 4 + count]
    if count % 3 == 0 and np.isin(rest[:, 2::3], (0, 1, 2)).all():  # how visible each point is
        return count
    # Where points have no flag, their place must tell. In a detection, the third is a confidence.
    if count % 3 == 0 and scored and _lie_in_boxes(rest, 3, centre, size):
        return count
    return count if count % 2 == 0 and _lie_in_boxes(rest, 2, centre, size) else 0


def _lie_in_boxes(rest: Array, step: int, centre: Array, size: Array) -> bool:
    """A polygon's first two corners, read as a box, leave the image or dwarf the other corners."""
    points = rest.reshape(len(rest), -1, step)[..., :2]
    is_hidden = (points == 0).all(axis=2)
    is_inside = (np.abs(points - centre) <= 0.6 * size).all(axis=2) | is_hidden
    is_in_image = (np.abs(centre - 0.5) + size / 2 <= 0.52).all()
    fills = np.median(np.ptp(points, axis=1) / np.maximum(size[:, 0], 1e-9)) > 0.3
    return bool(is_in_image and is_inside.mean() > 0.9 and (fills or points.shape[1] < 3))


def _fault(label: float, values: list[float], scored: bool) -> tuple[str, str] | None:
    is_sound = label.is_integer() and 0 <= label < limits.CLASSES and math.isfinite(sum(values))
    if is_sound and scored and len(values) >= 4 and len(values) % 2 == 0:
        return _NO_CONFIDENCE
    corners = values[:-1] if scored else values
    if not is_sound or len(corners) < 4 or len(corners) % 2:
        last = ", then confidence" if scored else ""
        return "this is not a YOLO box", f"A line holds class, x, y, width and height{last}."
    if max(map(abs, corners)) > _FARTHEST:
        return "this box is not normalised", "Divide by the image's width and height."
    return None
