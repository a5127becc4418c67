"""Read the files that a LaTeX report includes, and expand the author's own macros."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.documents.latex.tokens import Stream, Token, tokenize, typed
from metricaudit.documents.sizes import enforce_on_text
from metricaudit.documents.text import Origin

_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$)\w*")
_DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DEFINERS |= {r"\newrobustcmd", r"\renewrobustcmd"}
# However the author redefines these, they still end a row or start a caption or a section.
_NEVER_EXPANDED = {r"\\", r"\caption", r"\section"}
_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport"}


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
                self._read_newcommand()
            elif name in (r"\def", r"\gdef"):
                self._read_def()
            elif name in (r"\newenvironment", r"\renewenvironment"):
                stream.skip("{[[{{")
            elif name == r"\iffalse":
                self._skip_false_branch()
            elif name in _INPUTS:
                yield from self._input(token)
            elif name and name in self._macros and name not in _NEVER_EXPANDED:
                self._expand(self._macros[name])
            else:
                yield token

    def _read_newcommand(self) -> None:
        name = typed(self._stream.argument())
        count = typed(self._stream.option() or [])
        default = self._stream.option()
        parameters = int(count) if re.fullmatch("[0-9]", count) else 0
        self._macros[name] = _Macro(self._stream.argument(), parameters, default)

    def _read_def(self) -> None:
        name = typed(self._stream.argument())
        parameters = sum(token.kind == "parameter" for token in self._stream.until("{"))
        self._macros[name] = _Macro(self._stream.until("}", "{"), parameters)

    def _skip_false_branch(self) -> None:
        depth = 0
        for token in self._stream:
            if not depth and token.value in (r"\else", r"\fi"):
                return
            if _CONDITIONAL.fullmatch(token.value):
                depth += 1
            elif token.value == r"\fi":
                depth -= 1

    def _expand(self, macro: _Macro) -> None:
        arguments = []
        if macro.default is not None:
            given = self._stream.option()
            arguments.append(macro.default if given is None else given)
        arguments += [self._stream.argument() for _ in range(macro.parameters - len(arguments))]
        by_name = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        # The size is counted before anything is built, since it can double at every step.
        sizes = {name: 1 + sum(len(part.value) for part in by_name[name]) for name in by_name}
        self._count(sum(sizes.get(token.value, len(token.value)) for token in macro.body))
        expanded = [part for token in macro.body for part in by_name.get(token.value, [token])]
        self._stream.push([token._replace(is_expanded=True) for token in expanded])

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
        if problem := self._include(name, token.origin.source):
            yield token._replace(kind="gap", value=f"the input file `{name}` {problem}")

    def _include(self, name: str, including: Source) -> str | None:
        """Puts a file's tokens next in the stream, or says why it cannot."""
        folders = (self._origin.source.parent, including.parent)
        candidates = [folder.child(name + ending) for folder in folders for ending in (".tex", "")]
        try:
            source = next((candidate for candidate in candidates if candidate.is_file()), None)
            if source is None:
                return "is missing"
            content = source.read_text(limits.REPORT_CHARACTERS)
        except AuditError as error:
            return f"was not read: {error.problems[0].message}"
        if source == including or self.included.count(source) > 20:
            return "includes itself"
        self.included.append(source)
        self._count(len(content))
        enforce_on_text(content, source.name)
        tokens = tokenize(Origin(source, content))
        self._stream.push(tokens[:-1] if tokens and tokens[-1].value.isspace() else tokens)
        return None
