"""Check a YAML tree against the JSON Schema, and word the errors for people."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from metricaudit.core.errors import Problem, suggest
from metricaudit.core.phrasing import shortened
from metricaudit.manifest.nodes import KeyPath, Tree

_TYPE_NAMES = {
    "object": "a set of `key: value` pairs",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
}
_EXAMPLES = {
    "version": "version: 1",
    "task": "task: binary",
    "file": "file: results/predictions.csv",
    "reason": "reason: why this finding does not apply",
    "metric": "metric: f1",
}


def schema_text() -> str:
    return Path(__file__).with_name("schema.json").read_text(encoding="utf-8")


@cache
def _validator(kind: str) -> Draft202012Validator:
    schema = json.loads(schema_text())
    if kind == "policy":
        schema = {"$defs": schema["$defs"], "$ref": "#/$defs/policy"}
    return Draft202012Validator(schema)


def schema_problems(tree: Tree, kind: str) -> Iterator[Problem]:
    if not isinstance(tree.typed, dict):
        yield Problem(f"this is not a {kind}", tree.where(), "Start it with the line `version: 1`.")
        return
    for error in _validator(kind).iter_errors(tree.typed):
        yield from _explain(error, tree)


def key_name(keys: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")


def _explain(error: ValidationError, tree: Tree) -> Iterator[Problem]:
    keys = tuple(error.absolute_path)
    schema: Any = error.schema
    expected: Any = error.validator_value
    found: Any = error.instance
    name, place = key_name(keys), tree.where(*keys, "")
    if error.validator == "additionalProperties":
        for key in found:
            if key not in schema["properties"]:
                help = suggest(key, schema["properties"])
                yield Problem(
                    f"unknown key `{key_name((*keys, key))}`", tree.where(*keys, key), help
                )
    elif error.validator == "required":
        for key in expected:
            if key not in found:
                help = f"Add `{_EXAMPLES.get(key, key + ': ...')}`."
                yield Problem(f"`{key_name((*keys, key))}` is missing", place, help)
    elif keys == ("version",):
        help = "This release reads `version: 1`."
        yield Problem(f"unknown `version` {_shown(found)}", place, help)
    elif error.validator == "enum":
        choices = [choice for choice in expected if isinstance(choice, str)]
        help = suggest(str(found), choices)
        if "none" in choices:
            help = "Give a number such as 0.5, with a decimal point and no quotes, or `none`."
        yield Problem(f"`{name}` cannot be {_shown(found)}", place, help)
    elif error.validator == "type":
        wanted = _TYPE_NAMES[expected if isinstance(expected, str) else expected[0]]
        message = f"`{name}` cannot be {_shown(found)}"
        yield Problem(message, place, f"It must be {wanted}.")
    elif error.validator == "pattern":
        help = "Give a reason." if keys[-1] == "reason" else "Give a whole number, or a share: 10%."
        yield Problem(f"`{name}` cannot be {_shown(found)}", place, help)
    else:
        yield Problem(f"`{name}` is out of range", place, f"{error.message}.")


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return _TYPE_NAMES["object" if isinstance(value, dict) else "array"]
    return "empty" if value in (None, "") else f"`{shortened(str(value))}`"
