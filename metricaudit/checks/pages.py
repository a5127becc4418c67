"""The rule pages in `rules/`, which are the only copy of each rule's defaults and wording."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.resources import RULES, parse_yaml, rule_names

FAMILIES = {
    "checklist": "The checklist",
    "numbers": "Numbers",
    "choice": "Choice of metric",
    "comparisons": "Comparisons",
    "benchmarks": "Benchmarks of language models",
    "leakage": "Leakage and history",
    "presentation": "Presentation",
}


@dataclass(frozen=True)
class Page:
    name: str
    body: str
    family: str
    severity: str
    summary: str
    question: str
    options: Mapping[str, Any] = field(default_factory=dict)
    is_optional: bool = False  # it is off until a manifest, a policy or --select turns it on

    def section(self, heading: str) -> str:
        return " ".join(self.body.split(f"## {heading}\n")[1].split("\n## ")[0].split())


@cache
def page(name: str) -> Page:
    if name not in _names():
        raise AuditError(f"unknown rule `{name}`", help=suggest(name, _names()))
    _, front, body = (RULES / f"{name}.md").read_text(encoding="utf-8").split("---\n", 2)
    return Page(name, body.strip(), **parse_yaml(front))


_names = cache(rule_names)
