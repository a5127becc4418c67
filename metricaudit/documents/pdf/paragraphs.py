"""The lines of a PDF that are in no table, to headings and paragraphs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from metricaudit.documents.aligned.headers import CAPTION
from metricaudit.documents.model import Block, Heading, Paragraph
from metricaudit.documents.pdf.hyphens import LINE_END_HYPHENS, Spelling
from metricaudit.documents.pdf.lines import PageLine
from metricaudit.documents.postprocess import BULLET, NUMBERED_TITLE, printout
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
        runs = groupby(lines, lambda line: self._has_printouts and line.is_typewritten)
        prose: list[PageLine] = []
        for is_typewritten, run in ((kind, list(own)) for kind, own in runs):
            # One such line may be only a long name in a sentence.
            if is_typewritten and len(run) > 1:
                self._add_prose(prose)
                text = Text.join((line.line.text for line in run), "\n")
                self.blocks.append(printout(text.reading(text.value.translate(_AS_HYPHEN))))
                prose, self._open = [], None
            else:
                prose += run
        self._add_prose(prose)

    def _add_prose(self, lines: list[PageLine]) -> None:
        for group, is_full in self._paragraphs(lines):
            block, last = self._block(group), self._open
            is_aside = group[0].box.height < 0.93 * self._body_height or CAPTION.match(
                group[0].value
            )
            if (
                last
                and isinstance(block, Paragraph)
                and block.role == "prose"
                and self._runs_on(last, group)
            ):
                self._open = last = replace(last, lines=last.lines + group, is_full=is_full)
                self.blocks[last.index] = self._block(last.lines)
                continue
            if not is_aside or not last:
                is_text = isinstance(block, Paragraph) and not CAPTION.match(block.text.value)
                self._open = _Open(len(self.blocks), group, is_full) if is_text else None
            self.blocks.append(block)

    def _runs_on(self, last: _Open, lines: list[PageLine]) -> bool:
        end, start = last.lines[-1], lines[0]
        before, after = end.value, start.value
        if len(before) < 30 or before[-1] in ".:!?" or len(last.lines) > _LONGEST_PARAGRAPH:
            return False
        if CAPTION.match(after) or abs(end.box.height - start.box.height) > 0.2 * end.box.height:
            return False
        has_moved = start.box.bottom > end.box.bottom or last.index < len(self.blocks) - 1
        if has_moved and last.is_full and len(last.lines) > 1 and start.is_bold == end.is_bold:
            return start.box.height > 0.93 * end.box.height or after[0].islower()
        goes_on = after[0].islower() or (after[0].isdigit() and before[-1].islower())
        return goes_on and (has_moved or last.is_full or before[-1].isalpha())

    def _paragraphs(self, lines: list[PageLine]) -> Iterator[tuple[list[PageLine], bool]]:
        steps = [a.box.bottom - b.box.bottom for a, b in pairwise(lines) if len(a.value) > 35]
        step = median([own for own in steps if own > 0] or [1.5 * self._body_height])
        group: list[PageLine] = []
        for index, line in enumerate(lines):
            nearby = lines[max(index - 4, 0) : index + 6]
            reach = 8 * line.box.height
            margin = max(
                own.box.right for own in nearby if abs(own.box.left - line.box.left) < reach
            )
            room = margin - line.box.right
            group.append(line)
            following = lines[index + 1] if index + 1 < len(lines) else None
            if following and _continues_caption(group, following):
                continue
            if not following or _breaks(line, following, step, room):
                yield group, room < 4 * line.box.height
                group = []

    def _block(self, lines: list[PageLine]) -> Block:
        text, height = self._spelling.join([own.line.text for own in lines]), lines[0].box.height
        value = text.value
        numbered = NUMBERED_TITLE.fullmatch(value) if len(lines) == 1 else None
        is_title = len(value) < 120 and value[:1].isalnum() and not _RESULT.search(value)
        if is_title and not CAPTION.match(value):
            if numbered:
                return Heading(text, numbered[1].count(".") + 2)
            if height > (1.12 if lines[0].font else 1.3) * self._body_height:
                return Heading(text, 1 + (height < 1.5 * self._body_height))
        if bullet := BULLET.match(value):
            return Paragraph(text.slice(bullet.end()), "item", self._depth(lines[0]))
        return Paragraph(text)

    def _depth(self, item: PageLine) -> int:
        """How far a list item is nested, from the indents of the items before it."""
        if item not in self._depths:
            last = self.blocks[-1] if self.blocks else None
            is_in_list = isinstance(last, Paragraph) and last.role == "item"
            left, slack = item.box.left, item.box.height / 2
            # An item far to the right is in the next column.
            outer = [own for own in self._indents if slack < left - own < 20 * slack]
            self._indents = [*(outer if is_in_list else []), left]
            self._depths[item] = len(self._indents)
        return self._depths[item]


def _continues_caption(caption: list[PageLine], following: PageLine) -> bool:
    """A caption's lines are centred, and the first may hold only its number."""
    last, box = caption[-1].box, following.box
    is_centred = abs(last.left + last.right - box.left - box.right) < box.height
    is_close = 0 < last.bottom - box.bottom < 1.7 * last.height
    return is_centred and is_close and len(caption) < 4 and bool(CAPTION.match(caption[0].value))


def _breaks(line: PageLine, following: PageLine, step: float, room: float) -> bool:
    before, after, height = line.value, following.value, following.box.height
    drop = line.box.bottom - following.box.bottom
    if drop < 0 or drop > 1.3 * max(step, height):
        return True
    if BULLET.match(after) or CAPTION.match(after):
        # A sentence may wrap just before its last word, such as `85.` or `Table 3.`
        is_wrapped = room < 3 * height and len(before) > 35 and before[-1].isalpha()
        is_flush = abs(following.box.left - line.box.left) < 0.3 * height
        return not (is_wrapped and is_flush and after[0].isalnum() and not BULLET.match(before))
    if before[-1] in LINE_END_HYPHENS:
        return False
    is_other_style = abs(height - line.box.height) > 0.15 * height or (
        line.is_bold and not following.is_bold
    )
    is_listed_result = len(before) < 45 and _RESULT.search(before[-32:]) and after[0].isupper()
    if (is_other_style and after[0].isupper()) or is_listed_result:
        return True
    if len(before) > 40 and before[-1].isalpha() and after[0].islower() and after.count(" ") > 2:
        return False
    # A line that stops although the next word would have fitted has ended its paragraph.
    first_word = following.line.words[0]
    is_short = len(before) < 20 and not after[0].islower()
    return room > first_word.right - first_word.left + 2 * height or is_short
