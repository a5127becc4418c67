"""The scopes inside one sentence: which of its words are about which of its figures."""

from __future__ import annotations

from metricaudit.claims.pairing import QUALIFIERS, Pair
from metricaudit.claims.scope import Scope, named_in, others_doubt, unknown_qualifier
from metricaudit.claims.statements import Doubt, Grade
from metricaudit.claims.tokens import Token, at

_ENDS_CLAUSE = ("separator", "contrast", "beats", "trails")
_STRONG_BREAKS = (";", "while", "whereas", "but")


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
        heads = [self._head(earlier, earlier == position) for earlier in range(position, -1, -1)]
        # What closes the sentence, such as `on the test set`, is about all of its figures.
        shared = named_in(tokens, self.pairs[-1].index + 1, self.ends[-1])
        later = named_in(tokens, self.ends[-1]) if position == len(self.pairs) - 1 else Scope()
        later.soft |= set(later.parts)
        later.parts.pop("model", None)
        for scope in (shared, later):
            scope.cues.discard("baseline")
            scope.parts.pop("label", None)
            scope.variants = [own for own in scope.variants if own[0] is None]
        if self._is_repeated(position):
            shared.soft |= set(shared.parts)
        self._weigh_words(
            own, pair, start, end, is_named=any("model" in s.parts for s in (own, tail, heads[0]))
        )
        if at(tokens, pair.index - 1).key == "from" and at(tokens, end).key == "to":
            is_labelled = "model" in tail.parts or "model" in own.parts
            own.suspect(
                Doubt() if is_labelled else Doubt(Grade.UNSURE, "it is the value before a change")
            )
        elif self._is_contrasted(position) and not (
            own.parts or tail.parts or heads[0].parts or heads[0].variants or tail.variants
        ):
            own.suspect(Doubt(Grade.UNSURE, "it is what the result is compared with"))
        return [own, tail, *heads, shared, later]

    def is_target(self, position: int) -> bool:
        pair = self.pairs[position]
        start = max(self.starts[position], pair.index - 9)
        head = self.tokens[start : pair.index]
        breaks = [i for i, token in enumerate(head) if token.is_("separator", "contrast")]
        clause = head[breaks[-1] + 1 :] if breaks else head
        after = at(self.tokens, max(pair.index, pair.metric_index or 0) + 1)
        if after.key in ("target", "goal", "requirement", "constraint") or any(
            t.is_("target") for t in clause
        ):
            return True
        is_continued = position > 0 and bool(head) and head[0].is_("conjunction") and len(head) < 5
        return (
            is_continued
            and not any(t.is_("subject") for t in head)
            and self.is_target(position - 1)
        )

    def _tail_end(self, position: int) -> int:
        tokens, pair = self.tokens, self.pairs[position]
        following = self.pairs[position + 1] if position + 1 < len(self.pairs) else None
        limit = len(tokens)
        if following:
            has_own_name = (following.metric_index or 0) > pair.index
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
        breaks = [i for i in range(start, pair.index) if tokens[i].key in _STRONG_BREAKS]
        scope = named_in(tokens, start, pair.index)
        if breaks:
            scope.parts |= named_in(tokens, breaks[-1], pair.index).parts
        models = [i for i in range(start, pair.index) if tokens[i].kind == "model"]
        if is_own and len(scope.parts.get("model", [])) > 1:
            follows = at(tokens, models[-1] + 1)
            is_subject = not any(
                t.is_("contrast", "beats", "trails", "conjunction") and t.key != ","
                for t in tokens[models[-2] : models[-1]]
            )
            if follows.key in ("(", ":", "s", "'") or is_subject:
                scope.parts["model"] = scope.parts["model"][-1:]
        if not is_own:
            scope.cues.discard("baseline")
            is_bracketed = any(t.key == "(" for t in tokens[start : pair.index])
            is_compared = position > 0 and any(
                t.is_("contrast", "beats", "trails") for t in tokens[start : pair.index]
            )
            scope.soft |= set(scope.parts) if is_bracketed or is_compared else set()
            scope.soft |= (
                {"label", "k"}
                if position
                else {"k"}
                if pair.metric_index and at(tokens, pair.metric_index - 1).kind == "set"
                else set()
            )
            if at(tokens, (pair.metric_index or 0) - 1).kind == "label":
                scope.soft.add("label")
            if at(tokens, (pair.metric_index or 0) - 1).kind == "split":
                scope.soft.add("split")
        return scope

    def _is_repeated(self, position: int) -> bool:
        own = self.pairs[position].metric
        return any(
            own and p.metric and p.metric.value == own.value for p in self.pairs[position + 1 :]
        )

    def _is_contrasted(self, position: int) -> bool:
        head = self.tokens[self.starts[position] : self.pairs[position].index]
        return position > 0 and any(token.is_("contrast", "beats", "trails") for token in head)

    def _weigh_words(self, scope: Scope, pair: Pair, start: int, end: int, is_named: bool) -> None:
        tokens = self.tokens
        breaks = [i for i in range(pair.index) if tokens[i].key in _STRONG_BREAKS]
        opening = breaks[-1] if breaks else 0
        lead = (
            tokens[opening : self.pairs[0].index] if opening < self.pairs[0].index < start else []
        )
        words = [*lead, *tokens[max(start, opening) : end]]
        is_ours = any(token.key in ("we", "our", "i", "my") or token.is_("ours") for token in words)
        doubt = others_doubt(words)
        scope.suspect(doubt._replace(grade=min(doubt.grade, Grade.UNSURE)) if is_ours else doubt)
        if any(token.kind == "citation" for token in tokens[opening:]) and not is_ours:
            is_declared = any(token.is_("declared") for token in words)
            scope.suspect(
                Doubt(Grade.UNSURE if is_declared else Grade.FOREIGN, "it is cited from other work")
            )
        if pair.metric and "conditional" in pair.metric.tags:
            scope.suspect(Doubt(Grade.UNSURE, "it is at an operating point that we don't know"))

        metric = pair.metric_index if pair.metric_index is not None else pair.index
        strange = _adjectives(tokens, metric) + _aside(tokens, metric)
        strange += [t for t in _narrowing(words) if t not in strange]
        for index in range(start, end):
            if tokens[index].is_("declared"):
                strange += _adjectives(tokens, index, only_participles=True) + _aside(tokens, index)
        after = at(tokens, pair.index + 1)
        if after.is_unknown and not after.key.endswith(("ing", "ed")) and pair.index + 1 < end:
            strange.append(after)
        if at(tokens, pair.index - 1).key in (":", "=") and metric != pair.index - 2:
            strange += _adjectives(tokens, pair.index - 1)
        if strange:
            scope.suspect(unknown_qualifier(dict.fromkeys(token.text for token in strange)))
        unknown = [t for t in words if t.is_unknown and t.start < tokens[pair.index].start]
        scope.context |= {token.text.lower() for token in (*unknown, *strange)}
        if unknown and not is_named and not _has_plain_subject(words, tokens[metric]):
            is_proper = any(
                not t.text.islower() and (t.start > tokens[0].start or not t.text.istitle())
                for t in unknown
            )
            scope.suspect(
                Doubt(
                    Grade.UNSURE if is_proper else Grade.LOOSE,
                    f"it may be about `{unknown[0].text}`, which we don't know",
                )
            )
        if pair.metric_index is None or (not pair.is_tight and abs(pair.index - metric) > 12):
            scope.suspect(Doubt(Grade.LOOSE, "its metric is not named next to it"))


def _adjectives(tokens: list[Token], index: int, only_participles: bool = False) -> list[Token]:
    """Unknown words that stand directly before a name, as in `scaffold AUC`."""
    found: list[Token] = []
    for token in reversed(tokens[max(index - 5, 0) : index]):
        if (
            token.is_unknown
            or token.kind == "name"
            or (token.kind == "quantity" and not token.is_("overall"))
        ):
            if only_participles and token.key.endswith(("s", "ing")):
                break
            found.append(token)
        elif token.key != "-" and not token.is_("variant", "split", "mean", "label", "slice"):
            break
    return found[::-1]


def _aside(tokens: list[Token], index: int) -> list[Token]:
    """Unknown words in brackets, or joined by a sign, after a name."""
    sign = at(tokens, index + 1)
    if sign.key == "+" or (sign.key == "-" and not sign.gap):
        return [
            token
            for token in tokens[index + 2 : index + 3]
            if token.is_unknown or token.kind == "model"
        ]
    found: list[Token] = []
    for token in tokens[index + 2 : index + 8] if sign.key == "(" else ():
        if token.key in (")", "/") or token.is_("figure", "metric", "unit"):
            return found if token.key == ")" else []
        found += [token] * token.is_unknown
    return found


def _narrowing(words: list[Token]) -> list[Token]:
    """Unknown words after a preposition, as in `on the night shift` or `within 5 cycles`."""
    found: list[Token] = []
    phrase: list[Token] | None = None
    for index, token in enumerate(words):
        if token.is_("preposition"):
            phrase = []
            found += [token] * (token.key in ("without", "excluding", "within"))
        elif phrase is None or token.key in ("the", "a", "an", "-"):
            continue
        elif token.kind == "split" and phrase and not phrase[-1].text.islower():
            # `on the MNIST test set` names the data, and does not narrow it.
            del found[-len(phrase) :]
            phrase = None
        elif (
            token.is_unknown
            or token.kind == "name"
            or (token.kind == "quantity" and not token.is_("overall", "example"))
        ):
            phrase.append(token)
            found.append(token)
        elif token.is_("separator", "link", "metric", "subject", "split", "model", "mark") or (
            token.kind == "figure" and not at(words, index + 1).is_unknown
        ):
            phrase = None
    return found


def _has_plain_subject(words: list[Token], metric: Token) -> bool:
    """Whether the sentence is about `we` or `the model`, and not about `the linear model`."""
    for index, token in enumerate(words):
        if token.is_("subject") and token.start < metric.start:
            return not at(words, index - 1).is_unknown or token.key in (
                "we",
                "i",
                "our",
                "my",
                "it",
                "its",
            )
    return False
