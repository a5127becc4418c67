"""The scopes inside one sentence: which of its words are about which of its figures."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.context.qualifiers import is_rival, model_name, named_in
from metricaudit.claims.context.scope import BASELINE, OURS, RIVAL, Scope
from metricaudit.claims.lexing.tokens import EDGE, Token, at
from metricaudit.claims.prose.adjacent_names import QUALIFIERS
from metricaudit.claims.prose.clause_doubts import weigh_clause
from metricaudit.claims.prose.pairing import Pair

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
        is_named = any(
            "model" in scope.parts.keys() - scope.soft for scope in (own, tail, heads[0])
        )
        words = self._words(position)
        is_named = is_named or any(word.is_("declared") for word in words)
        weigh_clause(own, tokens, pair, words, range(start, end), is_named)
        if any(word.is_("subject") and not word.is_("grammar", "determiner") for word in words):
            own.cues.add("the_model")
        is_told_apart = own.parts or tail.parts or tail.variants
        if self._is_starting_value(position):
            if "model" not in tail.parts | own.parts:
                self._name_rival(own, self._is_final_plain(position + 1))
        elif self._is_contrasted(position) and not (
            is_told_apart or heads[0].parts or heads[0].variants
        ):
            self._name_rival(own, not own.doubt.grade)
        elif (
            position
            and self._is_starting_value(position - 1)
            and "model" not in own.parts | tail.parts
        ):
            own.parts |= self._subject_model()
        return [own, tail, *heads, shared, later, self._stated_cut()]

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
        index = self.pairs[position].index
        if position + 1 == len(self.pairs) or self.pairs[position + 1].kind != "metric":
            return False
        is_span = any(token.key in ("ranged", "ranges", "ranging") for token in self.tokens[:index])
        lead = (
            t for t in self.tokens[:index][::-1] if not t.is_("determiner", "earlier", "rating")
        )
        is_from = next(lead, EDGE).key == "from" and not is_span
        return is_from or at(self.tokens, index + 1).key in ("→", "->")

    def _is_final_plain(self, position: int) -> bool:
        """Whether the value that a change ends at is the plain result, so its start is not."""
        return not any(
            token.is_("excludes", "split", "set", "slice", "setting", "label")
            for token in self.tokens[self.pairs[position].index :] + self._changes()
        )

    def _changes(self) -> list[Token]:
        return [t for t in self.tokens if t.is_("excludes", "setting", "set")]

    def _name_rival(self, scope: Scope, is_others: bool) -> None:
        """The figure is what a result is compared with: a named rival's, or an unnamed one's."""
        tokens = self.tokens
        rivals = [
            i for i, token in enumerate(tokens) if token.kind == "model" and is_rival(tokens, i)
        ]
        if len(rivals) == 1:
            scope.name("model", model_name(tokens[rivals[0]]))
        elif is_others:
            scope.name("model", RIVAL)
        else:
            scope.suspect(doubts.STARTING_VALUE)

    def _subject_model(self) -> dict[str, list[str]]:
        tokens = self.tokens
        models = [i for i, token in enumerate(tokens) if token.kind == "model"]
        subjects = [i for i in models if i < self.pairs[0].index and not is_rival(tokens, i)]
        has_rival = any(is_rival(tokens, i) for i in models)
        return (
            {"model": [model_name(tokens[subjects[-1]]) if subjects else OURS]} if has_rival else {}
        )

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
            last_clause = named_in(tokens, breaks[-1], pair.index)
            scope.soft |= {"model"} - last_clause.parts.keys()
            scope.parts |= last_clause.parts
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
        is_left_behind = rival is not None and any(
            t.key == ":" for t in tokens[models[-1] + 2 : index]
        )
        if is_left_behind and all(is_rival(tokens, place) for place in models):
            del scope.parts["model"]
        elif rival == next(iter(models), -1) and not is_rival(tokens, models[-1]):
            scope.parts["model"] = [model_name(tokens[models[-1]])]  # `Compared with B, A has`
        elif (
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
                scope.suspect(doubts.STARTING_VALUE)
        elif len(scope.parts.get("model", [])) > 1:
            if not any(
                tokens[place].is_("baseline") and is_rival(tokens, place) for place in models
            ):
                # `SVM, our baseline, has` names one model.
                scope.parts["model"] = [name for name in scope.parts["model"] if name != BASELINE]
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
        is_bracketed = sum(token.opens for token in tokens[self.starts[position] : pair.index]) > 0
        following = tokens[pair.index : self.pairs[position + 1].index]
        scope.soft |= {"model"} if any(token.key == ";" for token in following) else set()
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
        metrics = {
            pair.metric.value if pair.metric else None
            for pair in self.pairs[position - 1 : position + 1]
        }
        return (
            position > 0
            and len(metrics) == 1
            and any(token.is_("contrast", "beats", "trails") for token in head)
        )


def _resumes_subject(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    is_participle = token.is_("reports", "link") and token.key.endswith("ing")
    return token.key == "it" or (is_participle and at(tokens, index - 1).key == ",")
