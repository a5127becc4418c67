"""Results that a verb gives with no metric's name: `it labels 90% of the images correctly`."""

from __future__ import annotations

from itertools import pairwise, takewhile
from typing import NamedTuple

from metricaudit.claims.lexing.tokens import Token, at, has, has_key, preceding

_REACH = 10
_ENDS_CLAUSE = ("separator", "contrast", "metric")
_OUTCOMES = ("right", "wrong", "errs", "catches", "misses")
PARAPHRASE_CUES = (*_OUTCOMES, "variation", "astray", "deviates")
# For each way that a verb ends, the metric over all examples, and over one class's.
_SHARES = {True: ("accuracy", "recall"), False: ("error_rate", "fnr")}


class Outcome(NamedTuple):
    """How a model fared on the examples that a figure is a part of."""

    cue: Token
    is_right: bool
    label: Token | None  # the class that the examples are of
    examples: list[Token]  # the words that say what they are
    strange: list[Token]  # unknown words that describe the examples
    wording: list[Token]  # the words that only say the above


class Paraphrase(NamedTuple):
    metric: str
    cue: Token
    wording: list[Token]
    label: Token | None = None
    is_loose: bool = False  # the examples may be one class or one subgroup


def paraphrase_at(tokens: list[Token], index: int) -> Paraphrase | None:
    figure = tokens[index].value
    before, after = _clause_around(tokens, index, index)
    words = [*before, *after]
    variation = next((token for token in after[:5] if token.is_("variation")), None)
    is_of_model = has(words, "model", "subject", "predicted")
    if variation and is_of_model and figure.printed.percent and has(words, "accounts_for"):
        return Paraphrase("r2", variation, after + before[-1:])
    if cue := _miss_by(tokens, index, before):
        return Paraphrase("mape" if figure.printed.percent else "mae", cue, before + after[:1])
    outcome = outcome_at(tokens, index, index) if figure.printed.percent else None
    if outcome is None:
        return None
    is_of_class = outcome.label is not None or outcome.cue.is_("catches", "misses")
    is_of_class = is_of_class and not (outcome.label is None and has(words, "right", "wrong"))
    if outcome.label is None and is_of_class and not is_of_model:
        return None
    metric = _SHARES[outcome.is_right][is_of_class]
    # `When it predicts fraud, it is right 52% of the time` is no accuracy.
    is_conditional = has(tokens[: index - len(before)], "excludes")
    is_loose = is_conditional or bool(outcome.strange) or (is_of_class and outcome.label is None)
    return Paraphrase(metric, outcome.cue, outcome.wording, outcome.label, is_loose)


def outcome_at(tokens: list[Token], first: int, last: int) -> Outcome | None:
    """The figure runs from `first` to `last`, as `138 out of 150` does."""
    before, after = _clause_around(tokens, first, last)
    examples = _noun_phrase(after)
    near = [*before[-4:], *after[: len(examples) + 5]]
    # In `90% missing values`, the word after the figure is no verb.
    cues = [
        token
        for token in near
        if token.is_(*_OUTCOMES) and not (token in after and token.key.endswith("ing"))
    ]
    is_purpose = [token.key for token in before[-3:-1]] in (["order", "to"], ["to"])
    if not cues or is_purpose or has(near, "negation", "target"):
        return None
    is_passive = at(after, 0).is_("states") and at(after, 1).is_(*_OUTCOMES)
    is_object = at(before, len(before) - 1).is_("catches") and tokens[0].is_("partitive")
    if not (examples or is_object or is_passive or at(after, 0).is_(*_OUTCOMES) or first != last):
        return None
    if any(word.key == "as" and cue in cues for cue, word in pairwise(near)):
        return None  # `misclassified as dogs` is one cell of a confusion matrix
    labels = [token for token in examples or tokens if token.kind == "label"]
    if labels[1:] or has(examples[:-1], "predicted", "catches"):
        return None  # a share of what was flagged is a precision, or no metric at all
    is_right = not has(cues, "wrong", "errs", "misses")
    strange = [token for token in examples if token.is_unknown]
    wording = [*before[-2:], *cues, *examples]
    return Outcome(cues[-1], is_right, next(iter(labels), None), examples, strange, wording)


def _clause_around(tokens: list[Token], first: int, last: int) -> tuple[list[Token], list[Token]]:
    before = takewhile(_is_in_clause, reversed(preceding(tokens, first, _REACH)))
    after = takewhile(_is_in_clause, tokens[last + 1 : last + 1 + _REACH])
    return list(before)[::-1], list(after)


def _is_in_clause(token: Token) -> bool:
    return not (token.is_(*_ENDS_CLAUSE, "figure") or (token.is_("points_to") and token.gap))


def _noun_phrase(after: list[Token]) -> list[Token]:
    """The `of the test images` that says what a figure is a part of."""
    phrase: list[Token] = []
    for token in after:
        is_noun = token.is_("example", "split", "label", "data", "predicted") or token.key == "time"
        is_filler = (
            token.is_("partitive", "determiner", "overall", "actual") or token.key in "-\"'“”"
        )
        is_verb = token.is_(*_OUTCOMES) or (token.is_unknown and token.key.endswith("ed"))
        if is_verb or not (is_noun or is_filler or token.is_unknown):
            break
        phrase.append(token)
    return phrase


def _miss_by(tokens: list[Token], index: int, before: list[Token]) -> Token | None:
    """As in `on average, the predictions are off by 3 kg`."""
    if not has(tokens, "mean"):
        return None
    if at(tokens, index + 1).is_("astray"):
        return tokens[index + 1]
    is_by = has_key(before[-4:], "by")
    is_about_output = has(before, "predicted", "subject", "model")
    cues = [token for token in before if token.is_("astray", "deviates")]
    is_contest = sum(token.kind == "model" for token in tokens) > 1
    return cues[-1] if cues and is_by and is_about_output and not is_contest else None
