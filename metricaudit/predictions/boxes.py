"""Detections and their truth, from COCO JSON or from folders of YOLO text files."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed, plural
from metricaudit.core.source import Source
from metricaudit.manifest.model import Entry, Evaluation
from metricaudit.predictions.files import entry_files, filled, find_files
from metricaudit.predictions.formats import read_json
from metricaudit.predictions.sets import Boxes, PredictionSet

Record = dict[str, Any]

# Overlap does not change when an axis is stretched, so any image size serves normalised boxes.
_YOLO_SIDE = 1000


def read_boxes(
    folder: Source, evaluation: Evaluation, entry: Entry, notify: Callable[[str], None]
) -> PredictionSet:
    if not entry.truth_files:
        help = "Add `truth_file`: COCO annotations, or a folder of YOLO labels."
        raise AuditError("a detection entry needs its truth", entry.location, help)
    patterns = [filled(pattern, evaluation=evaluation.name) for pattern in entry.truth_files]
    found = [match.source for match in entry_files(folder, evaluation, entry)]
    truths = [match.source for match in find_files(folder, patterns, entry.location)]
    kinds = {source.suffix for source in (*found, *truths)}
    if kinds == {".txt"} and evaluation.iou_type == "bbox":
        boxes = _yolo(found, truths, notify)
    elif kinds == {".json"} and len(truths) == 1:
        boxes = _coco(found, truths[0], evaluation.iou_type)
    else:
        help = "Give COCO JSON for both, or folders of YOLO text files for both (boxes only)."
        raise AuditError(
            "the detections and their truth are in different forms", entry.location, help
        )
    categories = boxes.truth["categories"]
    position = {category["id"]: index for index, category in enumerate(categories)}
    return PredictionSet(
        task="detection",
        model=entry.model or "model",
        split=entry.split,
        path=found[0].name if len(found) == 1 else found[0].parent.name,
        truth=np.array([position[a["category_id"]] for a in boxes.truth["annotations"]], int),
        place=lambda _: truths[0].location,
        classes=tuple(category["name"] for category in categories),
        boxes=boxes,
    )


def _coco(found: list[Source], truth_file: Source, iou_type: str) -> Boxes:
    shape = "bbox" if iou_type == "bbox" else "segmentation"
    with reading_as(
        "COCO annotation file", truth_file.name, "It needs images, annotations and categories."
    ):
        data, _ = read_json(truth_file)
        # hotcoco takes whole-number ids only. Their order is kept, because it breaks ties.
        images = sorted(
            data["images"], key=lambda image: (isinstance(image["id"], str), image["id"])
        )
        number = {image["id"]: index for index, image in enumerate(images, 1)}
        categories = [
            {"id": int(c["id"]), "name": str(c.get("name", c["id"]))} for c in data["categories"]
        ]
        known = {category["id"] for category in categories}
        annotations = [
            {
                "id": index,
                "image_id": number[a["image_id"]],
                "category_id": a["category_id"],
                "iscrowd": int(a.get("iscrowd", 0)),
                "area": a["area"] if "area" in a else a["bbox"][2] * a["bbox"][3],
                shape: a[shape],
            }
            for index, a in enumerate(data["annotations"], 1)
        ]
        if stray := {a["category_id"] for a in annotations} - known:
            raise ValueError(f"category {stray.pop()} is not listed")
        # Ultralytics names an image by its file.
        stems = {PurePosixPath(i.get("file_name", "")).stem: number[i["id"]] for i in images}
        by_text = stems | {str(key): value for key, value in number.items()}
        sized = [
            {"id": number[i["id"]], "width": i.get("width", 0), "height": i.get("height", 0)}
            for i in images
        ]
    results = [r for source in found for r in _coco_results(source, by_text, known, shape)]
    truth = {
        "images": sized,
        "annotations": annotations,
        "categories": sorted(categories, key=itemgetter("id")),
    }
    in_pixels = any(a["area"] > 1 for a in annotations)
    if shape == "bbox" and in_pixels and results and all(max(r["bbox"]) <= 1 for r in results):
        help = "Save boxes as x, y, width and height in pixels."
        raise AuditError(
            "the boxes are normalised, but the truth is in pixels", found[0].location, help
        )
    return Boxes(truth, results, iou_type, in_pixels)


def _coco_results(
    source: Source, images: dict[str, int], categories: set[Any], shape: str
) -> Iterator[Record]:
    help = f"Each detection needs image_id, category_id, score and {shape}."
    with reading_as("COCO results file", source.name, help):
        data, _ = read_json(source)
        for index, result in enumerate(data["annotations"] if isinstance(data, dict) else data, 1):
            image, category = images.get(str(result["image_id"])), result["category_id"]
            if image is None:
                message = (
                    f"detection {index} is for image `{result['image_id']}`, which the truth lacks"
                )
                raise AuditError(message, source.location, "Use the same images and ids in both.")
            if category not in categories:
                raise AuditError(
                    f"detection {index} has category {category}, which the truth lacks",
                    source.location,
                    f"The truth has {listed(map(str, sorted(categories)))}. "
                    "Ultralytics writes each class as its number plus 1.",
                )
            score, box = float(result["score"]), result.get("bbox")
            if not math.isfinite(score + sum(box or ())) or (box and len(box) != 4):
                raise ValueError(f"detection {index} has no finite score and box")
            own = {"image_id": image, "category_id": category, "score": score, shape: result[shape]}
            yield own | {"bbox": box} if box else own


def _yolo(found: list[Source], truths: list[Source], notify: Callable[[str], None]) -> Boxes:
    found, truths = ([s for s in own if s.path.name != "classes.txt"] for own in (found, truths))
    labelled, predicted = ({source.path.stem for source in own} for own in (truths, found))
    if not labelled & predicted:
        help = "Each image's detections and labels must be in files of the same name."
        raise AuditError("no file of detections is named like a file of labels", None, help)
    if background := predicted - labelled:
        notify(
            f"{plural(len(background), 'image')} with no label file were taken to hold no object"
        )
    number = {stem: index for index, stem in enumerate(sorted(labelled | predicted), 1)}
    objects = [box for source in truths for box in _yolo_lines(source, number, scored=False)]
    results = [box for source in found for box in _yolo_lines(source, number, scored=True)]
    classes = sorted({box["category_id"] for box in objects + results})
    truth = {
        "images": [{"id": n, "width": _YOLO_SIDE, "height": _YOLO_SIDE} for n in number.values()],
        "annotations": [
            box | {"id": index, "iscrowd": 0, "area": box["bbox"][2] * box["bbox"][3]}
            for index, box in enumerate(objects, 1)
        ],
        "categories": [{"id": label, "name": str(label)} for label in classes],
    }
    return Boxes(truth, results, "bbox", has_pixel_sizes=False)


def _yolo_lines(source: Source, number: dict[str, int], scored: bool) -> Iterator[Record]:
    for index, line in enumerate(source.read_text(limits.REPORT_BYTES).splitlines(), 1):
        try:
            values = [float(cell) for cell in line.split()]
        except ValueError:
            values = [math.nan]
        if not values:
            continue
        if len(values) != 5 + scored or not math.isfinite(sum(values)) or values[0] < 0:
            lacks_score = scored and len(values) == 5
            raise AuditError(
                "this detection has no confidence" if lacks_score else "this is not a YOLO box",
                Location(source.name, index),
                "Run Ultralytics with `save_conf=True`."
                if lacks_score
                else f"A line holds class, x, y, width and height{', then confidence' * scored}.",
            )
        x, y, width, height = (value * _YOLO_SIDE for value in values[1:5])
        box = {
            "image_id": number[source.path.stem],
            "category_id": int(values[0]),
            "bbox": [x - width / 2, y - height / 2, width, height],
        }
        yield box | {"score": values[5]} if scored else box
