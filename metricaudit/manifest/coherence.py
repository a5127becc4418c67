"""Mistakes that a schema cannot see. They are reported together with the schema's own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from metricaudit.core.errors import Problem, suggest
from metricaudit.core.phrasing import shortened
from metricaudit.core.printed import Printed
from metricaudit.core.reading import MEAN_SCORE
from metricaudit.core.resources import rule_names
from metricaudit.manifest.model import SCORES
from metricaudit.manifest.nodes import KeyPath, Tree
from metricaudit.manifest.schema import metric_keys
from metricaudit.manifest.score_names import score_reading
from metricaudit.manifest.syntax import WINDOWS_PATH_HELP

Data = dict[str, Any]

# What `"results\test.csv"` and its like turn into inside double quotes.
_ESCAPED = re.compile(r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")


def coherence_problems(tree: Tree) -> Iterator[Problem]:
    if isinstance(tree.text, dict):
        for check in (_rules, _evaluations, _readings, _primaries, _paths):
            yield from check(tree)


def scopes(top: Data) -> list[tuple[KeyPath, Data]]:
    """The top level, and each evaluation."""
    return [((), top), *_items(top, "evaluations")]


def score_names(scope: Data) -> list[str]:
    """The keys of `columns.scores`, at this level and in its entries."""
    names: list[str] = []
    for holder in (scope, *(entry for _, entry in _items(scope, "predictions"))):
        columns = holder.get("columns")
        given = columns.get(SCORES) if isinstance(columns, dict) else None
        names += map(str, given if isinstance(given, dict | list) else filter(None, [given]))
    return names


def _primaries(tree: Tree) -> Iterator[Problem]:
    """Where per-example scores are declared, the schema lets any name through."""
    for keys, scope in scopes(tree.text):
        primary = scope.get("primary")
        name = primary.get("metric") if isinstance(primary, dict) else primary
        related = [tree.text, scope] if keys else [other for _, other in scopes(tree.text)]
        names = [name for other in related for name in score_names(other)]
        if not (names and isinstance(name, str)) or name.lower() in map(str.lower, names):
            continue
        if name not in metric_keys() and score_reading(name).metric == MEAN_SCORE:
            message = f"`primary` is `{shortened(name)}`, which is not under `columns.scores`"
            yield Problem(message, tree.where(*keys, "primary", ""), suggest(name, names))


def _rules(tree: Tree) -> Iterator[Problem]:
    rules, known = tree.text.get("rules"), rule_names()
    named = [(waiver.get("rule"), keys) for keys, waiver in _items(tree.text, "waivers")]
    named += [(name, ("rules", name)) for name in (rules if isinstance(rules, dict) else ())]
    for name, keys in named:
        if isinstance(name, str) and name not in known:
            message = f"unknown rule `{shortened(name)}`"
            yield Problem(message, tree.where(*keys), suggest(name, known))


def _evaluations(tree: Tree) -> Iterator[Problem]:
    top = tree.text
    evaluations = list(_items(top, "evaluations"))
    if "evaluations" in top and "task" not in top:
        for keys, evaluation in evaluations or [((), {})]:
            keys_given = {*top, *evaluation}
            if "task" not in evaluation and (
                "predictions" in keys_given or "logs" not in keys_given
            ):
                yield Problem("`task` is missing", tree.where(*keys), "Add `task: binary`.")
    seen = set()
    for keys, evaluation in evaluations:
        if isinstance(name := evaluation.get("name"), str):
            if name in seen:
                message = f"two evaluations are named `{shortened(name)}`"
                yield Problem(message, tree.where(*keys), "Rename one.")
            seen.add(name)


def _readings(tree: Tree) -> Iterator[Problem]:
    names = dict.fromkeys(str(scope.get("name")) for _, scope in scopes(tree.text)[1:])
    for prefix, scope in scopes(tree.text):
        lists = (_items(scope, key, prefix) for key in ("claims", "pins", "logs"))
        for keys, reading in chain(*lists):
            value, evaluation = reading.get("value"), reading.get("evaluation")
            if isinstance(value, str) and Printed.parse(value) is None:
                message, help = f"`value` cannot be `{shortened(value)}`", "Write 0.80 or 80%."
                yield Problem(message, tree.where(*keys, "value", ""), help)
            if isinstance(evaluation, str) and evaluation not in names:
                message = f"unknown evaluation `{shortened(evaluation)}`"
                place = tree.where(*keys, "evaluation", "")
                yield Problem(message, place, suggest(evaluation, names))


def _paths(tree: Tree) -> Iterator[Problem]:
    for keys, holder in _holders_of_paths(tree.text):
        for key in ("file", "truth_file", "reports", "logs", "extends"):
            given = holder.get(key)
            for index, path in enumerate(given if isinstance(given, list) else [given]):
                place = tree.where(*keys, key, index if isinstance(given, list) else "")
                if path == "":
                    yield Problem(f"`{key}` is empty", place, "Give a path.")
                elif isinstance(path, str) and _ESCAPED.search(path):
                    message = "inside double quotes, this path's backslash is an escape"
                    yield Problem(message, place, WINDOWS_PATH_HELP)


def _holders_of_paths(top: Data) -> Iterator[tuple[KeyPath, Data]]:
    for prefix, scope in scopes(top):
        yield prefix, scope
        yield from _items(scope, "predictions", prefix)
        yield from _items(scope, "logs", prefix)
        split = scope.get("split")
        if isinstance(split, dict) and isinstance(split.get("train"), dict):
            yield (*prefix, "split", "train"), split["train"]


def _items(data: Data, key: str, prefix: KeyPath = ()) -> Iterator[tuple[KeyPath, Data]]:
    items = data.get(key)
    for index, item in enumerate(items if isinstance(items, list) else ()):
        if isinstance(item, dict):
            yield (*prefix, key, index), item
