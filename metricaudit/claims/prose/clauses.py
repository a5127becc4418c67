"""The scopes inside one sentence: which of its words are about which of its figures."""

from __future__ import annotations

from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import OURS, Scope
from metricaudit.claims.lexing.tokens import Token, at, has, has_key
from metricaudit.claims.pairing.adjacent_names import QUALIFIERS
from metricaudit.claims.pairing.pairs import Pair
from metricaudit.claims.prose.clause_doubts import weigh_clause
from metricaudit.claims.prose.whose import (
    choose_model,
    name_rival,
    named_after_figure,
    rivals_in,
    subject_before,
)

_ENDS_CLAUSE = ("separator", "contrast", "beats", "trails")
_MOST_HEADS = 8


class Clauses:
    """Each figure has a head that leads up to it and a tail that follows it."""

    def __init__(self, tokens: list[Token], pairs: list[Pair]) -> None:
        self.tokens, self.pairs = tokens, pairs
        self.ends = [self._tail_end(position) for position in range(len(pairs))]
        self.starts = [0, *self.ends]

    def scopes(self, position: int) -> list[Scope]:
        """The nearest first."""
        tokens, pair = self.tokens, self.pairs[position]
        start, end = self.starts[position], self.ends[position]
        nearest = named_in(pair.listed, is_label=True)
        tail = named_after_figure(tokens, pair.index + 1, end)
        earlier = dict.fromkeys([*range(position, max(position - _MOST_HEADS, 0), -1), 0])
        heads = [self._head(other, other == position) for other in earlier]
        words = self._words(position)
        is_named = has(words, "declared") or any(
            "model" in scope.parts.keys() - scope.soft for scope in (nearest, tail, heads[0])
        )
        weigh_clause(nearest, tokens, pair, words, range(start, end), is_named)
        if any(word.is_("subject") and not word.is_("grammar", "determiner") for word in words):
            nearest.cues.add("the_model")
        self._tell_from_rival(position, nearest, tail, heads[0])
        return [nearest, tail, *heads, *self._closing(position), self._stated_cut()]

    def _closing(self, position: int) -> list[Scope]:
        """What closes the sentence, such as `on the test set`, is about all of its figures."""
        shared = named_after_figure(self.tokens, self.pairs[-1].index + 1, self.ends[-1])
        is_last = position == len(self.pairs) - 1
        later = named_in(self.tokens, self.ends[-1]) if is_last else Scope()
        later.soften()
        later.drop_models()
        for scope in (shared, later):
            scope.cues.discard("baseline")
            scope.parts.pop("label", None)
            scope.variants = [(metric, variant) for metric, variant in scope.variants if not metric]
        if self._is_repeated(position):
            shared.soft |= set(shared.parts)
        return [shared, later]

    def _tell_from_rival(self, position: int, nearest: Scope, tail: Scope, head: Scope) -> None:
        """In `from 0.7 to 0.8` and `0.8 against 0.7`, only the 0.8 is the subject's."""
        tokens, has_model = self.tokens, "model" in nearest.parts | tail.parts
        is_told_apart = nearest.parts or tail.parts or tail.variants or head.parts or head.variants
        if self._is_starting_value(position):
            if not has_model:
                name_rival(nearest, tokens, self._is_final_plain(position + 1))
        elif self._is_contrasted(position) and not is_told_apart:
            name_rival(nearest, tokens, not nearest.doubt.grade)
        elif (
            position
            and self._is_starting_value(position - 1)
            and not has_model
            and rivals_in(tokens)
        ):
            nearest.name("model", subject_before(tokens, self.pairs[0].index) or OURS)

    def _stated_cut(self) -> Scope:
        """In `we flag scores above 0.25, and recall is 0.9`, the bound may be the threshold."""
        paired = {pair.index for pair in self.pairs}
        cuts = [
            float(token.value.printed.value)
            for index, token in enumerate(self.tokens)
            if token.kind == "figure" and index not in paired and 0 < token.value.printed.value < 1
            if token.value.relation in "<>" or at(self.tokens, index - 1).is_("target")
        ]
        return Scope({"threshold": cuts}, {"threshold"})

    def _is_starting_value(self, position: int) -> bool:
        """The first of `from 0.7 to 0.8`."""
        if position + 1 == len(self.pairs) or self.pairs[position + 1].kind != "metric":
            return False
        index = self.pairs[position].index
        before = self.tokens[:index]
        lead = [word for word in before if not word.is_("determiner", "earlier", "rating")]
        is_from = has_key(lead[-1:], "from") and not has(before, "spans")
        return is_from or at(self.tokens, index + 1).key in ("→", "->")

    def _is_final_plain(self, position: int) -> bool:
        """Whether the value that a change ends at is the plain result, so its start is not."""
        after = self.tokens[self.pairs[position].index :]
        is_set_up = has(self.tokens, "excludes", "setting", "set")
        return not is_set_up and not has(after, "split", "slice", "label")

    def _tail_end(self, position: int) -> int:
        tokens, pair = self.tokens, self.pairs[position]
        first, limit = max(pair.index, pair.metric_index or 0) + 1, len(tokens)
        is_last = position + 1 == len(self.pairs)
        if not is_last:
            following = self.pairs[position + 1]
            name = following.metric_index or 0
            limit = min(following.index, name) if name >= first else following.index
        depth = 0
        for index in range(first, limit):
            token = tokens[index]
            depth += (token.key == "(") - (token.key == ")")
            if depth < 0 or (not depth and (token.is_(*_ENDS_CLAUSE) or token.key == "to")):
                return index
        if is_last:
            return limit
        # In `val_acc: 0.9 train_acc: 0.8`, nothing parts them: a qualifier leads the next figure.
        end = limit
        while end > first and (
            tokens[end - 1].is_(*QUALIFIERS, "link") or tokens[end - 1].is_unknown
        ):
            end -= 1
        return min(end + 1, limit) if at(tokens, end - 1).is_("preposition") else end

    def _head(self, position: int, is_nearest: bool) -> Scope:
        tokens, pair = self.tokens, self.pairs[position]
        start = self.starts[position]
        breaks = [index for index in range(start, pair.index) if tokens[index].is_("new_clause")]
        scope = named_in(tokens, start, pair.index)
        if breaks:
            last_clause = named_in(tokens, breaks[-1], pair.index)
            scope.soft |= {"model"} - last_clause.parts.keys()
            scope.parts |= last_clause.parts
        if is_nearest:
            choose_model(scope, tokens, start, pair.index)
        else:
            self._loosen(scope, position)
        return scope

    def _loosen(self, scope: Scope, position: int) -> None:
        """What led up to an earlier figure may not hold for a later one."""
        tokens, pair = self.tokens, self.pairs[position]
        scope.cues.discard("baseline")
        is_bracketed = sum(token.opens for token in tokens[self.starts[position] : pair.index]) > 0
        following = tokens[pair.index : self.pairs[position + 1].index]
        if has_key(following, ";"):
            scope.soft.add("model")
        if is_bracketed or self._is_contrasted(position):
            scope.soft.update(scope.parts)
        if position:
            scope.soft.add("label")
        attribute = at(tokens, (pair.metric_index or 0) - 1)
        scope.soft |= {attribute.kind} & {"label", "split"}
        if attribute.sets("top"):
            scope.soft.add("top")
            if self.pairs[position + 1].metric_index != pair.metric_index:
                scope.unlikely += [("top", k) for k in scope.parts.pop("top", [])]

    def _words(self, position: int) -> list[Token]:
        """The figure's own words, after those that open its clause."""
        tokens, start, first = self.tokens, self.starts[position], self.pairs[0].index
        breaks = [
            index for index in range(self.pairs[position].index) if tokens[index].is_("new_clause")
        ]
        opening = breaks[-1] if breaks else 0
        lead = tokens[opening:first] if opening < first < start else []
        return [*lead, *tokens[max(start, opening) : self.ends[position]]]

    def _is_repeated(self, position: int) -> bool:
        metric, *later = (pair.reading for pair in self.pairs[position:])
        return metric is not None and metric in later

    def _is_contrasted(self, position: int) -> bool:
        pair = self.pairs[position]
        if not position or pair.reading != self.pairs[position - 1].reading:
            return False
        return has(self.tokens[self.starts[position] : pair.index], "contrast", "beats", "trails")
