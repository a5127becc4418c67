"""The rule pages and the vocabulary, which live in `rules/` and ship inside the wheel."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parent.parent
RULES = _PACKAGE / "_rules" if (_PACKAGE / "_rules").is_dir() else _PACKAGE.parent / "rules"


def parse_yaml(text: str) -> Any:
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def vocabulary(name: str) -> Any:
    """A file of word lists. Every entry stays text, `on` and `no` included."""
    text = (RULES / "vocabulary" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def metric_key(name: str) -> str | None:
    """The metric that goes by this name. By spelling, `sensitivity` is nearest `specificity`."""
    metrics = vocabulary("metrics").items()
    return next((key for key, words in metrics if name.lower() in words.get("names", ())), None)


def rule_names() -> list[str]:
    return sorted(page.stem for page in RULES.glob("*.md"))
