"""The `results.csv` of Ultralytics and YOLOv5, with the settings beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log, first_epoch
from metricaudit.evidence.logs.place import number_in
from metricaudit.evidence.logs.syntax import optional_settings, text_in
from metricaudit.evidence.logs.tables import Row, table_entries

_COLUMN = re.compile(r"(train|val|test|metrics)/(.+?)(?:\(([BMP])\))?")
_DEFAULT_NAME = re.compile(r"(?:train|exp|best|last)-?\d*")
_SHAPES = {"M": ("mask",), "P": ("pose",)}
_SPELLINGS = {
    "mAP_0.5": "mAP50",
    "mAP_0.5:0.95": "mAP50-95",
    "accuracy_top1": "accuracy",
    "accuracy_top5": "top-5 accuracy",
}


def read_ultralytics(source: Source, rows: Sequence[Row]) -> Log | None:
    header = rows[0] if rows else {}
    if "epoch" not in header or not {"metrics", "train"} <= {
        c.split("/")[0] for c in header if "/" in c
    }:
        return None
    folder = source.parent
    settings = optional_settings(folder.child("args.yaml")) or optional_settings(
        folder.child("opt.yaml")
    )
    entries = list(_entries(rows, "test" if settings.get("split") == "test" else "validation"))
    paths = (text_in(settings, field) for field in ("model", "weights", "name"))
    stems = (PureWindowsPath(path).stem for path in paths if path)
    names = tuple(stem for stem in stems if not _DEFAULT_NAME.fullmatch(stem))
    is_complete = _has_ended(entries, settings)
    return Log(source, "Ultralytics", entries, names, first_epoch(entries), is_complete, True)


def _entries(rows: Sequence[Row], scored_split: str) -> Iterator[Entry]:
    for entry in table_entries(rows):
        if found := _COLUMN.fullmatch("".join(entry.names[-1:])):
            group, name, shape = found.groups()
            names = (*entry.names[:-1], *_SHAPES.get(shape, ()), _SPELLINGS.get(name, name))
            yield entry._replace(names=names, split="train" if group == "train" else scored_split)


def _has_ended(entries: Sequence[Entry], settings: Mapping[str, Any]) -> bool:
    """Whether it ran all its epochs, or ran out of patience."""
    planned, patience = (number_in(settings.get(field)) for field in ("epochs", "patience"))
    scores = [entry for entry in entries if entry.names in (("mAP50-95",), ("accuracy",))]
    if not (planned and scores):
        return True
    best, last = max(scores, key=lambda entry: entry.value).epoch or 0, scores[-1].epoch or 0
    return last + 1 - first_epoch(entries) >= planned or last - best >= (patience or planned)
