"""The cells of a table that count examples or errors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.doubts import gravest
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.prose.counts import names_examples
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Cell
from metricaudit.core.reading import Reading

_SIZES = ("n", "count", "size", "testsamples", "testimages")


def counts_examples(
    cell: Cell, headers: list[Cell], beside: list[Cell], is_per_class: bool
) -> bool:
    labels = [*headers[:1], *beside[:1]]
    if not cell.is_whole or any(own.metrics for own in labels[: 1 if is_per_class else 2]):
        return False
    if any(label.sentence.has("model") for label in beside[:1]):
        # A model's `test size` may be that of its input, but its `test cases` are examples.
        return any(
            names_examples(token) for header in headers[:1] for token in header.tokens
        ) and any(header.sentence.has("split") for header in headers)
    # Under `features`, or beside `columns`, a whole number counts something else.
    if any(token.is_unknown for own in labels[: 1 if is_per_class else 2] for token in own.tokens):
        return False
    is_counted = any(t.is_("example") or t.key in _SIZES for own in labels for t in own.tokens)
    has_class = is_per_class or any(own.sentence.has("label") for own in labels)
    has_split = any(own.sentence.has("split") for own in labels)
    return is_counted + has_class + has_split > 1


def cell_count(
    cell: Cell, figure: Figure, named: str | None, scopes: list[Scope], around: Surroundings
) -> Iterator[Claim]:
    """`named` is the count that a label names, such as `support` or `tp`."""
    number = figure.number
    if number.value.value != int(number.value.value) or number.value.percent:
        return
    claim = claim_of(
        "count", cell.sentence.text, number, Reading(named or "support"), scopes, around
    )
    metric = named or "support"
    if metric == "support" and claim.reading.label is None:
        metric = "examples"
    is_placed = named or claim.reading.split
    first, *others = (reading.but(metric=metric, variant=None) for reading in claim.readings)
    doubt = claim.doubt if is_placed else gravest(claim.doubt, doubts.UNPLACED_COUNT)
    yield replace(claim, reading=first, alternatives=tuple(others), doubt=doubt)
