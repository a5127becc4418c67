"""Find detections and their truth: COCO JSON, or folders of YOLO text files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from metricaudit.core.errors import AuditError
from metricaudit.core.grouping import grouped
from metricaudit.core.source import Source
from metricaudit.discover.draft import EntryDraft
from metricaudit.discover.names import folded, split_in, subject_of
from metricaudit.discover.project_files import path_words, relative_name
from metricaudit.tasks import task_with

_HEAD_BYTES = 2**16
_ANNOTATION_KEYS = re.compile(rb'"(?:images|annotations|categories|licenses)"\s{0,9}:\s{0,9}\[')
_YOLO_LINE = re.compile(rb"[0-9]{1,5}(?: [01](?:\.[0-9]{1,20})?(?:e-[0-9]{1,3})?){4,5}")
# A YOLO line has a class and a box. A detection adds its confidence.
_LABEL_WIDTH, _DETECTION_WIDTH = 5, 6
_ULTRALYTICS_FOLDERS = {"runs", "detect"}


class Detections:
    NO_TRUTH = "found no annotations for these detections"

    def __init__(self, folder: Source, files: Sequence[Source]) -> None:
        self._folder = folder
        self._heads = {file: _head(file) for file in files if file.suffix == ".json"}
        self._annotations = [file for file, head in self._heads.items() if _is_annotations(head)]
        self.results = [file for file, head in self._heads.items() if _is_results(head)]
        # Every file that holds boxes, and so is neither a table nor a report.
        self.files = {*self.results, *self._annotations}
        self._yolo_labels: list[Source] = []
        self._yolo_images: dict[Source, set[str]] = {}
        texts = [file for file in files if file.suffix == ".txt" and file.path.stem != "classes"]
        for parent, inside in grouped(texts, lambda file: file.parent).items():
            width = _yolo_width(inside)
            if width in (_LABEL_WIDTH, _DETECTION_WIDTH):
                (self._yolo_labels if width == _LABEL_WIDTH else self.results).append(parent)
                self._yolo_images[parent] = {file.path.stem for file in inside}
                self.files.update(inside)

    def options(self, results: Source) -> Iterator[EntryDraft]:
        """The results with each file that could be their truth, the likeliest first."""
        words = path_words(results, self._folder)
        is_yolo = results in self._yolo_images
        truths = self._annotations
        if is_yolo:
            images = self._yolo_images[results]
            truths = [labels for labels in self._yolo_labels if self._yolo_images[labels] & images]

        def likeness(truth: Source) -> tuple[int, int]:
            truth_words = path_words(truth, self._folder)
            return split_in(truth_words) != "train", len(folded(truth_words) & folded(words))

        is_ultralytics = is_yolo or folded(words).issuperset(_ULTRALYTICS_FOLDERS)
        protocol = "ultralytics" if is_ultralytics else "coco"
        shape = "bbox" if is_yolo or b'"bbox"' in self._heads[results] else "segm"
        for truth in sorted(truths, key=likeness, reverse=True):
            yield EntryDraft(
                task=task_with(has_boxes=True).name,
                file=relative_name(results, self._folder),
                columns={},
                path_words=subject_of(words),
                truth_file=relative_name(truth, self._folder),
                split=split_in(path_words(truth, self._folder)),
                detection={"protocol": protocol, "iou_type": shape},
                doubts=[protocol_doubt(protocol)],
            )


def protocol_doubt(protocol: str) -> str:
    other = "ultralytics" if protocol == "coco" else "coco"
    return f"which tool gave the reported mAP? Taken as {protocol}, and the other is {other}"


def _head(source: Source) -> bytes:
    with suppress(AuditError):
        return source.head(_HEAD_BYTES).lstrip(b"\xef\xbb\xbf \r\n\t")
    return b""


def _is_results(head: bytes) -> bool:
    has_shape = b'"bbox"' in head or b'"segmentation"' in head
    return head.startswith(b"[") and has_shape and b'"image_id"' in head and b'"score"' in head


def _is_annotations(head: bytes) -> bool:
    return head.startswith(b"{") and bool(_ANNOTATION_KEYS.search(head))


def _yolo_width(files: Sequence[Source]) -> int | None:
    """How many numbers each line has, if the first lines are all YOLO's and all alike."""
    lines = [line.strip() for file in files[:10] for line in _head(file).splitlines()[:3]]
    widths = {len(line.split()) if _YOLO_LINE.fullmatch(line) else None for line in lines if line}
    return widths.pop() if len(widths) == 1 else None
