"""The scopes inside one sentence: which of its words are about which of its figures."""

from __future__ import annotations

from metricaudit.claims.context.qualifiers import is_rival, model_name, named_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.prose.adjacent_names import QUALIFIERS
from metricaudit.claims.prose.modifiers import weigh_words
from metricaudit.claims.prose.pairing import Pair
from metricaudit.claims.statements import Doubt, Grade

_ENDS_CLAUSE = ("separator", "contrast", "beats", "trails")
_MOST_HEADS = 8


class Clauses:
    """Each figure has a head that leads up to it and a tail that follows it."""

    def __init__(self, tokens: list[Token], pairs: list[Pair]) -> None:
        self.tokens, self.pairs = tokens, pairs
        self.ends = [self._tail_end(position) for position in range(len(pairs))]
        self.starts = [0, *self.ends]

    def scopes(self, position: int) -> list[Scope]:
        tokens, pair = self.tokens, self.pairs[position]
        start, end = self.starts[position], self.ends[position]
        own = named_in(pair.listed, is_label=True)
        tail = named_in(tokens, pair.index + 1, end)
        earlier = dict.fromkeys([*range(position, max(position - _MOST_HEADS, 0), -1), 0])
        heads = [self._head(own, own == position) for own in earlier]
        # What closes the sentence, such as `on the test set`, is about all of its figures.
        shared = named_in(tokens, self.pairs[-1].index + 1, self.ends[-1])
        later = named_in(tokens, self.ends[-1]) if position == len(self.pairs) - 1 else Scope()
        self._drop_rivals(tail, range(pair.index + 1, end))
        self._drop_rivals(shared, range(self.pairs[-1].index + 1, self.ends[-1]))
        later.soften()
        later.parts.pop("model", None)
        for scope in (shared, later):
            scope.cues.discard("baseline")
            scope.parts.pop("label", None)
            scope.variants = [own for own in scope.variants if own[0] is None]
        if self._is_repeated(position):
            shared.soft |= set(shared.parts)
        is_named = any("model" in scope.parts for scope in (own, tail, heads[0]))
        weigh_words(own, tokens, pair, self._words(position), range(start, end), is_named)
        is_from = at(tokens, pair.index - 1).key == "from" and at(tokens, end).key == "to"
        if is_from or (
            at(tokens, pair.index + 1).key in ("→", "->") and position + 1 < len(self.pairs)
        ):
            is_labelled = "model" in tail.parts or "model" in own.parts
            own.suspect(
                Doubt() if is_labelled else Doubt(Grade.UNSURE, "it is the value before a change")
            )
        elif self._is_contrasted(position) and not (
            own.parts or tail.parts or heads[0].parts or heads[0].variants or tail.variants
        ):
            own.suspect(Doubt(Grade.UNSURE, "it is what the result is compared with"))
        return [own, tail, *heads, shared, later]

    def _drop_rivals(self, scope: Scope, places: range) -> None:
        """In `0.9, two points above the baseline`, the 0.9 is not the baseline's."""
        models = [index for index in places if self.tokens[index].kind == "model"]
        if models and all(is_rival(self.tokens, index) for index in models):
            scope.parts.pop("model", None)
            scope.cues.discard("baseline")

    def _tail_end(self, position: int) -> int:
        tokens, pair = self.tokens, self.pairs[position]
        following = self.pairs[position + 1] if position + 1 < len(self.pairs) else None
        limit = len(tokens)
        if following:
            has_own_name = (following.metric_index or 0) > max(pair.index, pair.metric_index or 0)
            limit = (
                min(following.index, following.metric_index or 0)
                if has_own_name
                else following.index
            )
        first = max(pair.index, pair.metric_index or 0) + 1
        depth = 0
        for index in range(min(first, limit), limit):
            token = tokens[index]
            depth += (token.key == "(") - (token.key == ")")
            if depth < 0 or (not depth and (token.is_(*_ENDS_CLAUSE) or token.key == "to")):
                return index
        if following:
            # With nothing to part them, as in `val_acc: 0.9 train_acc: 0.8`, a qualifier leads the
            # next figure.
            end = limit
            while end > first and (
                tokens[end - 1].is_(*QUALIFIERS, "link") or tokens[end - 1].is_unknown
            ):
                end -= 1
            return end if not at(tokens, end - 1).is_("preposition") else min(end + 1, limit)
        return limit

    def _head(self, position: int, is_own: bool) -> Scope:
        tokens, pair = self.tokens, self.pairs[position]
        start = self.starts[position]
        breaks = [i for i in range(start, pair.index) if tokens[i].is_("new_clause")]
        scope = named_in(tokens, start, pair.index)
        if breaks:
            scope.parts |= named_in(tokens, breaks[-1], pair.index).parts
        if is_own:
            self._choose_model(scope, position)
        else:
            self._loosen(scope, position)
        return scope

    def _choose_model(self, scope: Scope, position: int) -> None:
        """Of the models that are named before a figure, keep those that it may belong to."""
        tokens, index = self.tokens, self.pairs[position].index
        models = [i for i in range(self.starts[position], index) if tokens[i].kind == "model"]
        rival = next((i for i in models if is_rival(tokens, i)), None)
        # As in `A beats B, reaching 0.9`, and in `A is lower than B (0.17 vs 0.21)`.
        is_subjects = models and any(_resumes_subject(tokens, i) for i in range(models[-1], index))
        is_last_clause = rival is not None and not any(
            t.is_("new_clause") for t in tokens[rival:index]
        )
        if (
            rival is not None
            and is_last_clause
            and (is_subjects or self._is_first_of_two(position))
        ):
            scope.cues.discard("baseline")
            scope.parts["model"] = list(
                dict.fromkeys(model_name(tokens[i]) for i in models if i < rival)
            )
            if not scope.parts["model"]:
                del scope.parts["model"]
                scope.suspect(Doubt(Grade.UNSURE, "the words do not say whose result it is"))
        elif len(scope.parts.get("model", [])) > 1:
            is_listed = any(
                t.is_("contrast", "beats", "trails", "conjunction") and t.key != ","
                for t in tokens[models[-2] : models[-1]]
            )
            if at(tokens, models[-1] + 1).key in ("(", ":", "s", "'") or not is_listed:
                scope.parts["model"] = scope.parts["model"][-1:]

    def _loosen(self, scope: Scope, position: int) -> None:
        """What led up to an earlier figure may not hold for a later one."""
        tokens, pair = self.tokens, self.pairs[position]
        scope.cues.discard("baseline")
        is_bracketed = any(t.key == "(" for t in tokens[self.starts[position] : pair.index])
        scope.soft |= set(scope.parts) if is_bracketed or self._is_contrasted(position) else set()
        scope.soft |= {"label"} if position else set()
        attribute = at(tokens, (pair.metric_index or 0) - 1)
        scope.soft |= {attribute.kind} & {"label", "split"}
        if attribute.kind == "set" and attribute.value[0] == "top":
            scope.soft.add("top")
            if self.pairs[position + 1].metric_index != pair.metric_index:
                scope.unlikely += [("top", k) for k in scope.parts.pop("top", [])]

    def _words(self, position: int) -> list[Token]:
        """The figure's own words, after those that open its clause."""
        tokens, start, first = self.tokens, self.starts[position], self.pairs[0].index
        breaks = [i for i in range(self.pairs[position].index) if tokens[i].is_("new_clause")]
        opening = breaks[-1] if breaks else 0
        lead = tokens[opening:first] if opening < first < start else []
        return [*lead, *tokens[max(start, opening) : self.ends[position]]]

    def _is_first_of_two(self, position: int) -> bool:
        index = self.pairs[position].index
        return (
            at(self.tokens, index + 1).is_("contrast")
            and at(self.tokens, index + 2).kind == "figure"
        )

    def _is_repeated(self, position: int) -> bool:
        own = self.pairs[position].metric
        return any(
            own and p.metric and p.metric.value == own.value for p in self.pairs[position + 1 :]
        )

    def _is_contrasted(self, position: int) -> bool:
        head = self.tokens[self.starts[position] : self.pairs[position].index]
        return position > 0 and any(token.is_("contrast", "beats", "trails") for token in head)


def _resumes_subject(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    is_participle = token.is_("reports", "neutral", "link") and token.key.endswith("ing")
    return token.key == "it" or (is_participle and at(tokens, index - 1).key == ",")
