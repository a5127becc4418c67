"""A size as a claim that carries the counts which should add up to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text

_NEAR = 0.2  # counts further than this share from a size are of something else


def is_near(size: int, parts: Sequence[int]) -> bool:
    return 0 < abs(sum(parts) - size) <= _NEAR * size


def total_claim(text: Text, figure: Figure, parts: Sequence[int], around: Surroundings) -> Claim:
    scopes, around = [Scope(doubt=doubts.UNPLACED_COUNT)], replace(around, scopes=(), group=None)
    claim = claim_of("count", text, figure.number, Reading("examples"), scopes, around)
    return replace(claim, parts=tuple(parts))


def with_totals(claims: Sequence[Claim], totals: Sequence[Claim]) -> list[Claim]:
    """A total that is a claim already keeps its reading."""
    left = {total.spot: total for total in totals}
    merged = [
        replace(claim, parts=left.pop(claim.spot).parts)
        if claim.kind == "count" and claim.spot in left
        else claim
        for claim in claims
    ]
    taken = {claim.spot for claim in claims}
    merged += (total for spot, total in left.items() if spot not in taken)
    return sorted(merged, key=lambda claim: claim.position.block)
