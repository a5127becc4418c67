"""Sentences that compare models, and the p-values given with them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

from metricaudit.claims import doubts
from metricaudit.claims.context.ownership import clause_ownership
from metricaudit.claims.context.qualifiers import METHODS, model_name, named_in
from metricaudit.claims.context.scope import OURS, Scope, resolve
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.doubts import SURE, gravest
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import CARRYING, Token, at
from metricaudit.claims.statements import Claim, Comparison
from metricaudit.core.reading import Reading

_COMPARATIVES = ("upward", "downward", "for_better", "for_worse")
_CUES = METHODS | {"hedge", "significant", "negation"}
_MOST_CUES = 6

# The word that compares, its subject, and the rival if one is named.
_Found = tuple[Token, Token, Token | None]


def comparisons_in(sentence: Sentence, around: Surroundings) -> Iterator[Comparison]:
    for clause in _clauses(sentence.tokens):
        found = ((_finder(token), index) for index, token in enumerate(clause))
        for find, index in islice(((find, i) for find, i in found if find), _MOST_CUES):
            for cue, subject, rival in find(clause, index):
                yield _comparison(sentence, clause, cue, subject, rival, around)


def hedged(comparisons: list[Comparison], following: Sentence) -> list[Comparison]:
    """`A beats B. The gap is not significant.` claims no more than a hedged sentence does."""
    if not (following.has("negation") and following.has("significant")):
        return comparisons
    return [replace(own, cues=own.cues | {"hedge"}) for own in comparisons]


def _finder(token: Token) -> Callable[[list[Token], int], Iterator[_Found]] | None:
    if token.is_("ranks_first") or token.key == "bestmodel":
        return _ranking
    if token.is_("beats", "trails") or token.key.endswith("than"):
        return _contest
    if token.key in ("comparedto", "comparedwith"):
        return _fronted
    return _gap if token.key == "between" else None


def _fronted(clause: list[Token], index: int) -> Iterator[_Found]:
    """`Compared with B, A does better`."""
    models = [token for token in clause if token.kind == "model"]
    cues = [token for token in clause if token.is_(*_COMPARATIVES)]
    if index == 0 and len(models) == 2 and len(cues) == 1 and cues[0].start > models[1].start:
        yield cues[0], models[1], models[0]


def _gap(clause: list[Token], index: int) -> Iterator[_Found]:
    """`The difference between A and B is significant` names no winner."""
    models = [token for token in clause[index:] if token.kind == "model"]
    is_gap = any(token.is_("change") for token in clause[:index])
    if is_gap and len(models) == 2 and any(token.is_("significant") for token in clause):
        yield clause[index], models[0], models[1]


def _contest(clause: list[Token], index: int) -> Iterator[_Found]:
    """`A beats B`, or `A has a higher recall than B and C`."""
    words = [t for t in clause[: index + 1] if t.is_(*_COMPARATIVES, "beats", "trails")]
    after = [own for own in range(index + 1, len(clause)) if clause[own].kind == "model"]
    models = [token for token in clause[:index] if token.kind == "model"]
    ours = [token._replace(value=OURS) for token in clause[:index] if token.is_("subject")]
    subjects = models[-1:] or ours[:1]
    if words and subjects and at(clause, index + 1).is_("the_rest") and words[-1].is_("beats"):
        yield words[-1], subjects[0], None
        return
    if not (words and after and subjects):
        return
    between = clause[index + 1 : after[0]]
    if all(token.is_(*CARRYING, "link", "conjunction", "overall") for token in between):
        for rival in _listed(clause, after):
            yield words[-1], subjects[0], rival


def _ranking(clause: list[Token], index: int) -> Iterator[_Found]:
    """`the best model` ranks models, and `its best epoch` does not."""
    models = [token for token in clause if token.is_("declared")]
    after = at(clause, index + 1)
    is_ranked = after.is_(
        "metric", "variant", "split", "subject", "overall", "edge", "mark", "preposition", "states"
    )
    is_ranked = is_ranked or after.key in ("performance", "results", "result", "score")
    is_own_best = at(clause, index - 1).key in ("its", "s", "second", "third", "next", "-")
    is_among_classes = not after.is_("metric", "variant", "split") and any(
        token.kind in ("label", "slice") for token in clause
    )
    if (
        is_ranked
        and not (is_own_best or is_among_classes)
        and len(set(map(model_name, models))) == 1
    ):
        yield clause[index], models[0], None


def p_value_claims(sentence: Sentence, around: Surroundings) -> Iterator[Claim]:
    tokens = sentence.tokens
    values = sentence.of_kind("p_value")
    models = list(dict.fromkeys(model_name(token) for token in sentence.of_kind("model")))
    metrics = list(dict.fromkeys(token.value for token in sentence.of_kind("metric")))
    for token in values if models or sentence.has("mcnemar", "delong") else ():
        scope = named_in(tokens)
        scope.parts["model"] = models[:1] if models[1:] else [None]
        scope.cues.discard("baseline")
        scope.suspect(clause_ownership(tokens, token))
        if len(values) > 1 or len(models) > 2:
            scope.suspect(doubts.NO_PAIR)
        metric = metrics[0] if len(metrics) == 1 else Reading()
        claim = claim_of("p_value", sentence.text, token.value.number, metric, [scope], around)
        yield replace(claim, relation=token.value.relation, against=models[-1] if models else None)


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens):
        if token.is_("new_clause"):
            yield tokens[start:index]
            start = index + 1
    yield tokens[start:]


def _listed(clause: list[Token], models: list[int]) -> Iterator[Token]:
    """The first model, and those joined to it by `and`."""
    yield clause[models[0]]
    for previous, index in pairwise(models):
        between = clause[previous + 1 : index]
        has_verb = at(clause, index + 1).is_(*CARRYING, "link", "beats")
        is_new_subject = has_verb and any(token.key == "," for token in between)
        is_joined = between and all(t.is_("conjunction") or t.key == "the" for t in between)
        if is_new_subject or not is_joined:
            break
        yield clause[index]


def _is_qualified(clause: list[Token], cue: Token, subject: Token, rival: Token | None) -> bool:
    """As in `A generalizes better than B`, or `A is the best of the linear models`."""
    ends = (own.start for own in clause if own.start > cue.start and own.is_("separator"))
    end = max(rival.start, cue.start) if rival else next(ends, clause[-1].end)
    return any(own.is_unknown and subject.start < own.start < end for own in clause)


def _comparison(
    sentence: Sentence,
    clause: list[Token],
    cue: Token,
    subject: Token,
    rival: Token | None,
    around: Surroundings,
) -> Comparison:
    metrics = [token for token in clause if token.kind == "metric"]
    metric = (
        min(metrics, key=lambda token: abs(token.start - cue.start)).value if metrics else Reading()
    )
    scope = named_in(clause)
    scope.parts.pop("model", None)
    outer = [
        Scope(own.parts, own.soft, own.variants, doubt=own.doubt) for own in around.outer_scopes
    ]
    resolved = resolve(metric, [scope, *outer])
    cues = {tag for token in sentence.tokens for tag in token.tags} & _CUES
    cues |= {name for tag, name in (("upward", "higher"), ("downward", "lower")) if cue.is_(tag)}
    cues |= {"undirected"} if cue.key == "between" else set()
    conditions = [
        i
        for i, t in enumerate(clause)
        if t.is_("preposition")
        and any(o.is_unknown or o.kind == "quantity" for o in clause[i + 1 : i + 3])
    ]
    is_other = not metrics and (
        cues & {"higher", "lower"} or any(t.kind == "quantity" for t in clause)
    )
    is_conditional = conditions or is_other or _is_qualified(clause, cue, subject, rival)
    doubt = gravest(
        resolved.doubt,
        clause_ownership(clause, clause[-1]),
        doubts.QUALIFIER.about(cue.text) if is_conditional else SURE,
        doubts.MAYBE_SUPPOSED if sentence.tokens[-1].key == "?" or sentence.has("target") else SURE,
    )
    winner, loser = model_name(subject), rival and model_name(rival)
    if loser and (cue.is_("trails", "for_worse")):
        winner, loser = loser, winner
    location = sentence.text.locate(
        min(subject.start, cue.start), max(subject.end, (rival or cue).end)
    )
    return Comparison(
        winner,
        loser,
        resolved.readings[0].but(model=None),
        location,
        around.position,
        frozenset(cues),
        doubt,
    )
