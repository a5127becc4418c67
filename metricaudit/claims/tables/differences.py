"""The cells of a table that give the difference between two others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import BASELINE
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.claims.tables.grid import Cell
from metricaudit.core.reading import Reading

_UNNAMED_RIVAL = Doubt(Grade.OPEN, "the table does not say which two results it is between")


def cell_difference(
    cell: Cell, headers: list[Cell], named: Cell | None, earlier: list[Claim], around: Surroundings
) -> Iterator[Claim]:
    """`named` is the label that names a metric, and `earlier` are the row's claims so far."""
    results = [claim for claim in earlier if claim.kind == "metric"]
    if named:
        results = [own for own in results if own.reading.metric == named.metrics[0].value.metric]
    if not results:
        return
    header = [token for own in headers for token in own.tokens]
    rivals = named_in(header, is_label=True).parts.get("model", [])
    models = list(dict.fromkeys(claim.reading.model for claim in results))
    if not rivals and len(models) == len(results) == 2:
        rivals = [BASELINE if BASELINE in models else models[0]]
    owners = [claim for claim in results if claim.reading.model not in rivals] or results
    first, *others = dict.fromkeys(reading for claim in owners for reading in claim.readings)
    figure = cell.figures[0]
    is_paired = len(rivals) == 1 and rivals[0]
    claim = replace(
        claim_of("difference", cell.sentence.text, figure.number, Reading(), [], around),
        reading=first,
        alternatives=tuple(others),
        against=next(iter(rivals), None),
        doubt=gravest(min(own.doubt for own in owners), Doubt() if is_paired else _UNNAMED_RIVAL),
        group=owners[0].group,
        context=owners[0].context,
    )
    yield from with_belongings(claim, figure, any(token.key == "%" for token in header))
