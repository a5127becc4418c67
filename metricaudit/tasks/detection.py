"""Objects found in images, as boxes or masks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.reading import Reading
from metricaudit.metrics.mistakes import Mistake
from metricaudit.metrics.registry import Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.labels.spelling import Spellings
from metricaudit.predictions.load import RunFiles
from metricaudit.predictions.readers.coco import read_coco
from metricaudit.predictions.readers.yolo import read_yolo
from metricaudit.predictions.sets import Boxes, PredictionSet
from metricaudit.tasks import plain_words as words
from metricaudit.tasks.task import Task


def from_files(files: RunFiles) -> PredictionSet:
    """Each true object is a row. The detections are kept whole, for COCO's protocol to match."""
    boxes = _read_boxes(files)
    truth_place = files.truth[0].location
    if not boxes.truth["annotations"]:
        raise AuditError("the truth holds no object", truth_place, "Check `truth_file`.")
    categories = boxes.truth["categories"]
    position = {category["id"]: index for index, category in enumerate(categories)}
    names = [category["name"] for category in categories]
    spellings = Spellings(files.evaluation.classes)
    spellings.number_classes(names)
    return files.as_set(
        truth=np.array([position[box["category_id"]] for box in boxes.truth["annotations"]], int),
        place=lambda _: truth_place,
        classes=tuple(spellings.find(name) or name for name in names),
        boxes=boxes,
    )


def _read_boxes(files: RunFiles) -> Boxes:
    place, iou_type = files.entry.location, files.evaluation.iou_type
    if not files.truth:
        help = "Add `truth_file`: COCO annotations, or a folder of YOLO labels."
        raise AuditError("a detection entry needs its truth", place, help)
    suffixes = {source.suffix for source in (*files.predictions, *files.truth)}
    if suffixes == {".txt"} and iou_type == "bbox":
        return read_yolo(files.predictions, files.truth, files.notify)
    if suffixes <= {".json", ".gz"} and len(files.truth) == 1:
        return read_coco(files.predictions, files.truth[0], iou_type, files.notify)
    help = "Give COCO JSON for both, or folders of YOLO text files for both (boxes only)."
    raise AuditError("the detections and their truth are in different forms", place, help)


def worst_mistakes(results: Results, scored: Scored, most: int) -> list[Mistake]:
    assert scored.data.boxes is not None
    return list(islice(_false_detections(results, scored.data.boxes), most))


def _false_detections(results: Results, boxes: Boxes) -> Iterator[Mistake]:
    """The most confident boxes that match no object of their class at an IoU of 0.5."""
    found, truth = boxes.results, boxes.truth
    if not isinstance(found, np.ndarray):
        return  # masks, or no detection at all
    images = {image["id"]: image.get("file_name", image["id"]) for image in truth["images"]}
    names = {kind["id"]: results.class_name(kind["name"]) for kind in truth["categories"]}
    objects = defaultdict(list)
    for annotation in truth["annotations"]:
        objects[annotation["image_id"]].append(annotation)
    for row in map(int, np.argsort(-found[:, 5], kind="stable")):
        image, *box, score, category = found[row].tolist()
        covered = {true["category_id"] for true in objects[image] if _overlap(box, true) >= 0.5}
        if category not in covered:
            there = ", ".join(names[number] for number in sorted(covered)) or "nothing"
            yield Mistake(row, f"image {images[image]}", there, names[category], score)


def _overlap(box: list[float], annotation: dict[str, Any]) -> float:
    """The IoU. As in COCO, a box need only lie within a crowd."""
    x, y, width, height = box
    true_x, true_y, true_width, true_height = annotation["bbox"]
    shared_width = max(min(x + width, true_x + true_width) - max(x, true_x), 0)
    shared_height = max(min(y + height, true_y + true_height) - max(y, true_y), 0)
    shared, whole = shared_width * shared_height, width * height
    if not annotation["iscrowd"]:
        whole += true_width * true_height - shared
    return float(shared / whole) if whole else 0.0


def plain_words(results: Results) -> Iterator[str]:
    loose, tight = (words.value_of(results, "mar", params=(("iou", iou),)) for iou in (0.5, 0.75))
    yield (
        f"In a typical class, and counting even its least sure boxes, {words.model_name(results)} "
        f"finds {words.some(loose, 'objects')} with a loose box, "
        f"and {words.out_of(tight)} with a tight one."
    )


TASK = Task(
    name="detection",
    from_files=from_files,
    has_boxes=True,
    gives=(Needs.BOXES,),
    usual_primary=Reading("map"),
    why_primary="it is the field's standard",
    key_metrics=("map",),
    class_metrics=("map",),
    plots=("class_bars", "overlap_curve"),
    plain_words=plain_words,
    worst_mistakes=worst_mistakes,
)
