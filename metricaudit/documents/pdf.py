"""Lines of a PDF to headings, paragraphs and tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source
from metricaudit.documents.aligned import CAPTION, find_tables
from metricaudit.documents.model import Block, Gap, Heading, Paragraph, Picture
from metricaudit.documents.pdf_lines import SOFT_HYPHENS, Box, PageLine, page_lines
from metricaudit.documents.text import Origin, Text
from metricaudit.documents.tidy import BULLET

_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,4}|[A-H](?=\.))\.? +[A-Z][^.:=%]{2,70}")
_PAGE_NUMBER = re.compile(r"(?i)(?:page )?\d{1,4}(?: ?(?:/|of|\| page) ?\d{0,4})?")


@dataclass(frozen=True)
class _Page:
    origin: Origin
    lines: list[PageLine]
    images: list[Box]


def read_pdf(source: Source) -> list[Block]:
    pages = _pages(source)
    heights = Counter[float]()
    for page in pages:
        for own in page.lines:
            heights[round(own.box.height, 1)] += len(own.line.text.value)
    body_height = heights.most_common(1)[0][0] if heights else 0
    blocks: list[Block] = []
    for page in pages:
        for block in _blocks(page, body_height):
            last = blocks[-1] if blocks else None
            if (
                isinstance(last, Paragraph)
                and isinstance(block, Paragraph)
                and _runs_on(last, block)
            ):
                blocks[-1] = replace(last, text=_joined([last.text, block.text]))
            else:
                blocks.append(block)
    return blocks


def _pages(source: Source) -> list[_Page]:
    import pypdfium2

    data = source.read_bytes(limits.REPORT_BYTES)
    with reading_as("PDF", source.name):
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                help = "Save a copy without the password."
                raise AuditError("this PDF is encrypted", source.location, help) from error
            raise
        try:
            limits.enforce(len(document), limits.PAGES, "pages", source.name)
            return [_page(page, Origin(source, page=n)) for n, page in enumerate(document, 1)]
        finally:
            document.close()


def _page(page: Any, origin: Origin) -> _Page:
    from pypdfium2 import raw

    lines = page_lines(page.get_textpage(), origin)
    images = [
        Box(*(image.get_bounds() if hasattr(image, "get_bounds") else image.get_pos()))
        for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=2)
    ]
    page.close()
    for edge in (0, -1):
        if lines and _PAGE_NUMBER.fullmatch(lines[edge].line.text.value):
            del lines[edge]
    return _Page(origin, lines, images[:100])


def _blocks(page: _Page, body_height: float) -> Iterator[Block]:
    lines = page.lines
    if not lines:
        if page.images:
            yield Gap(
                "this page has no text layer, so it cannot be checked", page.origin.locate(0, 0)
            )
        return
    pictures = {_first_below(image, lines) for image in page.images}
    done = 0
    for start, end, table in (*find_tables([own.line for own in lines]), (len(lines), 0, None)):
        edges = sorted({done, start, *(at for at in pictures if done < at < start)})
        for first, last in pairwise(edges):
            if first in pictures:
                yield Picture(Text.at("", page.origin))
            yield from _flow(lines[first:last], body_height)
        if table:
            yield table
        done = end
    if len(lines) in pictures:
        yield Picture(Text.at("", page.origin))


def _first_below(image: Box, lines: list[PageLine]) -> int:
    below = (
        i for i, own in enumerate(lines) if own.box.top < image.top and own.box.right > image.left
    )
    return next(below, len(lines))


def _flow(lines: list[PageLine], body_height: float) -> Iterator[Block]:
    steps = [a.box.bottom - b.box.bottom for a, b in pairwise(lines) if _is_long(a)]
    step = median([own for own in steps if own > 0] or [1.5 * body_height])
    group = lines[:1]
    for index, (before, own) in enumerate(pairwise(lines)):
        nearby = lines[max(index - 4, 0) : index + 6]
        margin = max(o.box.right for o in nearby if o.box.left <= before.box.right)
        if _breaks(before, own, step, margin):
            yield _block(group, body_height)
            group = []
        group.append(own)
    yield _block(group, body_height)


def _is_long(line: PageLine) -> bool:
    return len(line.line.text.value) > 35


def _breaks(before: PageLine, own: PageLine, step: float, margin: float) -> bool:
    previous, text = before.line.text.value, own.line.text.value
    drop = before.box.bottom - own.box.bottom
    if previous[-1] in SOFT_HYPHENS:
        return False
    if abs(own.box.height - before.box.height) > 0.15 * own.box.height and not text[0].islower():
        return True
    if (
        drop > 1.3 * max(step, own.box.height)
        or drop < 0
        or BULLET.match(text)
        or CAPTION.match(text)
    ):
        return True
    # A line that stops although the next word would have fitted has ended its paragraph.
    first_word = own.line.words[0].right - own.line.words[0].left
    return margin - before.box.right > first_word + 2 * own.box.height or len(previous) < 20


def _block(lines: list[PageLine], body_height: float) -> Block:
    text = _joined([own.line.text for own in lines])
    is_large = lines[0].box.height > 1.12 * body_height
    numbered = _NUMBERED.fullmatch(text.value) if len(lines) == 1 else None
    is_title = (
        len(text.value) < 120
        and text.value[0].isalnum()
        and not re.search(r"\d[.,]\d+\W*$|%", text.value)
    )
    if is_title and (numbered or is_large) and not CAPTION.match(text.value):
        depth = (
            numbered[1].count(".") + 2
            if numbered
            else 1 + (lines[0].box.height < 1.5 * body_height)
        )
        return Heading(text, depth)
    if bullet := BULLET.match(text.value):
        return Paragraph(text.slice(bullet.end()), "item", 1 + (bullet[0].strip() in "–◦○"))
    return Paragraph(text)


def _joined(lines: list[Text]) -> Text:
    parts = []
    for line in lines:
        is_hyphenated = line.value[-1:] in SOFT_HYPHENS
        parts += [line.slice(0, len(line.value) - 1)] if is_hyphenated else [line, Text(" ")]
    return Text.join(parts).strip()


def _runs_on(earlier: Paragraph, later: Paragraph) -> bool:
    """A sentence goes on in the next column or on the next page."""
    before, after = earlier.text.value, later.text.value
    is_open = 40 < len(before) < 5000 and before[-1] not in ".:!?)"
    goes_on = after[:1].islower() or (after[:1].isdigit() and before[-1].islower() and " " in after)
    return is_open and later.role == "prose" and goes_on
