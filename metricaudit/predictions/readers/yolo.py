"""Folders of YOLO text files, one per image."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.predictions.sets import Boxes, Notify

# Overlap does not change when an axis is stretched, so any image size serves normalised boxes.
_SIDE = 1000
_NAMES_FILE = "classes.txt"
_FARTHEST = 2  # a box may reach a little outside its image


def read_yolo(found: list[Source], truths: list[Source], notify: Notify) -> Boxes:
    predicted, labelled = _by_image(found), _by_image(truths)
    if not labelled.keys() & predicted.keys():
        message = "no file of detections is named like a file of labels"
        help = "Each image's detections and labels must be in files of the same name."
        raise AuditError(message, found[0].parent.location, help)
    if background := predicted.keys() - labelled.keys():
        notify(f"took {plural(len(background), 'image')} with no label file to hold no object")
    number = {stem: index for index, stem in enumerate(sorted(labelled | predicted), 1)}
    objects = list(_all_boxes(labelled, number, scored=False))
    results = list(_all_boxes(predicted, number, scored=True))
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
        "categories": [
            {"id": label, "name": names.get(label) or str(label)}
            for label in sorted({box["category_id"] for box in objects + results})
        ],
    }
    limits.enforce(len(truth["categories"]), limits.CLASSES, "classes", truths[0].parent.name)
    return Boxes(truth, results, "bbox", has_pixel_sizes=False)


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


def _all_boxes(
    files: dict[str, Source], number: dict[str, int], scored: bool
) -> Iterator[dict[str, Any]]:
    for stem, source in files.items():
        yield from _boxes(source, number[stem], scored)


def _boxes(source: Source, image: int, scored: bool) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(source.read_text(limits.LINE_BYTES).splitlines(), 1):
        if not line.strip(" \t\x1a"):
            continue
        try:
            label, *values = map(float, line.split())
        except ValueError:
            label, values = math.nan, []
        if fault := _fault(label, values, scored):
            raise AuditError(fault[0], Location(source.name, number), fault[1])
        score = {"score": values.pop()} if scored else {}
        if len(values) == 4:
            x, y, width, height = values
            left, top = x - width / 2, y - height / 2
        else:  # a polygon, as segmentation data sets have
            left, top = min(values[::2]), min(values[1::2])
            width, height = max(values[::2]) - left, max(values[1::2]) - top
        box = [value * _SIDE for value in (left, top, width, height)]
        yield {"image_id": image, "category_id": int(label), "bbox": box, **score}


def _fault(label: float, values: list[float], scored: bool) -> tuple[str, str] | None:
    is_sound = label.is_integer() and 0 <= label < limits.CLASSES and math.isfinite(sum(values))
    if is_sound and scored and len(values) >= 4 and len(values) % 2 == 0:
        return "this detection has no confidence", "Run Ultralytics with `save_conf=True`."
    corners = values[:-1] if scored else values
    if not is_sound or len(corners) < 4 or len(corners) % 2:
        last = ", then confidence" if scored else ""
        return "this is not a YOLO box", f"A line holds class, x, y, width and height{last}."
    if max(map(abs, corners)) > _FARTHEST:
        return "this box is not normalised", "Divide by the image's width and height."
    return None
