"""JSON, JSON Lines and YAML to dicts and lists, in which a number stays text."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source
from metricaudit.manifest.nodes import parse
from metricaudit.manifest.syntax import tidied

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
YAML_SUFFIXES = (".yaml", ".yml")

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_VALUE_START = re.compile(r"[^\s\ufeff\x1a]")


def read_tree(source: Source) -> Any:
    if source.suffix in YAML_SUFFIXES:
        return parse(tidied(source.read_text(limits.YAML_BYTES)), source.name).text
    return parse_json(source.read_text(limits.LOG_BYTES), source.name)


def read_settings(source: Source) -> dict[str, Any]:
    """A store has such a file for each run, so YAML is read by the fast parser.

    Its aliases are not expanded, so the result is for looking up, and not for walking.
    """
    if source.suffix not in YAML_SUFFIXES:
        return mapping(read_tree(source))
    text, depth = source.read_text(limits.YAML_BYTES), 0
    with reading_as("YAML file", source.name):
        for event in yaml.parse(text, _LOADER):  # loading recurses, without a guard
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            limits.enforce(depth, limits.NESTING, "levels of nesting", source.name)
        return mapping(yaml.load(text, _LOADER))


def optional_settings(source: Source) -> dict[str, Any]:
    """The settings beside a log only add names, so a log is read without them too."""
    try:
        return read_settings(source) if source.is_file() else {}
    except AuditError:
        return {}


def text_in(settings: Mapping[str, Any], field: str) -> str:
    value = settings.get(field)
    return value if isinstance(value, str) and value != "null" else ""


def mapping(node: Any) -> dict[str, Any]:
    return node if isinstance(node, dict) else {}


def parse_json(text: str, path: str) -> Any:
    """Values that follow each other, as a script that appends writes them, make a list."""
    values, end = [], 0
    with reading_as("JSON file", path):
        while following := _VALUE_START.search(text, end):
            value, end = _DECODER.raw_decode(text, following.start())
            values.append(value)
    return values[0] if len(values) == 1 else values
