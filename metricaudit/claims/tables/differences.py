"""The cells of a table that give the difference between two others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import BASELINE
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.doubts import SURE, gravest
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.tokens import Token, at, has_key
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Cell, tokens_of
from metricaudit.core.reading import Reading


def cell_difference(
    cell: Cell,
    figure: Figure,
    headers: list[Cell],
    named: Cell | None,
    earlier: list[Claim],
    around: Surroundings,
) -> Iterator[Claim]:
    """`named` is the label that names a metric. It may be between any of the `earlier` results."""
    results = [claim for claim in earlier if claim.kind == "metric"]
    if named:
        results = [
            claim for claim in results if claim.reading.metric == named.metrics[0].value.metric
        ]
    if not results:
        return
    header = tokens_of(headers)
    rivals = _rivals(header, results)
    owners = [claim for claim in results if claim.reading.model not in rivals] or results
    first, *others = dict.fromkeys(reading for claim in owners for reading in claim.readings)
    is_paired = len(rivals) == 1 and rivals[0]
    # Two results of one model in a row are a before and an after.
    is_one_model = len({claim.reading for claim in results}) < len(results)
    unpaired = doubts.UNPAIRED if is_one_model else doubts.NO_PAIR
    mildest = min((owner.doubt for owner in owners), key=lambda doubt: doubt.grade)
    claim = replace(
        claim_of("difference", cell.sentence.text, figure.number, Reading(), [], around),
        reading=first,
        alternatives=tuple(others),
        against=next(iter(rivals), None),
        doubt=gravest(mildest, SURE if is_paired else unpaired),
        cues=owners[0].cues & {"mean"},
        group=owners[0].group,
        context=owners[0].context,
    )
    if owners[0].number.value > 1 and not figure.printed.percent:
        claim = replace(claim, cues=claim.cues | {"beside_percentages"})
    yield from with_belongings(claim, figure, has_key(header, "%"))


def _rivals(header: list[Token], results: list[Claim]) -> list[str | None]:
    """Those that the header names. Else, of two models, the baseline or the first."""
    rivals = named_in(header, is_label=True).parts.get("model", [])
    models = list(dict.fromkeys(claim.reading.model for claim in results))
    if not rivals and len(models) == len(results) == 2:
        return [BASELINE if BASELINE in models else models[0]]
    return rivals


def names_difference(cell: Cell) -> bool:
    return cell.sentence.has("change") or at(cell.tokens, 0).key in ("vs", "versus")


def is_signed(figure: Figure) -> bool:
    return figure.printed.text[0] in "+-−"
