"""Find detections and their truth: COCO JSON, or folders of YOLO text files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.draft import EntryDraft
from metricaudit.discover.names import folded, split_in, telling
from metricaudit.discover.project_files import path_words, relative_name

_HEAD_BYTES = 2**16
_ANNOTATION_KEYS = re.compile(rb'"(?:images|annotations|categories|licenses)"\s{0,9}:\s{0,9}\[')
_YOLO_LINE = re.compile(rb"[0-9]{1,5}(?: [01](?:\.[0-9]{1,20})?(?:e-[0-9]{1,3})?){4,5}")
_DOUBT = "which tool gave the reported mAP? Taken as {}, and the other is {}"


class Detections:
    def __init__(self, folder: Source, files: Sequence[Source]) -> None:
        self._folder = folder
        heads = {own: _head(own) for own in files if own.suffix == ".json"}
        self.results = [own for own, head in heads.items() if _is_results(head)]
        self._heads = heads
        self._annotations = [own for own, head in heads.items() if _is_annotations(head)]
        by_folder: dict[Source, list[Source]] = {}
        for file in files:
            if file.suffix == ".txt" and file.path.name != "classes.txt":
                by_folder.setdefault(file.parent, []).append(file)
        widths = {parent: _yolo_width(own) for parent, own in by_folder.items()}
        self._yolo = {parent: own for parent, own in by_folder.items() if widths[parent]}
        self._labels = [parent for parent in self._yolo if widths[parent] == 5]
        self.results += [parent for parent in self._yolo if widths[parent] == 6]

    @property
    def files(self) -> set[Source]:
        """Every file that holds boxes, and so is neither a table nor a report."""
        in_folders = (file for own in self._yolo.values() for file in own)
        return {*self.results, *self._annotations, *in_folders}

    def options(self, results: Source) -> Iterator[EntryDraft]:
        """The results with each file that could be their truth, the likeliest first."""
        words = path_words(results, self._folder)
        if is_yolo := results in self._yolo:
            truths = [own for own in self._labels if self._stems(own) & self._stems(results)]
        else:
            truths = self._annotations

        def likeness(truth: Source) -> tuple[int, int]:
            own = path_words(truth, self._folder)
            return split_in(own) != "train", len(folded(own) & folded(words))

        head = self._heads.get(results, b"")
        is_ultralytics = is_yolo or {"runs", "detect"} <= folded(words)
        protocols = ("ultralytics", "coco") if is_ultralytics else ("coco", "ultralytics")
        shape = "bbox" if is_yolo or b'"bbox"' in head else "segm"
        for truth in sorted(truths, key=likeness, reverse=True):
            yield EntryDraft(
                "detection",
                relative_name(results, self._folder),
                {},
                telling(words),
                truth_file=relative_name(truth, self._folder),
                split=split_in(path_words(truth, self._folder)),
                detection={"protocol": protocols[0], "iou_type": shape},
                doubts=[_DOUBT.format(*protocols)],
            )

    def _stems(self, parent: Source) -> set[str]:
        return {file.path.stem for file in self._yolo[parent]}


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
    """5 for a folder of labels, 6 for one of detections with their confidence."""
    lines = [line.strip() for file in files[:10] for line in _head(file).splitlines()[:3]]
    widths = {len(line.split()) if _YOLO_LINE.fullmatch(line) else None for line in lines if line}
    return widths.pop() if len(widths) == 1 else None
