"""Which tokens are known to be set as words, and to be nothing else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metricaudit.core.resources import vocabulary
from metricaudit.documents.latex.tokens import Token, typed

_COMMANDS = vocabulary("latex")
_TEXT_COMMANDS = {f"\\{name}" for name in _COMMANDS["text_commands"]}
_TEXT_ENVIRONMENTS = {*_COMMANDS["text_environments"], *_COMMANDS["lists"]}
_CLOSERS = {"{": "}", "[": "]", "$": "$", "$$": "$$"}
_CLOSERS |= {r"\(": r"\)", r"\[": r"\]", r"\begin": r"\end"}


@dataclass
class _Group:
    closer: str | None
    is_plain: bool
    command: str | None = None  # the one that it is an argument of


def with_plain_marked(tokens: Sequence[Token]) -> Iterator[Token]:
    """A key or a formula may stand in any command or environment that we do not know."""
    groups, taken = [_Group(None, is_plain=True)], -1
    command: str | None = None
    for index, token in enumerate(tokens):
        value, group = token.value, groups[-1]
        is_plain = token.kind == "text" and group.is_plain and not token.is_expanded
        yield token._replace(is_plain=True) if is_plain else token
        if index == taken:
            continue
        if value == "$" != group.closer and typed(tokens[index + 1 : index + 2]) == "$":
            value, taken = "$$", index + 1
        if value == group.closer:
            groups.pop()
            command = group.command if value in ("}", "]") else None
        elif value == "$" and (columns := _in_column_types(groups)):
            columns.is_plain = False
        elif value in _CLOSERS and (value != "[" or command):
            is_text = group.is_plain and _opens_text(tokens, index, command)
            groups.append(_Group(_CLOSERS[value], is_text, command))
            command = value if value == r"\begin" else None
        elif token.kind in ("macro", "url"):
            command = value.rstrip("*")
        elif token.kind == "par" or (value.strip() and token.kind != "comment"):
            command = None


def _opens_text(tokens: Sequence[Token], index: int, command: str | None) -> bool:
    if tokens[index].value == r"\begin":
        return typed(tokens[index + 2 : index + 3]).rstrip("*") in _TEXT_ENVIRONMENTS
    return tokens[index].value == "{" and (command is None or command in _TEXT_COMMANDS)


def _in_column_types(groups: Sequence[_Group]) -> _Group | None:
    """The table that `>{$}c<{$}` gives columns of mathematics."""
    return groups[-3] if len(groups) > 3 and groups[-2].command == r"\begin" else None
