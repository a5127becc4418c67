"""Walk a document, keeping track of the headings, lead-ins and list items around each block."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metricaudit.claims.building import Surroundings
from metricaudit.claims.cells import Grid
from metricaudit.claims.comparisons import comparisons_in, p_value_claims
from metricaudit.claims.counts import printed_matrix, sentence_counts
from metricaudit.claims.directives import CommentPin, pinned, read_directives
from metricaudit.claims.facts import definitions_in, facts_in
from metricaudit.claims.lexicon import Lexicon
from metricaudit.claims.outline import Outline
from metricaudit.claims.pairing import Carried
from metricaudit.claims.prose import sentence_claims
from metricaudit.claims.scope import Scope, title_scope
from metricaudit.claims.sentences import Sentence, read_label, read_sentences
from metricaudit.claims.statements import Claim, Position, ReportWaiver, Statements
from metricaudit.claims.tables import table_claims
from metricaudit.documents.model import Document, Heading, Paragraph, Picture, Table
from metricaudit.documents.text import Text
from metricaudit.manifest.model import Pin


def read_statements(document: Document, lexicon: Lexicon, pins: Sequence[Pin] = ()) -> Statements:
    walk = _Walk(lexicon)
    for index, block in enumerate(document.blocks):
        position = Position(document, index, walk.outline.section + isinstance(block, Heading))
        if isinstance(block, Heading):
            walk.heading(block, position)
        elif isinstance(block, Table):
            walk.table(block, position)
        elif isinstance(block, Paragraph):
            walk.paragraph(block, position)
        elif isinstance(block, Picture) and block.text:
            walk.note([read_label(block.text, lexicon)], position)
    found = walk.found
    directives = list(read_directives(document, lexicon))
    found.waivers = [own for own in directives if isinstance(own, ReportWaiver)]
    comments = [own for own in directives if isinstance(own, CommentPin)]
    found.claims = pinned(_distinct(_without_early_logs(found.claims)), comments, pins)
    return found


class _Walk:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.found, self.outline = lexicon, Statements(), Outline(lexicon)
        self._results: set[tuple[Text, int]] = set()

    def add(self, claims: Sequence[Claim]) -> None:
        self.found.claims += claims
        self._results |= {
            claim.spot[:2] for claim in claims if claim.spot and claim.kind != "count"
        }

    def note(self, sentences: Sequence[Sentence], position: Position) -> None:
        self.found.facts += facts_in(sentences, position, self._results)
        for sentence in sentences:
            self.found.definitions += definitions_in(sentence, position)

    def heading(self, block: Heading, position: Position) -> None:
        sentence = read_label(block.text, self.lexicon)
        self.outline.close_sections(block.level)
        self._sentence(sentence, replace(self.outline.around(position), metric=None), None)
        self.outline.open_section(block.level, sentence)

    def table(self, block: Table, position: Position) -> None:
        grid = Grid(block, self.lexicon)
        captions = read_sentences(block.caption, self.lexicon) if block.caption else []
        for sentence in captions:
            self._sentence(
                sentence, replace(self.outline.around(position), group=sentence, metric=None), None
            )
        titles = [*(cell.sentence for cell in grid.titles), *captions]
        around = self.outline.around(
            position, titles, block.rows[0][0] if block.is_printed else None
        )
        claims = table_claims(grid, replace(around, group=block))
        thresholds = {
            float(row.cells[-1].figures[0].number.value.value)
            for row in grid.rows
            if row.cells[-1].is_value
            and any(t.value == "threshold" for t in row.cells[0].sentence.of_kind("setting"))
            and not row.cells[0].metrics
        }
        self.add(self._also_at(claims, sorted(thresholds)))
        for cell in grid.titles:
            self.note([cell.sentence], position)
        for row in grid.rows[:200]:
            headers = [cell for own in row.headers for cell in own]
            cells = dict.fromkeys([*row.cells, *headers])
            self.note([cell.sentence for cell in cells], position)
        self.outline.after_table(bool(claims))

    def paragraph(self, block: Paragraph, position: Position) -> None:
        is_printed = block.role == "printed"
        sentences = read_sentences(block.text, self.lexicon, by_line=is_printed)
        is_lines = is_printed or all(
            len(sentence.tokens) < 12 and sentence.tokens[-1].key != "." for sentence in sentences
        )
        self.outline.enter(block, is_lines)
        if is_printed or "[[" in block.text.value:
            self.found.claims += printed_matrix(
                block.text, self.outline.around(position, cell=block.text)
            )
        earlier: list[Scope] = []
        carried = None
        for sentence in sentences:
            around = self.outline.around(position, cell=block.text if is_printed else None)
            is_line = is_lines or (block.role == "item" and len(sentences) == 1)
            around = replace(
                around,
                scopes=[*earlier[-3:][::-1], *around.scopes],
                group=around.group if is_line else sentence,
            )
            claims, carried = self._sentence(sentence, around, None if is_lines else carried)
            if is_lines:
                self.outline.after_line(sentence, claims, block)
            else:
                earlier.append(title_scope(sentence.tokens, is_soft=True))
                earlier[-1].cues.clear()
                earlier[-1].context = set() if claims else earlier[-1].context
        if sentences and not is_lines:
            self.outline.after_prose(sentences, block)

    def _sentence(
        self, sentence: Sentence, around: Surroundings, carried: Carried | None
    ) -> tuple[list[Claim], Carried | None]:
        if sentence.has("model"):
            self.found.comparisons += comparisons_in(sentence, around)
        if not sentence.has("figure", "p_value"):
            self.note([sentence], around.position)
            return [], None if sentence.has("metric", "quantity") else carried
        claims, pairs = sentence_claims(sentence, around, carried)
        claims += sentence_counts(sentence, {pair.index for pair in pairs}, around)
        claims += p_value_claims(sentence, around)
        self.add(claims)
        self.note([sentence], around.position)
        last = next(
            (pair for pair in reversed(pairs) if pair.kind == "metric" and pair.metric), None
        )
        is_clear = len({pair.metric.value.metric for pair in pairs if pair.metric}) == 1
        return claims, Carried(
            last.metric, last.figure.number.value
        ) if last and last.metric and is_clear else None

    def _also_at(self, claims: list[Claim], thresholds: list[float]) -> list[Claim]:
        """A threshold in one row of a table may be what the other rows were measured at."""
        changed: dict[Claim | None, Claim] = {}
        for claim in claims:
            more = [
                claim.reading.but(threshold=own)
                for own in thresholds[:3]
                if claim.reading.threshold is None
            ]
            changed[claim] = replace(
                claim, alternatives=(*claim.alternatives, *more), of=changed.get(claim.of)
            )
        return list(changed.values())


def _without_early_logs(claims: list[Claim]) -> list[Claim]:
    """Of a run of log lines, only the last can be a result."""
    kept: list[Claim] = []
    for claim in claims:
        while (
            "log" in claim.cues
            and kept
            and "log" in kept[-1].cues
            and _line(kept[-1]) != _line(claim)
            and kept[-1].position.section == claim.position.section
        ):
            kept.pop()
        kept.append(claim)
    return kept


def _line(claim: Claim) -> tuple[object, ...]:
    return claim.position.block, claim.location.line


def _distinct(claims: list[Claim]) -> list[Claim]:
    """A LaTeX macro gives the same number, in the same place, wherever it is used."""
    first: dict[tuple[object, ...], Claim] = {}
    for claim in claims:
        assert claim.spot is not None
        first.setdefault((claim.spot.text.spot(claim.spot.start), claim.kind, claim.reading), claim)
    kept = set(first.values())
    return [claim for claim in first.values() if claim.of is None or claim.of in kept]
