"""Lists that run in step: `precision and recall were 0.57 and 0.80, respectively`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from metricaudit.claims.lexing.tokens import CARRYING, Token, at
from metricaudit.claims.prose.adjacent_names import QUALIFIERS

_JOINS = ("conjunction", "contrast", "beats", "trails")
_BETWEEN_ITEMS = (*_JOINS, "link", *CARRYING, "mean", "preposition")


class Listed(NamedTuple):
    run: list[int]  # the figures that stand in a row, this one among them
    items: list[int]  # this figure's own item of each list that is as long


def listed_figures(tokens: list[Token]) -> dict[int, Listed]:
    runs = list(_runs(tokens, "figure", ("conjunction", "contrast")))
    lists = {
        kind: list(_runs(tokens, kind, _BETWEEN_ITEMS + tuple(set(QUALIFIERS) - {kind})))
        for kind in (("metric", *QUALIFIERS) if runs else ())
    }
    listed = {}
    for run in runs:
        in_step = [own for kind in lists if (own := _in_step(tokens, run, kind, lists[kind]))]
        for position, index in enumerate(run):
            listed[index] = Listed(run, [own[position] for own in in_step])
    return listed


def _in_step(
    tokens: list[Token], run: list[int], kind: str, lists: list[list[int]]
) -> list[int] | None:
    before = [own for own in lists if len(own) == len(run) and own[-1] < run[0]]
    after = [own for own in lists if len(own) == len(run) and 0 < own[0] - run[-1] < 5]
    if before and not any(t.kind == kind for t in tokens[before[-1][-1] + 1 : run[0]]):
        has_values = any(t.kind == "figure" for t in tokens[before[-1][0] : run[0]])
        if kind != "metric" or not has_values:
            return before[-1]
    is_attached = after and not tokens[run[-1] + 1].is_("separator")
    return after[0] if is_attached and at(tokens, after[0][-1] + 1).kind != "figure" else None


def _runs(tokens: list[Token], kind: str, between: tuple[str, ...]) -> Iterator[list[int]]:
    run: list[int] = []
    is_joined = False
    for index, token in enumerate(tokens):
        if token.kind == kind:
            if run and not is_joined:
                yield from [run] * (len(run) > 1)
                run = []
            run.append(index)
            is_joined = False
        elif token.is_(*between) or (token.key == ")" and kind != "figure"):
            is_joined = is_joined or token.is_(*_JOINS)
        elif run:
            yield from [run] * (len(run) > 1)
            run = []
    yield from [run] * (len(run) > 1)
