"""Web pages, and the HTML inside Markdown and notebooks."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from html import unescape
from html.parser import HTMLParser

from metricaudit.core import limits
from metricaudit.core.source import Source
from metricaudit.documents.merged_cells import Cell, Layout, span
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Origin, Text

_HIDDEN = {"script", "style", "title", "svg", "del", "s", "strike", "annotation", "template", "nav"}
_BREAKS = {
    *("p", "div", "section", "article", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "pre"),
    *("figure", "figcaption", "details", "summary", "center", "hr", "header", "footer", "body"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
}
_ROLES = {"li": "item", "dd": "item", "figcaption": "caption"}
# Source code, as pandoc, knitr and nbconvert mark it.
_CODE_CLASSES = {"sourceCode", "r", "python", "jp-InputArea-editor", "input_area"}
_BOLD = re.compile(r"font-weight: ?(?:bold|[6-9]00)")
_STALLS = re.compile(r"<!\[|&#(?!\d{1,9}[^\dA-Fa-f]|[xX][\dA-Fa-f])")
_EMBEDDED_FILE = re.compile(r"base64,[A-Za-z0-9+/=]{200,}")


def read_page(source: Source) -> list[Block]:
    # A page that was saved with its images and scripts inside is mostly those.
    text = Origin(source, source.read_text(limits.REPORT_BYTES)).text().without(_EMBEDDED_FILE)
    limits.enforce(text.value.count("<"), limits.HTML_TAGS, "tags", source.name)
    return read_html(text, Layout(source.name))


def read_html(source: Text, layout: Layout) -> list[Block]:
    parser = _Parser(source, layout)
    # The parser stalls on these, and closing it with a tag left open takes quadratic time.
    parser.feed(_STALLS.sub(lambda found: found[0][:-1] + " ", source.value) + "\n")
    parser.finish()
    return parser.blocks


@dataclass
class _OpenTable:
    rows: list[list[Cell]] = field(default_factory=list)
    header_rows: int = 0
    ruled: set[int] = field(default_factory=set)
    in_head: bool = False
    caption: Text | None = None
    cell: Cell | None = None
    in_caption: bool = False


class _Parser(HTMLParser):
    def __init__(self, source: Text, layout: Layout) -> None:
        # Character references stay apart from the text around them, which keeps its positions.
        super().__init__(convert_charrefs=False)
        self.source, self._layout = source, layout
        self.blocks: list[Block] = []
        self.tables: list[_OpenTable] = []
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source.value))]
        self._parts: list[Text] = []
        self._open = Counter[str]()  # how deep the text is inside each tag
        self._hidden: list[str] = []  # the tag that hides the text, once for each level
        self._hidden_at = 0
        self._bold_until: str | None = None  # the tag that made the text bold

    def finish(self) -> None:
        unclosed_at = None
        if self._hidden:
            unclosed_at = self._hidden_at
        elif self.rawdata.strip():  # what the parser still waits to see the end of
            unclosed_at = len(self.source.value) + 1 - len(self.rawdata)
        self._hidden = []
        while self.tables:
            self.handle_endtag("table")
        self.flush()
        if unclosed_at is not None:
            reason = "this HTML tag or comment is never closed, so what follows it was not read"
            self.blocks.append(Gap(reason, self.source.locate(unclosed_at, unclosed_at + 1)))

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _here(self, length: int, skip: int = 0) -> Text:
        start = self._offset() + skip
        return self.source.slice(start, start + length)

    def _take(self) -> Text:
        text, self._parts = Text.join(self._parts), []
        return text

    def flush(self) -> None:
        text = self._take()
        if not text:
            return
        if self._open["pre"]:
            self.blocks.append(printout(text))
        elif level := next((level for level in range(1, 7) if self._open[f"h{level}"]), None):
            self.blocks.append(Heading(text.strip(), level))
        else:
            role = next((role for tag, role in _ROLES.items() if self._open[tag]), "prose")
            self.blocks.append(Paragraph(text.strip(), role, self._open["ul"] + self._open["ol"]))

    def _close_cell(self) -> None:
        table = self.tables[-1]
        if table.cell:
            table.cell.text = Text.join([table.cell.text, self._take()]).strip()
        elif table.in_caption:
            table.caption = self._take().strip()
        table.cell, table.in_caption, self._parts = None, False, []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        is_code = tag in ("pre", "div") and not _CODE_CLASSES.isdisjoint(classes)
        self._end_striking(tag)
        if tag in ("td", "th", "tr") and (tag == "tr" or self._bold_until != "tr"):
            self._bold_until = None
        if tag in ("b", "strong") or _BOLD.search(attributes.get("style") or ""):
            self._bold_until = self._bold_until or tag
        if self._hidden:
            if tag == self._hidden[0]:
                self._hidden.append(tag)
        elif tag in _HIDDEN or is_code:
            self._hidden, self._hidden_at = [tag], self._offset()
        elif tag == "img":
            name = attributes.get("alt") or (attributes.get("src") or "")[:200]
            self.blocks.append(Picture(self._here(1).reading(name)))
        elif tag == "br":
            self._parts.append(self._here(1).reading("\n"))
        elif tag in ("sup", "sub"):
            self._open[tag] += 1
        elif tag == "table":
            path = self.source.runs[0].origin.path
            limits.enforce(len(self.tables), limits.NESTING, "levels of nesting", path)
            self.flush()
            self.tables.append(_OpenTable())
        elif self.tables:
            self._start_in_table(tag, attributes)
        elif tag in _BREAKS:
            self.flush()
            self._open[tag] = self._open[tag] + 1 if tag in ("ul", "ol") else 1

    def _start_in_table(self, tag: str, attributes: dict[str, str | None]) -> None:
        table = self.tables[-1]
        if tag in _BREAKS:
            self._parts.append(self._here(1).reading(" "))
        elif tag in ("tr", "td", "th", "caption", "thead", "tbody"):
            self._close_cell()
            table.in_caption = tag == "caption"
            table.in_head = tag == "thead" or (table.in_head and tag != "tbody")
            if tag == "tbody":
                table.ruled.add(len(table.rows))
            if tag == "tr" or (tag in ("td", "th") and not table.rows):
                table.rows.append([])
                if table.in_head:
                    table.header_rows += 1
            if tag in ("td", "th"):
                table.cell = Cell(
                    Text(), span(attributes.get("colspan")), span(attributes.get("rowspan"))
                )
                table.rows[-1].append(table.cell)

    def _end_striking(self, tag: str) -> None:
        """A stray `<s>` strikes out no more than its own paragraph or cell."""
        if self._hidden[:1] in (["s"], ["strike"]) and (tag in _BREAKS or tag in ("td", "tr")):
            self._hidden = []

    def handle_endtag(self, tag: str) -> None:
        self._end_striking(tag)
        if tag == self._bold_until:
            self._bold_until = None
        if self._hidden:
            if tag == self._hidden[0]:
                self._hidden.pop()
        elif tag in ("sup", "sub"):
            self._open[tag] = 0
        elif self.tables and tag in ("td", "th", "caption", "thead", "table"):
            self._close_cell()
            if tag == "thead":
                self.tables[-1].in_head = False
            elif tag == "table":
                table = self.tables.pop()
                laid_out = self._layout.table(table.rows, table.header_rows, table.ruled)
                self.blocks.append(replace(laid_out, caption=table.caption))
        elif tag in _BREAKS and not self.tables:
            self.flush()
            self._open[tag] = max(self._open[tag] - 1, 0)
            if tag in ("ul", "ol"):  # an item needs no end tag
                self._open["li"] = 0

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            text = self._here(len(data))
            if not self._open["pre"]:
                text = text.reading(re.sub(r"[\r\n\t]", " ", text.value))
            if self._bold_until:
                text = text.in_bold()
            if self._open["sub"] and self._parts:
                text = text.lowered(self._parts[-1].value)
            self._parts.append(text.raised() if self._open["sup"] else text)

    def handle_entityref(self, name: str) -> None:
        if not self._hidden:
            typed = self._here(len(name) + 2).value
            character = unescape(typed if typed[-1] == ";" else f"&{name}")
            self._parts.append(self._here(1).reading(character))

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name[:8]}")

    def handle_comment(self, data: str) -> None:
        self.blocks.append(Comment(self._here(len(data), skip=4)))
