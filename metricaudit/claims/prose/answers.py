"""How many examples a model got right or wrong: `it labels 138 of the 150 images correctly`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from metricaudit.claims import doubts
from metricaudit.claims.context.narrowing import objects, qualifier_doubt
from metricaudit.claims.context.ownership import clause_ownership
from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at, clause_at, has
from metricaudit.claims.pairing.paraphrases import Outcome, outcome_at
from metricaudit.claims.statements import Claim, Spot
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading

# By whether the examples are of one class, and whether the model got them right.
_COUNTED = {
    (True, True): "tp",
    (True, False): "fn",
    (False, True): "correct",
    (False, False): "errors",
}
_RIGHT_OR_WRONG = ("right", "wrong", "errs")
_RATES = (10, 100, 1000)


class Answers(NamedTuple):
    last: int  # the place of the total, or of the count if it has none
    outcome: Outcome


def answers_at(sentence: Sentence, index: int) -> Answers | None:
    tokens = sentence.tokens
    if not tokens[index].is_whole or sentence.has("count"):
        return None
    last = _total_after(tokens, index)
    outcome = outcome_at(tokens, index, last)
    if outcome is None:
        return None
    is_object = at(tokens, index - 1).is_("reports") or at(tokens, index - 2).is_("declared")
    is_counted = (outcome.examples or is_object) and outcome.cue.is_(*_RIGHT_OR_WRONG)
    return Answers(last, outcome) if last > index or is_counted else None


def answer_claims(
    sentence: Sentence, index: int, answers: Answers, around: Surroundings
) -> Iterator[Claim]:
    """`catches 8 of 10 frauds` is a recall, and `40 of the 50` is two counts."""
    tokens, text, (last, outcome) = sentence.tokens, sentence.text, answers
    count, total = tokens[index].value.number, tokens[last].value.number
    is_of_class = outcome.label is not None or not has(outcome.wording, *_RIGHT_OR_WRONG)
    scopes = _scopes(tokens, index, outcome)
    is_placed = has(outcome.examples, "split")
    if total.value.value in _RATES and tokens[last - 1].key != "the" and not is_placed:
        if outcome.is_right and outcome.label in outcome.examples:
            claim = claim_of("metric", text, count, Reading("recall"), scopes, around)
            yield _as_share(claim, Spot(text, count.start, total.end), total.value)
        return
    if tokens[index].value.relation != "=":
        return  # `about 3 out of 4` is a ratio
    is_clear = outcome.label or (not is_of_class and (outcome.examples or sentence.has("split")))
    if last == index or not is_clear:
        scopes[0].suspect(doubts.PARTIAL_COUNT)
    counted = Reading(_COUNTED[is_of_class, outcome.is_right])
    yield claim_of("count", text, count, counted, scopes, around)
    if last > index:
        scopes[0].suspect(doubts.PARTIAL_COUNT)
        size = Reading("support" if is_of_class else "examples")
        yield claim_of("count", text, total, size, scopes, around)


def _total_after(tokens: list[Token], index: int) -> int:
    last = index + 1
    while at(tokens, last).is_("out_of") and last < index + 4:
        last += 1
    if last == index + 1 or at(tokens, last).kind != "figure":
        return index
    count, total = tokens[index].value.printed, tokens[last].value.printed
    return last if total.is_whole and 0 < total.value >= count.value else index


def _scopes(tokens: list[Token], index: int, outcome: Outcome) -> list[Scope]:
    words = clause_at(tokens, index)
    nearest = named_in([outcome.label] if outcome.label else [], is_label=True)
    nearest.suspect(clause_ownership(words, tokens[index]))
    others = [token for token in words if token not in outcome.wording]
    nearest.suspect(qualifier_doubt([*outcome.strange, *objects(others)]))
    clause = named_in(words)
    clause.parts.pop("label", None)
    return [nearest, clause]


def _as_share(claim: Claim, spot: Spot, total: Printed) -> Claim:
    share = claim.number.value * Decimal(1).scaleb(1 - len(str(total.value)))
    return replace(
        claim,
        number=Printed(spot.words, share),
        spot=spot,
        location=spot.location,
        relation="~",
        cues=claim.cues | {"in_words"},
    )
