"""What a clause's words leave in doubt: whose number it is, and what narrows it."""

from __future__ import annotations

from metricaudit.claims.context.qualifiers import is_other_setting
from metricaudit.claims.context.scope import (
    CITED,
    UNNAMED_METRIC,
    Scope,
    others_doubt,
    unknown_qualifier,
)
from metricaudit.claims.lexing.figures import is_year
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.prose.pairing import Pair
from metricaudit.claims.statements import Doubt, Grade

_FARTHEST_NAME = 12


def weigh_words(
    scope: Scope, tokens: list[Token], pair: Pair, words: list[Token], own: range, is_named: bool
) -> None:
    """`words` are the clause's, `own` the figure's part of it. `is_named`: a model is named."""
    scope.suspect(_ownership(tokens, words))
    metric = pair.metric_index if pair.metric_index is not None else pair.index
    if (pair.metric and pair.metric.is_("conditional")) or _names_operating_point(tokens):
        scope.suspect(Doubt(Grade.UNSURE, "it is at an operating point that we don't know"))
    if pair.figure.relation in "<>" and any(token.is_("negation") for token in words):
        scope.suspect(Doubt(Grade.UNSURE, "the bound may be denied"))
    if _is_quoted(tokens, pair.index):
        scope.suspect(Doubt(Grade.UNSURE, "it is in a quotation"))
    if strange := _qualifiers(tokens, pair, metric, words, own):
        scope.suspect(unknown_qualifier(dict.fromkeys(token.text for token in strange)))
    unknown = [t for t in words if t.is_unknown and t.start < tokens[pair.index].start]
    scope.context |= {token.text.lower() for token in (*unknown, *strange)}
    if unknown and not is_named and not _has_plain_subject(words, tokens[metric]):
        is_proper = any(
            not t.text.islower() and (t.start > tokens[0].start or not t.text.istitle())
            for t in unknown
        )
        reason = f"it may be about `{unknown[0].text}`, which we don't know"
        scope.suspect(Doubt(Grade.UNSURE if is_proper else Grade.LOOSE, reason))
    if pair.is_guessed or (pair.metric and pair.metric.is_("loosely_named")):
        scope.suspect(UNNAMED_METRIC)
    is_far = not pair.is_tight and abs(pair.index - metric) > _FARTHEST_NAME
    if pair.metric_index is None or is_far:
        scope.suspect(Doubt(Grade.LOOSE, "its metric is not named next to it"))


def _ownership(tokens: list[Token], words: list[Token]) -> Doubt:
    doubt = others_doubt(words)
    if any(token.is_("author", "ours") for token in words):
        return doubt._replace(grade=min(doubt.grade, Grade.UNSURE))
    if any(token.kind == "citation" and token.start >= words[0].start for token in tokens):
        is_declared = any(token.is_("declared") for token in words)
        return max(doubt, CITED._replace(grade=Grade.UNSURE) if is_declared else CITED)
    return doubt


def _names_operating_point(tokens: list[Token]) -> bool:
    """As in `at a recall of 0.8, precision is 0.6`."""
    places = [index for index, token in enumerate(tokens) if token.kind == "metric"]
    return len(places) > 1 and any(
        at(tokens, index - 2).key == "at" and at(tokens, index - 1).key in ("a", "an")
        for index in places
    )


def _is_quoted(tokens: list[Token], index: int) -> bool:
    quotes = [cursor for cursor in range(index) if tokens[cursor].key in ('"', "“", "”")]
    return len(quotes) % 2 == 1 and index - quotes[-1] > 2


def _qualifiers(
    tokens: list[Token], pair: Pair, metric: int, words: list[Token], own: range
) -> list[Token]:
    """The unknown words that stand where a qualifier would."""
    strange = _adjectives(tokens, metric) + _aside(tokens, metric) + _narrowing(words)
    for index in own:
        if tokens[index].is_("declared"):
            strange += _adjectives(tokens, index, only_participles=True) + _aside(tokens, index)
        elif tokens[index].key == "model" and at(tokens, index - 1).key.endswith("ed"):
            strange += _adjectives(tokens, index)
    after, bracketed = at(tokens, pair.index + 1), at(tokens, pair.index + 2)
    if after.is_unknown and not after.key.endswith(("ing", "ed")) and pair.index + 1 in own:
        strange.append(after)
    if (
        after.key == "("
        and bracketed.kind == "metric"
        and pair.metric
        and bracketed.value != pair.metric.value
    ):
        # `an accuracy of 78% (sensitivity)` is not the accuracy.
        strange += [bracketed] * (at(tokens, pair.index + 3).key == ")")
    if at(tokens, pair.index - 1).key in (":", "=") and metric != pair.index - 2:
        strange += _adjectives(tokens, pair.index - 1)
    return strange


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
    for cursor, token in enumerate(
        tokens[index + 2 : index + 8] if sign.key == "(" else (), index + 2
    ):
        if token.key in (")", "/") or token.is_("figure", "metric", "unit"):
            return found if token.key == ")" else []
        found += [token] * (token.is_unknown or is_other_setting(tokens, cursor))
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
        elif _narrows(words, index):
            phrase.append(token)
            found.append(token)
        elif token.is_("separator", "link", "metric", "subject", "split", "model", "mark") or (
            token.kind == "figure" and not at(words, index + 1).is_unknown
        ):
            phrase = None
    return found


def _narrows(words: list[Token], index: int) -> bool:
    token = words[index]
    if token.kind == "figure":
        return is_year(token.value.printed)
    if token.kind == "setting" and token.key == "class":
        return not any(at(words, index + step).is_("label") for step in (-1, 1))
    is_quantity = token.kind == "quantity" and not token.is_("overall", "example")
    return token.is_unknown or token.kind == "name" or is_quantity


def _has_plain_subject(words: list[Token], metric: Token) -> bool:
    """Whether the sentence is about `we` or `the model`, and not about `the linear model`."""
    for index, token in enumerate(words):
        if token.is_("subject") and token.start < metric.start:
            is_pronoun = token.is_("author") or token.key in ("it", "its")
            return is_pronoun or not at(words, index - 1).is_unknown
    return False
