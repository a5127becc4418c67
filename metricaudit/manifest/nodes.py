"""YAML to plain data, keeping each value's text and position.

Plain loading would turn `0.80` into 0.8, `no` into False and `010` into 8, and drop duplicate keys.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from typing import Any

import yaml

from metricaudit.core import limits
from metricaudit.core.errors import Problem
from metricaudit.core.location import Location
from metricaudit.core.phrasing import shortened
from metricaudit.manifest.syntax import compose

KeyPath = tuple[str | int, ...]
Pairs = dict[str, tuple[yaml.Node, yaml.Node]]

_INTEGER = re.compile(r"[+-]?(?:0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][+-]?[0-9]{1,2})?")
_NULLS = ("", "~", "null")
_CURLY_QUOTES = ("“”", "‘’", "„“")


@dataclass
class Tree:
    """`typed` is for the schema; `text` has the same shape, with every scalar as it was typed."""

    path: str
    typed: Any = None
    text: Any = None
    places: dict[KeyPath, Location] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def where(self, *keys: str | int) -> Location:
        """The place of a key, or of its nearest ancestor that is in the file."""
        while keys and keys not in self.places:
            keys = keys[:-1]
        return self.places.get(keys, Location(self.path, 1, 1))

    def respell(self, keys: KeyPath, text: str) -> None:
        for data, value in ((self.text, text), (self.typed, typed_value(text))):
            reduce(getitem, keys[:-1], data)[keys[-1]] = value


def parse(text: str, path: str) -> Tree:
    tree = Tree(path)
    if (root := compose(text, path)) is not None:
        tree.typed, tree.text = _Walk(text, tree).convert(root, ())
    return tree


class _Walk:
    """Follows aliases, so it counts what it has seen: a small file can stand for a huge tree."""

    def __init__(self, source: str, tree: Tree) -> None:
        self._source, self._tree = source, tree
        self._values = self._characters = 0

    def convert(self, node: yaml.Node, keys: KeyPath) -> tuple[Any, Any]:
        places = self._tree.places
        self._count(node, len(keys))
        places.setdefault(keys, self._place(node))
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.SequenceNode):
            items = [self.convert(item, (*keys, index)) for index, item in enumerate(node.value)]
            return [typed for typed, _ in items], [text for _, text in items]
        pairs = {}
        for name, (key, value) in self._pairs(node, len(keys)).items():
            places[(*keys, name)] = self._place(key)
            pairs[name] = self.convert(value, (*keys, name))
            if isinstance(value, yaml.ScalarNode):
                places[(*keys, name, "")] = self._place(value)
        # A key with nothing after it is a key left out.
        filled = {name: pair for name, pair in pairs.items() if pair[0] is not None}
        typed = {name: value for name, (value, _) in filled.items()}
        return typed, {name: text for name, (_, text) in filled.items()}

    def _pairs(self, node: yaml.Node, depth: int) -> Pairs:
        pairs: Pairs = {}
        merged: Pairs = {}
        for key, value in node.value:
            self._count(key, depth)
            parents = value.value if isinstance(value, yaml.SequenceNode) else [value]
            if not isinstance(key, yaml.ScalarNode):
                help = "Put quotes around text that starts with a brace or a bracket."
                self._note("a key must be plain text", key, help)
            elif key.value == "<<" and all(isinstance(one, yaml.MappingNode) for one in parents):
                for parent in parents:
                    self._count(parent, depth)
                    merged = self._pairs(parent, depth + 1) | merged
            elif self._has_no_colon(key, value):
                self._rejoin(pairs, key)
            elif (name := _scalar(key)[1] or key.value) in pairs:
                self._note(f"`{shortened(name)}` is given twice", key, "Keep one.")
            else:
                pairs[name] = key, value
        return merged | pairs

    def _has_no_colon(self, key: yaml.Node, value: yaml.Node) -> bool:
        start, end = key.end_mark.index, value.start_mark.index
        return value.value == "" and start <= end and self._source.find(":", start, end + 1) < 0

    def _rejoin(self, pairs: Pairs, piece: yaml.Node) -> None:
        """Inside braces a comma ends a value, so `{value: 0,80}` would be read as 0."""
        key, value = pairs.get("reason", (piece, piece))
        if next(reversed(pairs), None) == "reason" and isinstance(value, yaml.ScalarNode):
            whole = f"{value.value}, {piece.value}"
            pairs["reason"] = (
                key,
                yaml.ScalarNode(value.tag, whole, value.start_mark, piece.end_mark),
            )
            self._count(pairs["reason"][1], 0)
            return
        if ":" in piece.value:
            help = "Put a space after the colon."
        elif piece.value[:1].isdigit():
            help = "Write decimals with a point, and every key with a colon after it."
        else:
            help = (
                "Put quotes around text that holds a comma or braces, and brackets around a list."
            )
        self._note(f"`{shortened(piece.value)}` stands alone inside braces", piece, help)

    def _count(self, node: yaml.Node, depth: int) -> None:
        self._values += 1
        self._characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        path = self._tree.path
        limits.enforce(self._values, limits.YAML_NODES, "values, counting aliases", path)
        limits.enforce(self._characters, limits.YAML_BYTES, "characters, counting aliases", path)
        limits.enforce(depth, limits.NESTING, "levels of nesting", path)

    def _note(self, message: str, node: yaml.Node, help: str) -> None:
        self._tree.problems.append(Problem(message, self._place(node), help))

    def _place(self, node: yaml.Node) -> Location:
        start, end = node.start_mark, node.end_mark
        return Location(
            self._tree.path, start.line + 1, start.column + 1, end.line + 1, end.column + 1
        )


def _scalar(node: yaml.ScalarNode) -> tuple[Any, str | None]:
    text: str = node.value.strip()
    if node.style:
        return node.value, node.value.strip(" \n" if node.style in "|>" else " ")
    if text[:1] + text[-1:] in _CURLY_QUOTES:  # as a word processor types them
        return text[1:-1], text[1:-1]
    if text in _NULLS:
        return None, None
    return typed_value(text), text


def typed_value(text: str) -> bool | int | float | str:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if len(text) < 60 and _DECIMAL.fullmatch(text) else text
