"""A detection entry to a PredictionSet."""

from __future__ import annotations

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.manifest.model import Entry, Evaluation
from metricaudit.predictions.labels.spelling import Spellings
from metricaudit.predictions.readers.coco import read_coco
from metricaudit.predictions.readers.yolo import read_yolo
from metricaudit.predictions.sets import Notify, PredictionSet


def read_boxes(
    evaluation: Evaluation, entry: Entry, found: list[Source], truths: list[Source], notify: Notify
) -> PredictionSet:
    if not truths:
        help = "Add `truth_file`: COCO annotations, or a folder of YOLO labels."
        raise AuditError("a detection entry needs its truth", entry.location, help)
    kinds = {source.suffix for source in (*found, *truths)}
    if kinds == {".txt"} and evaluation.iou_type == "bbox":
        boxes = read_yolo(found, truths, notify)
    elif kinds <= {".json", ".gz"} and len(truths) == 1:
        boxes = read_coco(found, truths[0], evaluation.iou_type)
    else:
        message = "the detections and their truth are in different forms"
        help = "Give COCO JSON for both, or folders of YOLO text files for both (boxes only)."
        raise AuditError(message, entry.location, help)
    if not boxes.truth["annotations"]:
        raise AuditError("the truth holds no object", truths[0].location, "Check `truth_file`.")
    categories = boxes.truth["categories"]
    position = {category["id"]: index for index, category in enumerate(categories)}
    spellings = Spellings(evaluation, lambda _: None)
    spellings.number_classes([category["name"] for category in categories])
    return PredictionSet(
        task="detection",
        model=entry.model or "",
        split=entry.split,
        path=found[0].name if len(found) == 1 else found[0].parent.name,
        truth=np.array([position[a["category_id"]] for a in boxes.truth["annotations"]], int),
        place=lambda _: truths[0].location,
        classes=tuple(spellings.find(own["name"]) or own["name"] for own in categories),
        boxes=boxes,
    )
