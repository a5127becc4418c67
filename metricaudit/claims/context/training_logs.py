"""Of a training log, only the last step can be a result."""

from __future__ import annotations

from itertools import groupby

from metricaudit.claims.statements import Claim
from metricaudit.documents.model import Paragraph

_SHORTEST_TYPED_LOG = 4


def without_early_logs(claims: list[Claim]) -> list[Claim]:
    kept: list[Claim] = []
    for (is_log, _), run in groupby(
        claims, lambda claim: ("log" in claim.cues, claim.position.section)
    ):
        lines = [list(line) for _, line in groupby(run, _line)]
        # A few sentences that each name an epoch are not a log.
        is_log = is_log and (len(lines) >= _SHORTEST_TYPED_LOG or _is_printed(lines[0][0]))
        # A step may print its metrics on several lines, so the last line of each kind stays.
        last = {_metrics(line): line for line in lines}
        for line in lines:
            if not is_log or last[_metrics(line)] is line:
                kept += line
    return kept


def _metrics(line: list[Claim]) -> frozenset[tuple[str, str | None]]:
    return frozenset((claim.reading.metric, claim.reading.split) for claim in line)


def _line(claim: Claim) -> tuple[object, ...]:
    """A table's row, or a line of text."""
    return claim.position.block, claim.location.line or claim.group


def _is_printed(claim: Claim) -> bool:
    document = claim.position.document
    block = document.blocks[claim.position.block] if document else None
    return isinstance(block, Paragraph) and block.role == "printed"
