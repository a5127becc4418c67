"""Mistakes that a schema cannot see. They are reported together with the schema's own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from metricaudit.core.errors import Problem, suggest
from metricaudit.core.printed import Printed
from metricaudit.core.resources import rule_names
from metricaudit.manifest.nodes import KeyPath, Tree


def coherence_problems(tree: Tree) -> Iterator[Problem]:
    top = tree.text
    if not isinstance(top, dict):
        return
    rules = top.get("rules")
    named: list[tuple[Any, KeyPath]] = [(w.get("rule"), at) for at, w in _items(top, "waivers")]
    named += [(name, ("rules", name)) for name in (rules if isinstance(rules, dict) else ())]
    for name, keys in named:
        if isinstance(name, str) and name not in rule_names():
            yield Problem(f"unknown rule `{name}`", tree.where(*keys), suggest(name, rule_names()))

    evaluations = list(_items(top, "evaluations"))
    names = [str(own.get("name")) for _, own in evaluations]
    if "evaluations" in top and "task" not in top:
        for keys, own in evaluations or [((), {})]:
            if "task" not in own:
                yield Problem("`task` is missing", tree.where(*keys), "Add `task: binary`.")
    for index, (keys, _) in enumerate(evaluations):
        if names[index] in names[:index]:
            yield Problem(f"two evaluations are named `{names[index]}`", tree.where(*keys))

    for prefix, scope in [((), top), *evaluations]:
        for keys, claim in _items(scope, "claims", prefix):
            value, evaluation = claim.get("value"), claim.get("evaluation")
            if isinstance(value, str) and Printed.parse(value) is None:
                help = "Give a number such as 0.80 or 80%."
                yield Problem(f"`value` cannot be `{value}`", tree.where(*keys, "value", ""), help)
            if isinstance(evaluation, str) and evaluation not in names:
                place = tree.where(*keys, "evaluation", "")
                yield Problem(
                    f"unknown evaluation `{evaluation}`", place, suggest(evaluation, names)
                )


def _items(
    data: dict[str, Any], key: str, prefix: KeyPath = ()
) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    items = data.get(key)
    for index, item in enumerate(items if isinstance(items, list) else ()):
        if isinstance(item, dict):
            yield (*prefix, key, index), item
