"""The scope that a whole label gives: a table's header or row label, a heading, a lead-in."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from metricaudit.claims.context.qualifiers import is_other_setting, model_name, named_in
from metricaudit.claims.context.scope import (
    CITED,
    LOG,
    OURS,
    Scope,
    others_doubt,
    unknown_qualifier,
)
from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.claims.statements import Doubt, Grade


def label_scope(tokens: list[Token], is_error: bool = False) -> Scope:
    """A table's header or row label. `is_error` is for metrics that have a unit."""
    scope = named_in(tokens, is_label=True)
    outside, inside = _by_brackets(tokens)
    is_declared = [token.is_("declared", "trivial", "slice", "label", "ours") for token in tokens]
    if len(inside) == 1 and inside[0].is_("declared", "ours"):
        outside = [token for token in outside if token.kind == "model" and token.is_("declared")]
        scope.parts["model"] = [model_name((outside or inside)[0])]
    if len(scope.parts.get("model", [])) > 1:
        scope.parts["model"] = [label_words(tokens)]
    strange = _strange(outside)
    if (
        is_error
        and inside
        and not any(token.kind in ("split", "model", "slice") for token in inside)
    ):
        is_unit = any(token.is_("unit") or token.key in ("/", "$") for token in inside)
        scope.cues |= {"unit"} if is_unit else set()
        inside = [] if is_unit else inside
    if any(is_declared) and not any(token.kind == "metric" for token in tokens):
        scope.context |= {word.lower() for word in _strange(inside)}
    else:
        strange += _strange(inside)
        strange += [own.text for index, own in enumerate(inside) if is_other_setting(inside, index)]
    if strange:
        scope.suspect(unknown_qualifier(strange))
    scope.context |= {word.lower() for word in strange}
    scope.suspect(others_doubt(tokens))
    if any(token.kind == "citation" for token in tokens) and OURS not in scope.parts.get(
        "model", []
    ):
        scope.suspect(CITED._replace(grade=Grade.UNSURE) if any(is_declared) else CITED)
    return scope


def title_scope(tokens: list[Token], is_soft: bool = False, may_be_log: bool = False) -> Scope:
    """A heading, caption or lead-in. Its unknown words only tell its numbers apart from others."""
    words = [
        token
        for token in tokens
        if token.kind != "mark" and not token.is_("neutral", "link", "figure")
    ]
    scope = named_in(tokens, is_label=len(words) == 1 or all(t.kind != "word" for t in words))
    scope.context |= {t.text.lower() for t in tokens if t.is_unknown or t.is_("change")}
    numbered = [i for i, token in enumerate(tokens) if token.kind in ("figure", "name") and i]
    scope.context |= {
        f"{tokens[i - 1].key} {tokens[i].text}"
        for i in numbered
        if tokens[i - 1].key in ("model", "experiment", "version", "approach")
    }
    doubt = others_doubt(tokens, ("cited", "earlier", "tuning", "target"))
    is_ours = any(token.is_("ours") or token.is_("author") for token in tokens)
    # `Tuning and evaluation` holds final results too.
    is_mixed = any(t.key in ("and", "&") for t in tokens) and any(
        t.is_("scoring") or t.key == "results" for t in tokens
    )
    if doubt.grade and (len(words) > 6 or is_ours or is_mixed or is_soft):
        scope.context.add(doubt.reason)
    else:
        scope.suspect(doubt)
    if "log" in scope.cues and (len(words) > 3 or is_soft or not may_be_log):
        scope.cues.discard("log")
        scope.doubt = Doubt() if scope.doubt == LOG else scope.doubt
        scope.context |= {f"{t.key} {t.value[1]}" for t in tokens if t.kind == "set"}
    if any(t.is_("kinds") for t in tokens) and any(t.is_("excerpt") for t in tokens):
        scope.cues.add("partial")
    _loosen_topics(scope, tokens)
    if is_soft and _sets_split_aside(tokens):
        scope.unlikely += [("split", own) for own in scope.parts.pop("split", [])]
    if is_soft:
        scope.soften()
        scope.cues &= {"partial"}
        if any(a.kind == "set" and b.kind == "metric" for a, b in pairwise(tokens)):
            scope.parts.pop("top", None)  # `top-2 accuracy` says nothing of the next sentence
    return scope


def _loosen_topics(scope: Scope, tokens: list[Token]) -> None:
    """`Fraud detection` names no class, and `Model training` no split."""
    for index, token in enumerate(tokens):
        following = at(tokens, index + 1)
        if token.kind == "label" and following.is_("subject", "model", "task"):
            scope.soft.add("label")
        elif "train" in scope.parts.get("split", []) and _is_activity(tokens, index):
            scope.parts["split"].remove("train")
            scope.soft.add("split")
            scope.unlikely.append(("split", "train"))


def _sets_split_aside(tokens: list[Token]) -> bool:
    """As in `the test set was not touched`."""
    splits = [index for index, token in enumerate(tokens) if token.kind == "split"]
    is_denied = len(splits) == 1 and at(tokens, splits[0] + 2).key in ("not", "never")
    return is_denied and not any(token.is_("fitting") or token.key == "seen" for token in tokens)


def _is_activity(tokens: list[Token], index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.key not in ("train", "training") or any(own.kind == "metric" for own in tokens):
        return False
    if token.key == "train":
        return after.is_("model", "subject", "determiner")
    is_label = before.key in ("(", "-", "on") or (index == 0 and after.key == ":")
    return not is_label and after.key not in ("score", "scores")


def label_words(tokens: Sequence[Token]) -> str:
    return "".join(" " * bool(token.gap) + token.text for token in tokens).strip()


def _strange(tokens: list[Token]) -> list[str]:
    odd = [
        t
        for t in tokens
        if t.is_unknown
        or t.kind in ("name", "figure")
        or (t.kind == "quantity" and not t.is_("overall", "suffix"))
    ]
    return [token.text for token in odd] + [
        t.text for t in tokens if t.key in ("+", "without", "no", "w")
    ]


def _by_brackets(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    parts: tuple[list[Token], list[Token]] = ([], [])
    depth = 0
    for token in tokens:
        depth += token.opens
        if not token.opens:
            parts[depth > 0].append(token)
    return parts
