"""YAML to plain data, keeping each value's text and position.

Plain loading would turn `0.80` into 0.8, `no` into False and `010` into 8, and drop duplicate keys.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, Problem
from metricaudit.core.location import Location

KeyPath = tuple[str | int, ...]

_INTEGER = re.compile(r"[+-]?(?:0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][+-]?[0-9]{1,2})?")
_NULLS = ("", "~", "null")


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


def parse(text: str, path: str) -> Tree:
    tree = Tree(path)
    try:
        _refuse_deep_nesting(text, path)
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise _syntax_error(error, path) from error
    if root is not None:
        tree.typed, tree.text = _convert(root, (), tree)
    return tree


def _refuse_deep_nesting(text: str, path: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        limits.enforce(depth, limits.NESTING, "levels of nesting", path)


def _convert(node: yaml.Node, keys: KeyPath, tree: Tree) -> tuple[Any, Any]:
    tree.places.setdefault(keys, _place(node, tree.path))
    limits.enforce(len(tree.places), limits.YAML_NODES, "values, counting aliases", tree.path)
    limits.enforce(len(keys), limits.NESTING, "levels of nesting", tree.path)
    if isinstance(node, yaml.ScalarNode):
        typed = _scalar(node)
        return typed, None if typed is None else node.value.strip()
    if isinstance(node, yaml.SequenceNode):
        items = [_convert(item, (*keys, index), tree) for index, item in enumerate(node.value)]
        return [typed for typed, _ in items], [text for _, text in items]
    pairs = {}
    for name, (key, value) in _entries(node, tree, len(keys)).items():
        tree.places[(*keys, name)] = _place(key, tree.path)
        pairs[name] = _convert(value, (*keys, name), tree)
        if isinstance(value, yaml.ScalarNode):
            tree.places[(*keys, name, "")] = _place(value, tree.path)
    # A key with nothing after it is a key left out.
    filled = {name: pair for name, pair in pairs.items() if pair[0] is not None}
    return {k: pair[0] for k, pair in filled.items()}, {k: pair[1] for k, pair in filled.items()}


def _entries(node: yaml.Node, tree: Tree, depth: int) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    limits.enforce(depth, limits.NESTING, "levels of nesting", tree.path)
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        place = _place(key, tree.path)
        if not isinstance(key, yaml.ScalarNode):
            help = "Put quotes around text that starts with a brace or a bracket."
            tree.problems.append(Problem("a key must be plain text", place, help))
        elif key.value == "<<" and isinstance(value, yaml.MappingNode) and not merged:
            merged = _entries(value, tree, depth + 1)
        elif key.value in own:
            tree.problems.append(Problem(f"`{key.value}` is given twice", place, "Keep one."))
        else:
            own[key.value] = key, value
    return merged | own


def _scalar(node: yaml.ScalarNode) -> Any:
    text: str = node.value
    if node.style:
        return text
    if text in _NULLS:
        return None
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if len(text) < 60 and _DECIMAL.fullmatch(text) else text


def _place(node: yaml.Node, path: str) -> Location:
    start, end = node.start_mark, node.end_mark
    return Location(path, start.line + 1, start.column + 1, end.line + 1, end.column + 1)


def _syntax_error(error: yaml.YAMLError, path: str) -> AuditError:
    mark = getattr(error, "problem_mark", None)
    problem = getattr(error, "problem", None) or str(error).split("\n")[0]
    if "'\\t'" in problem:
        help = "Indent with spaces, not tabs."
    elif "escape" in problem:
        help = "Write a Windows path in single quotes, or with forward slashes."
    else:
        help = "Check the indentation, and put quotes around text that holds `: `, `{` or `#`."
    place = Location(path, mark.line + 1, mark.column + 1) if mark else Location(path)
    return AuditError(f"not valid YAML: {problem}", place, help)
