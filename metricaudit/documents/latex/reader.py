"""Expanded LaTeX tokens to blocks."""

from __future__ import annotations

import re
from itertools import pairwise

from metricaudit.core import limits
from metricaudit.core.source import Source
from metricaudit.documents.latex.macros import Expander, Stream, Token, typed
from metricaudit.documents.latex.symbols import accented, symbol
from metricaudit.documents.latex.tabular import raise_labels, split_rows
from metricaudit.documents.merged_cells import Cell, Layout, span
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture, Table
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Origin, Text

_LEVELS = {
    "title": 1,
    "chapter": 1,
    "section": 2,
    "subsection": 3,
    "subsubsection": 4,
    "paragraph": 5,
}
_TABULARS = {
    "tabular": 1,
    "tabular*": 2,
    "tabularx": 2,
    "tabulary": 2,
    "longtable": 1,
    "tblr": 1,
    "array": 1,
    "NiceTabular": 1,
}
_READS_A_FILE = (
    *("csvautotabular", "csvautobooktabular", "csvreader", "pgfplotstabletypeset"),
    *("verbatiminput", "VerbatimInput", "includepdf"),
)
_QUANTITIES = ("num", "SI", "qty", "tablenum", "numprint", "numrange", "SIrange", "qtyrange")
_ACCENTS = tuple("'`^\"~=.c")
_LISTS = ("itemize", "enumerate", "description")
# Macros whose first arguments are layout, not text, and how many of those they take.
_LAYOUT = {
    **dict.fromkeys(
        ("label", "vspace", "hspace", "color", "textcolor", "cellcolor", "rowcolor"), 1
    ),
    **dict.fromkeys(("cline", "cmidrule", "hhline", "phantom", "hphantom", "vphantom", "sout"), 1),
    **dict.fromkeys(("scalebox", "rotatebox", "raisebox", "parbox", "colorbox", "adjustbox"), 1),
    **dict.fromkeys(
        ("usepackage", "documentclass", "bibliography", "bibliographystyle", "author"), 1
    ),
    **dict.fromkeys(
        ("captionsetup", "sisetup", "noalign", "todo", "index", "pagestyle", "date"), 1
    ),
    **dict.fromkeys(("hypertarget", "hyperlink", "linespread", "thanks", "tnote", "lstset"), 1),
    **dict.fromkeys(("setlength", "addtolength", "resizebox", "rule", "fontsize", "setcounter"), 2),
    **dict.fromkeys(("specialrule", "definecolor", "rowcolors", "addcontentsline"), 3),
    **dict.fromkeys(
        (
            "toprule",
            "midrule",
            "bottomrule",
            "addlinespace",
            "makecell",
            "shortstack",
            "footnotemark",
        ),
        0,
    ),
}


def read_latex(origin: Origin, included: list[Source]) -> list[Block]:
    """Reads a file and its inputs, which it adds to `included`."""
    tokens, layout = list(Expander(origin, included).tokens()), Layout(origin.path)
    edges = [
        (token.value, index)
        for index, token in enumerate(tokens)
        if token.value in (r"\begin", r"\end")
        and typed(tokens[index + 1 : index + 4]) == "{document}"
    ]
    start = next((index for name, index in edges if name == r"\begin"), 0)
    end = edges[-1][1] if edges and edges[-1][0] == r"\end" else len(tokens)
    preamble = _Reader([], layout).read(tokens[:start])
    kept = [block for block in preamble if isinstance(block, Heading | Gap | Comment)]
    return _Reader([*kept], layout).read(tokens[start:end])


class _Reader:
    def __init__(self, blocks: list[Block], layout: Layout, nesting: int = 0) -> None:
        self.blocks, self._layout, self._nesting = blocks, layout, nesting
        self._parts: list[Text] = []
        self._notes: list[Block] = []  # footnotes wait for the end of their paragraph
        self._lists = 0
        self._float: tuple[str, int] | None = None  # its kind, and where its blocks start

    def flush(self) -> None:
        if not self._nesting:
            text, self._parts = Text.join(self._parts).strip(), []
            if text:
                self.blocks.append(Paragraph(text, "item" if self._lists else "prose", self._lists))
            self.blocks += self._notes
            self._notes = []

    def _inline(self, tokens: list[Token]) -> Text:
        if tokens:
            limits.enforce(
                self._nesting, limits.NESTING, "levels of nesting", tokens[0].origin.path
            )
        reader = _Reader(self.blocks, self._layout, self._nesting + 1)
        reader.read(tokens)
        self._notes += reader._notes
        return Text.join(reader._parts).strip()

    def _say(self, token: Token, printed: str) -> None:
        self._parts.append(token.text.slice(len(token.value) - 1).reading(printed))

    def read(self, tokens: list[Token]) -> list[Block]:
        stream = Stream(tokens)
        for token in stream:
            kind, value = token.kind, token.value
            if kind == "macro":
                self._macro(token, value[1:].rstrip("*") or "*", stream)
            elif kind == "text" or value in "[]":
                self._parts += _with_dashes(token.text)
            elif kind == "par":
                self._say(token, " ")
                self.flush()
            elif kind == "comment":
                self.blocks.append(Comment(token.text.slice(1).strip()))
            elif kind == "gap":
                self.blocks.append(Gap(value, token.origin.locate(token.offset, token.offset + 6)))
            elif kind == "verb":
                self._parts.append(
                    token.text.slice(value.rindex(value[-1], 0, -1) + 1, len(value) - 1)
                )
            elif kind == "verbatim":
                self._verbatim(token)
            elif value == "^":
                self._parts.append(self._inline(stream.argument()).raised())
            elif value == "_":
                before = self._parts[-1].value if self._parts else ""
                self._parts.append(self._inline(stream.argument()).lowered(before))
            elif value in "~&":
                self._say(token, " ")
        self.flush()
        return self.blocks

    def _verbatim(self, token: Token) -> None:
        opening = re.match(r"\\begin\{(\w+)\*?\}(?:\[[^]]{0,500}\])?(?:\{\w*\})?", token.value)
        if opening and opening[1] not in ("comment", "tikzpicture", "thebibliography"):
            self.flush()
            end = token.value.rfind("\\end")
            self.blocks.append(printout(token.text.slice(opening.end(), end if end > 0 else None)))

    def _macro(self, token: Token, name: str, stream: Stream) -> None:
        if name in ("begin", "end"):
            self._environment(name == "begin", typed(stream.argument()), stream)
        elif name in _LEVELS or name == "frametitle":
            stream.option()
            self.flush()
            self.blocks.append(Heading(self._inline(stream.argument()), _LEVELS.get(name, 3)))
        elif name in ("caption", "captionof"):
            stream.skip("{[" if name == "captionof" else "[")
            self.flush()
            self.blocks.append(Paragraph(self._inline(stream.argument()), "caption"))
        elif name in ("item", "par"):
            self.flush()
            if name == "item" and (label := stream.option()):
                self._parts += [self._inline(label), Text(" ")]
                stream.take_text(" +")
        elif name == "includegraphics":
            stream.option()
            self.blocks.append(Picture(token.text.reading(typed(stream.argument()))))
        elif name in _READS_A_FILE:
            stream.option()
            reason = (
                f"the file `{typed(stream.argument())}`, which `{token.value}` prints, was not read"
            )
            self.blocks.append(Gap(reason, token.text.locate()))
        elif name in _LAYOUT:
            stream.take_text(r"\([lr]{1,2}\)")
            stream.skip("[" + "{" * _LAYOUT[name])
        elif "cite" in name or name.endswith("ref"):
            stream.skip("[[{")
            self._say(token, "[1]" if "cite" in name else "(ref)")
        else:
            self._printing_macro(token, name, stream)

    def _printing_macro(self, token: Token, name: str, stream: Stream) -> None:
        if name in _QUANTITIES:
            self._quantity(name, stream)
        elif name in ("frac", "dfrac", "tfrac"):
            upper, lower = (self._inline(stream.argument()) for _ in range(2))
            self._parts += [upper, token.text.reading("/"), lower]
        elif name == "textsuperscript":
            self._parts.append(self._inline(stream.argument()).raised())
        elif name == "footnote":
            stream.option()
            self._notes.append(Paragraph(self._inline(stream.argument())))
        elif name in _ACCENTS:
            letter = typed(stream.argument()).removeprefix("\\")[:1]
            self._say(token, accented(name, letter) if letter.isalpha() else name + letter)
        else:
            self._say(token, symbol(name))
            if name == "\\":
                stream.option()
            elif not symbol(name):
                stream.take_text(r" ?=? ?-?[\d.]{1,9} ?(?:pt|em|ex|cm|mm|in)\b")

    def _quantity(self, name: str, stream: Stream) -> None:
        stream.option()
        numbers = [self._inline(stream.argument()) for _ in range(1 + name.endswith("range"))]
        unit = typed(stream.argument()) if name.startswith(("SI", "qty")) else ""
        if all(numbers):
            text = Text.join(numbers, "–")
            printed = " " + unit.replace("\\", " ").strip() if unit else ""
            # The unit is placed on the last digit, so that a location holds no markup.
            last = text.slice(len(text.value) - 1)
            self._parts += [text, last.reading("%" if printed in (" percent", " %") else printed)]

    def _environment(self, begins: bool, name: str, stream: Stream) -> None:
        if begins and name in _TABULARS:
            self._tabular(name, stream)
            return
        if not re.match("equation|align|math|displaymath|minipage", name):
            self.flush()
        if begins:
            stream.option()
            if (arguments := stream.groups()) and name == "frame":
                self.blocks.append(Heading(self._inline(arguments[0]), 3))
        if name in _LISTS:
            self._lists = max(self._lists + (1 if begins else -1), 0)
        elif re.fullmatch(r"(?:wrap|sideways)?(?:table|figure)\*?", name):
            if not begins and self._float:
                self._label_float(*self._float)
            self._float = (
                ("Table" if "table" in name else "Figure", len(self.blocks)) if begins else None
            )

    def _label_float(self, kind: str, start: int) -> None:
        """Give a float's caption to its own tables, and to no others."""
        own = self.blocks[start:]
        captions = [b for b in own if isinstance(b, Paragraph) and b.role == "caption"]
        tables = [b for b in own if isinstance(b, Table)]
        if tables and len(captions) == 1:
            self.blocks[start:] = [
                Table(b.rows, b.header_rows, captions[0].text) if isinstance(b, Table) else b
                for b in own
                if b is not captions[0]
            ]
        elif not tables:
            for index, block in enumerate(own, start):
                if isinstance(block, Paragraph) and block.role == "caption":
                    named = Text.join([block.text.reading(f"{kind}: "), block.text])
                    self.blocks[index] = Paragraph(named, "caption")

    def _tabular(self, name: str, stream: Stream) -> None:
        stream.skip("[" + "{" * _TABULARS[name])
        body = stream.until(r"\end", r"\begin")
        stream.argument()
        rows, header_rows = split_rows(body)
        self.flush()
        cells = [[self._cell(tokens) for tokens in row] for row in rows]
        raise_labels(cells)
        if self._nesting and all(len(row) == 1 for row in cells):  # a cell of several lines
            self._parts.append(Text.join((row[0].text for row in cells), " "))
            return
        headers = len(self._layout.grid(cells[:header_rows], has_placeholders=True)) or None
        self.blocks.append(Table(self._layout.grid(cells, has_placeholders=True), headers))

    def _cell(self, tokens: list[Token]) -> Cell:
        cell, stream, kept = Cell(Text()), Stream(tokens), []
        for token in stream:
            if token.value == r"\multicolumn":
                cell.columns = span(typed(stream.argument()))
                stream.argument()
            elif token.value == r"\multirow":
                stream.option()
                count = typed(stream.argument())
                cell.rows = -span(count[1:]) if count.startswith("-") else span(count)
                stream.skip("[{[")
            else:
                kept.append(token)
        cell.text = self._inline(kept)
        return cell


def _with_dashes(text: Text) -> list[Text]:
    edges = [
        0,
        *(edge for found in re.finditer(r"---?|\r?\n", text.value) for edge in found.span()),
    ]
    parts = [text.slice(start, end) for start, end in pairwise([*edges, len(text.value)])]
    printed = {"--": "–", "---": "—", "\n": " ", "\r\n": " "}
    return [part.reading(printed.get(part.value, part.value)) for part in parts]
