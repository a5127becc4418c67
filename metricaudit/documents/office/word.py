"""Word documents, walked as XML: `.text` would drop tracked insertions, equations and fields."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.documents.merged_cells import Cell, Layout, span
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture
from metricaudit.documents.patterns import BULLET
from metricaudit.documents.postprocess import printout
from metricaudit.documents.sizes import enforce_characters, enforce_on_xml
from metricaudit.documents.text import Origin, Text, upright

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_SYMBOL_FONT = {"F0B1": "±", "F0BB": "≈"}
_NOT_SHOWN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "txbxContent"}
_WRAPPERS = ("sdt", "sdtContent", "ins", "moveTo", "customXml")
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def open_word(source: Source) -> Any:
    import docx

    data = source.read_office_file()
    with reading_as("Word document", source.name):
        return docx.Document(_as_transitional(data))


def _as_transitional(data: bytes) -> io.BytesIO:
    """python-docx does not open Strict OOXML, which differs only in its namespaces."""
    original, converted = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    if not _STRICT_NAMESPACE.search(original.read("_rels/.rels")):
        return io.BytesIO(data)
    with zipfile.ZipFile(converted, "w") as archive:
        for name in original.namelist():
            usual = rb"http://schemas.openxmlformats.org/\1/2006/"
            archive.writestr(name, _STRICT_NAMESPACE.sub(usual, original.read(name)))
    return converted


def pieces(element: Any) -> Iterator[tuple[Any, str]]:
    """Each element of a paragraph that shows characters, with those characters."""
    for child in element:
        name = _name(child)
        if name == "t":
            yield child, child.text or ""
        elif name in _CHARACTERS:
            yield child, _SYMBOL_FONT.get(child.get(W + "char"), _CHARACTERS[name])
        elif name == "den":  # the lower half of a fraction in an equation
            yield child, "/"
            yield from pieces(child)
        elif name not in _NOT_SHOWN and not _is_on(child, "strike") and not _is_on(child, "vanish"):
            yield from pieces(child)


def read_word(source: Source) -> list[Block]:
    document = open_word(source)
    return list(_Reader(source, document).blocks(document.element.body))


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(element: Any, path: str) -> str | None:
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else str(found.get(W + "val", ""))


def _is_on(run: Any, name: str) -> bool:
    return run.tag == W + "r" and _setting(run, f"rPr/{name}") not in (None, "0", "false")


def _children(parent: Any, name: str) -> Iterator[Any]:
    """Children of one kind, also from inside content controls."""
    for child in parent:
        if _name(child) in _WRAPPERS:
            yield from _children(child, name)
        elif child.tag == W + name:
            yield child


def _is_only_layout(table: Any, rows: list[list[Any]]) -> bool:
    """A table around other tables, of one column, or of one row with passages in its cells."""
    if table.find(f".//{W}tbl") is not None or all(len(row) <= 1 for row in rows):
        return True
    return len(rows) == 1 and any(len(cell.findall(W + "p")) != 1 for cell in rows[0])


def _ruled(rows: list[list[Any]]) -> set[int]:
    """The rows whose last cell has a border of its own above it."""
    return {
        index + step
        for index, row in enumerate(rows)
        for step, side in enumerate(("top", "bottom"))
        if row and _setting(row[-1], f"tcPr/tcBorders/{side}") not in (None, "nil", "none")
    }


def _notes(document: Any) -> dict[tuple[str, str], Any]:
    """Footnotes and endnotes, by the name and the id of the reference to them."""
    from docx.oxml import parse_xml

    return {
        (f"{_name(note)}Reference", note.get(W + "id")): note
        for relation in document.part.rels.values()
        if relation.reltype.endswith(("/footnotes", "/endnotes")) and not relation.is_external
        for note in parse_xml(relation.target_part.blob)
    }


def _style_names(document: Any) -> dict[str | None, str]:
    """An author's own style counts as a heading if it has an outline level."""
    names: dict[str | None, str] = {}
    for style in document.styles.element.iter(W + "style"):
        name, level = (_setting(style, "name") or "").lower(), _setting(style, "pPr/outlineLvl")
        if level and level in "012345678" and not re.match("heading|title|toc", name):
            name = f"heading {int(level[0]) + 1}"
        names[style.get(W + "styleId")] = name
    return names


class _Reader:
    def __init__(self, source: Source, document: Any) -> None:
        self._source, self._layout = source, Layout(source.name)
        enforce_on_xml([document.element.body], source.name)
        paragraphs = document.element.body.iter(W + "p")
        self._origins = {
            paragraph: Origin(source, paragraph=number)
            for number, paragraph in enumerate(paragraphs, 1)
        }
        self._styles, self._notes = _style_names(document), _notes(document)
        self._comments = {str(comment.comment_id): comment.text for comment in document.comments}
        self._characters = 0
        # Text that is not in the paragraph itself, such as a footnote, has negative offsets.
        self._aside_offset = -(10**9)

    def blocks(self, parent: Any) -> Iterator[Block]:
        for child in parent:
            if child.tag == W + "p":
                yield from self._paragraph(child)
                yield from self._attached(child, child)
            elif child.tag == W + "tbl":
                yield from self._table(child)
            elif child.tag == W + "altChunk":
                yield Gap("a document embedded in this one was not read", self._source.location)
            elif _name(child) in _WRAPPERS:
                yield from self.blocks(child)

    def _shown(self, paragraph: Any, origin: Origin | None = None) -> Text:
        origin, offset, parts = origin or self._origins[paragraph], 0, [Text()]
        for element, shown in pieces(paragraph):
            text, run = Text.at(upright(shown), origin, offset), element.getparent()
            if _is_on(run, "b") or _setting(run, "rPr/rStyle") == "Strong":
                text = text.in_bold()
            place = _setting(run, "rPr/vertAlign") or _name(run.getparent())
            if place in ("superscript", "sup"):
                text = text.raised()
            elif place in ("subscript", "sub"):
                text = text.lowered(parts[-1].value)
            parts.append(text)
            offset += len(shown)
        self._characters += offset
        enforce_characters(self._characters, origin.path)  # a note counts each time it is cited
        return Text.join(parts)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        text = self._shown(paragraph)
        style = self._styles.get(_setting(paragraph, "pPr/pStyle"), "")
        level = _setting(paragraph, "pPr/numPr/ilvl")
        heading = re.fullmatch(r"heading (\d)|title", style)
        if heading and len(text.value) < 200:
            yield Heading(text.strip(), int(heading[1] or 0) + 1)
        elif "caption" in style:
            label = [text.reading("Figure: ")] if "image" in style else []
            yield Paragraph(Text.join([*label, text]), "caption")
        elif re.search("code|preformatted|plain text", style):
            yield printout(text)
        elif bullet := BULLET.match(text.value):
            yield Paragraph(text.slice(bullet.end()), "item", 1)
        elif level is not None or style.startswith("list"):
            yield Paragraph(text, "item", 1 if level in (None, "0") else 1 + span(level))
        elif not style.startswith(("toc", "table of")):
            yield Paragraph(text)

    def _attached(self, element: Any, paragraph: Any) -> Iterator[Block]:
        """The text boxes, pictures, charts, comments and notes that a paragraph anchors."""
        origin = self._origins[paragraph]
        for child in element:
            name = _name(child)
            if name == "txbxContent":
                yield from self.blocks(child)
            elif name in ("pic", "imagedata"):
                described = next((tag.get("descr") for tag in paragraph.iter("{*}docPr")), None)
                yield Picture(self._aside(Text.at(described or "", origin)))
            elif name == "chart":
                yield Gap("the numbers in a chart cannot be checked", origin.locate(0, 0))
            elif name == "commentReference":
                remark = self._comments.pop(child.get(W + "id"), "")
                yield Comment(self._aside(Text.at(remark, origin)))
            elif (name, child.get(W + "id")) in self._notes:
                note = self._notes.pop((name, child.get(W + "id")))
                lines = [self._aside(self._shown(line, origin)) for line in note.iter(W + "p")]
                yield Paragraph(Text.join(lines, "\n").strip())
            elif name not in _NOT_SHOWN:
                yield from self._attached(child, paragraph)

    def _aside(self, text: Text) -> Text:
        start, self._aside_offset = self._aside_offset, self._aside_offset + len(text.value)
        return Text.at(text.value, text.runs[0].origin, start) if text.runs else text

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [list(_children(row, "tc")) for row in _children(table, "tr")]
        cells = [cell for row in rows for cell in row]
        if _is_only_layout(table, rows):
            for cell in cells:
                yield from self.blocks(cell)
            return
        attached = [
            block
            for cell in cells
            for paragraph in _children(cell, "p")
            for block in self._attached(paragraph, paragraph)
        ]
        yield from (block for block in attached if isinstance(block, Comment))
        merged = list(self._merged(rows))
        yield self._layout.table(merged, ruled=_ruled(rows), has_placeholders=True)
        yield from (block for block in attached if not isinstance(block, Comment))

    def _merged(self, rows: list[list[Any]]) -> Iterator[list[Cell]]:
        """Word does not say how many rows a cell spans: each later one says that it goes on."""
        above: dict[int, Cell] = {}
        for row in rows:
            skipped = _setting(row[0].getparent(), "trPr/gridBefore") if row else None
            cells = [Cell(Text(), span(skipped))] if skipped not in (None, "0") else []
            column = sum(cell.columns for cell in cells)
            for element in row:
                lines = [self._shown(paragraph) for paragraph in _children(element, "p")]
                text = Text.join(filter(None, lines), "\n").strip()
                cell = Cell(text, span(_setting(element, "tcPr/gridSpan")))
                if _setting(element, "tcPr/vMerge") in ("", "continue") and column in above:
                    above[column].rows += 1
                else:
                    above[column] = cell
                cells.append(cell)
                column += cell.columns
            yield cells
