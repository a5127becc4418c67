"""LaTeX source to tokens, and a stream from which a macro takes its arguments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from metricaudit.documents.text import Origin, Run, Text

_VERBATIM = "verbatim|Verbatim|lstlisting|minted|alltt|comment|tikzpicture|thebibliography"
_TOKEN = re.compile(
    rf"\\begin\{{(?P<verbatim>{_VERBATIM})\*?\}}(?s:.*?)(?:\\end\{{(?P=verbatim)\*?\}}|\Z)"
    r"|(?P<verb>\\(?:verb\*?|lstinline)(?P<fence>[^\sA-Za-z*{[])[^\r\n]{0,300}?(?P=fence))"
    r"|(?P<url>\\(?:url|href)\{[^{}\n]{0,2000}\})"
    r"|(?P<comment>%[^\r\n]*(?:\r?\n[ \t]*(?![\r\n]))?)"
    r"|(?P<macro>\\(?:[A-Za-z@]+\*?|.|\n))"
    r"|(?P<par>\r?\n(?:[ \t]*\r?\n)+)"
    r"|(?P<parameter>#[1-9])"
    r"|(?P<sign>[][{}$&~^_])"
    r"|(?P<text>[^][\\%{}$&~^_#\r\n]+|(?s:.))"
)


class Token(NamedTuple):
    kind: str
    value: str
    origin: Origin
    offset: int
    is_expanded: bool = False  # it came out of one of the author's macros
    is_plain: bool = False

    @property
    def text(self) -> Text:
        return Text(self.value, [Run(0, self.origin, self.offset, is_plain=self.is_plain)])

    def after(self, characters: int) -> Token:
        return self._replace(value=self.value[characters:], offset=self.offset + characters)


def tokenize(origin: Origin) -> list[Token]:
    return [
        Token(found.lastgroup or "text", found[0], origin, found.start())
        for found in _TOKEN.finditer(origin.content or "")
    ]


def typed(tokens: Iterable[Token]) -> str:
    return "".join(token.value for token in tokens if token.kind != "comment").strip()


class Stream:
    def __init__(self, tokens: list[Token]) -> None:
        self._stack = tokens[::-1]

    def __iter__(self) -> Iterator[Token]:
        while self._stack:
            yield self._stack.pop()

    def push(self, tokens: list[Token]) -> None:
        self._stack += reversed(tokens)

    def _next_is(self, value: str) -> bool:
        """Whether `value` comes next. Spaces before it are then dropped."""
        for depth, token in enumerate(reversed(self._stack[-6:])):
            if token.value == value:
                del self._stack[len(self._stack) - depth :]
                return True
            if token.kind == "par" or (token.value.strip() and token.kind != "comment"):
                break
        return False

    def argument(self) -> list[Token]:
        """A group without its braces, or else one macro or character."""
        if self._next_is("{"):
            self._stack.pop()
            return self.until("}", "{")
        if not self._stack:
            return []
        token = self._stack.pop()
        value = token.value.lstrip()
        if token.kind == "text" and len(value) > 1:
            token = token.after(len(token.value) - len(value))
            self._stack.append(token.after(1))
            token = token._replace(value=value[0])
        return [token]

    def option(self) -> list[Token] | None:
        if self._next_is("[") and any(token.value == "]" for token in self._stack[-200:]):
            self._stack.pop()
            return self.until("]", "[")
        return None

    def groups(self) -> list[list[Token]]:
        """The groups that follow directly, such as an environment's arguments."""
        found = []
        while self._stack and self._stack[-1].value == "{":
            found.append(self.argument())
        return found

    def skip(self, shape: str) -> None:
        """Pass over arguments: `[` for an optional one and `{` for a required one."""
        for kind in shape:
            if kind == "[":
                self.option()
            else:
                self.argument()

    def take_text(self, pattern: str) -> str:
        found = re.match(pattern, self._stack[-1].value) if self._stack else None
        if not found:
            return ""
        self._stack[-1] = self._stack[-1].after(found.end())
        return found[0]

    def until(self, closing: str, opening: str | None = None) -> list[Token]:
        """The tokens before the `closing` that no `opening` among them is waiting for."""
        tokens, depth = [], 0
        for token in self:
            if token.value == opening:
                depth += 1
            elif token.value == closing:
                if not depth:
                    break
                depth -= 1
            tokens.append(token)
        return tokens
