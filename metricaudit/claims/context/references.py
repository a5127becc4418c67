"""What a sentence takes over from the one before: `the former`, `they`, or its whole topic."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.claims import doubts
from metricaudit.claims.context.ownership import cites, weakened
from metricaudit.claims.doubts import SURE, Doubt, Grade
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.statements import Claim


def with_models_named(sentence: Sentence, before: Sentence | None) -> Sentence:
    """`the former` and `the latter` become the two models that were named last."""
    if not sentence.has("former", "latter"):
        return sentence
    models = before.of_kind("model") if before else []
    tokens = []
    for index, token in enumerate(sentence.tokens):
        if token.kind == "model":
            models = [*models, token]
        elif len(models) > 1 and _is_pronoun(sentence.tokens, index):
            model = models[-2] if token.is_("former") else models[-1]
            token = token._replace(kind="model", value=model.value or model.text, tags=model.tags)
        tokens.append(token)
    return Sentence(sentence.text, tokens)


def _is_pronoun(tokens: list[Token], index: int) -> bool:
    """`the first has` is one, and `the first fold` is not."""
    after = at(tokens, index + 1)
    is_noun = after.is_("setting", "set", "data", "version", "example", "results", "figure")
    is_noun = is_noun and (after.kind != "figure" or after.is_whole)
    is_noun = is_noun or (after.is_unknown and not after.key.endswith(("s", "ed")))
    return (
        tokens[index].is_("former", "latter") and at(tokens, index - 1).key == "the" and not is_noun
    )


def inherited_doubt(sentence: Sentence, before: Sentence, claims: Sequence[Claim]) -> Doubt:
    """`claims` are those of the sentence before."""
    if sentence.has("author", "ours"):
        return SURE
    is_about_others = cites(before.tokens, before.has("declared"))
    if (is_about_others or before.has("citation")) and not before.has("author", "ours"):
        if sentence.has("they"):
            return doubts.CITED
        if is_about_others or not before.has("declared"):
            return doubts.MAYBE_CITED
    if sentence.has("declared"):
        return SURE
    results = [claim for claim in claims if claim.kind == "metric"]
    if results:
        doubt = weakened(results[-1].doubt)
        is_of_topic = doubt.is_of_words or doubt.grade == Grade.FOREIGN
        return doubts.FOLLOWS_ON if is_of_topic and not sentence.has("split", "overall") else SURE
    # With no subject of its own, `Accuracy was 34%` tells how the step before it came out.
    has_verb = before.has("author", "states") or any(
        token.key.endswith("ed") for token in before.tokens
    )
    is_other_step = has_verb and any(
        token.is_unknown and not token.is_("fitting") for token in before.tokens
    )
    is_about_scoring = before.has("scoring", "metric", "numbered") or claims
    has_subject = sentence.has("subject", "model")
    return doubts.FOLLOWS_ON if is_other_step and not (is_about_scoring or has_subject) else SURE
