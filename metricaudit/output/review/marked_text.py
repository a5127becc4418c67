"""A report's own text, cut at its numbers so that each can carry its verdict."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.core.reading import ANSWERS, AVERAGES, CELLS
from metricaudit.documents.model import Block, Comment, Document, Gap, Picture, Table, texts_of
from metricaudit.documents.text import Text
from metricaudit.evidence.interface import Evidence
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.predictions.sets import UNNAMED_MODEL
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
    def details(self) -> dict[str, str]:
        """The parts of the reading, including the defaults that its description leaves unsaid."""
        reading, evidence = self.verdict.reading, self.verdict.evidence
        found = {}
        if reading.model and reading.model != UNNAMED_MODEL:
            found["Model"] = reading.model
        if reading.label:
            found["Class"] = evidence.class_name(reading.label) if evidence else reading.label
        elif reading.variant in AVERAGES:
            found["Class"] = f"all, as a {reading.variant} average"
        elif evidence and evidence.traits.has_classes and reading.metric in METRICS:
            found["Class"] = _all_classes(evidence)
        if threshold := self._threshold:
            found["Threshold"] = threshold
        return found | {"Split": reading.split or "not stated"}

    @property
    def _threshold(self) -> str | None:
        reading, evidence = self.verdict.reading, self.verdict.evidence
        cut = reading.threshold
        if evidence is None or not evidence.traits.has_threshold:
            return None if cut is None else f"{cut:g}"
        is_of_labels = reading.metric in (*CELLS, *ANSWERS, "confusion")
        if not is_of_labels and not metric_of(reading).uses_threshold:
            return "plays no part"
        cut = evidence.threshold(reading) if cut is None else cut
        return "no single one is declared" if cut is None else f"{cut:g}"

    @property
    def recomputed(self) -> str | None:
        verdict = self.verdict
        is_whole = verdict.claim.kind == "count" and not verdict.claim.number.percent
        return None if verdict.recomputed is None else verdict.shown(0 if is_whole else 2)


def _all_classes(evidence: Evidence) -> str:
    if evidence.traits.has_positive_class and evidence.positive is not None:
        return f"both, with {evidence.class_name(evidence.positive)} as the positive one"
    return "all"


Segments = list[tuple[str, Mark | None]]


@dataclass(frozen=True)
class Stretch:
    blocks: list[Block]
    is_folded: bool


class MarkedText:
    def __init__(self, audit: Audit) -> None:
        self.marks = {
            verdict: Mark(number, verdict, []) for number, verdict in enumerate(audit.verdicts, 1)
        }
        for finding in audit.findings:
            for verdict in finding.verdicts:
                self.marks[verdict].findings.append(finding)
        self._in_text: dict[Text, list[Mark]] = {}
        blocks = [block for document in audit.documents for block in document.blocks]
        shown = {text for block in blocks for text in texts_of(block)}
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
        for has_marks, run in groupby(filter(_is_shown, document.blocks), self._has_marks):
            blocks = list(run)
            if not has_marks and _length(blocks[:-1]) > _LONGEST_UNFOLDED:
                yield Stretch(blocks[:-1], is_folded=True)
                blocks = blocks[-1:]
            yield Stretch(blocks, is_folded=False)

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
                rows = table.rows[index:]
                below = (later[column] if column < len(later) else None for later in rows)
                cells.append((cell, _run_length(cell, row[column:]), _run_length(cell, below)))
        yield cells


def _run_length(cell: Text, cells: Iterable[Text | None]) -> int:
    return len(list(takewhile(lambda other: other is cell, cells)))


def _is_shown(block: Block) -> bool:
    if isinstance(block, Comment):
        return False
    return isinstance(block, Gap | Picture) or any(texts_of(block))


def _length(blocks: Sequence[Block]) -> int:
    return sum(len(text.value) for block in blocks for text in texts_of(block))
