"""A misfit is an error only if its numbers were surely read, and it is a slip among sound ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.documents.model import Table
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.verdicts import Verdict

_OF_NAMING = (doubts.FAR_METRIC.id, doubts.NO_METRIC.id)
_MOST_SLIPS = 1 / 3  # of a table's values of one metric


def unsure(verdicts: Sequence[Verdict]) -> Iterator[Verdict]:
    """The impossible numbers that may be misread, with a verdict that only questions them."""
    in_tables = [verdict for verdict in verdicts if _is_cell(verdict.claim)]
    habitual = {
        misfit
        for peers in grouped(in_tables, _table_and_metric).values()
        for misfit in _if_habitual(peers)
    }
    for verdict in verdicts:
        # One that also differs from its evidence has a second witness against it.
        if verdict.status != "impossible" or verdict.recomputed is not None:
            continue
        claims = [claim for claim in (verdict.claim, *verdict.related) if claim.kind == "metric"]
        if verdict in habitual or not all(map(_is_surely_named, claims)) or _is_change(verdict):
            yield replace(verdict, status="unchecked", is_suspect=True)


def on_another_scale(beyond: set[Claim], values: Sequence[Claim]) -> set[Claim]:
    """Of the values beyond their range, those that fill most of a table's column or row."""
    cells, found = list(filter(_is_cell, values)), set[Claim]()
    columns = grouped(cells, lambda claim: (claim.position, claim.name and claim.name.text))
    rows = grouped(cells, lambda claim: (claim.position, claim.group))
    for line in (*columns.values(), *rows.values()):
        odd = beyond.intersection(line)
        if len(odd) > max(1, len(line) / 2):
            found |= odd
    return found


def _is_cell(claim: Claim) -> bool:
    document, block, _ = claim.position
    return claim.kind == "metric" and bool(document and isinstance(document.blocks[block], Table))


def _table_and_metric(verdict: Verdict) -> object:
    return verdict.claim.position, verdict.claim.reading.metric


def _if_habitual(peers: Sequence[Verdict]) -> list[Verdict]:
    """Where row after row does not fit, the table means something else than we took it to."""
    misfits = [verdict for verdict in peers if verdict.status == "impossible"]
    return misfits if len(misfits) > max(1, _MOST_SLIPS * len(peers)) else []


def _is_surely_named(claim: Claim) -> bool:
    """By its own header, or by a name in its sentence: in a PDF, right beside it."""
    if claim.spot is None or "per_class" in claim.cues:
        return True
    # What a PDF gives as a paragraph may be the debris of a table or a figure.
    is_plain_text = claim.location.page is None and not _is_cell(claim)
    return claim.doubt.id not in _OF_NAMING and ("tight" in claim.cues or is_plain_text)


def _is_change(verdict: Verdict) -> bool:
    """A negative share in a table is far more often a change than a slip of the pen."""
    claim = verdict.claim
    is_negative = claim.number.value < 0 <= metric_of(claim.reading).low
    return is_negative and _is_cell(claim)
