"""The claims of one sentence, or of one line of a printout."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.qualifiers import is_rival, model_name, named_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.doubts import SURE
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.prose.clauses import Clauses
from metricaudit.claims.prose.non_results import unreported
from metricaudit.claims.prose.pairing import Carried, Pair, pair_figures
from metricaudit.claims.statements import Claim, Spot
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading


def sentence_claims(
    sentence: Sentence, around: Surroundings, carried: Carried | None = None
) -> tuple[list[Claim], list[Pair]]:
    tokens = sentence.tokens
    is_labelled_value = _is_labelled_value(tokens)
    if around.metric and is_labelled_value:
        carried = Carried(around.metric[1])
    elif sentence.has("matrix"):
        carried = None  # its shares are those of cells
    pairs = pair_figures(tokens, around.lexicon.metrics, carried)
    if not pairs:
        return [], pairs
    clauses = Clauses(tokens, pairs)
    claims: list[Claim] = []
    is_unreported = list(unreported(tokens, pairs, clauses.starts))
    for position, pair in enumerate(pairs):
        if is_unreported[position]:
            continue
        scopes = clauses.scopes(position)
        if is_labelled_value and around.metric_is_near and scopes[0].doubt == doubts.FAR_METRIC:
            scopes[0].doubt = SURE
        if pair.kind == "difference":
            claims += _difference(sentence, pair, scopes[0], around)
        elif pair.metric:
            claim = claim_of(
                "metric", sentence.text, pair.figure.number, pair.metric.value, scopes, around
            )
            claims += with_belongings(
                _named(claim, sentence, pair, around), pair.figure, _says_percent(tokens, pair)
            )
    return claims, pairs


def carried_on(sentence: Sentence, pairs: list[Pair], carried: Carried | None) -> Carried | None:
    """The metric that the next sentence may give values of without naming it."""
    valued = [(pair.metric, pair) for pair in pairs if pair.metric and not pair.wording]
    if valued:
        values = [Carried(metric, p.figure.printed) for metric, p in valued if p.kind == "metric"]
        is_clear = len({metric.value.metric for metric, _ in valued}) == 1
        return values[-1] if values and is_clear else None
    named = sentence.of_kind("metric")
    if len({token.value.metric for token in named}) == 1:
        return Carried(named[0], needs_score=True)
    return None if named or sentence.has("quantity", "figure") else carried


def _is_labelled_value(tokens: list[Token]) -> bool:
    """As in the list item `Random forest: 0.91`."""
    figures = [index for index, token in enumerate(tokens) if token.kind == "figure"]
    if not figures or figures[0] > 10:
        return False
    has_remark = at(tokens, figures[-1] + 1).is_("points_to") and tokens[0].kind == "model"
    if len(tokens) - figures[-1] > 6 and not has_remark:
        return False
    return figures[0] == 0 or tokens[figures[0] - 1].is_("points_to")


def _says_percent(tokens: list[Token], pair: Pair) -> bool:
    return any(token.key == "%" for token in tokens[pair.metric_index or pair.index : pair.index])


def _named(claim: Claim, sentence: Sentence, pair: Pair, around: Surroundings) -> Claim:
    assert pair.metric is not None
    cues = set(pair.metric.tags & {"bare", "exact", "in_words"}) | (
        {"tight"} if pair.is_tight else set()
    )
    name = (
        Spot(sentence.text, pair.metric.start, pair.metric.end)
        if pair.metric_index is not None and not pair.wording
        else None
    )
    number, traits = claim.number, around.lexicon.metrics[pair.metric.value.metric]
    if (
        number.value < 0 <= traits.low
        and at(sentence.tokens, pair.index - 1).kind == "metric"
        and claim.spot
    ):
        # In `Accuracy -90.6%` the dash is no minus.
        spot = claim.spot._replace(start=claim.spot.start + 1)
        claim = replace(claim, spot=spot, location=spot.location)
        pair.figure.number = pair.figure.number._replace(
            value=Printed(number.text[1:], -number.value, number.percent)
        )
    following = sentence.tokens[(pair.metric_index or 0) + 1 : pair.index]
    cues |= {"unit"} if any(token.is_("unit") or token.key == "/" for token in following) else set()
    return replace(claim, name=name, cues=claim.cues | cues)


def _difference(
    sentence: Sentence, pair: Pair, clause: Scope, around: Surroundings
) -> Iterator[Claim]:
    tokens = sentence.tokens
    models = [index for index, token in enumerate(tokens) if token.kind == "model"]
    rivals = [i for i in models if is_rival(tokens, i)]
    against = min(rivals, key=lambda i: abs(i - pair.index), default=None)
    is_in_points = any(token.is_("points") for token in tokens[pair.index + 1 : pair.index + 3])
    is_other = any(token.kind == "quantity" and token.key != "error" for token in tokens)
    if pair.metric is None and not (is_in_points or (against is not None and not is_other)):
        return
    scope = named_in(tokens)
    subjects = [i for i in models if i not in rivals and i < pair.index]
    scope.parts.pop("model", None)
    scope.cues.discard("baseline")
    if subjects:
        scope.name("model", model_name(tokens[subjects[-1]]))
    doubt = SURE if clause.doubt == doubts.FAR_METRIC else clause.doubt
    scope.suspect(doubt)
    is_paired = against is not None and len({model_name(tokens[i]) for i in rivals}) == 1
    if not is_paired:
        is_of_models = sentence.has("declared", "rival", "baseline") and (
            models[1:] or not doubt.grade
        )
        scope.suspect(doubts.NO_PAIR if is_of_models else doubts.UNPAIRED)
    metric = pair.metric.value if pair.metric else Reading()
    claim = claim_of("difference", sentence.text, pair.figure.number, metric, [scope], around)
    claim = replace(claim, against=None if against is None else model_name(tokens[against]))
    cues = {"points"} if is_in_points else set()
    yield from with_belongings(replace(claim, cues=claim.cues | cues), pair.figure)
