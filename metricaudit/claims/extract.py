"""Walk a document, keeping track of the headings, lead-ins and list items around each block."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from metricaudit.claims.context.labels import title_scope
from metricaudit.claims.context.outline import Outline
from metricaudit.claims.context.report_wide import class_means, definitions_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.context.training_logs import without_early_logs
from metricaudit.claims.directives import CommentPin, read_directives
from metricaudit.claims.facts import facts_in, thresholds_in
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.sentences import Sentence, read_heading, read_label, read_sentences
from metricaudit.claims.pins import Pins
from metricaudit.claims.prose.comparisons import comparisons_in, hedged, p_value_claims
from metricaudit.claims.prose.counts import sentence_counts
from metricaudit.claims.prose.pairing import Carried, Pair
from metricaudit.claims.prose.values import carried_on, sentence_claims
from metricaudit.claims.statements import Claim, Definition, Position, ReportWaiver, Statements
from metricaudit.claims.tables.grid import Grid
from metricaudit.claims.tables.matrices import printed_matrix
from metricaudit.claims.tables.values import table_claims
from metricaudit.documents.model import (
    Block,
    Document,
    Heading,
    Paragraph,
    Picture,
    Table,
    texts_of,
)
from metricaudit.documents.text import Text
from metricaudit.manifest.model import Pin

_MOST_TITLES = 8
_MOST_NOTED_ROWS = 200


def read_statements(document: Document, lexicon: Lexicon, pins: Sequence[Pin] = ()) -> Statements:
    walk = _Walk(lexicon)
    for index, block in enumerate(document.blocks):
        walk.read(
            block, Position(document, index, walk.outline.section + isinstance(block, Heading))
        )
    found = walk.found
    directives = list(read_directives(document, lexicon))
    found.waivers = [own for own in directives if isinstance(own, ReportWaiver)]
    comments = [own for own in directives if isinstance(own, CommentPin)]
    claims = _distinct(without_early_logs(found.claims))
    pinned = Pins(comments, pins)
    found.claims = pinned.apply(claims, document, lexicon)
    found.used_pins = pinned.used_by(found.claims)
    return found


class _Walk:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.found, self.outline = lexicon, Statements(), Outline(lexicon)
        self._results: set[tuple[Text, int]] = set()
        self._cell: int | None = None
        self._previous: Sentence | None = None
        self._compared_before = 0  # comparisons up to the previous sentence

    def read(self, block: Block, position: Position) -> None:
        cell = next((text.runs[0].origin.cell for text in texts_of(block) if text.runs), None)
        if cell != self._cell:
            self._cell = cell
            self.outline.enter_cell()
        if isinstance(block, Heading):
            self._heading(block, position)
        elif isinstance(block, Table):
            self._table(block, position)
        elif isinstance(block, Paragraph):
            self._paragraph(block, position)
        elif isinstance(block, Picture) and block.text:
            self._note([read_label(block.text, self.lexicon)], position)

    def _add(self, claims: Sequence[Claim]) -> None:
        self.found.claims += claims
        self.outline.conventions.see(claims)
        self._results |= {own.spot[:2] for own in claims if own.spot and own.kind != "count"}

    def _note(self, sentences: Sequence[Sentence], position: Position) -> list[Definition]:
        facts = list(facts_in(sentences, position, self._results))
        definitions = [own for sentence in sentences for own in definitions_in(sentence, position)]
        if any(fact.name == "class_mean" for fact in facts):
            definitions += class_means(sentences[0], self._previous, position)
        self.found.facts += facts
        self.found.definitions += definitions
        self.found.thresholds += thresholds_in(sentences)
        return definitions

    def _heading(self, block: Heading, position: Position) -> None:
        sentence = read_heading(block.text, self.lexicon)
        self.outline.close_sections(block.level)
        self._sentence(sentence, replace(self.outline.around(position), metric=None), None)
        self.outline.open_section(block.level, sentence)

    def _table(self, block: Table, position: Position) -> None:
        grid = Grid(block, self.lexicon)
        captions = read_sentences(block.caption, self.lexicon) if block.caption else []
        for sentence in captions:
            around = replace(self.outline.around(position), group=sentence, metric=None)
            self._sentence(sentence, around, None)
        titles = [*(cell.sentence for cell in grid.titles), *captions][-_MOST_TITLES:]
        self.outline.shows_folds |= grid.has("fold_scores")
        printed = block.rows[0][0] if block.is_printed else None
        around = self.outline.around(position, titles, printed)
        claims = table_claims(grid, replace(around, group=block))
        self._add(claims)
        for cell in grid.titles:
            self._note([cell.sentence], position)
        for row in grid.rows[:_MOST_NOTED_ROWS]:
            cells = dict.fromkeys([*row.cells, *(cell for own in row.headers for cell in own)])
            self._note([cell.sentence for cell in cells], position)
        self.outline.after_table(titles, bool(claims))

    def _paragraph(self, block: Paragraph, position: Position) -> None:
        printed = block.text if block.role == "printed" else None
        sentences = read_sentences(block.text, self.lexicon, by_line=printed is not None)
        is_lines = printed is not None or all(
            len(own.tokens) < 12 and own.tokens[-1].key != "." for own in sentences
        )
        self.outline.enter(block, is_lines)
        if printed is not None:
            self.outline.shows_folds |= any(own.has("fold_scores") for own in sentences)
        if "[" in block.text.value:
            around = self.outline.around(position, cell=block.text)
            self.found.claims += printed_matrix(block.text, around)
        if not is_lines:
            self._prose(sentences, block, position)
            return
        for sentence in sentences:
            claims, _ = self._sentence(sentence, self.outline.around(position, cell=printed), None)
            self.outline.after_line(sentence, claims, block)

    def _prose(self, sentences: list[Sentence], block: Paragraph, position: Position) -> None:
        earlier: list[Callable[[], Scope]] = []
        carried = None
        for sentence in sentences:
            around = self.outline.around(position)
            is_line = block.role == "item" and len(sentences) == 1
            group = around.group if is_line else sentence
            around = replace(around, earlier=earlier, group=group)
            claims, carried = self._sentence(sentence, around, carried)
            earlier = [partial(_earlier_scope, sentence, bool(claims)), *earlier[:2]]
        self.outline.after_prose(sentences, block)

    def _compare(self, sentence: Sentence, around: Surroundings) -> None:
        found, first = self.found.comparisons, self._compared_before
        found[first:] = hedged(found[first:], sentence)
        self._compared_before = len(found)
        if sentence.has("model"):
            found += comparisons_in(sentence, around)

    def _sentence(
        self, sentence: Sentence, around: Surroundings, carried: Carried | None
    ) -> tuple[list[Claim], Carried | None]:
        self._compare(sentence, around)
        claims: list[Claim] = []
        pairs: list[Pair] = []
        if sentence.has("figure", "p_value"):
            claims, pairs = sentence_claims(sentence, around, carried)
            claims += sentence_counts(sentence, {pair.index for pair in pairs}, around)
            claims += p_value_claims(sentence, around)
        self._add(claims)
        definitions = self._note([sentence], around.position)
        if not pairs:
            self.outline.conventions.hear(sentence, definitions)
        self._previous = sentence
        return claims, carried_on(sentence, pairs, carried)


@lru_cache(maxsize=8)
def _earlier_scope(sentence: Sentence, has_claims: bool) -> Scope:
    scope = title_scope(sentence.tokens, is_soft=True)
    scope.context = set() if has_claims else scope.context
    return scope


def _distinct(claims: list[Claim]) -> list[Claim]:
    """A LaTeX macro gives the same number, in the same place, wherever it is used."""
    first: dict[object, Claim] = {}
    for claim in claims:
        has_place = claim.location.column is not None
        first.setdefault((claim.location, claim.kind, claim.reading) if has_place else claim, claim)
    kept = set(first.values())
    return [claim for claim in first.values() if claim.of is None or claim.of in kept]
