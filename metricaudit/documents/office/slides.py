"""PowerPoint files: each slide's title, text boxes, tables, diagrams and notes."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from pptx import Presentation
from pptx.oxml import parse_xml

from metricaudit.core import limits
from metricaudit.core.source import Source
from metricaudit.documents.merged_cells import Cell, Layout, span
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture
from metricaudit.documents.office.slide_boxes import INCH, Extent, TextBox, arrange
from metricaudit.documents.patterns import BULLET
from metricaudit.documents.sizes import enforce_characters, enforce_on_xml
from metricaudit.documents.text import Origin, Text, upright

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_FOOTER_PARTS = ("sldNum", "ftr", "dt")


def read_slides(source: Source) -> Iterator[Block]:
    slides = Presentation(io.BytesIO(source.read_office_file())).slides
    limits.enforce(len(slides), limits.PAGES, "slides", source.name)
    enforce_on_xml((slide.element for slide in slides), source.name)
    layout, characters = Layout(source.name), 0
    for page, slide in enumerate(slides, 1):
        reader = _Reader(slide, Origin(source, page=page), layout)
        yield from reader.blocks()
        characters += reader.characters
        enforce_characters(characters, source.name)


class _Reader:
    def __init__(self, slide: Any, origin: Origin, layout: Layout) -> None:
        self._slide, self._origin, self._layout = slide, origin, layout
        self.characters = 0

    def blocks(self) -> Iterator[Block]:
        slide = self._slide
        _unwrap_equations(slide.element)
        title = slide.shapes.title
        lines = [] if title is None else self._paragraphs(title.element)
        # An untitled slide still ends the scope of the one before it.
        heading = Text.join((line.text for line in lines), " ").strip()
        yield Heading(heading or self._text(f"Slide {self._origin.page}"), 2)
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            yield Comment(self._text(slide.notes_slide.notes_text_frame.text))
        boxes, others = [], []
        for shape, extent in _placed(slide.shapes):
            role = shape.element.find(".//{*}ph")
            if shape == title or (role is not None and role.get("type") in _FOOTER_PARTS):
                continue
            if not shape.has_text_frame:
                others += [(extent, block) for block in self._graphic(shape)]
            elif paragraphs := self._paragraphs(shape.element):
                boxes.append(TextBox(extent, paragraphs))
        yield from (block for _, block in sorted([*arrange(boxes), *others], key=_reading_order))

    def _text(self, value: str) -> Text:
        self.characters += len(value)
        return Text.at(upright(value), self._origin, self.characters - len(value))

    def _paragraphs(self, element: Any) -> list[Paragraph]:
        found = []
        for paragraph in element.iterfind(".//{*}p"):
            text, indent = self._shown(paragraph), _setting(paragraph, "pPr", "lvl", "0")
            level = 0 if indent == "0" else span(indent)
            if bullet := BULLET.match(text.value):
                text, level = text.slice(bullet.end()), level + 1
            if text:
                found.append(Paragraph(text, "item" if level else "prose", level))
        return found

    def _shown(self, paragraph: Any) -> Text:
        parts = [Text()]
        for piece in paragraph.iter("{*}t", "{*}br"):
            text = self._text("\n" if piece.tag.endswith("br") else piece.text or "")
            run = piece.getparent()
            if _setting(run, "rPr", "b", "0") in ("1", "true"):
                text = text.in_bold()
            shift = _setting(run, "rPr", "baseline", "0")
            if shift.startswith("-"):
                text = text.lowered(parts[-1].value)
            elif not shift.startswith("0") or run.getparent().tag.endswith("}sup"):
                text = text.raised()
            if _setting(run, "rPr", "strike", "noStrike") == "noStrike":
                parts.append(text)
        return Text.join(parts)

    def _graphic(self, shape: Any) -> Iterator[Block]:
        element = shape.element
        if element.find(".//{*}tbl") is not None:
            rows = [
                [self._cell(cell) for cell in row.iterfind("{*}tc") if not cell.hMerge]
                for row in element.iterfind(".//{*}tr")
            ]
            yield self._layout.table(rows, has_placeholders=True)
        elif element.find(".//{*}chart") is not None:
            yield Gap("the numbers in a chart cannot be checked", self._origin.locate(0, 0))
        elif (diagram := element.find(".//{*}relIds")) is not None:  # SmartArt
            part = self._slide.part.related_part(diagram.get(_RELATION + "dm"))
            yield from self._paragraphs(parse_xml(part.blob))
        elif element.find(".//{*}blip") is not None:
            yield Picture(self._text(shape.name))

    def _cell(self, cell: Any) -> Cell:
        lines = [] if cell.vMerge else self._paragraphs(cell)
        text = Text.join((line.text for line in lines), "\n").strip()
        return Cell(text, span(cell.get("gridSpan")), span(cell.get("rowSpan")))


def _setting(element: Any, child: str, name: str, default: str) -> str:
    settings = element.find("{*}" + child)
    return default if settings is None else str(settings.get(name, default))


def _reading_order(placed: tuple[Extent, Block]) -> tuple[int, float]:
    """From the top down, and from left to right within a quarter of an inch."""
    extent, _ = placed
    return round(extent.top / (INCH / 4)), extent.left


def _unwrap_equations(slide: Any) -> None:
    """A box that holds an equation is stored beside a picture of it, where python-pptx skips it."""
    for wrapper in slide.findall(".//{*}AlternateContent"):
        for kind in ("sp", "graphicFrame"):
            for shape in wrapper.findall("{*}Choice/{*}" + kind):
                wrapper.addprevious(shape)
        for picture in wrapper.findall("{*}Fallback"):
            wrapper.remove(picture)


def _placed(shapes: Any) -> Iterator[tuple[Any, Extent]]:
    for shape in shapes:
        extent = Extent(*(size or 0 for size in (shape.left, shape.top, shape.width, shape.height)))
        if not hasattr(shape, "shapes"):
            yield shape, extent
        elif members := list(_placed(shape.shapes)):
            # The members of a group have coordinates of their own.
            whole = Extent.around([inner for _, inner in members])
            yield from ((member, inner.moved(whole, extent)) for member, inner in members)
