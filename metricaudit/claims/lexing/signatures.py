"""sacreBLEU prints how it scored between a metric's name and its value."""

from __future__ import annotations

import re

from metricaudit.claims.lexing.tokens import Token
from metricaudit.core.resources import vocabulary

DEFAULT_SCORING = "default_scoring"


def without_signatures(tokens: list[Token]) -> list[Token]:
    """Each becomes part of the name before it, which is tagged if the settings are the defaults."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind != "signature":
            kept.append(token)
        elif kept and kept[-1].kind == "metric" and _has_defaults(token.text):
            kept[-1] = kept[-1]._replace(tags=kept[-1].tags | {DEFAULT_SCORING})
    return kept


def _has_defaults(signature: str) -> bool:
    settings = dict(re.findall(r"[|+](\w+)[:.]([^|+]+)", signature))
    defaults = vocabulary("scoring")["signature"]
    is_sentence_bleu = "tok" in settings and settings.get("eff") == "yes"
    return not is_sentence_bleu and all(
        settings.get(key, usual) == usual for key, usual in defaults.items()
    )
