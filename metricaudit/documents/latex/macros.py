"""LaTeX source to a flat list of tokens, with inputs read and the author's macros expanded."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.documents.text import Origin, Text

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
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$)\w*")
_DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport"}


class Token(NamedTuple):
    kind: str
    value: str
    origin: Origin
    offset: int

    @property
    def text(self) -> Text:
        return Text.at(self.value, self.origin, self.offset)


def tokenize(origin: Origin) -> list[Token]:
    return [
        Token(found.lastgroup or "text", found[0], origin, found.start())
        for found in _TOKEN.finditer(origin.content or "")
    ]


def typed(tokens: list[Token]) -> str:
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
            return self.until("}", "{", skip=1)
        if not self._stack:
            return []
        token = self._stack.pop()
        if token.kind == "text" and len(value := token.value.lstrip()) > 1:
            start = token.offset + len(token.value) - len(value)
            self._stack.append(token._replace(value=value[1:], offset=start + 1))
            token = token._replace(value=value[0], offset=start)
        return [token]

    def option(self) -> list[Token] | None:
        if self._next_is("[") and any(token.value == "]" for token in self._stack[-200:]):
            return self.until("]", "[", skip=1)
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
            _ = self.option() if kind == "[" else self.argument()

    def take_text(self, pattern: str) -> str:
        if self._stack and (found := re.match(pattern, (token := self._stack[-1]).value)):
            self._stack[-1] = token._replace(
                value=token.value[found.end() :], offset=token.offset + found.end()
            )
            return found[0]
        return ""

    def until(self, closing: str, opening: str | None = None, skip: int = 0) -> list[Token]:
        del self._stack[len(self._stack) - skip :]
        tokens, depth = [], 0
        for token in self:
            if token.value == closing and not depth:
                break
            depth += (token.value == opening) - (token.value == closing)
            tokens.append(token)
        return tokens


@dataclass(frozen=True)
class _Macro:
    body: list[Token]
    parameters: int = 0
    default: list[Token] | None = None


class Expander:
    def __init__(self, origin: Origin, included: list[Source]) -> None:
        self.included = included
        self._origin = origin
        self._stream = Stream(tokenize(origin))
        self._macros: dict[str, _Macro] = {}
        self._expansions = 0
        self._characters = len(origin.content or "")

    def tokens(self) -> Iterator[Token]:
        stream = self._stream
        for token in stream:
            name = token.value.rstrip("*") if token.kind == "macro" else ""
            if name in _DEFINERS:
                defined, count, default = typed(stream.argument()), stream.option(), stream.option()
                parameters = int(n) if re.fullmatch("[0-9]", n := typed(count or [])) else 0
                self._macros[defined] = _Macro(stream.argument(), parameters, default)
            elif name in (r"\def", r"\gdef"):
                defined, pattern = typed(stream.argument()), stream.until("{")
                count_of = sum(part.kind == "parameter" for part in pattern)
                self._macros[defined] = _Macro(stream.until("}", "{"), count_of)
            elif name in (r"\newenvironment", r"\renewenvironment"):
                stream.skip("{[[{{")
            elif name == r"\iffalse":
                self._skip_false_branch()
            elif name in _INPUTS:
                yield from self._input(token)
            elif name and name in self._macros and name not in (r"\\", r"\caption", r"\section"):
                self._expand(self._macros[name])
            else:
                yield token

    def _skip_false_branch(self) -> None:
        depth = 0
        for token in self._stream:
            if not depth and token.value in (r"\else", r"\fi"):
                return
            depth += bool(_CONDITIONAL.fullmatch(token.value)) - (token.value == r"\fi")

    def _expand(self, macro: _Macro) -> None:
        arguments = []
        if macro.default is not None:
            given = self._stream.option()
            arguments.append(macro.default if given is None else given)
        arguments += [self._stream.argument() for _ in range(macro.parameters - len(arguments))]
        by_name = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        sizes = {name: sum(len(part.value) for part in own) for name, own in by_name.items()}
        self._count(len(macro.body) + sum(sizes.get(t.value, len(t.value) - 1) for t in macro.body))
        self._stream.push([part for own in macro.body for part in by_name.get(own.value, [own])])

    def _count(self, characters: int) -> None:
        self._expansions += 1
        self._characters += characters
        path = self._origin.path
        limits.enforce(self._expansions, limits.LATEX_EXPANSIONS, "macro expansions", path)
        limits.enforce(self._characters, limits.REPORT_CHARACTERS, "characters", path)

    def _input(self, token: Token) -> Iterator[Token]:
        name = self._stream.take_text(r" {1,9}[\w./-]+").strip() or typed(self._stream.argument())
        if "import" in token.value:
            name = f"{name}/{typed(self._stream.argument())}"
        folders = (self._origin.source.parent, token.origin.source.parent)
        candidates = [folder.child(name + ending) for folder in folders for ending in (".tex", "")]
        try:
            source = next((candidate for candidate in candidates if candidate.is_file()), None)
            content = source.read_text(limits.REPORT_CHARACTERS) if source else None
            why = "is missing"
        except AuditError as error:
            source, content, why = None, None, f"was not read: {error.problems[0].message}"
        if source is None or content is None:
            yield token._replace(kind="gap", value=f"the input file `{name}` {why}")
        elif source == token.origin.source or self.included.count(source) > 20:
            yield token._replace(kind="gap", value=f"the input file `{name}` includes itself")
        else:
            self.included.append(source)
            tokens = tokenize(Origin(source, content))
            self._count(len(content))
            self._stream.push(tokens[:-1] if tokens and tokens[-1].value.isspace() else tokens)
