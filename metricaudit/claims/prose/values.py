"""The claims of one sentence, or of one line of a printout."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.qualifiers import model_name, named_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.doubts import SURE
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at, has, has_key, places_of
from metricaudit.claims.pairing.pairs import Carried, Pair, pair_figures
from metricaudit.claims.pairing.plausible_values import is_called_score
from metricaudit.claims.prose.clauses import Clauses
from metricaudit.claims.prose.debris import is_debris
from metricaudit.claims.prose.non_results import unreported
from metricaudit.claims.prose.whose import rivals_in, subject_before
from metricaudit.claims.statements import Claim, Spot
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import metric_of


def sentence_claims(
    sentence: Sentence, around: Surroundings, carried: Carried | None = None
) -> tuple[list[Claim], list[Pair]]:
    tokens = sentence.tokens
    is_labelled_value = _is_labelled_value(tokens)
    if around.metric and is_labelled_value:
        carried = Carried(around.metric[1])
    elif sentence.has("matrix"):
        carried = None  # its shares are those of cells
    pairs = pair_figures(tokens, carried)
    if not pairs and (named := _with_benchmarks_as_metrics(sentence, around)):
        return sentence_claims(named, around)
    if not pairs:
        return [], pairs
    clauses = Clauses(tokens, pairs)
    claims: list[Claim] = []
    is_unreported = list(unreported(tokens, pairs, clauses.starts))
    for position, pair in enumerate(pairs):
        if is_unreported[position] or is_debris(sentence, pair):
            continue
        scopes = clauses.scopes(position)
        if is_labelled_value and around.metric_is_near and scopes[0].doubt == doubts.FAR_METRIC:
            scopes[0].doubt = SURE
        if pair.kind == "difference":
            claims += _difference(sentence, pair, scopes[0], around)
        elif pair.metric:
            claims += _result(sentence, pair, pair.metric, scopes, around)
    return claims, pairs


def carried_on(sentence: Sentence, pairs: list[Pair], carried: Carried | None) -> Carried | None:
    """The metric that the next sentence may give values of without naming it."""
    valued = [(pair.metric, pair) for pair in pairs if pair.metric and not pair.wording]
    if valued:
        values = [
            Carried(metric, pair.figure.printed) for metric, pair in valued if pair.kind == "metric"
        ]
        is_clear = len({metric.value.metric for metric, _ in valued}) == 1
        return values[-1] if values and is_clear else None
    named = sentence.of_kind("metric")
    if len({token.value.metric for token in named}) == 1:
        return Carried(named[0], needs_score=True)
    return None if named or sentence.has("quantity", "figure") else carried


def _with_benchmarks_as_metrics(sentence: Sentence, around: Surroundings) -> Sentence | None:
    """In `GSM8K: 75.2` the benchmark's name stands for its metric."""
    primaries = around.lexicon.primaries if around.lexicon.scores else {}
    figures = places_of(sentence.tokens, "figure")
    is_score = any(is_called_score(sentence.tokens, figure) for figure in figures)
    if sentence.has("metric", "quantity") or not (is_score or _is_labelled_value(sentence.tokens)):
        return None
    tokens = [
        token._replace(
            kind="metric",
            value=primaries[token.value].but(evaluation=token.value),
            tags=frozenset({"loosely_named"}),
        )
        if token.kind == "evaluation" and token.value in primaries
        else token
        for token in sentence.tokens
    ]
    return replace(sentence, tokens=tokens) if has(tokens, "metric") else None


def _is_labelled_value(tokens: list[Token]) -> bool:
    """As in the list item `Random forest: 0.91`."""
    figures = places_of(tokens, "figure")
    if not figures or figures[0] > 10:
        return False
    has_remark = at(tokens, figures[-1] + 1).is_("points_to") and tokens[0].kind == "model"
    rest = [token for token in tokens[figures[-1] :] if token.kind != "mark" or token.key.isascii()]
    if len(rest) > 6 and not has_remark:
        return False
    return figures[0] == 0 or tokens[figures[0] - 1].is_("points_to")


def _result(
    sentence: Sentence, pair: Pair, metric: Token, scopes: list[Scope], around: Surroundings
) -> Iterator[Claim]:
    tokens, figure = sentence.tokens, pair.figure
    is_below_range = figure.printed.value < 0 <= metric_of(metric.value).low
    if is_below_range and at(tokens, pair.index - 1).kind == "metric":
        figure.number = _without_dash(figure.number)
    claim = claim_of("metric", sentence.text, figure.number, metric.value, scopes, around)
    cues = claim.cues | (metric.tags & {"bare", "exact", "in_words", "default_scoring"})
    if pair.is_tight:
        cues |= {"tight"}
    between = tokens[(pair.metric_index or 0) + 1 : pair.index]
    if has(between, "unit") or has_key(between, "/"):
        cues |= {"unit"}
    is_named_here = pair.metric_index is not None and not pair.wording
    name = Spot(sentence.text, metric.start, metric.end) if is_named_here else None
    says_percent = has_key(tokens[pair.metric_index or pair.index : pair.index], "%")
    return with_belongings(replace(claim, name=name, cues=cues), figure, says_percent)


def _without_dash(token: Token) -> Token:
    """In `Accuracy -90.6%` the dash is no minus."""
    number = Printed(token.value.text[1:], -token.value.value, token.value.percent)
    return token._replace(start=token.start + 1, value=number)


def _difference(
    sentence: Sentence, pair: Pair, clause: Scope, around: Surroundings
) -> Iterator[Claim]:
    tokens = sentence.tokens
    places = sorted(rivals_in(tokens), key=lambda place: abs(place - pair.index))
    rivals = [model_name(tokens[place]) for place in places]
    is_in_points = has(tokens[pair.index + 1 : pair.index + 3], "points")
    is_other = any(token.key != "error" for token in sentence.of_kind("quantity"))
    if pair.metric is None and not (is_in_points or (rivals and not is_other)):
        return
    scope = named_in(tokens)
    scope.drop_models()
    if subject := subject_before(tokens, pair.index):
        scope.name("model", subject)
    doubt = SURE if clause.doubt == doubts.FAR_METRIC else clause.doubt
    scope.suspect(doubt)
    if len(set(rivals)) != 1:
        is_plain = len(sentence.of_kind("model")) > 1 or not doubt.grade
        is_of_models = is_plain and sentence.has("declared", "rival", "baseline")
        scope.suspect(doubts.NO_PAIR if is_of_models else doubts.UNPAIRED)
    if is_in_points:
        scope.cues.add("points")
    metric = pair.reading or Reading()
    claim = claim_of("difference", sentence.text, pair.figure.number, metric, [scope], around)
    yield from with_belongings(replace(claim, against=next(iter(rivals), None)), pair.figure)
