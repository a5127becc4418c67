"""PDF files: pages to lines, lines to rows, and rows to tables or running text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import pypdfium2

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.documents.aligned.tables import find_tables
from metricaudit.documents.model import Block, Gap, Picture
from metricaudit.documents.pdf.hyphens import Spelling
from metricaudit.documents.pdf.lines import Box, Page, PageLine, read_page
from metricaudit.documents.pdf.paragraphs import Flow
from metricaudit.documents.pdf.rows import Row, page_rows
from metricaudit.documents.pdf.ticks import without_ticks
from metricaudit.documents.sizes import enforce_characters
from metricaudit.documents.text import Origin, Text

_PAGE_NUMBER = re.compile(
    r"(?i)[-–] \d{1,4} [-–]|(?:page )?\d{1,4}(?: ?(?:/|of|\| p ?a ?g ?e) ?\d{0,4})?"
)
_DOT_LEADER = re.compile(r"(?:\. ?){8}\d{1,4}$")
_LONG_PAGES = 500  # from here on, counting the characters first is worth its time
_UNMAPPED = re.compile("[\x00\x01\x03-\x1f\ue000-\uf8ff\ufffd]")


def read_pdf(source: Source) -> list[Block]:
    pages = _without_page_margins(_pages(source))
    lines = [line for page in pages for line in page.lines]
    spelling = Spelling(line.value for line in lines)
    rows: list[Row] = []
    breaks: dict[int, list[Block]] = {}  # where running text stops, and what stands there
    for page in pages:
        on_page = page_rows(page.lines, page.rules, spelling)
        breaks.setdefault(len(rows), [])
        for index, block in _pictures_and_gaps(page, on_page):
            breaks.setdefault(len(rows) + index, []).append(block)
        rows += on_page
    breaks.setdefault(len(rows), [])

    in_tables: set[int] = set()
    for start, end, table in find_tables([row.line for row in rows]):
        in_tables.update(range(start, end))
        breaks.setdefault(end - 1, []).append(table)

    flow = Flow(lines, spelling)
    for start, end in pairwise([0, *sorted(breaks)]):
        prose = [rows[index] for index in range(start, end) if index not in in_tables]
        flow.add(without_ticks([line for row in prose for line in row.drawn]))
        flow.blocks += breaks[end]
    return flow.blocks


def _pages(source: Source) -> list[Page]:
    data = source.read_bytes(limits.REPORT_BYTES)
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if re.search("(?i)password|security", str(error)):
            help = "Save a copy without the password."
            raise AuditError("this PDF is encrypted", source.location, help) from error
        raise
    try:
        limits.enforce(len(document), limits.PAGES, "pages", source.name)
        if len(document) > _LONG_PAGES:
            enforce_characters(
                sum(page.get_textpage().count_chars() for page in document), source.name
            )
        return list(_each_page(document, source))
    finally:
        document.close()


def _each_page(document: pypdfium2.PdfDocument, source: Source) -> Iterator[Page]:
    characters = 0
    for number, page in enumerate(document, 1):
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        enforce_characters(characters, source.name)
        read = read_page(page, text_page, Origin(source, page=number))
        page.close()
        content = "".join(line.value for line in read.lines)
        if len(_UNMAPPED.findall(content)) > len(content) / 3:  # a font with no character map
            read = replace(read, lines=[], is_blank=False)
        yield read


def _without_page_margins(pages: list[Page]) -> list[Page]:
    """Drop page numbers, running headers and footers, and the entries of a table of contents."""

    def look(line: PageLine) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.value), round(line.box.bottom / 3)

    margins = [_outermost(page.lines) for page in pages]
    pages_with = Counter(seen for lines in margins for seen in set(map(look, lines)))
    often = max(0.4 * len(pages), min(len(pages), 3), 2)

    def is_kept(line: PageLine, is_in_margin: bool) -> bool:
        if is_in_margin and _PAGE_NUMBER.fullmatch(line.value):
            return False
        is_running = is_in_margin and pages_with[look(line)] >= often
        if is_running and not re.search(r"\d[.,]\d|\d ?%", line.value):
            return False
        return not _DOT_LEADER.search(line.value[-24:])

    return [
        replace(page, lines=[line for line in page.lines if is_kept(line, line in margin)])
        for page, margin in zip(pages, margins, strict=True)
    ]


def _outermost(lines: list[PageLine]) -> set[PageLine]:
    """The highest and the lowest lines, where blank space parts them from the rest of the page."""
    found: set[PageLine] = set()
    for sign in (1, -1):
        ordered = sorted(lines, key=lambda line: sign * line.box.bottom)
        for count, line in enumerate(ordered[:4], 1):
            rest = ordered[count : count + 1]
            if not rest or abs(rest[0].box.bottom - line.box.bottom) > 1.6 * line.box.height:
                found.update(ordered[:count])
                break
    return found


def _pictures_and_gaps(page: Page, rows: list[Row]) -> Iterator[tuple[int, Block]]:
    """Each with the index of the row that it stands before."""
    if not rows and not page.is_blank:
        reason = "this page has no text layer, so it cannot be checked"
        yield 0, Gap(reason, page.origin.locate(0, 0))
    places = Counter(_first_below(picture, rows) for picture in page.pictures)
    for index, count in sorted(places.items()):
        yield index, Picture(Text.at("", page.origin), count)


def _first_below(picture: Box, rows: list[Row]) -> int:
    for index, row in enumerate(rows):
        box = row.drawn[0].box
        if box.top < picture.top and box.right > picture.left:
            return index
    return len(rows)
