"""What a clause's words leave in doubt: whose number it is, and what narrows it."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.context.narrowing import aside, is_verb, modifiers, objects, qualifier_doubt
from metricaudit.claims.context.ownership import clause_ownership
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.lexing.tokens import Token, at, has, places_of
from metricaudit.claims.pairing.pairs import Pair

_FARTHEST_NAME = 12


def weigh_clause(
    scope: Scope, tokens: list[Token], pair: Pair, words: list[Token], places: range, is_named: bool
) -> None:
    """`words` are the clause's, `places` the figure's part of it. `is_named`: it has a model."""
    figure = tokens[pair.index]
    words = [token for token in words if token not in pair.wording]
    qualifiers = [*_beside_metric(tokens, pair, places), *objects(words)]
    qualifiers = [token for token in qualifiers if token not in pair.wording]
    versions = [token for token in _beside_model(tokens, places) if token in words]
    subject = [] if is_named else _unknown_subject(words, figure)
    scope.context |= {token.text.lower() for token in (*qualifiers, *versions, *subject)}
    scope.context |= {token.key for token in words if token.is_("tuning")}
    scope.suspect(clause_ownership(words, figure))
    scope.suspect(qualifier_doubt(qualifiers))
    scope.suspect(_hedges(tokens, pair, words))
    if versions:
        scope.suspect(doubts.MODEL_VARIANT.about(qualifier_doubt(versions).detail))
    if subject:
        scope.suspect(doubts.UNKNOWN_SUBJECT.about(qualifier_doubt(subject).detail))
    has_subject = is_named or has(words, "subject")
    if pair.metric and pair.metric.is_("agreement") and pair.is_in_sentence and not has_subject:
        scope.suspect(doubts.AGREEMENT)


def _hedges(tokens: list[Token], pair: Pair, words: list[Token]) -> Doubt:
    found = []
    if pair.metric and pair.metric.is_("conditional"):
        found.append(doubts.OPERATING_POINT)
    elif _names_operating_point(tokens):
        found.append(doubts.QUALIFIER.about("at an operating point"))
    if pair.figure.relation in "<>" and has(words, "negation"):
        found.append(doubts.DENIED)
    if pair.figure.relation in "<>" and (kinds := _counted_kinds(words)):
        found.append(doubts.UNKNOWN_SUBJECT.about(kinds.text))
    if _is_quoted(tokens, pair.index):
        found.append(doubts.QUOTED)
    if pair.is_guessed or (pair.metric and pair.metric.is_("loosely_named")):
        found.append(doubts.NO_METRIC)
    if pair.metric_index is None or (
        not pair.is_tight and abs(pair.index - pair.metric_index) > _FARTHEST_NAME
    ):
        found.append(doubts.FAR_METRIC)
    return gravest(SURE, *found)


def _counted_kinds(words: list[Token]) -> Token | None:
    """In `12 classes fall below an F1 of 0.7`, the bound is not on the overall F1."""
    return next((token for token in words if token.is_("kinds")), None)


def _names_operating_point(tokens: list[Token]) -> bool:
    """As in `at a recall of 0.8, precision is 0.6`."""
    places = places_of(tokens, "metric")
    return len(places) > 1 and any(
        at(tokens, index - 2).key == "at" and at(tokens, index - 1).is_("indefinite")
        for index in places
    )


def _is_quoted(tokens: list[Token], index: int) -> bool:
    quotes = [cursor for cursor in range(index) if tokens[cursor].key in ('"', "“", "”")]
    return len(quotes) % 2 == 1 and index - quotes[-1] > 2


def _beside_metric(tokens: list[Token], pair: Pair, places: range) -> list[Token]:
    """The unknown words that cling to the metric's name, or to the figure."""
    found = []
    if pair.metric_index is not None:
        found += modifiers(tokens, pair.metric_index) + aside(tokens, pair.metric_index)
    after, bracketed = at(tokens, pair.index + 1), at(tokens, pair.index + 2)
    if after.is_unknown and not after.key.endswith(("ing", "ed")) and pair.index + 1 in places:
        found.append(after)
    if after.key == "(" and at(tokens, pair.index + 3).key == ")":
        # Neither `78% (indoors)` nor `an accuracy of 78% (sensitivity)` is the plain accuracy.
        is_other = (
            bracketed.kind == "metric" and pair.metric and bracketed.value != pair.metric.value
        )
        if is_other or (bracketed.is_unknown and pair.is_in_sentence):
            found.append(bracketed)
    if at(tokens, pair.index - 1).key in (":", "=") and pair.metric_index != pair.index - 2:
        found += modifiers(tokens, pair.index - 1)
    return found


def _beside_model(tokens: list[Token], places: range) -> list[Token]:
    """As in `the pruned SVM`, `SVM (no scaling)` or `the PCA-transformed model`."""
    found = []
    for index in places:
        if tokens[index].is_("declared"):
            found += modifiers(tokens, index) + aside(tokens, index)
        elif tokens[index].key == "model" and at(tokens, index - 1).key.endswith("ed"):
            found += modifiers(tokens, index)
    return found


def _unknown_subject(words: list[Token], figure: Token) -> list[Token]:
    """The unknown words of who it is about: `a simple rule`, but not `we` or `the model`."""
    found: list[Token] = []
    for index, token in enumerate(words):
        if token.start >= figure.start or (token.kind == "metric" and found):
            break
        if token.is_("subject"):
            is_pronoun = token.is_("author", "grammar") or token.key == "its"
            if token.is_("determiner") and at(words, index + 1).is_unknown:
                return []
            return [] if is_pronoun else modifiers(words, index)
        is_introduced = at(words, index - 1).is_("here")
        if token.is_unknown and not is_introduced and not is_verb(words, index):
            found.append(token)
    return found
