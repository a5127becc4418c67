"""Lists that run in step: `precision and recall were 0.57 and 0.80, respectively`."""

from __future__ import annotations

from typing import NamedTuple

from metricaudit.claims.lexing.tokens import CARRYING, Token, at, has
from metricaudit.claims.pairing.adjacent_names import QUALIFIERS

_JOINS = ("conjunction", "contrast", "beats", "trails")
_BETWEEN_ITEMS = (*_JOINS, "link", *CARRYING, "mean", "preposition")


class Listed(NamedTuple):
    run: list[int]  # the figures that stand in a row, this one among them
    items: list[int]  # this figure's own item of each list that is as long


def listed_figures(tokens: list[Token]) -> dict[int, Listed]:
    runs = _runs(tokens, "figure", ("conjunction", "contrast"))
    lists = {
        kind: _runs(tokens, kind, _BETWEEN_ITEMS + QUALIFIERS)
        for kind in (("metric", *QUALIFIERS) if runs else ())
    }
    listed = {}
    for run in runs:
        in_step = list(filter(None, (_in_step(tokens, run, kind, lists[kind]) for kind in lists)))
        for position, index in enumerate(run):
            listed[index] = Listed(run, [items[position] for items in in_step])
    return listed


def _in_step(
    tokens: list[Token], run: list[int], kind: str, lists: list[list[int]]
) -> list[int] | None:
    before = [items for items in lists if len(items) == len(run) and items[-1] < run[0]]
    after = [items for items in lists if len(items) == len(run) and 0 < items[0] - run[-1] < 5]
    if before and not any(token.kind == kind for token in tokens[before[-1][-1] + 1 : run[0]]):
        has_values = has(tokens[before[-1][0] : run[0]], "figure")
        if kind != "metric" or not has_values:
            return before[-1]
    is_attached = after and not tokens[run[-1] + 1].is_("separator")
    return after[0] if is_attached and at(tokens, after[0][-1] + 1).kind != "figure" else None


def _runs(tokens: list[Token], kind: str, between: tuple[str, ...]) -> list[list[int]]:
    """Each list of two or more tokens of a kind, with only `between` and a join between them."""
    runs: list[list[int]] = [[]]
    is_joined = False
    for index, token in enumerate(tokens):
        if token.kind == kind:
            if not is_joined:
                runs.append([])
            runs[-1].append(index)
            is_joined = False
        elif token.is_(*between) or (token.key == ")" and kind != "figure"):
            is_joined = is_joined or token.is_(*_JOINS)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if len(run) > 1]
