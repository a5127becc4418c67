from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.documents.grid import Cell, lay_out
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture, Table
from metricaudit.documents.text import Origin, Text
from metricaudit.documents.tidy import BULLET, LONE_VALUE

_INCH = 914_400


def read_slides(source: Source) -> list[Block]:
    from pptx import Presentation

    data = source.read_office_file()
    with reading_as("PowerPoint file", source.name):
        slides = Presentation(io.BytesIO(data)).slides
        limits.enforce(len(slides), limits.PAGES, "slides", source.name)
        return [b for page, s in enumerate(slides, 1) for b in _slide(s, Origin(source, page=page))]


def _slide(slide: Any, origin: Origin) -> Iterator[Block]:
    title = slide.shapes.title
    # An untitled slide still ends the scope of the one before it.
    yield Heading(
        Text.at((title is not None and title.text.strip()) or f"Slide {origin.page}", origin), 2
    )
    if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
        yield Comment(Text.at(slide.notes_slide.notes_text_frame.text, origin))
    shapes = [shape for shape in _flattened(slide.shapes) if shape != title]
    shapes.sort(key=lambda shape: (round((shape.top or 0) / (_INCH / 4)), shape.left or 0))
    lines = {
        shape.shape_id: _lines(shape.text_frame, origin) for shape in shapes if shape.has_text_frame
    }
    _join_callouts([shape for shape in shapes if shape.has_text_frame], lines)
    for shape in shapes:
        if shape.has_text_frame:
            yield from (
                Paragraph(text, "item" if level else "prose", level)
                for text, level in lines[shape.shape_id]
            )
        elif getattr(shape, "has_table", False):
            yield Table(
                lay_out(
                    [
                        [_cell(c, origin) for c in row.cells if not _is_inside_span(c)]
                        for row in shape.table.rows
                    ],
                    True,
                )
            )
        elif getattr(shape, "has_chart", False):
            yield Gap("the numbers in a chart cannot be checked", origin.locate(0, 0))
        elif hasattr(type(shape), "image"):
            yield Picture(Text.at(shape.name, origin))


def _flattened(shapes: Any) -> Iterator[Any]:
    for shape in shapes:
        yield from _flattened(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _lines(frame: Any, origin: Origin) -> list[tuple[Text, int]]:
    lines = []
    for paragraph in frame.paragraphs:
        parts = []
        for element in paragraph._p.iter("{*}t", "{*}br"):
            text = Text.at("\n" if element.tag.endswith("br") else element.text or "", origin)
            style = element.getparent().find("{*}rPr")
            is_raised = style is not None and style.get("baseline", "0")[0] not in "0-"
            parts.append(text.raised() if is_raised else text)
        text = Text.join(parts)
        if bullet := BULLET.match(text.value):
            text = text.slice(bullet.end())
        if text:
            lines.append((text, paragraph.level + bool(bullet)))
    return lines


def _join_callouts(shapes: list[Any], lines: dict[int, list[tuple[Text, int]]]) -> None:
    """A big number and its short label, in one box or in two that touch, become `label: number`."""

    def is_label(own: list[tuple[Text, int]]) -> bool:
        return (
            len(own) == 1
            and len(own[0][0].value) < 50
            and not LONE_VALUE.fullmatch(own[0][0].value)
        )

    for shape in shapes[:200]:
        own = lines[shape.shape_id]
        values = [line for line in own if LONE_VALUE.fullmatch(line[0].value)]
        if len(values) != 1:
            continue
        label = [line for line in own if line not in values]
        if not label:
            near = [
                o
                for o in shapes[:200]
                if is_label(lines[o.shape_id]) and _distance(shape, o) < _INCH / 2
            ]
            if near:
                other = min(near, key=lambda candidate: _distance(shape, candidate))
                label, lines[other.shape_id] = lines[other.shape_id], []
        if is_label(label):
            lines[shape.shape_id] = [(Text.join([label[0][0], values[0][0]], ": "), 0)]


def _distance(one: Any, other: Any) -> float:
    """The gap between two boxes that stand one above the other."""
    (x, y, width, height), (u, v, other_width, other_height) = (
        [size or 0 for size in (s.left, s.top, s.width, s.height)] for s in (one, other)
    )
    if min(x + width, u + other_width) - max(x, u) < min(width, other_width) / 2:
        return float("inf")
    return float(max(y - v - other_height, v - y - height))


def _is_inside_span(cell: Any) -> bool:
    return bool(cell._tc.hMerge)


def _cell(cell: Any, origin: Origin) -> Cell:
    text = Text.join((line for line, _ in _lines(cell.text_frame, origin)), "\n")
    return Cell(text, min(cell._tc.gridSpan, limits.TABLE_SPAN), cell._tc.rowSpan)
