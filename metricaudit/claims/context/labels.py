"""The scope that a whole label gives: a table's header or row label, a heading, a lead-in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from metricaudit.claims import doubts
from metricaudit.claims.context.narrowing import objects, qualifier_doubt
from metricaudit.claims.context.ownership import label_ownership, weakened
from metricaudit.claims.context.qualifiers import is_other_setting, model_name, named_in
from metricaudit.claims.context.scope import BASELINE, OURS, Scope
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.tokens import CARRYING, EDGE, Token, at, has, has_key, places_of

_LONGEST_TOPIC = 6  # a cue among more words than this is not what a title is about


def label_scope(tokens: list[Token], is_error: bool = False) -> Scope:
    """A table's header or row label. `is_error` is for metrics that have a unit."""
    scope = named_in(tokens, is_label=True)
    outside, inside = _by_brackets(tokens)
    if len(inside) == 1 and inside[0].is_("declared", "ours"):
        outside = [token for token in outside if token.kind == "model" and token.is_("declared")]
        scope.parts["model"] = [model_name((outside or inside)[0])]
    if len(scope.parts.get("model", [])) > 1:
        scope.parts["model"] = [label_words(tokens)]
    is_unit = has(inside, "unit") or has_key(inside, "/", "$")
    if is_error and is_unit and not has(inside, "split", "model", "slice"):
        scope.cues.add("unit")
        inside = []
    is_declared = has(tokens, "declared", "trivial", "slice", "label", "ours")
    _weigh_strange(scope, outside, inside, is_declared and not has(tokens, "metric"))
    if OURS not in scope.parts.get("model", []):
        scope.suspect(_label_source(tokens, is_declared))
    return scope


def _weigh_strange(scope: Scope, outside: list[Token], inside: list[Token], is_name: bool) -> None:
    """What stands in brackets after a declared name only describes it."""
    strange = _strange(outside)
    if not is_name:
        strange += _strange(inside)
        strange += [word for index, word in enumerate(inside) if is_other_setting(inside, index)]
    scope.context |= {token.text.lower() for token in strange + _strange(inside)}
    doubt = qualifier_doubt(strange)
    if strange and "declared" in scope.cues and not has(strange + outside, "restricts", "negation"):
        doubt = doubts.MODEL_VARIANT.about(doubt.detail)
    scope.suspect(doubt)


def _label_source(tokens: list[Token], is_declared: bool) -> Doubt:
    """A reference after a declared model's name says where the model was described."""
    if not is_declared and has(tokens, "citation"):
        return doubts.CITED
    return weakened(label_ownership(tokens)) if is_declared else label_ownership(tokens)


def title_scope(tokens: list[Token], is_soft: bool = False, may_be_log: bool = False) -> Scope:
    """A heading, caption or lead-in. Its unknown words mostly tell its numbers from others."""
    words = [token for token in tokens if not token.is_("mark", "link", "figure", *CARRYING)]
    scope = named_in(
        tokens, is_label=len(words) == 1 or all(token.kind != "word" for token in words)
    )
    scope.is_title = True
    scope.context.update(_telling_words(tokens))
    if "log" in scope.cues and (len(words) > 3 or is_soft or not may_be_log):
        scope.cues.discard("log")
        scope.doubt = SURE
        scope.context |= {
            f"{token.key} {token.value[1]}" for token in tokens if token.kind == "set"
        }
    if has(tokens, "kinds") and has(tokens, "excerpt"):
        scope.cues.add("partial")
    _loosen_topics(scope, tokens)
    if BASELINE in scope.parts.get("model", []):
        scope.soft.add("model")  # authors also call their own first model the baseline
    if is_soft:
        _soften(scope, tokens)
    else:
        scope.suspect(_title_source(tokens, len(words)))
        scope.suspect(qualifier_doubt(objects(tokens, "restricts")))
    return scope


def _telling_words(tokens: list[Token]) -> Iterator[str]:
    """What tells a title from others: its unknown words, and numbers such as that of `Model 2`."""
    for before, token in pairwise([EDGE, *tokens]):
        if token.is_unknown or token.is_("change", "tuning"):
            yield token.text.lower()
        if token.is_("figure", "name") and before.is_("subject", "version", "results"):
            yield f"{before.key} {token.text}"


def _title_source(tokens: list[Token], length: int) -> Doubt:
    # `Tuning and evaluation` holds final results too.
    is_joined = has(tokens, "conjunction")
    is_mixed = is_joined and has(tokens, "scoring", "results")
    if is_mixed or has(tokens, "ours", "author"):
        return SURE
    doubt = label_ownership(tokens)
    if length <= _LONGEST_TOPIC:
        return doubt
    return doubts.MAYBE_CITED if doubt == doubts.CITED else SURE


def _soften(scope: Scope, tokens: list[Token]) -> None:
    if _sets_split_aside(tokens):
        scope.unlikely += [("split", split) for split in scope.parts.pop("split", [])]
    scope.soften()
    scope.cues &= {"partial"}
    if any(first.kind == "set" and second.kind == "metric" for first, second in pairwise(tokens)):
        scope.parts.pop("top", None)  # `top-2 accuracy` says nothing of the next sentence


def _loosen_topics(scope: Scope, tokens: list[Token]) -> None:
    """`Fraud detection` names no class, and `Model training` no split."""
    for index, token in enumerate(tokens):
        following = at(tokens, index + 1)
        if token.kind == "label" and following.is_("subject", "model", "task"):
            scope.soft.add("label")
        elif "train" in scope.parts.get("split", []) and _is_activity(tokens, index):
            scope.parts["split"].remove("train")
            scope.soft.add("split")
            if not any(word.is_("scoring") or word.value == "test" for word in tokens):
                scope.unlikely.append(("split", "train"))


def _sets_split_aside(tokens: list[Token]) -> bool:
    """As in `the test set was not touched`."""
    splits = places_of(tokens, "split")
    is_denied = len(splits) == 1 and at(tokens, splits[0] + 2).key in ("not", "never")
    return is_denied and not any(token.is_("fitting") or token.key == "seen" for token in tokens)


def _is_activity(tokens: list[Token], index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.key not in ("train", "training") or has(tokens, "metric"):
        return False
    if token.key == "train":
        return after.is_("model", "subject", "determiner")
    is_label = before.key in ("(", "-", "on") or (index == 0 and after.key == ":")
    return not is_label and after.key not in ("score", "scores")


def label_words(tokens: Sequence[Token]) -> str:
    return "".join(f" {token.text}" if token.gap else token.text for token in tokens).strip()


def _strange(tokens: list[Token]) -> list[Token]:
    return [
        token
        for token in tokens
        if token.is_unknown
        or token.is_("name", "figure", "excludes", "negation")
        or token.key in ("+", "w")
        or (token.kind == "quantity" and not token.is_("overall", "suffix"))
    ]


def _by_brackets(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    parts: tuple[list[Token], list[Token]] = ([], [])
    depth = 0
    for token in tokens:
        depth += token.opens
        if not token.opens:
            parts[depth > 0].append(token)
    return parts
