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
from metricaudit.claims.lexing.tokens import CARRYING, Token, at, has, has_key, places_of
from metricaudit.claims.statements import Claim, Comparison
from metricaudit.core.reading import Reading

_COMPARATIVES = ("upward", "downward", "for_better", "for_worse")
_CUES = METHODS | {"hedge", "significant", "negation"}
_MOST_CUES = 6

# The word that compares, its subject, and the rival if one is named.
_Found = tuple[Token, Token, Token | None]


def comparisons_in(sentence: Sentence, around: Surroundings) -> Iterator[Comparison]:
    for clause in _clauses(sentence.tokens):
        finders = ((_finder(token), index) for index, token in enumerate(clause))
        for find, index in islice(((find, index) for find, index in finders if find), _MOST_CUES):
            for found in find(clause, index):
                yield _comparison(sentence, clause, found, around)


def hedged(comparisons: list[Comparison], following: Sentence) -> list[Comparison]:
    """`A beats B. The gap is not significant.` claims no more than a hedged sentence does."""
    if not (following.has("negation") and following.has("significant")):
        return comparisons
    return [replace(comparison, cues=comparison.cues | {"hedge"}) for comparison in comparisons]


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
    is_gap = has(clause[:index], "change")
    if is_gap and len(models) == 2 and has(clause, "significant"):
        yield clause[index], models[0], models[1]


def _contest(clause: list[Token], index: int) -> Iterator[_Found]:
    """`A beats B`, or `A has a higher recall than B and C`."""
    words = [token for token in clause[: index + 1] if token.is_(*_COMPARATIVES, "beats", "trails")]
    after = [place for place in places_of(clause, "model") if place > index]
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
    is_ranked = after.is_("metric", "variant", "split", "subject", "overall", "ranked_by")
    is_ranked = is_ranked or after.is_("edge", "mark", "preposition", "states")
    is_own_best = at(clause, index - 1).is_("not_overall")
    is_among_classes = not after.is_("metric", "variant", "split") and has(clause, "label", "slice")
    is_of_one = len(set(map(model_name, models))) == 1
    if is_ranked and is_of_one and not (is_own_best or is_among_classes):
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
        is_new_subject = has_verb and has_key(between, ",")
        is_joined = between and all(
            token.is_("conjunction") or token.key == "the" for token in between
        )
        if is_new_subject or not is_joined:
            break
        yield clause[index]


def _is_qualified(clause: list[Token], found: _Found) -> bool:
    """As in `A generalizes better than B`, `A has a higher cost` or `A is the best for text`."""
    cue, subject, rival = found
    if not has(clause, "metric") and (cue.is_("upward", "downward") or has(clause, "quantity")):
        return True
    for place in places_of(clause, "preposition"):
        if any(
            word.is_unknown or word.kind == "quantity" for word in clause[place + 1 : place + 3]
        ):
            return True
    ends = (token.start for token in clause if token.start > cue.start and token.is_("separator"))
    end = max(rival.start, cue.start) if rival else next(ends, clause[-1].end)
    return any(token.is_unknown and subject.start < token.start < end for token in clause)


def _comparison(
    sentence: Sentence, clause: list[Token], found: _Found, around: Surroundings
) -> Comparison:
    cue, subject, rival = found
    metrics = [token for token in clause if token.kind == "metric"]
    nearest = min(metrics, key=lambda token: abs(token.start - cue.start), default=None)
    scope = named_in(clause)
    scope.drop_models()
    outer = [
        Scope(far.parts, far.soft, far.variants, doubt=far.doubt) for far in around.outer_scopes
    ]
    resolved = resolve(nearest.value if nearest else Reading(), [scope, *outer])
    is_supposed = sentence.tokens[-1].key == "?" or sentence.has("target")
    doubt = gravest(
        resolved.doubt,
        clause_ownership(clause, clause[-1]),
        doubts.QUALIFIER.about(cue.text) if _is_qualified(clause, found) else SURE,
        doubts.MAYBE_SUPPOSED if is_supposed else SURE,
    )
    winner, loser = model_name(subject), rival and model_name(rival)
    if loser and cue.is_("trails", "for_worse"):
        winner, loser = loser, winner
    start, end = min(subject.start, cue.start), max(subject.end, (rival or cue).end)
    reading, location = resolved.readings[0].but(model=None), sentence.text.locate(start, end)
    return Comparison(
        winner, loser, reading, location, around.position, _cues(sentence, cue), doubt
    )


def _cues(sentence: Sentence, cue: Token) -> frozenset[str]:
    cues = {role for role in _CUES if sentence.has(role)}
    cues |= {name for role, name in (("upward", "higher"), ("downward", "lower")) if cue.is_(role)}
    if cue.key == "between":
        cues.add("undirected")
    return frozenset(cues)
