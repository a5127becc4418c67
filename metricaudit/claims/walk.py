"""Walk a document, keeping track of the headings, lead-ins and list items around each block."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

from metricaudit.claims.context.labels import title_scope
from metricaudit.claims.context.outline import Outline
from metricaudit.claims.context.references import inherited_doubt, with_models_named
from metricaudit.claims.context.report_wide import class_means, definitions_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.doubts import SURE
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.sentences import Sentence, read_heading, read_label, read_sentences
from metricaudit.claims.lexing.tokens import EDGE
from metricaudit.claims.pairing.pairs import Carried, Pair
from metricaudit.claims.pins import Pins
from metricaudit.claims.prose.comparisons import comparisons_in, hedged, p_value_claims
from metricaudit.claims.prose.counts import sentence_counts
from metricaudit.claims.prose.facts import facts_in, thresholds_in
from metricaudit.claims.prose.named_values import NamedValues
from metricaudit.claims.prose.values import carried_on, sentence_claims
from metricaudit.claims.prose.weights import bracketed_shares
from metricaudit.claims.sheets.sentences import remarks_in
from metricaudit.claims.sheets.tables import sheets_of
from metricaudit.claims.statements import Claim, Definition, Position, Spot, Statements
from metricaudit.claims.tables.footnotes import footnotes_in, is_footnote
from metricaudit.claims.tables.grid import Grid
from metricaudit.claims.tables.matrices import printed_matrix
from metricaudit.claims.tables.values import table_claims
from metricaudit.claims.totals.sentences import sentence_totals
from metricaudit.claims.totals.tables import table_totals
from metricaudit.core.printed import Printed
from metricaudit.core.reading import OTHER
from metricaudit.documents.model import Block, Heading, Paragraph, Picture, Table, texts_of
from metricaudit.documents.text import Text

_MOST_TITLES = 8

_MOST_NOTED_ROWS = 200


class Walk:
    def __init__(self, lexicon: Lexicon, pins: Pins) -> None:
        self._pins = pins
        self._targets: list[Printed] = []
        self.bracketed_shares: dict[object, list[Spot]] = defaultdict(list)  # by list
        self.totals: list[Claim] = []
        self._last_metric: Carried | None = None  # of this section
        self.lexicon, self.found, self.outline = lexicon, Statements(), Outline(lexicon)
        self._results: set[tuple[Text, int]] = set()
        self._named_values = NamedValues()
        self._cell: int | None = None
        self._previous: Sentence | None = None
        self._compared_before = 0  # comparisons up to the previous sentence

    def read(self, block: Block, position: Position) -> None:
        cell = next((text.runs[0].origin.cell for text in texts_of(block) if text.runs), None)
        if cell != self._cell:
            self._cell = cell
            self.outline.enter_cell()
        if not isinstance(block, Paragraph):
            self._named_values.end()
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
        self._results |= {
            claim.spot[:2]
            for claim in claims
            if claim.spot and claim.kind != "count" and claim.reading.metric != OTHER
        }

    def _note(self, sentences: Sequence[Sentence], position: Position) -> list[Definition]:
        facts = list(facts_in(sentences, position, self._results))
        definitions = list(definitions_in(sentences, position))
        if any(fact.name == "class_mean" for fact in facts):
            definitions += class_means(sentences[0], self._previous, position)
        self.found.facts += facts
        self.found.definitions += definitions
        self.found.thresholds += thresholds_in(sentences)
        return definitions

    def _heading(self, block: Heading, position: Position) -> None:
        sentence = read_heading(block.text, self.lexicon)
        self.outline.close_sections(block.level)
        self._last_metric = None
        self._sentence(sentence, replace(self.outline.around(position), metric=None), None)
        self.outline.open_section(block.level, sentence)

    def _table(self, block: Table, position: Position) -> None:
        grid = Grid(block, self.lexicon)
        captions = read_sentences(block.caption, self.lexicon) if block.caption else []
        for sentence in captions:
            around = replace(self.outline.around(position), group=sentence, metric=None)
            self._sentence(sentence, around, None)
        self.found.remarks += remarks_in(captions, position)
        footnotes = footnotes_in(captions)
        captions = [sentence for sentence in captions if not is_footnote(sentence)]
        titles = [*(cell.sentence for cell in grid.titles), *captions][-_MOST_TITLES:]
        self.outline.shows_folds |= grid.has("fold_scores")
        self.found.sheets += sheets_of(block, grid, titles, position)
        printed = block.rows[0][0] if block.is_printed else None
        around = self.outline.around(position, titles, printed)
        if pinned := self._pins.metric_over(position.block):
            metric = Text(), EDGE._replace(kind="metric", value=pinned)
            around = replace(around, metric=metric, metric_is_near=True)
        caption = [token for sentence in captions for token in sentence.tokens]
        claims = table_claims(grid, replace(around, group=block, footnotes=footnotes), caption)
        self._add(claims)
        self.totals += table_totals(grid, around)
        if not claims and grid.lacks_header:
            self.found.unread_tables.append(position)
        for cell in grid.titles:
            self._note([cell.sentence], position)
        for row in grid.rows[:_MOST_NOTED_ROWS]:
            cells = dict.fromkeys(chain(row.cells, *row.headers))
            self._note([cell.sentence for cell in cells], position)
        self.outline.after_table(titles, bool(claims))

    def _paragraph(self, block: Paragraph, position: Position) -> None:
        printed = block.text if block.role == "printed" else None
        sentences = read_sentences(block.text, self.lexicon, by_line=printed is not None)
        is_lines = printed is not None or all(
            len(sentence.tokens) < 12 and sentence.tokens[-1].key != "." for sentence in sentences
        )
        self.outline.enter(block, is_lines)
        if printed is not None:
            self.outline.shows_folds |= any(sentence.has("fold_scores") for sentence in sentences)
        else:
            self.found.remarks += remarks_in(sentences, position)
        if "[" in block.text.value:
            around = self.outline.around(position, cell=block.text)
            self.found.claims += printed_matrix(block.text, around)
        if not is_lines:
            self._prose(sentences, block, position)
            return
        for sentence in sentences:
            around = self.outline.around(position, cell=printed)
            carried = self._of_section(sentence, around)
            claims, _ = self._sentence(sentence, around, carried)
            self.outline.after_line(sentence, claims, block)

    def _prose(self, sentences: list[Sentence], block: Paragraph, position: Position) -> None:
        earlier: list[Callable[[], Scope]] = []
        carried, before, claims = None, None, list[Claim]()
        is_line = block.role == "item" and len(sentences) == 1
        for sentence in sentences:
            sentence = with_models_named(sentence, self._previous)
            around = self.outline.around(position)
            group = around.group if is_line else sentence
            doubt = inherited_doubt(sentence, before, claims) if before else SURE
            scopes = [Scope(doubt=doubt), *around.scopes]
            around = replace(around, earlier=earlier, group=group, scopes=scopes)
            carried = carried or self._of_section(sentence, around)
            claims, carried = self._sentence(sentence, around, carried)
            earlier = [partial(_earlier_scope, sentence, bool(claims)), *earlier[:2]]
            before = sentence
        self.outline.after_prose(sentences, block)

    def _of_section(self, sentence: Sentence, around: Surroundings) -> Carried | None:
        """A model's bare number may be in the metric that its section last gave, or is about."""
        if not sentence.has("declared"):
            return None
        named = Carried(around.metric[1], needs_score=True) if around.metric else None
        return self._last_metric or named

    def _repeats_target(self, claim: Claim) -> bool:
        """A sentence may spell out the target that the one before it set."""
        return "in_words" in claim.cues and claim.number in self._targets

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
            claims = [claim for claim in claims if not self._repeats_target(claim)]
            claims += sentence_counts(sentence, {pair.index for pair in pairs}, around)
            claims += p_value_claims(sentence, around)
            self.totals += sentence_totals(sentence, around)
        self._add(claims)
        self.found.claims += self._named_values.read(sentence, claims, around)
        self.bracketed_shares[around.group] += bracketed_shares(sentence)
        definitions = self._note([sentence], around.position)
        if not pairs:
            self.outline.conventions.hear(sentence, definitions)
        self._previous = sentence
        self._targets = [] if claims else [pair.figure.printed for pair in pairs]
        carried = carried_on(sentence, pairs, carried)
        self._last_metric = carried if pairs else self._last_metric
        return claims, carried


@lru_cache(maxsize=8)
def _earlier_scope(sentence: Sentence, has_claims: bool) -> Scope:
    scope = title_scope(sentence.tokens, is_soft=True)
    scope.context = set() if has_claims else scope.context
    return scope
