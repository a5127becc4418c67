"""The scopes outside a block: its parent list items, the label that leads into it, its headings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from metricaudit.claims.context.labels import title_scope
from metricaudit.claims.context.report_wide import Conventions
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.set_up_names import names_loss
from metricaudit.claims.lexing.tokens import Token, places_of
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
    is_printed: bool = False

    @cached_property
    def scope(self) -> Scope:
        scope = title_scope(self.sentence.tokens, self.is_soft, may_be_log=self.is_printed)
        if self.is_soft and not self.sentence.has("metric", "scoring"):
            scope.rule_out_training()
        if self.is_document_title:
            # A title names the project. Only a data set that it names is about every number.
            return Scope(
                {part: names for part, names in scope.parts.items() if part == "evaluation"}
            )
        return scope

    @cached_property
    def metrics(self) -> list[Token]:
        """Those that it announces. In `with MFCC and RMSE, the accuracy was:`, that is the last."""
        tokens = [] if self.is_document_title else self.sentence.tokens
        if self.is_soft and self.sentence.has("figure") and not self.sentence.has("numbered"):
            return []  # it gave the metric's value, and announces nothing
        places = places_of(tokens, "metric")
        # A loss is mentioned in passing more often than it is announced.
        places = [place for place in places if not names_loss(tokens[place])] or places
        if len(places) > 1 and tokens[-1].key == ":" and places[-1] - places[-2] > 6:
            del places[:-1]
        return [tokens[place] for place in places]


class Outline:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.section = 0
        self.conventions = Conventions()
        self.shows_folds = False
        self._headings: list[_Title] = []
        self._leads: list[_Title] = []
        self._items: list[_Title] = []
        self._last_table: list[Scope] = []
        self._leads_are_used = False
        self._run = object()  # a run of lines or list items that give results together

    def close_sections(self, level: int) -> None:
        self._headings = [title for title in self._headings if title.depth < level]
        self._leads, self._items, self._last_table, self.shows_folds = [], [], [], False
        self._new_run()

    def open_section(self, level: int, sentence: Sentence) -> None:
        is_first = (
            self.section == 0
            and level == 1
            and any(token.is_unknown or token.kind == "label" for token in sentence.tokens)
        )
        title = _Title(sentence, level, is_document_title=is_first)
        self._headings.append(title)
        # A summary under `Tuned model` repeats that model's numbers alone.
        if sentence.has("summary") and not any(earlier.scope.context for earlier in self._headings):
            title.scope.cues.add("summary")
        self.section += 1

    def enter(self, block: Paragraph, is_lines: bool) -> None:
        if block.role != "printed":
            depth = block.depth if block.role == "item" else 0
            self._items = [item for item in self._items if item.depth < depth]
            self.shows_folds = False
        if not is_lines and block.role == "prose":
            # A short label stands over the paragraph after it, as a heading would.
            self._leads = [
                earlier for earlier in self._leads if not (earlier.is_soft or self._leads_are_used)
            ]
            self._new_run()

    def enter_cell(self) -> None:
        """What one notebook cell printed is at most one reading of the next one's numbers."""
        self._leads = [
            replace(earlier, is_soft=True) if earlier.is_printed else earlier
            for earlier in self._leads
            if not (earlier.is_printed and self._leads_are_used)
        ]
        self.shows_folds = False

    def around(
        self, position: Position, captions: Sequence[Sentence] = (), cell: Text | None = None
    ) -> Surroundings:
        near = [*map(_Title, captions), *self._items[::-1], *self._leads[::-1]]
        scopes = [
            *(title.scope for title in near),
            *([] if captions else self._last_table),
            *(title.scope for title in self._headings[::-1]),
            *self.conventions.scopes,
        ]
        if cell is not None and cell.runs and (number := cell.runs[0].origin.cell) is not None:
            scopes.append(Scope(context={f"cell {number}"}))
        titles = [*near, *self._headings[-1:]]
        naming = next((title for title in titles if title.metrics), None)
        if naming and len({token.value.metric for token in naming.metrics}) > 1:
            naming = None
        return Surroundings(
            self._lexicon,
            position,
            scopes,
            (self._run, tuple(item.sentence for item in self._items)),
            (naming.sentence.text, naming.metrics[0]) if naming else None,
            naming is not None and not naming.is_soft,
            any(title.sentence.has("matrix") for title in titles),
            self.shows_folds,
        )

    def after_line(self, sentence: Sentence, claims: list[Claim], block: Paragraph) -> None:
        """A line with no result in it, such as `Model: SVM`, is a label for the lines below."""
        has_results = any(claim.kind == "metric" for claim in claims)
        has_words = any(token.kind not in ("mark", "figure") for token in sentence.tokens)
        is_label = has_words and not has_results and not sentence.has("quantity", "count")
        if block.role == "item":
            self._add_item(_Title(sentence, block.depth, is_soft=has_results))
            if not has_results and sentence.of_kind("set"):
                self._leads = [*self._leads[-2 * _MOST_LEADS :], _Title(sentence, is_soft=True)]
        elif is_label or sentence.tokens[-1].key == ":":
            is_printed = block.role == "printed"
            self._lead(_Title(sentence, is_soft=block.role == "caption", is_printed=is_printed))
        self._leads_are_used = self._leads_are_used or has_results

    def after_prose(self, sentences: Sequence[Sentence], block: Paragraph) -> None:
        *earlier, last = sentences[-3:]
        title = _Title(last, block.depth, is_soft=last.tokens[-1].key != ":")
        if block.role == "item":
            self._add_item(title)
            return
        self._leads_are_used = True
        self._lead(title)
        # The sentence that says what follows is not always the last one.
        self._leads[-1:-1] = [
            _Title(sentence, is_soft=True)
            for sentence in earlier
            if sentence.has("scoring", "numbered")
        ]

    def after_table(self, captions: Sequence[Sentence], has_claims: bool) -> None:
        """The text after a table may be about the caption's model, whatever the heading names."""
        if has_claims:
            models = [
                name
                for caption in captions
                for name in _Title(caption).scope.parts.get("model", [])
            ]
            self._last_table = [Scope({"model": models}, {"model"})] if len(models) == 1 else []
        self._leads_are_used = self._leads_are_used or has_claims
        self._new_run()

    def _add_item(self, title: _Title) -> None:
        self._items = [*self._items[-2 * _MOST_LEADS :], title]

    def _lead(self, title: _Title) -> None:
        if self._leads_are_used:
            # `Model: SVM` still stands over a later `Confusion matrix:`, but only as one reading.
            kept = [
                earlier
                for earlier in self._leads
                if earlier.scope.parts.keys() - title.scope.parts.keys()
            ]
            self._leads = [replace(earlier, is_soft=True) for earlier in kept if not title.is_soft]
            self._new_run()
        leads = [*self._leads, title]
        naming = [earlier for earlier in leads[:-_MOST_LEADS] if earlier.scope.parts]
        self._leads = naming[-_MOST_LEADS:] + leads[-_MOST_LEADS:]
        self._leads_are_used = False

    def _new_run(self) -> None:
        self._run = object()
