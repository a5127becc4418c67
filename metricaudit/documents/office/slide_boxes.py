"""What the places of a slide's text boxes say: a grid is a table, and a big number has a label."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from metricaudit.documents.aligned.lines import Line, Piece
from metricaudit.documents.aligned.tables import find_tables
from metricaudit.documents.model import Block, Paragraph
from metricaudit.documents.patterns import LONE_VALUE
from metricaudit.documents.text import Text

INCH = 914_400
_MOST_BOXES = 400


class Extent(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, parts: list[Extent]) -> Extent:
        left, top = min(part.left for part in parts), min(part.top for part in parts)
        right = max(part.left + part.width for part in parts)
        bottom = max(part.top + part.height for part in parts)
        return cls(left, top, right - left, bottom - top)

    def moved(self, old: Extent, new: Extent) -> Extent:
        across, down = new.width / (old.width or 1), new.height / (old.height or 1)
        left = new.left + (self.left - old.left) * across
        top = new.top + (self.top - old.top) * down
        return Extent(left, top, self.width * across, self.height * down)

    def distance(self, other: Extent) -> float:
        """The gap between two boxes that stand one above the other, or side by side."""
        whole = Extent.around([self, other])
        across = whole.width - self.width - other.width
        down = whole.height - self.height - other.height
        if -across >= min(self.width, other.width) / 2:
            return max(down, 0)
        # A label beside its number counts only where none stands above or below it.
        return INCH / 2 + max(across, 0) / 2 if -down >= min(self.height, other.height) / 2 else inf


@dataclass(eq=False)
class TextBox:
    extent: Extent
    paragraphs: list[Paragraph]


def arrange(boxes: list[TextBox]) -> Iterator[tuple[Extent, Block]]:
    if len(boxes) <= _MOST_BOXES:
        yield from _take_tables(boxes)
        _join_callouts(boxes)
    yield from ((box.extent, paragraph) for box in boxes for paragraph in box.paragraphs)


def _take_tables(boxes: list[TextBox]) -> Iterator[tuple[Extent, Block]]:
    rows: list[list[TextBox]] = []
    for box in sorted((box for box in boxes if len(box.paragraphs) == 1), key=_middle):
        if not rows or _middle(box) - _middle(rows[-1][0]) > INCH / 10:
            rows.append([])
        rows[-1].append(box)
    for start, end, table in find_tables([_line(row) for row in rows]):
        body = table.rows[table.header_rows or 0 :]
        # Rows of cards have a number in their first column too, and their labels between the rows.
        is_labelled = not any(LONE_VALUE.fullmatch(row[0].value) for row in body)
        if table.header_rows and len(body) > 1 and is_labelled:
            yield rows[start][0].extent, table
            for box in (box for row in rows[start:end] for box in row):
                box.paragraphs = []


def _middle(box: TextBox) -> float:
    return box.extent.top + box.extent.height / 2


def _line(row: list[TextBox]) -> Line:
    row = sorted(row, key=lambda box: box.extent.left)
    texts = [box.paragraphs[0].text.strip() for box in row]
    words, start = [], 0
    for text, (left, _, width, _) in zip(texts, (box.extent for box in row), strict=True):
        # Boxes often overlap their neighbours, so only the middle of each counts.
        end, margin = start + len(text.value), width / 4
        words.append(Piece(start, end, left + margin, left + width - margin, after_gap=True))
        start = end + 1
    return Line(Text.join(texts, " "), words, is_positioned=True)


def _is_value(paragraph: Paragraph) -> bool:
    return bool(LONE_VALUE.fullmatch(paragraph.text.value))


def _is_label(paragraphs: list[Paragraph]) -> bool:
    value = paragraphs[0].text.value if paragraphs else ""
    return 0 < len(value) < 50 and not any(map(_is_value, paragraphs))


def _join_callouts(boxes: list[TextBox]) -> None:
    """A big number and its short label, in one box or in two that touch, become `label: number`."""
    lone = []
    labels = [box for box in boxes if len(box.paragraphs) <= 2 and _is_label(box.paragraphs)]
    for box in boxes:
        values = [paragraph for paragraph in box.paragraphs if _is_value(paragraph)]
        rest = [paragraph for paragraph in box.paragraphs if not _is_value(paragraph)]
        if len(values) == 1 and not rest:
            lone.append(box)
        elif len(values) == 1 and len(rest) <= 2 and _is_label(rest):
            box.paragraphs = [_labelled(rest[0], values[0]), *rest[1:]]
    pairs = [(box.extent.distance(label.extent), box, label) for box in lone for label in labels]
    joined: set[TextBox] = set()
    for distance, box, label in sorted(pairs, key=lambda pair: pair[0]):
        if distance < 0.75 * INCH and not joined & {box, label}:
            box.paragraphs = [_labelled(label.paragraphs.pop(0), box.paragraphs[0])]
            joined |= {box, label}


def _labelled(label: Paragraph, value: Paragraph) -> Paragraph:
    name = label.text.strip()
    return Paragraph(Text.join([name, value.text.strip()], " " if name.value[-1] in ":=" else ": "))
