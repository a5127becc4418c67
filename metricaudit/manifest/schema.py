"""Check a YAML tree against the JSON Schema, and word the errors for people."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from metricaudit.core.errors import Problem, suggest
from metricaudit.core.phrasing import listed, shortened
from metricaudit.core.resources import metric_key
from metricaudit.manifest.nodes import KeyPath, Tree, typed_value

_TYPE_NAMES = {
    "object": "a set of `key: value` pairs",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
}
_MOST_ERRORS = 1000
_BOUNDS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "above"}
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


def metric_keys() -> list[str]:
    schema: Any = _validator("manifest").schema
    return list(schema["$defs"]["primary_metric"]["enum"])


def schema_problems(tree: Tree, kind: str) -> Iterator[Problem]:
    if not isinstance(tree.typed, dict):
        yield Problem(f"this is not a {kind}", tree.where(), "Start it with the line `version: 1`.")
        return
    version = tree.typed.get("version")
    if type(version) is int and version > 1:  # its other keys may well be right
        place, help = tree.where("version", ""), "Upgrade metricaudit, or write `version: 1`."
        yield Problem(f"this release cannot read version {version}", place, help)
        return
    errors = _errors(tree, kind)
    if sum(_forgive(error, tree) for error in errors):
        errors = _errors(tree, kind)
    for error in errors:
        yield from _explain(error, tree)


def _errors(tree: Tree, kind: str) -> list[ValidationError]:
    return list(islice(_validator(kind).iter_errors(tree.typed), _MOST_ERRORS))


def _forgive(error: ValidationError, tree: Tree) -> bool:
    """Mend a value that can mean only one thing: `ROC-AUC`, `Binary`, or a number in quotes."""
    if not isinstance(error.instance, str) or "propertyNames" in error.schema_path:
        return False
    expected: Any = error.validator_value
    text = error.instance.strip()
    word = re.sub("[ -]", "_", text.lower())
    if error.validator == "enum" and word in expected:
        text = word
    elif isinstance(typed_value(text), str):
        return False
    tree.respell(tuple(error.absolute_path), text)
    return True


def key_name(keys: KeyPath) -> str:
    return "".join(
        f"[{key}]" if isinstance(key, int) else f".{shortened(key)}" for key in keys
    ).lstrip(".")


def _explain(error: ValidationError, tree: Tree) -> Iterator[Problem]:
    keys = tuple(error.absolute_path)
    schema: Any = error.schema
    found: Any = error.instance
    place = tree.where(*keys, "")
    if error.validator == "additionalProperties":
        for key in found:
            if key not in schema["properties"]:
                message = f"unknown key `{key_name((*keys, key))}`"
                yield Problem(message, tree.where(*keys, key), _key_help(key, schema["properties"]))
    elif error.validator == "required":
        for key in schema["required"]:
            if key not in found:
                help = f"Add `{_EXAMPLES.get(key, key + ': ...')}`."
                yield Problem(f"`{key_name((*keys, key))}` is missing", place, help)
    elif keys == ("version",):
        help = "This release reads `version: 1`."
        yield Problem(f"unknown `version` {_shown(found)}", place, help)
    else:
        yield Problem(f"`{key_name(keys)}` cannot be {_shown(found)}", place, _value_help(error))


def _value_help(error: ValidationError) -> str:
    keys = tuple(error.absolute_path)
    expected: Any = error.validator_value
    if error.validator == "enum":
        if "none" in expected:
            return "Give a number such as 0.5, with a decimal point, or `none`."
        return _nearest(str(error.instance), [name for name in expected if isinstance(name, str)])
    if error.validator == "type":
        wanted = expected if isinstance(expected, str) else expected[0]
        if "predictions" in keys[-2:] and wanted != "string":
            return "It must be a list, each entry like `- file: results/test.csv`."
        return f"It must be {_TYPE_NAMES[wanted]}."
    if error.validator == "pattern":
        return "Give a reason." if keys[-1] == "reason" else "Give a whole number, or a share: 10%."
    return f"It must be {_BOUNDS[str(error.validator)]} {expected}."


def _key_help(key: str, allowed: Collection[str]) -> str:
    """The key that was meant, or the place of one that stands at the wrong level."""
    if key + "s" in allowed or key.removesuffix("s") in allowed:
        return suggest(key, allowed)
    schema: Any = _validator("manifest").schema
    top = schema["properties"]
    homes = {
        "at the top level of a manifest": top,
        "in an entry under `predictions`": top["predictions"]["items"]["properties"],
        "under `columns`": schema["$defs"]["columns"]["properties"],
        "in a policy file": schema["$defs"]["policy"]["properties"],
    }
    home = next((home for home, keys in homes.items() if key in keys), None)
    return f"`{key}` belongs {home}." if home else suggest(key, allowed)


def _nearest(word: str, choices: list[str]) -> str:
    """`auc` is two metrics, and `macro-F1` holds one; neither is a slip of the pen."""
    if (key := metric_key(word)) in choices:
        return f"Did you mean `{key}`?"
    words = set(re.split(r"[\W_]+", word.lower()[:100]))
    related = [name for name in choices if name in words or words <= set(name.split("_"))]
    if related and word.lower() not in choices:
        return f"Did you mean {listed((f'`{name}`' for name in related), 'or')}?"
    return suggest(word, choices)


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return _TYPE_NAMES["object" if isinstance(value, dict) else "array"]
    return "empty" if value in (None, "") else f"`{shortened(str(value))}`"
