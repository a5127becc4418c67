"""A PDF page to lines of positioned words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from metricaudit.documents.rows import Line, Piece
from metricaudit.documents.text import Origin, Text

# pdfium puts one of these where it joined a word that was hyphenated at the end of a line.
SOFT_HYPHENS = "\ufffe\x02"
_WORD = re.compile(rf"[^\s{SOFT_HYPHENS}]+[{SOFT_HYPHENS}]?")
_COLUMN_GAP = 0.62  # in text heights: wider than a stretched space, narrower than a column gap


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: Box) -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.5 * min(self.height, other.height)


@dataclass
class _Words:
    texts: list[Text] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


@dataclass(frozen=True)
class PageLine:
    line: Line
    box: Box


def page_lines(text_page: Any, origin: Origin) -> list[PageLine]:
    from pypdfium2 import raw

    count = text_page.count_chars()
    content = text_page.get_text_range(0, count) if count > 0 else ""
    if len(content) != count:  # characters beyond the basic plane shift the indices
        codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
        content = "".join(chr(c) if 0 < c < 0xD800 or 0xDFFF < c < 0x110000 else "?" for c in codes)
    rectangle = raw.FS_RECTF()

    def box_of(index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(text_page.raw, index, rectangle)
        return Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)

    lines: list[_Words] = []
    current = None
    for found in _WORD.finditer(content):
        start, end = found.span()
        first = box_of(start)
        last = box_of(end - 1) if end - start > 1 else first
        text = Text.at(found[0], origin, start)
        if found[0][-1].isdigit() and _is_raised(last, first):
            mark = next(i for i in range(start, end) if _is_raised(box_of(i), first)) - start
            text = Text.join([text.slice(0, mark), text.slice(mark).raised()])
        box = first._replace(right=max(last.right, first.right))
        if current is None or not _continues(current, box):
            # The lines of a wrapped table cell come before the next cell of its row.
            current = next((own for own in reversed(lines[-4:]) if _continues(own, box)), None)
        if current is None:
            lines.append(current := _Words())
        elif _is_raised(box, current.boxes[-1]):
            text, box = text.raised(), current.boxes[-1]._replace(left=box.left, right=box.right)
        current.texts.append(text)
        current.boxes.append(box)
    return [_line(words) for words in lines]


def _is_raised(box: Box, base: Box) -> bool:
    return box.height < 0.85 * base.height and box.bottom > base.bottom + 0.22 * base.height


def _continues(words: _Words, box: Box) -> bool:
    last = words.boxes[-1]
    return box.is_level_with(last) and box.left > last.right - 0.5 * last.height


def _line(words: _Words) -> PageLine:
    heights = sorted(box.height for box in words.boxes)
    height = heights[len(heights) // 2]
    gaps = [b.left - a.right for a, b in zip(words.boxes, words.boxes[1:], strict=False)]
    # Justified text stretches every space of a line alike.
    is_justified = len(gaps) > 4 and max(gaps) < 1.6 * min(gaps) < 1.9 * height
    pieces, start = [], 0
    for text, box, gap in zip(words.texts, words.boxes, [0, *gaps], strict=True):
        after_gap = gap > _COLUMN_GAP * height and not is_justified
        pieces.append(Piece(start, start + len(text.value), box.left, box.right, after_gap))
        start += len(text.value) + 1
    bottom = sorted(box.bottom for box in words.boxes)[len(heights) // 2]
    box = Box(words.boxes[0].left, bottom, words.boxes[-1].right, bottom + height)
    return PageLine(Line(Text.join(words.texts, " "), pieces, is_positioned=True), box)
