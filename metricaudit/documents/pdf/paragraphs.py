"""The lines of a PDF that are in no table, to headings and paragraphs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from metricaudit.documents.model import Block, Heading, Paragraph
from metricaudit.documents.patterns import BULLET, CAPTION, numbered_title_level
from metricaudit.documents.pdf.hyphens import LINE_END_HYPHENS, Spelling
from metricaudit.documents.pdf.lines import PageLine
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Text

_RESULT = re.compile(r"\d[.,]\d{1,30}\W{0,3}$|[%=]")
_AS_HYPHEN = dict.fromkeys(map(ord, LINE_END_HYPHENS), "-")
_LONGEST_PARAGRAPH = 400  # lines


@dataclass
class _Open:
    """A paragraph that may go on in the next column, on the next page, or below a figure."""

    index: int
    lines: list[PageLine]
    is_full: bool  # its last line reaches the margin


class Flow:
    """The blocks of a PDF so far, to which running text is added piece by piece."""

    def __init__(self, lines: list[PageLine], spelling: Spelling) -> None:
        heights = Counter[float]()
        for line in lines:
            heights[round(line.box.height, 1)] += len(line.value)
        self.blocks: list[Block] = []
        self._body_height = heights.most_common(1)[0][0] if heights else 0
        self._spelling = spelling
        self._indents: list[float] = []
        self._depths: dict[PageLine, int] = {}
        self._has_printouts = sum(line.is_typewritten for line in lines) < 0.9 * len(lines)
        self._open: _Open | None = None

    def add(self, lines: list[PageLine]) -> None:
        prose: list[PageLine] = []
        for is_typewritten, group in groupby(lines, lambda line: line.is_typewritten):
            run = list(group)
            # One such line may be only a long name in a sentence.
            if self._has_printouts and is_typewritten and len(run) > 1:
                self._add_prose(prose)
                text = Text.join((line.line.text for line in run), "\n")
                self.blocks.append(printout(text.reading(text.value.translate(_AS_HYPHEN))))
                prose, self._open = [], None
            else:
                prose += run
        self._add_prose(prose)

    def _add_prose(self, lines: list[PageLine]) -> None:
        for group, is_full in self._paragraphs(lines):
            block, earlier, first = self._block(group), self._open, group[0]
            is_prose = isinstance(block, Paragraph) and block.role == "prose"
            if earlier and is_prose and self._runs_on(earlier, first):
                self._open = _Open(earlier.index, earlier.lines + group, is_full)
                self.blocks[earlier.index] = self._block(self._open.lines)
                continue
            # A footnote or a caption interrupts a paragraph without ending it.
            interrupts = first.box.height < 0.93 * self._body_height or CAPTION.match(first.value)
            if not (earlier and interrupts):
                is_text = isinstance(block, Paragraph) and not CAPTION.match(block.text.value)
                self._open = _Open(len(self.blocks), group, is_full) if is_text else None
            self.blocks.append(block)

    def _runs_on(self, earlier: _Open, start: PageLine) -> bool:
        end = earlier.lines[-1]
        before, after = end.value, start.value
        if len(before) < 30 or before[-1] in ".:!?" or len(earlier.lines) > _LONGEST_PARAGRAPH:
            return False
        if CAPTION.match(after) or abs(end.box.height - start.box.height) > 0.2 * end.box.height:
            return False
        has_moved = start.box.bottom > end.box.bottom or earlier.index < len(self.blocks) - 1
        was_cut_off = has_moved and earlier.is_full and len(earlier.lines) > 1
        if was_cut_off and start.is_bold == end.is_bold:
            return start.box.height > 0.93 * end.box.height or after[0].islower()
        goes_on = after[0].islower() or (after[0].isdigit() and before[-1].islower())
        return goes_on and (has_moved or earlier.is_full or before[-1].isalpha())

    def _paragraphs(self, lines: list[PageLine]) -> Iterator[tuple[list[PageLine], bool]]:
        """The lines of each paragraph, and whether the last of them reaches the margin."""
        drops = [
            line.box.bottom - following.box.bottom
            for line, following in pairwise(lines)
            if len(line.value) > 35 and line.box.bottom > following.box.bottom
        ]
        line_spacing = median(drops) if drops else 1.5 * self._body_height
        group: list[PageLine] = []
        for index, line in enumerate(lines):
            room = _room_after(line, nearby=lines[max(index - 4, 0) : index + 6])
            group.append(line)
            following = lines[index + 1] if index + 1 < len(lines) else None
            if following and _continues_caption(group, following):
                continue
            if not following or _ends_paragraph(line, following, line_spacing, room):
                yield group, room < 4 * line.box.height
                group = []

    def _block(self, lines: list[PageLine]) -> Block:
        text = self._spelling.join([line.line.text for line in lines])
        if level := self._heading_level(lines, text.value):
            return Heading(text, level)
        if bullet := BULLET.match(text.value):
            return Paragraph(text.slice(bullet.end()), "item", self._depth(lines[0]))
        return Paragraph(text)

    def _heading_level(self, lines: list[PageLine], text: str) -> int | None:
        if len(text) >= 120 or not text[:1].isalnum() or _RESULT.search(text):
            return None
        if CAPTION.match(text):
            return None
        if len(lines) == 1 and (level := numbered_title_level(text)):
            return level
        height = lines[0].box.height
        if height <= (1.12 if lines[0].font else 1.3) * self._body_height:
            return None
        return 2 if height < 1.5 * self._body_height else 1

    def _depth(self, item: PageLine) -> int:
        """How far a list item is nested, from the indents of the items before it."""
        if item not in self._depths:
            last = self.blocks[-1] if self.blocks else None
            is_in_list = isinstance(last, Paragraph) and last.role == "item"
            left, slack = item.box.left, item.box.height / 2
            # An item far to the right is in the next column.
            outer = [indent for indent in self._indents if slack < left - indent < 20 * slack]
            self._indents = [*(outer if is_in_list else []), left]
            self._depths[item] = len(self._indents)
        return self._depths[item]


def _room_after(line: PageLine, nearby: list[PageLine]) -> float:
    """How far a line stops short of the longest one near it in its column."""
    box = line.box
    column = [other.box for other in nearby if abs(other.box.left - box.left) < 8 * box.height]
    return max(other.right for other in column) - box.right


def _continues_caption(caption: list[PageLine], following: PageLine) -> bool:
    """A caption's lines are centred, and the first may hold only its number."""
    last, box = caption[-1].box, following.box
    is_centred = abs(last.left + last.right - box.left - box.right) < box.height
    is_close = 0 < last.bottom - box.bottom < 1.7 * last.height
    return is_centred and is_close and len(caption) < 4 and bool(CAPTION.match(caption[0].value))


def _ends_paragraph(line: PageLine, following: PageLine, line_spacing: float, room: float) -> bool:
    before, after, height = line.value, following.value, following.box.height
    drop = line.box.bottom - following.box.bottom
    if drop < 0 or drop > 1.3 * max(line_spacing, height):
        return True
    if BULLET.match(after) or CAPTION.match(after):
        # A sentence may wrap just before its last word, such as `85.` or `Table 3.`
        is_wrapped = room < 3 * height and len(before) > 35 and before[-1].isalpha()
        is_flush = abs(following.box.left - line.box.left) < 0.3 * height
        return not (is_wrapped and is_flush and after[0].isalnum() and not BULLET.match(before))
    if before[-1] in LINE_END_HYPHENS:
        return False
    size_changes = abs(height - line.box.height) > 0.15 * height
    bold_ends = line.is_bold and not following.is_bold
    is_listed_result = len(before) < 45 and _RESULT.search(before[-32:])
    if after[0].isupper() and (size_changes or bold_ends or is_listed_result):
        return True
    if len(before) > 40 and before[-1].isalpha() and after[0].islower() and after.count(" ") > 2:
        return False
    # A line that stops although the next word would have fitted has ended its paragraph.
    first_word = following.line.words[0]
    is_short = len(before) < 20 and not after[0].islower()
    return room > first_word.right - first_word.left + 2 * height or is_short
