"""Markdown, with HTML inside it, and the Quarto and R Markdown dialects."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from metricaudit.documents.badges import badges_in
from metricaudit.documents.html import read_html
from metricaudit.documents.merged_cells import Layout
from metricaudit.documents.model import Block, Comment, Heading, Paragraph, Picture, Table
from metricaudit.documents.plain_words import with_plain_marked
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Origin, Text

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=\w+:)(?s:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\r?\n")
_ABSTRACT = re.compile(r"(?m)^abstract: {0,9}[|>\"']?[-+]?(.*(?:\n[ \t].*|\n\r?$)*)")
_MOST_SCANNING = 20_000_000
_LANGUAGES = {"python", "py", "python3", "r", "bash", "sh", "shell", "js", "julia", "matlab", "sql"}
_SOURCE_LINE = re.compile(r"(?m)^(?![ \t]*#)(?=[^\n]{0,300}?(?:\w\(|\w ?= ?\S| <- | --\w))[^\n]*")
_COMMENT = re.compile(r"<!--.{0,20000}?(?:-->|\Z)", re.DOTALL)
_BOLD_TAG = re.compile(r"(?i)</?(?:b|strong)>")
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
        body = self.content
        if front := _FRONT_MATTER.match(body):
            body = "\n" * front[0].count("\n") + body[front.end() :]
            if abstract := _ABSTRACT.search(front[0]):
                yield Paragraph(self.origin.text(*abstract.span(1)).strip())
        depth = html_end = 0
        rows: list[list[Text]] = []
        for opener, token in pairwise([Token("", "", 0), *_parser().parse(body, self.env)]):
            kind = token.type
            if kind.startswith("list_item"):
                depth += token.nesting
            if token.map and self.starts[token.map[0]] < html_end:
                continue
            if kind == "tr_open":
                rows.append([])
            elif kind == "table_close":
                yield Table(rows, 1)
                rows = []
            elif kind == "html_block" and token.map:
                start, html_end = self._html_extent(*token.map)
                html = self.origin.text(start, html_end)
                yield from read_html(html, self._layout)
                yield from badges_in(html.without(_COMMENT))
            elif kind in ("fence", "code_block") and token.map:
                yield from self._code(token, *token.map)
            elif kind == "inline" and token.map:
                text = self._inline(token, token.map[0]).without(_MARKUP).strip()
                if opener.tag in ("th", "td") and rows:
                    rows[-1].append(text)
                else:
                    yield _text_block(text, opener, depth)
            if not rows:
                yield from self._asides
                self._asides = []

    def _html_extent(self, first: int, last: int) -> tuple[int, int]:
        """A blank line ends a block of HTML, but not the table that it stands in."""
        start, end = self.starts[first], self.starts[last]
        html = self.content[start:end].lower()
        following = bisect(self._table_ends, end)
        if html.count("<table") > html.count("</table") and following < len(self._table_ends):
            table_end = self._table_ends[following]
            # A Markdown table inside it must still be read as Markdown.
            if bisect(self._pipe_rows, end - 2) == bisect(self._pipe_rows, table_end):
                return start, table_end
        return start, end

    def _code(self, token: Token, first: int, last: int) -> Iterator[Block]:
        language = token.info.strip().lower()
        if language.startswith(("{r", "{python", "{julia")) or language in ("mermaid", "bibtex"):
            return
        if token.type == "fence":
            first, last = first + 1, min(last, first + token.content.count("\n") + 2)
            last_line = self.content[self.starts[last - 1] : self.starts[last]]
            if last_line.strip().startswith(token.markup):
                last -= 1
        text = self.origin.text(self.starts[first], self.starts[max(last, first)])
        yield printout(text.without(_SOURCE_LINE) if language in _LANGUAGES else text)

    def _located(self, content: str, first_line: int) -> Text:
        """An inline token's content, found again line by line: blocks only strip a line's ends."""
        parts = []
        for number, line in enumerate(content.split("\n"), first_line):
            number = min(number, len(self.starts) - 2)
            self._cursor = max(self._cursor, self.starts[number])
            parts.append(Text(line.removesuffix(line.lstrip())))
            # A cell's `\|` has lost its backslash, so each piece is looked for on its own.
            for piece in re.split(r"(?=\|)", line.lstrip()):
                found = self.content.find(piece, self._cursor, self.starts[number + 1])
                parts.append(Text.at(piece, self.origin, max(found, self._cursor)))
                if found >= 0:
                    self._cursor = found + len(piece)
            parts.append(Text("\n"))
        return Text.join(parts)

    def _inline(self, token: Token, line: int) -> Text:
        source = with_plain_marked(self._located(token.content, line))
        self._asides += badges_in(source.without(_COMMENT))
        starts = self.env.get("starts", {}).get(id(token.children), {})
        parts: list[Text] = []
        is_struck, is_bold, last_tag, position = False, False, "", 0
        for index, child in enumerate(token.children or []):
            position = starts.get(index, position)
            kind, content = child.type, child.content
            if kind == "s_open" or content.lower() in ("<del>", "<s>"):
                is_struck = True
            elif kind == "s_close" or content.lower() in ("</del>", "</s>"):
                is_struck = False
            elif is_struck:
                continue
            elif kind.startswith("strong_") or _BOLD_TAG.fullmatch(content):
                is_bold = kind != "strong_close" and "/" not in content
            elif kind in ("text", "text_special", "code_inline"):
                text = _shown(child, source, position)
                text = text.in_bold() if is_bold else text
                if last_tag == "<sub>" and parts:
                    text = text.lowered(parts[-1].value)
                parts.append(text.raised() if last_tag == "<sup>" else text)
                position += len(content)
            elif kind in ("softbreak", "hardbreak") or re.match(r"(?i)</?br", content):
                parts.append(Text("\n"))
            elif kind == "image":
                name = f"{content} {str(child.attrGet('src'))[:200]}"
                self._asides.append(Picture(source.slice(position, position + 1).reading(name)))
            elif kind == "html_inline":
                last_tag = content.lower()
                if last_tag.startswith(("<!--", "<img")):
                    self._set_aside(source.slice(position, position + len(content)))
        return Text.join(parts)

    def _set_aside(self, html: Text) -> None:
        """A comment or a picture inside a paragraph becomes a block after it."""
        blocks = read_html(html, self._layout)
        self._asides += [block for block in blocks if isinstance(block, Comment | Picture)]


def _text_block(text: Text, opener: Token, list_depth: int) -> Block:
    if opener.type == "heading_open" and "\n" not in text.value:
        return Heading(text.as_plain(False), int(opener.tag[1]))  # links use its words as a key
    if _PANDOC_CAPTION.match(text.value):
        return Paragraph(text, "caption")
    return Paragraph(text, "item" if list_depth else "prose", list_depth)


def _shown(token: Token, source: Text, position: int) -> Text:
    """A code span starts after its backticks, and its line breaks have become spaces."""
    content = token.content
    typed = source.value[position : position + len(content) + len(token.markup) + 2]
    start = position + max(typed.replace("\n", " ").find(content), 0)
    return source.slice(start, start + len(content)).reading(content)
