from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from metricaudit.core.location import Location
from metricaudit.core.reading import Reading
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.ranked_lists import RankedLists
from metricaudit.predictions.scores.tries import Coverage, Tries

if TYPE_CHECKING:
    from metricaudit.tasks.task import Task

# Tells the user how a file was read, where that was not the only way.
Notify = Callable[[str], None]

UNNAMED_MODEL = "model"

# The prediction of a row left blank under `missing: wrong`. It is in no average.
BLANK = "(blank)"

_PER_ROW = (
    "tokens",
    "truth",
    "prediction",
    "score",
    "count",
    "ids",
    "fold",
    "group",
    "time",
    "query",
    "lists",
)


@dataclass(frozen=True)
class Boxes:
    """Detections and their truth in COCO's layout, with whole-number ids."""

    truth: dict[str, Any]
    results: list[dict[str, Any]] | Array  # or rows of image, x, y, width, height, score, category
    iou_type: str
    has_pixel_sizes: bool


@dataclass(frozen=True, eq=False)
class PredictionSet:
    """One run of one model on one split.

    Class labels are positions in `classes`. A multilabel truth or prediction is a boolean matrix.
    A binary score is one column, for the positive class.
    """

    traits: Task
    model: str
    split: str
    path: str
    truth: Array
    place: Callable[[int], Location]
    row_name: Callable[[int], str] = lambda row: f"row {row + 1:,}"
    run: str | None = None
    classes: tuple[str, ...] = ()
    positive: int = 1
    positive_is_guessed: bool = False
    prediction: Array | None = None
    score: Array | None = None
    score_kind: str = "probability"  # or "logit", or "raw" when only the order has meaning
    threshold: float | tuple[float, ...] | None = None
    count: Array | None = None
    ids: Labels | None = None
    fold: Labels | None = None
    group: Labels | None = None
    time: Labels | None = None
    query: Labels | None = None
    slices: Mapping[str, Labels] = field(default_factory=dict)
    boxes: Boxes | None = None
    tokens: Array | None = None  # the words of each sentence that is tagged
    has_sentences: bool = True  # or else its rows are runs of tokens, cut between spans
    stored: Mapping[Reading, Tries] = field(default_factory=dict)  # scores that the file holds
    shown: Mapping[str, Labels] = field(default_factory=dict)  # texts, for the review alone
    coverage: Coverage | None = None
    lists: RankedLists | None = None  # where each row is a query
    is_trivial: bool = False

    @property
    def task(self) -> str:
        return self.traits.name

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def size(self) -> int:
        return self.rows if self.count is None else int(self.count.sum())

    @property
    def extent(self) -> tuple[int, str]:
        """The size as a report would give it, and what it is a number of."""
        if self.boxes:
            return len(self.boxes.truth["images"]), "image"
        return self.size, "query" if self.lists else "example"

    def but(self, **changes: Any) -> PredictionSet:
        return replace(self, **changes)

    def subset(self, rows: Array) -> PredictionSet:
        """The given rows: a mask, or positions."""
        kept = np.flatnonzero(rows) if rows.dtype == bool else rows
        columns = {name: getattr(self, name) for name in _PER_ROW}
        return self.but(
            **{name: column[kept] for name, column in columns.items() if column is not None},
            slices={name: column[kept] for name, column in self.slices.items()},
            stored={reading: tries[kept] for reading, tries in self.stored.items()},
            shown={name: column[kept] for name, column in self.shown.items()},
            place=lambda row: self.place(int(kept[row])),
            row_name=lambda row: self.row_name(int(kept[row])),
        )
