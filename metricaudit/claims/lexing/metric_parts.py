"""Metrics with a precision, a recall and an F-score of their own, such as ROUGE and BERTScore."""

from __future__ import annotations

from collections.abc import Iterable

from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.core.reading import PART, Reading
from metricaudit.metrics.registry import METRICS, metric_of

_INITIALS = {"p": "precision", "r": "recall", "f": "f1"}


def with_parts(tokens: list[Token]) -> list[Token]:
    """`ROUGE-1 recall` names one metric, and `ROUGE-1/2/L` three."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token, sign = tokens[index], at(tokens, index + 1)
        index += 1
        if len(kept) > 1 and has_parts(kept[-2]) and kept[-1].key in ("/", ","):
            kind = f"{kept[-2].value.metric.partition('_')[0]}_{token.text.lower()}"
            if kind in METRICS:
                token = token._replace(kind="metric", value=Reading(kind), tags=frozenset())
        elif has_parts(token):
            is_joined = sign.key in ("(", "-") and at(tokens, index + 2).key != "/"
            part = at(tokens, index + is_joined)
            is_closed = sign.key == "(" and at(tokens, index + 2).key == ")"
            if (sign.key != "(" or is_closed) and (reading := part_of(token, part)):
                index += 1 + is_joined + is_closed
                token = token.through(tokens[index - 1], value=reading)
        kept.append(token)
    return kept


def has_parts(token: Token) -> bool:
    return token.kind == "metric" and metric_of(token.value).has_parts


def part_of(whole: Token, part: Token) -> Reading | None:
    name = part.value.metric if part.kind == "metric" else _INITIALS.get(part.key)
    if name not in _INITIALS.values():
        return None
    reading: Reading = whole.value
    return reading.with_params(**{PART: None if name == "f1" else name})


def crossed(named: Token, labels: Iterable[Token]) -> Token:
    """A table may name the metric on one side, or above, and its part on the other."""
    for label in labels:
        whole, part = (named, label) if has_parts(named) else (label, named)
        if has_parts(whole) and part.kind == "metric" and (reading := part_of(whole, part)):
            return named._replace(value=reading)
    return named
