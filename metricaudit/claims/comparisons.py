"""Sentences that compare models, and the p-values given with them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims.building import Surroundings, claim_of
from metricaudit.claims.scope import Scope, model_name, named_in, others_doubt, resolve
from metricaudit.claims.sentences import Sentence
from metricaudit.claims.statements import Claim, Comparison, Doubt, Grade, gravest
from metricaudit.claims.tokens import Token, at
from metricaudit.core.reading import Reading

_UP, _DOWN = ("higher", "greater", "larger"), ("lower", "smaller")
_BETTER = ("better", "stronger", "superior")
_WORSE = ("worse", "weaker", "inferior")
_CONDITIONAL = Doubt(Grade.UNSURE, "it holds under a condition that we don't know")


def comparisons_in(sentence: Sentence, around: Surroundings) -> Iterator[Comparison]:
    for clause in _clauses(sentence.tokens):
        for index, token in enumerate(clause):
            before = [t for t in clause[:index] if t.kind == "model"]
            after = [t for t in clause[index + 1 :] if t.kind == "model"]
            if token.is_("beats", "trails") or token.key == "than":
                cue = (
                    token
                    if token.key != "than"
                    else next(
                        (
                            t
                            for t in reversed(clause[:index])
                            if t.key in (*_UP, *_DOWN, *_BETTER, *_WORSE)
                        ),
                        None,
                    )
                )
                is_direct = after and all(
                    t.is_("neutral", "link", "model", "conjunction", "overall")
                    for t in clause[index + 1 : clause.index(after[0])]
                )
                subjects = (
                    before[-1:]
                    or [t._replace(value="ours") for t in clause[:index] if t.is_("subject")][:1]
                )
                if cue and is_direct and subjects:
                    for rival in _listed(clause, after):
                        yield _comparison(sentence, clause, cue, subjects[0], rival, around)
            elif token.key in (
                "best",
                "highest",
                "lowest",
                "bestmodel",
                "bestperforming",
                "wins",
                "strongest",
            ):
                models = [t for t in clause if t.is_("declared")]
                if len({model_name(t) for t in models}) == 1 and _ranks_models(clause, index):
                    yield _comparison(sentence, clause, token, models[0], None, around)


def p_value_claims(sentence: Sentence, around: Surroundings) -> Iterator[Claim]:
    tokens = sentence.tokens
    values = sentence.of_kind("p_value")
    models = list(dict.fromkeys(model_name(token) for token in sentence.of_kind("model")))
    metrics = list(dict.fromkeys(token.value for token in sentence.of_kind("metric")))
    for token in values if models or sentence.has("mcnemar", "delong") else ():
        scope = named_in(tokens)
        scope.parts["model"] = models[:1] if models[1:] else [None]
        scope.cues.discard("baseline")
        scope.suspect(others_doubt(tokens))
        if len(values) > 1 or len(models) > 2:
            scope.suspect(Doubt(Grade.OPEN, "the sentence makes several comparisons"))
        metric = metrics[0] if len(metrics) == 1 else Reading()
        claim = claim_of("p_value", sentence.text, token.value.number, metric, [scope], around)
        yield replace(claim, relation=token.value.relation, against=models[-1] if models else None)


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens):
        if token.key in (";", "while", "whereas", "but", "although", "though"):
            yield tokens[start:index]
            start = index + 1
    yield tokens[start:]


def _listed(clause: list[Token], models: list[Token]) -> list[Token]:
    """The first model, and those joined to it by `and`."""
    listed = models[:1]
    for model in models[1:]:
        between = clause[clause.index(listed[-1]) + 1 : clause.index(model)]
        is_new_subject = at(clause, clause.index(model) + 1).is_(
            "neutral", "link", "beats"
        ) and any(t.key == "," for t in between)
        if (
            not between
            or is_new_subject
            or not all(t.is_("conjunction") or t.key == "the" for t in between)
        ):
            break
        listed.append(model)
    return listed


def _ranks_models(clause: list[Token], index: int) -> bool:
    """`the best model` ranks models, and `its best epoch` does not."""
    after = at(clause, index + 1)
    is_ranked = after.is_(
        "metric", "variant", "split", "subject", "overall", "edge", "mark", "preposition"
    ) or after.key in ("performance", "results", "result", "score", "is", "was")
    return is_ranked and at(clause, index - 1).key not in (
        "its",
        "s",
        "second",
        "third",
        "next",
        "-",
    )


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
    outer = [Scope(own.parts, own.soft, own.variants, doubt=own.doubt) for own in around.scopes]
    resolved = resolve(metric, [scope, *outer])
    cues = {tag for token in sentence.tokens for tag in token.tags} & {
        "hedge",
        "significant",
        "negation",
        "adjusted",
        "mcnemar",
        "delong",
        "bootstrap",
        "welch_t",
        "corrected_t",
        "other_test",
    }
    cues |= (
        {"higher"}
        if cue.key in (*_UP, "highest")
        else {"lower"}
        if cue.key in (*_DOWN, "lowest")
        else set()
    )
    conditions = [
        i
        for i, t in enumerate(clause)
        if t.is_("preposition")
        and any(o.is_unknown or o.kind == "quantity" for o in clause[i + 1 : i + 3])
    ]
    is_other = not metrics and (
        cues & {"higher", "lower"} or any(t.kind == "quantity" for t in clause)
    )
    doubt = gravest(
        resolved.doubt, others_doubt(clause), _CONDITIONAL if conditions or is_other else Doubt()
    )
    winner, loser = model_name(subject), rival and model_name(rival)
    if loser and (cue.is_("trails") or cue.key in _WORSE):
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
