"""The cells of a table that count examples or errors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.doubts import gravest
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.tokens import has
from metricaudit.claims.prose.counts import names_examples
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Cell, tokens_of
from metricaudit.core.reading import Reading


def counts_examples(
    cell: Cell, headers: list[Cell], beside: list[Cell], is_per_class: bool
) -> bool:
    labels = [*headers[:1], *beside[:1]]
    naming = tokens_of(labels[:1] if is_per_class else labels)
    if not cell.is_whole or has(naming, "metric"):
        return False
    if has(tokens_of(beside[:1]), "model"):
        # A model's `test size` may be that of its input, but its `test cases` are examples.
        return any(map(names_examples, tokens_of(headers[:1]))) and has(tokens_of(headers), "split")
    # Under `features`, or beside `columns`, a whole number counts something else.
    if any(token.is_unknown for token in naming):
        return False
    words = tokens_of(labels)
    signs = (
        has(words, "example", "size_header"),
        is_per_class or has(words, "label"),
        has(words, "split"),
    )
    return sum(signs) > 1


def cell_counts(
    cell: Cell, labels: list[Cell], named: str | None, scopes: list[Scope], around: Surroundings
) -> Iterator[Claim]:
    """`named` is the count that a label names, such as `support` or `tp`."""
    for figure, name in _counted(cell, labels, named):
        number, metric = figure.number, name or "support"
        # `95K` is rounded.
        if number.value.value != int(number.value.value) or number.value.percent or figure.unit:
            continue
        claim = claim_of("count", cell.sentence.text, number, Reading(metric), scopes, around)
        if metric == "support" and claim.reading.label is None:
            metric = "examples"
        is_placed = name or claim.reading.split
        first, *others = (reading.but(metric=metric, variant=None) for reading in claim.readings)
        doubt = claim.doubt if is_placed else gravest(claim.doubt, doubts.UNPLACED_COUNT)
        yield replace(claim, reading=first, alternatives=tuple(others), doubt=doubt)


def _counted(cell: Cell, labels: list[Cell], first: str | None) -> list[tuple[Figure, str | None]]:
    """Under `TP/FP/FN/TN`, each figure of a cell is another count."""
    label = next((label for label in labels if label.sentence.has("count")), cell)
    names = list(dict.fromkeys(token.value for token in label.sentence.of_kind("count")))
    if len(names) == len(cell.figures):
        pairs = list(zip(cell.figures, names, strict=True))
    else:
        pairs = [] if names[1:] else [(cell.figures[0], first)]
    return [] if "$" in cell.sentence.text.value else pairs
