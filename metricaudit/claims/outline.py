"""The scopes outside a block: its parent list items, the label that leads into it, its headings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from metricaudit.claims.building import Surroundings
from metricaudit.claims.lexicon import Lexicon
from metricaudit.claims.scope import Scope, title_scope
from metricaudit.claims.sentences import Sentence
from metricaudit.claims.statements import Claim, Position
from metricaudit.documents.model import Paragraph
from metricaudit.documents.text import Text

_MOST_LEADS = 4


@dataclass
class _Title:
    sentence: Sentence
    depth: int = 0
    is_soft: bool = False
    is_document_title: bool = False

    @cached_property
    def scope(self) -> Scope:
        scope = title_scope(self.sentence.tokens, self.is_soft)
        if self.is_soft:
            scope.cues.clear()
        if self.is_document_title:
            # A title names the project. Only a data set that it names is about every number.
            return Scope(
                {part: values for part, values in scope.parts.items() if part == "evaluation"}
            )
        return scope


class Outline:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.section = 0
        self._headings: list[_Title] = []
        self._leads: list[_Title] = []
        self._items: list[_Title] = []
        self._leads_are_used = False
        self._run = object()  # a run of lines or list items that give results together

    def close_sections(self, level: int) -> None:
        self._headings = [title for title in self._headings if title.depth < level]
        self._leads, self._items = [], []
        self._new_run()

    def open_section(self, level: int, sentence: Sentence) -> None:
        is_first = (
            self.section == 0 and level == 1 and any(token.is_unknown for token in sentence.tokens)
        )
        self._headings.append(_Title(sentence, level, is_document_title=is_first))
        self.section += 1

    def enter(self, block: Paragraph, is_lines: bool) -> None:
        depth = block.depth if block.role == "item" else 0
        if block.role != "printed":
            self._items = [item for item in self._items if item.depth < depth]
        if not is_lines and block.role == "prose":
            # A short label stands over the paragraph after it, as a heading would.
            self._leads = (
                [] if self._leads_are_used else [own for own in self._leads if not own.is_soft]
            )
            self._new_run()

    def around(
        self, position: Position, captions: Sequence[Sentence] = (), cell: Text | None = None
    ) -> Surroundings:
        near = [*map(_Title, captions), *self._items[::-1], *self._leads[::-1]]
        titles = near + self._headings[::-1]
        scopes = [title.scope for title in titles]
        if cell is not None and cell.runs and (number := cell.runs[0].origin.cell) is not None:
            scopes.append(Scope(context={f"cell {number}"}))
        naming = [
            t
            for t in (*near, *self._headings[-1:])
            if t.sentence.has("metric") and not t.is_document_title
        ]
        metrics = naming[0].sentence.of_kind("metric") if naming else []
        is_single = len({token.value.metric for token in metrics}) == 1
        return Surroundings(
            self._lexicon,
            position,
            scopes,
            (self._run, tuple(item.sentence for item in self._items)),
            (naming[0].sentence.text, metrics[0]) if is_single else None,
            is_single and not naming[0].is_soft,
            any(title.sentence.has("matrix") for title in (*near, *self._headings[-1:])),
        )

    def after_line(self, sentence: Sentence, claims: list[Claim], block: Paragraph) -> None:
        """A line with no result in it, such as `Model: SVM`, is a label for the lines below."""
        results = [claim for claim in claims if claim.kind == "metric"]
        if block.role == "item":
            self._items.append(_Title(sentence, block.depth, is_soft=bool(results)))
            if not results and any(token.kind == "set" for token in sentence.tokens):
                self._leads.append(_Title(sentence, is_soft=True))
        elif (
            not results
            and any(token.kind not in ("mark", "figure") for token in sentence.tokens)
            and not sentence.has("quantity", "count")
        ) or sentence.tokens[-1].key == ":":
            self._lead(_Title(sentence, is_soft=block.role == "caption"))
        if results:
            self._leads_are_used = True

    def after_prose(self, sentences: Sequence[Sentence], block: Paragraph) -> None:
        last = sentences[-1]
        if block.role == "item":
            self._items.append(_Title(last, block.depth, is_soft=last.tokens[-1].key != ":"))
            return
        self._leads_are_used = True
        self._lead(_Title(last, is_soft=last.tokens[-1].key != ":"))

    def after_table(self, has_claims: bool) -> None:
        self._leads_are_used = self._leads_are_used or has_claims
        self._new_run()

    def _lead(self, title: _Title) -> None:
        if self._leads_are_used:
            # `Model: SVM` still stands over a later `Confusion matrix:`, but only as one reading.
            kept = [own for own in self._leads if own.scope.parts.keys() - title.scope.parts.keys()]
            self._leads = [_Title(own.sentence, is_soft=True) for own in kept if not title.is_soft]
            self._new_run()
        leads = [*self._leads, title]
        naming = [own for own in leads[:-_MOST_LEADS] if own.scope.parts]
        self._leads = naming[-_MOST_LEADS:] + leads[-_MOST_LEADS:]
        self._leads_are_used = False

    def _new_run(self) -> None:
        self._run = object()
