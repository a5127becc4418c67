"""Markdown, with HTML inside it, and the Quarto and R Markdown dialects."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from metricaudit.documents.html import read_html
from metricaudit.documents.merged_cells import Layout
from metricaudit.documents.model import Block, Comment, Heading, Paragraph, Picture, Table
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Origin, Text

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=\w+:)(?s:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\r?\n")
_ABSTRACT = re.compile(r"(?m)^abstract: {0,9}[|>\"']?[-+]?(.*(?:\n[ \t].*|\n\r?$)*)")
_MOST_SCANNING = 20_000_000
_LANGUAGES = {"python", "py", "python3", "r", "bash", "sh", "shell", "js", "julia", "matlab", "sql"}
_SOURCE_LINE = re.compile(r"(?m)^(?![ \t]*#)(?=[^\n]{0,300}?(?:\w\(|\w ?= ?\S| <- | --\w))[^\n]*")
_PANDOC_CAPTION = re.compile(r"(?:Table)?: ")
# Attributes such as {#tbl-results}, and the fences of Quarto's divs.
_MARKUP = re.compile(r"\{[#.][^{}\n]{0,200}\}|(?m:^:{3,}.*$)")


def _note_position(state: StateInline, silent: bool) -> bool:
    """Never matches: it records where in the source the next token starts."""
    if not silent:
        starts = state.env.setdefault("starts", {}).setdefault(id(state.tokens), {})
        starts[len(state.tokens) + bool(state.pending)] = state.pos
    return False


def _parse_inline(state: StateCore) -> None:
    """markdown-it scans the rest of a paragraph at each `<`, `&` and link, so that is bounded."""
    for token in state.tokens:
        if token.type == "inline":
            content = token.content
            if sum(map(content.count, ("<", "&", "]("))) * len(content) > _MOST_SCANNING:
                token.children = [Token("text", "", 0, content=content)]
            else:
                token.children = []
                state.md.inline.parse(content, state.md, state.env, token.children)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.disable(["fragments_join", "text_join"])
    parser.inline.ruler.before("text", "position", _note_position)
    parser.core.ruler.at("inline", _parse_inline)
    return parser


def read_markdown(origin: Origin, layout: Layout | None = None) -> list[Block]:
    return list(_Reader(origin, layout or Layout(origin.path)).blocks())


class _Reader:
    def __init__(self, origin: Origin, layout: Layout) -> None:
        self.origin, self.content, self._layout = origin, origin.content or "", layout
        self._table_ends = [found.end() for found in re.finditer("(?i)</table>", self.content)]
        self._pipe_rows = [found.start() for found in re.finditer(r"\n {0,4}\|", self.content)]
        self.starts = [*origin.line_starts, len(self.content)]
        self.env: dict[str, dict[int, dict[int, int]]] = {}
        self._cursor = 0
        self._asides: list[Block] = []

    def blocks(self) -> Iterator[Block]:
        front = _FRONT_MATTER.match(self.content)
        body = "\n" * front[0].count("\n") + self.content[front.end() :] if front else self.content
        if front and (abstract := _ABSTRACT.search(front[0])):
            yield Paragraph(self.origin.text(*abstract.span(1)).strip())
        tokens = _parser().parse(body, self.env)
        depth, consumed = 0, 0
        rows: list[list[Text]] = []
        for before, token in zip([None, *tokens], tokens, strict=False):
            kind = token.type
            depth += token.nesting if kind.startswith("list_item") else 0
            if token.map and self.starts[token.map[0]] < consumed:
                continue
            if kind == "tr_open":
                rows.append([])
            elif kind == "table_close":
                yield Table(rows, 1)
                rows = []
            elif kind == "html_block" and token.map:
                start, consumed = self._html_extent(*token.map)
                yield from read_html(self.origin.text(start, consumed), self._layout)
            elif kind in ("fence", "code_block") and token.map:
                yield from self._code(token, *token.map)
            elif kind == "inline" and before and token.map:
                text = self._inline(token, token.map[0]).without(_MARKUP).strip()
                if before.tag in ("th", "td") and rows:
                    rows[-1].append(text)
                elif before.type == "heading_open" and "\n" not in text.value:
                    yield Heading(text, int(before.tag[1]))
                elif _PANDOC_CAPTION.match(text.value):
                    yield Paragraph(text, "caption")
                else:
                    yield Paragraph(text, "item" if depth else "prose", depth)
            if not rows:
                yield from self._asides
                self._asides = []

    def _html_extent(self, first: int, last: int) -> tuple[int, int]:
        """A blank line ends a block of HTML, but not the table that it stands in."""
        start, end = self.starts[first], self.starts[last]
        own = self.content[start:end].lower()
        if own.count("<table") > own.count("</table"):
            for closing in self._table_ends[(at := bisect(self._table_ends, end)) : at + 1]:
                if bisect(self._pipe_rows, end - 2) == bisect(self._pipe_rows, closing):
                    return start, closing
        return start, end

    def _code(self, token: Token, first: int, last: int) -> Iterator[Block]:
        language = token.info.strip().lower()
        if language.startswith(("{r", "{python", "{julia")) or language in ("mermaid", "bibtex"):
            return
        if token.type == "fence":
            first, last = first + 1, min(last, first + 1 + token.content.count("\n") + 1)
            last -= (
                self.content[self.starts[last - 1] : self.starts[last]]
                .strip()
                .startswith(token.markup)
            )
        text = self.origin.text(self.starts[first], self.starts[max(last, first)])
        yield printout(text.without(_SOURCE_LINE) if language in _LANGUAGES else text)

    def _located(self, content: str, line: int) -> Text:
        """An inline token's content, found again line by line: blocks only strip a line's ends."""
        parts = []
        for number, typed in enumerate(content.split("\n"), line):
            number = min(number, len(self.starts) - 2)
            self._cursor = max(self._cursor, self.starts[number])
            for piece in re.split(
                r"(?=\|)", typed.lstrip()
            ):  # a cell's `\|` has lost its backslash
                found = self.content.find(piece, self._cursor, self.starts[number + 1])
                parts.append(Text.at(piece, self.origin, max(found, self._cursor)))
                self._cursor = found + len(piece) if found >= 0 else self._cursor
            indent = typed[: len(typed) - len(typed.lstrip())]
            parts.insert(len(parts) - typed.count("|") - 1, Text(indent))
            parts.append(Text("\n"))
        return Text.join(parts)

    def _inline(self, token: Token, line: int) -> Text:
        source, children = self._located(token.content, line), token.children or []
        starts = self.env.get("starts", {}).get(id(token.children), {})
        parts: list[Text] = []
        struck = raised = lowered = False
        position = 0
        for index, child in enumerate(children):
            position = starts.get(index, position)
            kind, content = child.type, child.content
            if kind in ("s_open", "s_close") or content.lower() in (
                "<del>",
                "</del>",
                "<s>",
                "</s>",
            ):
                struck = kind == "s_open" or content.lower() in ("<del>", "<s>")
            elif struck:
                continue
            elif kind in ("text", "text_special", "code_inline"):
                # A code span starts after its backticks, and its line breaks have become spaces.
                typed = token.content[position : position + len(content) + len(child.markup) + 2]
                start = position + max(typed.replace("\n", " ").find(content), 0)
                text = source.slice(start, start + len(content)).reading(content)
                text = text.lowered(parts[-1].value) if lowered and parts else text
                parts.append(text.raised() if raised else text)
                position += len(content)
            elif kind in ("softbreak", "hardbreak") or re.match(r"(?i)</?br", content):
                parts.append(Text("\n"))
            elif kind == "image":
                name = f"{content} {str(child.attrGet('src'))[:200]}"
                self._asides.append(Picture(source.slice(position, position + 1).reading(name)))
            elif kind == "html_inline":
                raised, lowered = content.lower() == "<sup>", content.lower() == "<sub>"
                if content.lower().startswith(("<!--", "<img")):
                    found = read_html(source.slice(position, position + len(content)), self._layout)
                    self._asides += [
                        block for block in found if isinstance(block, Comment | Picture)
                    ]
        return Text.join(parts)
