"""A report's own text, cut at its numbers so that each can carry its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.documents.model import Block, Comment, Document, Gap, Picture, Table, texts_of
from metricaudit.documents.text import Text
from metricaudit.verify.describe import describe
from metricaudit.verify.verdicts import Verdict

_LONGEST_UNFOLDED = 600  # characters of text with no number in it


@dataclass(frozen=True)
class Mark:
    id: int
    verdict: Verdict
    findings: list[Finding]

    @property
    def reading(self) -> str:
        return describe(self.verdict)

    @property
    def recomputed(self) -> str | None:
        verdict = self.verdict
        more_digits = 2 * (verdict.claim.kind != "count" or verdict.claim.number.percent)
        return None if verdict.recomputed is None else verdict.shown(more_digits)


Segments = list[tuple[str, Mark | None]]


@dataclass(frozen=True)
class Stretch:
    blocks: list[Block]
    is_folded: bool


class MarkedText:
    def __init__(self, audit: Audit) -> None:
        self.marks = {own: Mark(number, own, []) for number, own in enumerate(audit.verdicts, 1)}
        for finding in audit.findings:
            for verdict in finding.verdicts:
                self.marks[verdict].findings.append(finding)
        self._in_text: dict[Text, list[Mark]] = {}
        shown = {
            text for own in audit.documents for block in own.blocks for text in texts_of(block)
        }
        self.elsewhere: list[Mark] = []  # in the manifest
        for mark in self.marks.values():
            spot = mark.verdict.claim.spot
            if spot and spot.text in shown:
                self._in_text.setdefault(spot.text, []).append(mark)
            else:
                self.elsewhere.append(mark)

    def segments(self, text: Text) -> Segments:
        found: Segments = []
        done = 0
        spots = ((mark.verdict.claim.spot, mark) for mark in self._in_text.get(text, ()))
        places = sorted((spot.start, spot.end, mark.id, mark) for spot, mark in spots if spot)
        for start, end, _, mark in places:
            found += [(text.value[done:start], None), (text.value[start:end], mark)]
            done = max(done, end)
        return [*found, (text.value[done:], None)]

    def stretches(self, document: Document) -> Iterator[Stretch]:
        """Long runs of text with no number are folded, but for the lead-in to the next number."""
        blocks = [own for own in document.blocks if _is_shown(own)]
        for has_marks, run in groupby(blocks, self._has_marks):
            own = list(run)
            if not has_marks and _length(own[:-1]) > _LONGEST_UNFOLDED:
                yield from (Stretch(own[:-1], True), Stretch(own[-1:], False))
            else:
                yield Stretch(own, False)

    def _has_marks(self, block: Block) -> bool:
        return isinstance(block, Gap) or any(text in self._in_text for text in texts_of(block))


def spanned_rows(table: Table) -> Iterator[list[tuple[Text, int, int]]]:
    """Each cell once, with the columns and rows that it spans."""
    seen: set[Text] = set()
    for index, row in enumerate(table.rows):
        cells = []
        for column, cell in enumerate(row):
            if not cell:
                cells.append((cell, 1, 1))
            elif cell not in seen:
                seen.add(cell)
                across = _run_length(cell, row[column:])
                below = (own[column] if column < len(own) else None for own in table.rows[index:])
                cells.append((cell, across, _run_length(cell, below)))
        yield cells


def _run_length(cell: Text, cells: Iterator[Text | None] | Sequence[Text]) -> int:
    return len(list(next(groupby(cells, lambda own: own is cell))[1]))


def _is_shown(block: Block) -> bool:
    return not isinstance(block, Comment) and (
        isinstance(block, Gap | Picture) or any(texts_of(block))
    )


def _length(blocks: Sequence[Block]) -> int:
    return sum(len(text.value) for block in blocks for text in texts_of(block))
