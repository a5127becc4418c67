"""COCO's average precision and recall, through hotcoco."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from metricaudit.core.errors import missing_extra, reading_as
from metricaudit.core.reading import Reading
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, ratio
from metricaudit.predictions.columns import Array

ALL_IOUS = "0.5:0.95"
AREAS = ("all", "small", "medium", "large")
MAX_DETS = (1, 10, 100)
_IOUS = np.linspace(0.5, 0.95, 10)


@lru_cache(maxsize=16)
def _accumulated(scored: Scored) -> dict[str, Array]:
    boxes, path = scored.data.boxes, scored.data.path
    assert boxes is not None
    try:
        from hotcoco import COCO, COCOeval
    except ImportError:
        raise missing_extra("Detection", "detection", "hotcoco", path) from None
    with reading_as("set of detections", path):
        truth = COCO(boxes.truth)
        evaluation: Any = COCOeval(truth, truth.load_res(boxes.results), boxes.iou_type)
        evaluation.evaluate()
        evaluation.accumulate()
        tables = evaluation.eval
    # Both become IoU x class x area x detections. hotcoco marks an undefined entry with -1.
    return {"map": np.mean(tables["precision"], axis=1), "mar": np.asarray(tables["recall"])}


def coco(scored: Scored, reading: Reading) -> Estimator:
    iou, area = reading.param("iou") or ALL_IOUS, reading.param("area") or "all"
    max_dets = reading.param("max_dets") or 100
    boxes = scored.data.boxes
    if boxes is None or (area != "all" and not boxes.has_pixel_sizes):
        raise NoValue("normalised boxes have no size in pixels")
    ious = np.full(len(_IOUS), str(iou).replace("0.50:", "0.5:") == ALL_IOUS)
    if isinstance(iou, float):
        ious = np.isclose(_IOUS, iou)
    if not ious.any() or max_dets not in MAX_DETS:
        raise NoValue("COCO's protocol has no such IoU or number of detections")
    table = _accumulated(scored)[reading.metric][ious, :, AREAS.index(str(area))]
    table = table[..., MAX_DETS.index(int(max_dets))]
    if reading.label is not None:
        table = table[:, scored.position(reading.label)]
    defined = table[table > -1]
    return Estimator(scored.rows, lambda _: ratio(defined.sum(), defined.size))
