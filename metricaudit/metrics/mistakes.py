"""Where a model does worst: its weakest class and its worst rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.from_labels import per_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import Boxes, PredictionSet


class Mistake(NamedTuple):
    row: int
    name: str  # its id, or its place among the rows
    truth: str
    prediction: str
    size: float | None  # the error, or the score behind a wrong label


def weakest_class(results: Results, subject: Reading) -> Reading:
    """The class with the lowest F1, among those that have examples."""
    scored = results.scored(subject)
    counts = scored.counts().observed
    scores = np.where(counts.support > 0, per_class("f1", counts), np.inf)
    return results.complete(subject.of("f1").but(label=scored.data.classes[int(scores.argmin())]))


def worst_mistakes(results: Results, subject: Reading, most: int) -> list[Mistake]:
    scored = results.scored(subject)
    if scored.data.boxes is not None:
        return list(islice(_false_detections(results, scored.data.boxes), most))
    if scored.data.task == "ranking":
        return _misplaced(scored, most)
    data, answers = scored.data, scored.decisions()
    if data.task == "regression":
        sizes = badness = np.abs(data.truth - answers)
        wrong = np.flatnonzero(sizes)
    else:
        wrong = np.flatnonzero((answers != data.truth).reshape(data.rows, -1).any(axis=1))
        sizes, badness = _confidence(scored, answers)
    if badness is not None:
        if len(wrong) > most:
            wrong = np.sort(wrong[np.argpartition(-badness[wrong], most)[:most]])
        wrong = wrong[np.argsort(-badness[wrong], kind="stable")]

    def shown(values: Array, row: int) -> str:
        if data.task == "regression":
            return f"{values[row]:,.6g}"
        labels = np.flatnonzero(values[row]) if data.task == "multilabel" else [values[row]]
        return ", ".join(results.class_name(data.classes[own]) for own in labels) or "none"

    return [
        Mistake(
            row,
            _name(data, row),
            shown(data.truth, row),
            shown(answers, row),
            None if sizes is None else float(sizes[row]),
        )
        for row in wrong[:most].tolist()
    ]


def _name(data: PredictionSet, row: int) -> str:
    return f"row {row + 1:,}" if data.ids is None else f"id {data.ids.at(row)}"


def _misplaced(scored: Scored, most: int) -> list[Mistake]:
    """The irrelevant items with the highest scores, among those that outrank a relevant one."""
    data, scores = scored.data, scored.scores()
    query = np.zeros(data.rows, np.int8) if data.query is None else data.query.codes
    lowest_relevant = np.full(int(query.max()) + 1, np.inf)
    np.minimum.at(lowest_relevant, query[data.truth > 0], scores[data.truth > 0])
    wrong = np.flatnonzero((data.truth == 0) & (scores > lowest_relevant[query]))
    found = []
    for row in wrong[np.argsort(-scores[wrong], kind="stable")[:most]].tolist():
        above = scored.rows.weights[(query == query[row]) & (scores > scores[row])].sum()
        where = "" if data.query is None else f" of query {data.query.at(row)}"
        place = f"place {above + 1:,.0f}{where}"
        found.append(Mistake(row, _name(data, row), "not relevant", place, float(scores[row])))
    return found


def _false_detections(results: Results, boxes: Boxes) -> Iterator[Mistake]:
    """The most confident boxes that match no object of their class at an IoU of 0.5."""
    found = boxes.results
    if not isinstance(found, np.ndarray):
        return  # masks, or no detection at all
    images = {own["id"]: own.get("file_name", own["id"]) for own in boxes.truth["images"]}
    names = {own["id"]: results.class_name(own["name"]) for own in boxes.truth["categories"]}
    objects = defaultdict(list)
    for own in boxes.truth["annotations"]:
        objects[own["image_id"]].append(own)
    for row in map(int, np.argsort(-found[:, 5], kind="stable")):
        image, *box, score, category = found[row].tolist()
        overlaps = {own["category_id"] for own in objects[image] if _overlap(box, own) >= 0.5}
        if category not in overlaps:
            truth = ", ".join(names[own] for own in sorted(overlaps)) or "nothing"
            yield Mistake(row, f"image {images[image]}", truth, names[category], score)


def _overlap(box: list[float], annotation: dict[str, Any]) -> float:
    """As in COCO, a box need only lie within a crowd."""
    other = annotation["bbox"]
    width, height = (
        max(min(box[i] + box[i + 2], other[i] + other[i + 2]) - max(box[i], other[i]), 0)
        for i in (0, 1)
    )
    whole = box[2] * box[3] + (0 if annotation["iscrowd"] else other[2] * other[3] - width * height)
    return float(width * height / whole) if whole else 0.0


def _confidence(scored: Scored, answers: Array) -> tuple[Array, Array] | tuple[None, None]:
    """Each row's score, and how far it is on the wrong side."""
    data = scored.data
    if data.score is None:
        return None, None
    scores = scored.scores() if data.score_kind == "raw" else scored.probabilities
    if data.task == "multiclass":
        return scores.max(axis=1), scores.max(axis=1)
    if data.task == "binary":
        return scores, np.where(data.truth == data.positive, 1 - scores, scores)
    badness = np.where(answers != data.truth, np.abs(scores - data.truth), 0)
    return np.take_along_axis(scores, badness.argmax(axis=1)[:, None], 1)[:, 0], badness.max(axis=1)
