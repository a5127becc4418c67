"""Word documents, walked as XML: `.text` would drop tracked insertions, equations and fields."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.documents.grid import Cell, lay_out, span
from metricaudit.documents.model import Block, Comment, Heading, Paragraph, Picture, Table
from metricaudit.documents.text import Origin, Text
from metricaudit.documents.tidy import BULLET, printout

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_SYMBOL_FONT = {"F0B1": "±", "F0BB": "≈"}
_NOT_SHOWN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "txbxContent"}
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
    with reading_as("Word document", source.name):
        reader = _Reader(source, document)
        return [*reader.blocks(document.element.body), *reader.footnotes(document)]


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _setting(element: Any, path: str) -> str | None:
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else str(found.get(W + "val", ""))


def _is_on(run: Any, name: str) -> bool:
    return run.tag == W + "r" and _setting(run, f"rPr/{name}") not in (None, "0", "false")


class _Reader:
    def __init__(self, source: Source, document: Any) -> None:
        self._source = source
        self._numbers = {p: n for n, p in enumerate(document.element.body.iter(W + "p"), 1)}
        self._styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        self._comments = {str(c.comment_id): c.text for c in document.comments}
        self._notes: dict[str, Origin] = {}

    def blocks(self, parent: Any) -> Iterator[Block]:
        for child in parent:
            if child.tag == W + "p":
                yield from self._paragraph(child)
            elif child.tag == W + "tbl":
                yield from self._table(child)
            elif _name(child) in ("sdt", "sdtContent", "ins", "customXml"):
                yield from self.blocks(child)

    def footnotes(self, document: Any) -> Iterator[Block]:
        from docx.oxml import parse_xml

        for relation in document.part.rels.values():
            if relation.reltype.endswith("/footnotes"):
                for note in parse_xml(relation.target_part.blob):
                    if origin := self._notes.get(note.get(W + "id")):
                        # A negative offset marks text that is not in the paragraph itself.
                        yield Paragraph(
                            Text.at("".join(t for _, t in pieces(note)), origin, -(10**9))
                        )

    def _origin(self, paragraph: Any) -> Origin:
        return Origin(self._source, paragraph=self._numbers[paragraph])

    def _text(self, paragraph: Any) -> Text:
        origin, parts, offset = self._origin(paragraph), [], 0
        for element, shown in pieces(paragraph):
            text, run = Text.at(shown, origin, offset), element.getparent()
            is_raised = (
                _setting(run, "rPr/vertAlign") == "superscript" or _name(run.getparent()) == "sup"
            )
            parts.append(text.raised() if is_raised else text)
            offset += len(shown)
        self._notes |= {n.get(W + "id"): origin for n in paragraph.iter(W + "footnoteReference")}
        return Text.join(parts)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        text, style = self._text(paragraph), self._styles.get(_setting(paragraph, "pPr/pStyle"), "")
        for reference in paragraph.iter(W + "commentReference"):
            yield Comment(
                Text.at(self._comments.get(reference.get(W + "id"), ""), self._origin(paragraph))
            )
        level = _setting(paragraph, "pPr/numPr/ilvl")
        heading = re.fullmatch(r"heading (\d)|title", style)
        if heading and len(text.value) < 200:
            yield Heading(text.strip(), int(heading[1] or 0) + 1)
        elif "caption" in style:
            is_figure = "image" in style
            yield Paragraph(
                Text.join([text.reading("Figure: "), text]) if is_figure else text, "caption"
            )
        elif re.search("code|preformatted", style):
            yield printout(text)
        elif bullet := BULLET.match(text.value):
            yield Paragraph(text.slice(bullet.end()), "item", 1)
        elif level is not None or style.startswith("list"):
            yield Paragraph(text, "item", span(level) + (level not in (None, "0")))
        elif not style.startswith(("toc", "table of")):
            yield Paragraph(text)
        yield from self._floating(paragraph, paragraph)

    def _floating(self, element: Any, paragraph: Any) -> Iterator[Block]:
        for child in element:
            name = _name(child)
            if name == "txbxContent":
                yield from self.blocks(child)
            elif name in ("pic", "imagedata"):
                described = next((e.get("descr") for e in paragraph.iter("{*}docPr")), None)
                yield Picture(Text.at(described or "", self._origin(paragraph)))
            elif name not in _NOT_SHOWN:
                yield from self._floating(child, paragraph)

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [self._own(row, "tc") for row in self._own(table, "tr")]
        if max(map(len, rows), default=0) <= 1 or table.find(f".//{W}tbl") is not None:
            # A table of one column, or around other tables, is only layout.
            for cell in (cell for row in rows for cell in row):
                yield from self.blocks(cell)
            return
        laid_out = []
        above: dict[int, Cell] = {}
        for row in rows:
            skipped = _setting(row[0].getparent(), "trPr/gridBefore") if row else None
            cells = [Cell(Text(), span(skipped))] if skipped not in (None, "0") else []
            for element in row:
                column, merge = (
                    sum(cell.columns for cell in cells),
                    _setting(element, "tcPr/vMerge"),
                )
                lines = [self._text(p) for p in self._own(element, "p")]
                cell = Cell(
                    Text.join(filter(None, lines), "\n").strip(),
                    span(_setting(element, "tcPr/gridSpan")),
                )
                if merge in ("", "continue") and column in above:
                    above[column].rows += 1
                else:
                    above[column] = cell
                cells.append(cell)
            laid_out.append(cells)
        yield Table(lay_out(laid_out, has_placeholders=True))

    def _own(self, parent: Any, name: str) -> list[Any]:
        """Children of one kind, also from inside content controls."""
        found = []
        for child in parent:
            is_wrapper = _name(child) in ("sdt", "sdtContent")
            found += self._own(child, name) if is_wrapper else [child] * (child.tag == W + name)
        return found
