"""Expanded LaTeX tokens to blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from metricaudit.core import limits
from metricaudit.core.resources import vocabulary
from metricaudit.core.source import Source
from metricaudit.documents.latex.macros import Expander
from metricaudit.documents.latex.plain_words import with_plain_marked
from metricaudit.documents.latex.symbols import accented, symbol
from metricaudit.documents.latex.tabular import raise_labels, ruled_rows, split_rows, split_spans
from metricaudit.documents.latex.tokens import Stream, Token, typed
from metricaudit.documents.merged_cells import Cell, Layout
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture, Table
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Origin, Text

_COMMANDS = vocabulary("latex")
_LAYOUT = {name: int(count) for count, names in _COMMANDS["layout"].items() for name in names}
_ACCENTS = tuple("'`^\"~=.c")
_INLINE_ENVIRONMENT = re.compile("equation|align|math|displaymath|minipage")
_FLOAT = re.compile(r"(?:wrap|sideways)?(?:table|figure)\*?")
_LIGATURES = {"--": "–", "---": "—", "\n": " ", "\r\n": " "}


def read_latex(origin: Origin, included: list[Source]) -> list[Block]:
    """Reads a file and its inputs, which it adds to `included`."""
    tokens = list(with_plain_marked(list(Expander(origin, included).tokens())))
    layout = Layout(origin.path)
    start, end = _document_span(tokens)
    preamble = _Reader([], layout).read(tokens[:start])
    kept: list[Block] = [block for block in preamble if isinstance(block, Heading | Gap | Comment)]
    return _Reader(kept, layout).read(tokens[start:end])


def _document_span(tokens: list[Token]) -> tuple[int, int]:
    """From `\\begin{document}` to `\\end{document}`. A fragment has neither."""
    edges = [
        (token.value, index)
        for index, token in enumerate(tokens)
        if token.value in (r"\begin", r"\end")
        and typed(tokens[index + 1 : index + 4]) == "{document}"
    ]
    start = next((index for name, index in edges if name == r"\begin"), 0)
    return start, edges[-1][1] if edges and edges[-1][0] == r"\end" else len(tokens)


class _Reader:
    def __init__(self, blocks: list[Block], layout: Layout, nesting: int = 0) -> None:
        self.blocks, self._layout, self._nesting = blocks, layout, nesting
        self._parts: list[Text] = []
        self._notes: list[Block] = []  # footnotes wait for the end of their paragraph
        self._lists = 0
        self._bold = [False]  # for each open group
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
            path = tokens[0].origin.path
            limits.enforce(self._nesting, limits.NESTING, "levels of nesting", path)
        reader = _Reader(self.blocks, self._layout, self._nesting + 1)
        reader.read(tokens)
        self._notes += reader._notes
        return Text.join(reader._parts).strip()

    def _argument(self, stream: Stream) -> Text:
        return self._inline(stream.argument())

    def _print(self, token: Token, printed: str) -> None:
        self._parts.append(token.text.slice(len(token.value) - 1).reading(printed))

    def read(self, tokens: list[Token]) -> list[Block]:
        stream = Stream(tokens)
        for token in stream:
            kind, value, printed = token.kind, token.value, len(self._parts)
            if kind == "macro":
                self._macro(token, value[1:].rstrip("*") or "*", stream)
            elif kind == "text" or value in "[]":
                self._parts += _with_dashes(token.text)
            elif kind == "par":
                self._print(token, " ")
                self.flush()
            elif kind == "comment":
                self.blocks.append(Comment(token.text.slice(1).strip()))
            elif kind == "gap":
                self.blocks.append(Gap(value, token.origin.locate(token.offset, token.offset + 6)))
            elif kind == "verb":
                opening = value.rindex(value[-1], 0, -1)
                self._parts.append(token.text.slice(opening + 1, len(value) - 1))
            elif kind == "verbatim":
                self._verbatim(token)
            elif value == "^":
                self._parts.append(self._argument(stream).raised())
            elif value == "_":
                before = self._parts[-1].value if self._parts else ""
                self._parts.append(self._argument(stream).lowered(before))
            elif value in "~&":
                self._print(token, " ")
            elif value == "{":
                self._bold.append(self._bold[-1])
            elif value == "}" and self._bold[1:]:
                self._bold.pop()
            if self._bold[-1] and self._nesting:
                self._parts[printed:] = [part.in_bold() for part in self._parts[printed:]]
        self.flush()
        return self.blocks

    def _verbatim(self, token: Token) -> None:
        opening = re.match(r"\\begin\{(\w+)\*?\}(?:\[[^]]{0,500}\])?(?:\{\w*\})?", token.value)
        if opening and opening[1] not in ("comment", "tikzpicture", "thebibliography"):
            self.flush()
            end = token.value.rfind("\\end")
            self.blocks.append(printout(token.text.slice(opening.end(), end if end > 0 else None)))

    def _macro(self, token: Token, name: str, stream: Stream) -> None:
        if name == "begin":
            self._begin(typed(stream.argument()), stream)
        elif name == "end":
            self._end(typed(stream.argument()))
        elif level := _COMMANDS["headings"].get(name):
            stream.option()
            self.flush()
            self.blocks.append(Heading(self._argument(stream), int(level)))
        elif name in ("caption", "captionof"):
            stream.skip("{[" if name == "captionof" else "[")
            self.flush()
            self.blocks.append(Paragraph(self._argument(stream), "caption"))
        elif name in ("item", "par"):
            self.flush()
            if name == "item" and (label := stream.option()):
                self._parts += [self._inline(label), Text(" ")]
                stream.take_text(" +")
        elif name == "includegraphics":
            stream.option()
            self.blocks.append(Picture(token.text.reading(typed(stream.argument()))))
        elif name in _COMMANDS["print_a_file"]:
            stream.option()
            file = typed(stream.argument())
            reason = f"the file `{file}`, which `{token.value}` prints, was not read"
            self.blocks.append(Gap(reason, token.text.locate()))
        elif name in _COMMANDS["bold_from_here"]:
            self._bold[-1] = True
        elif name == "fontseries":
            self._bold[-1] = "b" in typed(stream.argument())
        elif name in _COMMANDS["bold"]:
            brace = token._replace(kind="sign", value="{")
            opening = [brace, token._replace(value=r"\bf")]
            stream.push([*opening, *stream.argument(), brace._replace(value="}")])
        elif name in _LAYOUT:
            stream.take_text(r"\([lr]{1,2}\)")
            stream.skip("[" + "{" * _LAYOUT[name])
        elif "cite" in name or name.endswith("ref"):
            stream.skip("[[{")
            self._print(token, "[1]" if "cite" in name else "(ref)")
        else:
            self._printing_macro(token, name, stream)

    def _printing_macro(self, token: Token, name: str, stream: Stream) -> None:
        if name in _COMMANDS["numbers"]:
            self._quantity(name, stream)
        elif name in ("frac", "dfrac", "tfrac"):
            upper, lower = self._argument(stream), self._argument(stream)
            self._parts += [upper, token.text.reading("/"), lower]
        elif name == "textsuperscript":
            self._parts.append(self._argument(stream).raised())
        elif name == "footnote":
            stream.option()
            self._notes.append(Paragraph(self._argument(stream)))
        elif name in _ACCENTS:
            letter = typed(stream.argument()).removeprefix("\\")[:1]
            self._print(token, accented(name, letter) if letter.isalpha() else name + letter)
        else:
            self._print(token, symbol(name))
            if name == "\\":
                stream.option()
            elif not symbol(name):
                stream.take_text(r" ?=? ?-?[\d.]{1,9} ?(?:pt|em|ex|cm|mm|in)\b")

    def _quantity(self, name: str, stream: Stream) -> None:
        stream.option()
        numbers = [self._argument(stream)]
        if name.endswith("range"):
            numbers.append(self._argument(stream))
        unit = typed(stream.argument()) if name.startswith(("SI", "qty")) else ""
        if all(numbers):
            text = Text.join(numbers, "–")
            printed = " " + unit.replace("\\", " ").strip() if unit else ""
            # The unit is placed on the last digit, so that a location holds no markup.
            last = text.slice(len(text.value) - 1)
            self._parts += [text, last.reading("%" if printed in (" percent", " %") else printed)]

    def _begin(self, name: str, stream: Stream) -> None:
        if name in _COMMANDS["tables"]:
            self._tabular(name, stream)
            return
        if not _INLINE_ENVIRONMENT.match(name):
            self.flush()
        stream.option()
        arguments = stream.groups()
        if name == "frame" and arguments:
            self.blocks.append(Heading(self._inline(arguments[0]), 3))
        elif name in _COMMANDS["lists"]:
            self._lists += 1
        elif _FLOAT.fullmatch(name):
            self._float = "Table" if "table" in name else "Figure", len(self.blocks)

    def _end(self, name: str) -> None:
        if not _INLINE_ENVIRONMENT.match(name):
            self.flush()
        if name in _COMMANDS["lists"]:
            self._lists = max(self._lists - 1, 0)
        elif _FLOAT.fullmatch(name) and self._float:
            kind, start = self._float
            self.blocks[start:] = _captioned(self.blocks[start:], kind)
            self._float = None

    def _tabular(self, name: str, stream: Stream) -> None:
        stream.skip("[" + "{" * int(_COMMANDS["tables"][name]))
        body = stream.until(r"\end", r"\begin")
        stream.argument()
        rows, header_rows = split_rows(body)
        self.flush()
        cells = [[self._cell(tokens) for tokens in row] for row in rows]
        raise_labels(cells)
        if self._nesting and all(len(row) == 1 for row in cells):  # a cell of several lines
            self._parts.append(Text.join((row[0].text for row in cells), " "))
            return
        ruled = ruled_rows(rows)
        self.blocks.append(self._layout.table(cells, header_rows, ruled, has_placeholders=True))

    def _cell(self, tokens: list[Token]) -> Cell:
        content, columns, rows = split_spans(tokens)
        return Cell(self._inline(content), columns, rows)


def _captioned(blocks: list[Block], kind: str) -> Iterator[Block]:
    """A float's caption goes to the tables in that float, and to no others."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    captions = [paragraph for paragraph in paragraphs if paragraph.role == "caption"]
    has_tables = any(isinstance(block, Table) for block in blocks)
    for block in blocks:
        if isinstance(block, Table) and len(captions) == 1:
            yield replace(block, caption=captions[0].text)
        elif not isinstance(block, Paragraph) or block.role != "caption":
            yield block
        elif not has_tables:
            yield replace(block, text=Text.join([block.text.reading(f"{kind}: "), block.text]))
        elif len(captions) > 1:
            yield block


def _with_dashes(text: Text) -> list[Text]:
    edges = [edge for found in re.finditer(r"---?|\r?\n", text.value) for edge in found.span()]
    parts = [text.slice(start, end) for start, end in pairwise([0, *edges, len(text.value)])]
    return [part.reading(_LIGATURES.get(part.value, part.value)) for part in parts]
