"""The cells of a confusion matrix, against the size that is stated just before them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.statements import Claim
from metricaudit.claims.totals.stated import is_near
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import CELLS

_NEAR_BLOCKS = 3


def matrix_totals(claims: Sequence[Claim]) -> Iterator[Claim]:
    counts = [claim for claim in claims if claim.kind == "count" and claim.relation == "="]
    for in_section in grouped(counts, lambda claim: claim.position.section).values():
        sizes = [claim for claim in in_section if claim.reading.metric == "examples"]
        for cells in _matrices(in_section):
            parts = [int(cell.number.value) for cell in cells]
            if any(size.number.value == sum(parts) for size in sizes):
                continue
            stated = [size for size in sizes if _is_size_of(size, cells[0])]
            if len(stated) == 1 and is_near(int(stated[0].number.value), parts):
                yield replace(stated[0], parts=tuple(parts))


def _matrices(counts: Sequence[Claim]) -> Iterator[Sequence[Claim]]:
    grids = [claim for claim in counts if claim.reading.metric == "confusion"]
    yield from grouped(grids, lambda claim: claim.group).values()
    named = [claim for claim in counts if claim.reading.metric in CELLS]
    for cells in grouped(named, lambda claim: claim.reading.but(metric="")).values():
        if sorted(cell.reading.metric for cell in cells) == sorted(CELLS):
            yield cells


def _is_size_of(size: Claim, cell: Claim) -> bool:
    is_before = 0 <= cell.position.block - size.position.block <= _NEAR_BLOCKS
    is_whole_set = size.doubt != doubts.PARTIAL_COUNT or size.reading.split is not None
    split = cell.reading.split
    is_same_set = size.reading.split in ((split,) if split else (None, "test"))
    return is_before and is_whole_set and is_same_set
