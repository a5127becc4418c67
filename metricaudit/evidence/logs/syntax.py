"""JSON, JSON Lines and YAML to dicts and lists, in which a number stays text."""

from __future__ import annotations

import json
import re
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source
from metricaudit.manifest.nodes import parse
from metricaudit.manifest.syntax import tidied

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
YAML_SUFFIXES = (".yaml", ".yml")

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1a]*")


def read_tree(source: Source) -> Any:
    if source.suffix in YAML_SUFFIXES:
        return parse(tidied(source.read_text(limits.YAML_BYTES)), source.name).text
    return parse_json(source.read_text(limits.LOG_BYTES), source.name)


def optional_tree(source: Source) -> dict[str, Any]:
    """The settings beside a log. They only add names, so a log is read without them too."""
    try:
        return mapping(read_tree(source))
    except AuditError:
        return {}


def mapping(node: Any) -> dict[str, Any]:
    return node if isinstance(node, dict) else {}


def parse_json(text: str, path: str) -> Any:
    """Values that follow each other, as a script that appends writes them, make a list."""
    values, end = [], 0
    with reading_as("JSON file", path):
        while (start := _BETWEEN_VALUES.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = _DECODER.raw_decode(text, start)
            values.append(value)
    return values[0] if len(values) == 1 else values
