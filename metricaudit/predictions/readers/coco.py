"""Detections and annotations in COCO's JSON."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.phrasing import listed, shortened
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Array, cell_text
from metricaudit.predictions.readers.formats import read_json
from metricaudit.predictions.sets import Boxes

Record = dict[str, Any]


def read_coco(found: list[Source], truth_file: Source, iou_type: str) -> Boxes:
    shape = "bbox" if iou_type == "bbox" else "segmentation"
    with _parsing("annotation", truth_file, "It needs images, annotations and categories."):
        data = read_json(truth_file)
        # hotcoco takes whole-number ids only. Their order is kept, because it breaks ties.
        images = sorted(data["images"], key=lambda own: (isinstance(own["id"], str), own["id"]))
        by_id = {cell_text(image["id"]): number for number, image in enumerate(images, 1)}
        by_name = {name: by_id[cell_text(own["id"])] for own in images for name in _names_of(own)}
        names = {int(own["id"]): str(own.get("name", own["id"])) for own in data["categories"]}
        truth: Record = {
            "images": [
                {
                    "id": n,
                    "file_name": cell_text(own.get("file_name") or own["id"]),
                    "width": int(own.get("width") or 0),
                    "height": int(own.get("height") or 0),
                }
                for n, own in enumerate(images, 1)
            ],
            "annotations": list(_annotations(data["annotations"], by_id, names, shape)),
            "categories": [{"id": number, "name": names[number]} for number in sorted(names)],
        }
    parts: list[Array] = []
    masks: list[Record] = []
    for source in found:
        help = f"Each detection needs image_id, category_id, score and {shape}."
        with _parsing("results", source, help):
            data = read_json(source)
            records = data["annotations"] if isinstance(data, dict) else data
            images_of = _image_numbers(records, by_id, by_name, source)
            parts.append(_results(records, images_of, names, shape, source))
            masks += _masks(records, parts[-1]) if shape != "bbox" else []
    in_pixels = any(own["area"] > 1 for own in truth["annotations"])
    results = np.concatenate(parts)
    if shape == "bbox" and in_pixels and len(results) and results[:, 1:5].max() <= 1:
        message = "the boxes are normalised, but the truth is in pixels"
        help = "Save boxes as x, y, width and height in pixels."
        raise AuditError(message, found[0].location, help)
    return Boxes(truth, results if shape == "bbox" and len(results) else masks, iou_type, in_pixels)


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
) -> list[int]:
    given = [record["image_id"] for record in records]
    texts = {image: cell_text(image) for image in set(given)}
    numbers = min(by_id, by_name, key=lambda known: len(set(texts.values()) - known.keys()))
    if strangers := {image for image, text in texts.items() if text not in numbers}:
        index = next(index for index, image in enumerate(given) if image in strangers)
        named = shortened(texts[given[index]])
        message = f"detection {index + 1} is for image `{named}`, which the truth lacks"
        raise AuditError(message, source.location, "Use the same images and ids in both.")
    return list(map({image: numbers[text] for image, text in texts.items()}.__getitem__, given))


def _annotations(
    records: list[Record], images: dict[str, int], categories: Mapping[int, str], shape: str
) -> Iterator[Record]:
    for index, own in enumerate(records, 1):
        image, category = images.get(cell_text(own["image_id"])), int(own["category_id"])
        if image is None or category not in categories:
            what = f"image {own['image_id']}" if image is None else f"category {category}"
            raise ValueError(f"annotation {index} has {what}, which is not listed")
        if shape == "bbox" and not _is_box(own["bbox"]):
            raise ValueError(f"annotation {index} has no box of four finite numbers")
        yield {
            "id": index,
            "image_id": image,
            "category_id": category,
            "iscrowd": int(own.get("iscrowd") or 0),
            "area": float(own["area"] if "area" in own else own["bbox"][2] * own["bbox"][3]),
            shape: own[shape],
        }


def _results(
    records: list[Record], images: list[int], known: Mapping[int, str], shape: str, source: Source
) -> Array:
    """One row per detection: image, x, y, width, height, score and category."""
    rows = np.zeros((len(records), 7))
    rows[:, 0] = images
    for column, key in ((5, "score"), (6, "category_id")):
        rows[:, column] = np.fromiter(map(itemgetter(key), records), float)
    if shape == "bbox":
        boxes = list(map(itemgetter("bbox"), records))
        if set(map(type, boxes)) - {list} or set(map(len, boxes)) - {4}:
            odd = next(number for number, box in enumerate(boxes, 1) if not _is_box(box))
            raise ValueError(f"detection {odd} has no box of four numbers")
        rows[:, 1:5] = np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4)
    if not (is_finite := np.isfinite(rows).all(axis=1)).all():
        raise ValueError(f"detection {is_finite.argmin() + 1} has a value that is not a number")
    if not (is_known := np.isin(rows[:, 6], list(known))).all():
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
