"""Everything that a document states."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.claims.context.training_logs import without_early_logs
from metricaudit.claims.directives import CommentPin, read_directives
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.pins import Pins
from metricaudit.claims.prose.weights import without_weights
from metricaudit.claims.statements import Claim, Position, ReportWaiver, Statements
from metricaudit.claims.totals.matrices import matrix_totals
from metricaudit.claims.totals.stated import with_totals
from metricaudit.claims.walk import Walk
from metricaudit.documents.model import Document, Heading
from metricaudit.manifest.model import Pin


def read_statements(
    document: Document, lexicon: Lexicon, pins: Sequence[Pin] = (), every_epoch: bool = False
) -> Statements:
    """Without `every_epoch`, a training log gives its last step alone."""
    directives = list(read_directives(document))
    pinned = Pins([pin for pin in directives if isinstance(pin, CommentPin)], pins)
    walk = Walk(lexicon, pinned)
    for index, block in enumerate(document.blocks):
        section = walk.outline.section + isinstance(block, Heading)
        walk.read(block, Position(document, index, section))
    found = walk.found
    found.waivers = [waiver for waiver in directives if isinstance(waiver, ReportWaiver)]
    claims = found.claims if every_epoch else without_early_logs(found.claims)
    claims = _distinct(without_weights(claims, walk.bracketed_shares))
    claims = with_totals(claims, [*walk.totals, *matrix_totals(claims)])
    found.claims = pinned.apply(claims, document, lexicon)
    found.used_pins = pinned.used_by(found.claims)
    return found


def _distinct(claims: list[Claim]) -> list[Claim]:
    """A LaTeX macro gives the same number, in the same place, wherever it is used."""
    first: dict[object, Claim] = {}
    for claim in claims:
        has_place = claim.location.column is not None
        first.setdefault((claim.location, claim.kind, claim.reading) if has_place else claim, claim)
    kept = set(first.values())
    return [claim for claim in first.values() if claim.of is None or claim.of in kept]
