"""Detections and annotations in COCO's JSON."""

from __future__ import annotations

import gc
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.phrasing import listed, shortened
from metricaudit.core.source import Source
from metricaudit.predictions.box_matching import (
    BOX,
    CATEGORY,
    IMAGE,
    Objects,
    Readings,
    best_read,
    in_layouts,
    renumbered,
    with_column,
)
from metricaudit.predictions.columns import Array, cell_text
from metricaudit.predictions.readers.formats import read_json
from metricaudit.predictions.sets import Boxes, Notify

Record = dict[str, Any]


@contextmanager
def _without_collector() -> Iterator[None]:
    """Parsed JSON has no cycles, and searching it for them takes as long as parsing it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collector()
def read_coco(found: list[Source], truth_file: Source, iou_type: str, notify: Notify) -> Boxes:
    shape = "bbox" if iou_type == "bbox" else "segmentation"
    with _parsing("annotation", truth_file, "It needs images, annotations and categories."):
        truth, by_id, by_name = _truth(read_json(truth_file), shape)
    names = {category["id"]: category["name"] for category in truth["categories"]}
    objects = Objects(truth["annotations"]) if shape == "bbox" else None
    parts: list[Array] = []
    masks: list[Record] = []
    for source in found:
        help = f"Each detection needs image_id, category_id, score and {shape}."
        with _parsing("results", source, help):
            records, (images, *other_images), rows = _detections(source, shape, by_id, by_name)
            rows[:, IMAGE] = images
            if objects and len(rows):
                rows = _as_meant(rows, other_images, objects, names, notify)
            parts.append(_with_known_categories(rows, names, source))
            if shape != "bbox":
                masks += _masks(records, parts[-1])
    in_pixels = any(annotation["area"] > 1 for annotation in truth["annotations"])
    results = np.concatenate(parts)
    if shape == "bbox" and in_pixels and len(results) and results[:, 1:5].max() <= 1:
        message = "the boxes are normalised, but the truth is in pixels"
        help = "Save boxes as x, y, width and height in pixels."
        raise AuditError(message, found[0].location, help)
    return Boxes(truth, results if shape == "bbox" and len(results) else masks, iou_type, in_pixels)


def _detections(
    source: Source, shape: str, by_id: dict[str, int], by_name: dict[str, int]
) -> tuple[list[Record], list[list[int]], Array]:
    """The records, which only masks need, the ways to number their images, and their rows."""
    from metricaudit.predictions.readers.coco_boxes import plain_boxes

    if shape == "bbox" and (plain := plain_boxes(source)):
        ids, rows = plain
        return [], _images_of_ids(ids, by_id, by_name, source), rows
    data = read_json(source)
    records = data["annotations"] if isinstance(data, dict) else data
    return records, _image_numbers(records, by_id, by_name, source), _results(records, shape)


def _as_meant(
    rows: Array, images: list[list[int]], objects: Objects, known: Collection[int], notify: Notify
) -> Array:
    """With the images, the boxes and the categories read in the way that fits the truth."""

    def placed_otherwise(rows: Array) -> Readings:
        yield from in_layouts(rows, rows[:, BOX])
        for numbers in images:
            yield "each `image_id` as the name of a file", with_column(rows, IMAGE, numbers)

    def numbered_otherwise(rows: Array) -> Readings:
        readings = renumbered(rows, list(known))
        return (pair for pair in readings if np.isin(pair[1][:, CATEGORY], list(known)).all())

    rows = best_read(rows, placed_otherwise, objects, False, notify)
    return best_read(rows, numbered_otherwise, objects, True, notify)


def _truth(data: Record, shape: str) -> tuple[Record, dict[str, int], dict[str, int]]:
    """The annotations with their images numbered, and each image's number by id and by name."""
    # hotcoco takes whole-number ids only. Their order is kept, because it breaks ties.
    images = sorted(data["images"], key=lambda image: (isinstance(image["id"], str), image["id"]))
    by_id = {cell_text(image["id"]): number for number, image in enumerate(images, 1)}
    by_name = {name: by_id[cell_text(image["id"])] for image in images for name in _names_of(image)}
    names = {int(kind["id"]): str(kind.get("name", kind["id"])) for kind in data["categories"]}
    truth = {
        "images": [_image(number, image) for number, image in enumerate(images, 1)],
        "annotations": list(_annotations(data["annotations"], by_id, names, shape)),
        "categories": [{"id": number, "name": names[number]} for number in sorted(names)],
    }
    return truth, by_id, by_name


def _image(number: int, image: Record) -> Record:
    return {
        "id": number,
        "file_name": cell_text(image.get("file_name") or image["id"]),
        "width": int(image.get("width") or 0),
        "height": int(image.get("height") or 0),
    }


@contextmanager
def _parsing(kind: str, source: Source, help: str) -> Iterator[None]:
    with reading_as(f"COCO {kind} file", source.name, help):
        try:
            yield
        except KeyError as error:
            raise ValueError(f"{error} is missing") from error


def _names_of(image: Record) -> list[str]:
    """Ultralytics names an image by its file's stem, which it turns into a number if it can."""
    file = PureWindowsPath(image.get("file_name") or "")
    return [file.name, file.stem, file.stem.lstrip("0") or "0"] if file.name else []


def _image_numbers(
    records: list[Record], by_id: dict[str, int], by_name: dict[str, int], source: Source
) -> list[list[int]]:
    """Each detection's image, in each way that knows them all, the likeliest first."""
    if all("file_name" in record for record in records):
        files = [str(record["file_name"]) for record in records]
        by_file = {file: by_name.get(PureWindowsPath(file).name, 0) for file in set(files)}
        # Images in several folders may share a name.
        if all(by_file.values()) and len(set(by_name.values())) == len(by_id):
            return [list(map(by_file.__getitem__, files))]
    return _images_of_ids([record["image_id"] for record in records], by_id, by_name, source)


def _images_of_ids(
    given: list[Any], by_id: dict[str, int], by_name: dict[str, int], source: Source
) -> list[list[int]]:
    texts = {image: cell_text(image) for image in set(given)}
    numbers = min(by_id, by_name, key=lambda known: len(set(texts.values()) - known.keys()))
    if strangers := {image for image, text in texts.items() if text not in numbers}:
        index = next(index for index, image in enumerate(given) if image in strangers)
        named = shortened(texts[given[index]])
        message = f"detection {index + 1} is for image `{named}`, which the truth lacks"
        raise AuditError(message, source.location, "Use the same images and ids in both.")
    ways = (known for known in (by_id, by_name) if known.keys() >= set(texts.values()))
    return [[known[texts[image]] for image in given] for known in ways]


def _annotations(
    records: list[Record], images: dict[str, int], categories: Mapping[int, str], shape: str
) -> Iterator[Record]:
    for index, record in enumerate(records, 1):
        image, category = images.get(cell_text(record["image_id"])), int(record["category_id"])
        if image is None or category not in categories:
            what = f"image {record['image_id']}" if image is None else f"category {category}"
            raise ValueError(f"annotation {index} has {what}, which is not listed")
        if shape == "bbox" and not _is_box(record["bbox"]):
            raise ValueError(f"annotation {index} has no box of four finite numbers")
        area = record["area"] if "area" in record else record["bbox"][2] * record["bbox"][3]
        yield {
            "id": index,
            "image_id": image,
            "category_id": category,
            "iscrowd": int(record.get("iscrowd") or 0),
            "area": float(area),
            shape: record[shape],
        }


def _results(records: list[Record], shape: str) -> Array:
    """One row per detection: room for its image, then x, y, width, height, score and category."""
    rows = np.zeros((len(records), 7))
    for column, key in ((5, "score"), (6, "category_id")):
        rows[:, column] = np.fromiter(map(itemgetter(key), records), float)
    if shape == "bbox":
        boxes = list(map(itemgetter("bbox"), records))
        if set(map(type, boxes)) - {list} or set(map(len, boxes)) - {4}:
            odd = next(number for number, box in enumerate(boxes, 1) if not _is_box(box))
            raise ValueError(f"detection {odd} has no box of four numbers")
        rows[:, 1:5] = np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4)
    is_finite = np.isfinite(rows).all(axis=1)
    if not is_finite.all():
        raise ValueError(f"detection {is_finite.argmin() + 1} has a value that is not a number")
    return rows


def _with_known_categories(rows: Array, known: Collection[int], source: Source) -> Array:
    is_known = np.isin(rows[:, 6], list(known))
    if not is_known.all():
        index = int(is_known.argmin())
        raise AuditError(
            f"detection {index + 1} has category {rows[index, 6]:g}, which the truth lacks",
            source.location,
            f"The truth has {listed(map(str, sorted(known)))}. "
            "Ultralytics writes each class as its number plus 1.",
        )
    return rows


def _masks(records: list[Record], rows: Array) -> Iterator[Record]:
    for record, (image, *_, score, category) in zip(records, rows.tolist(), strict=True):
        mask = {"image_id": int(image), "category_id": int(category), "score": score}
        # As in pycocotools, a box gives the area even of a mask.
        box = {"bbox": record["bbox"]} if _is_box(record.get("bbox")) else {}
        yield mask | box | {"segmentation": record["segmentation"]}


def _is_box(box: Any) -> bool:
    return isinstance(box, list) and len(box) == 4 and math.isfinite(sum(box))
