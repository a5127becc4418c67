"""Decide the names of metrics whose meaning depends on their neighbours."""

from __future__ import annotations

from itertools import pairwise

from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.metric_parts import with_parts
from metricaudit.claims.lexing.tokens import Token, at, has, has_key
from metricaudit.core.reading import Reading

_QUOTES = ("'", '"', "‘", "“")
_INITIALS = ("precision", "recall", "f1")
_SPAN_MARKS = tuple("BIESLU")
_F = (["f"], ["f1"])


def without_glosses(tokens: list[Token]) -> list[Token]:
    """`mean absolute error (MAE)` and `recall / sensitivity` each name one metric."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        sign, other, third = (at(tokens, index + step) for step in (1, 2, 3))
        if token.key == "average" and sign.key == "recall" and third.text == "AR":
            token = token.through(third, kind="metric", tags=frozenset(), value=Reading("mar"))
            index += 4
        elif token.kind == other.kind == "metric" and sign.key in ("(", "/", "or"):
            is_closed = sign.key == "(" and third.key == ")"
            is_gloss = is_closed and "bare" in token.tags | other.tags
            if token.value.metric == other.value.metric or is_gloss:
                named = other if "bare" in token.tags or other.value.params else token
                index += 2 + is_closed
                token = token.through(tokens[index], value=named.value, tags=named.tags)
        elif token.kind == "metric" and sign.is_("suffix") and sign.kind == "quantity":
            token, index = token.through(sign), index + 1
        kept.append(token)
        index += 1
    return kept


def settle_senses(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    is_detection = lexicon.is_detection or any(token.sets("iou") for token in tokens)
    tokens = with_parts(_with_initials(_with_entity_type(tokens)))
    metrics = {token.value.metric for token in tokens if token.kind == "metric"}
    settled = list(tokens)
    for index, token in enumerate(tokens):
        if token.key.endswith("accuratethan") and has(tokens, "figure"):
            settled[index] = token._replace(kind="metric", value=Reading("accuracy"))
        elif token.key in ("error", "err") and _is_error_rate(tokens, index):
            tags = frozenset({"loosely_named"} if tokens[index - 1].kind == "split" else ())
            settled[index] = token._replace(kind="metric", value=Reading("error_rate"), tags=tags)
        elif token.kind != "metric":
            continue
        elif token.key in ("ap", "averageprecision") and is_detection:
            settled[index] = token._replace(value=token.value.but(metric="map"))
        elif token.key in ("averageprecision", "avgprecision") and _means_averaged(tokens, index):
            settled[index] = token._replace(value=token.value.but(metric="precision"))
        elif _is_another_sense(tokens, index, metrics):
            settled[index] = token.as_word()
    return settled


def is_letter(token: Token) -> bool:
    """A Greek letter by itself."""
    return len(token.key) == 1 and "α" <= token.key <= "ω"


def is_symbol(token: Token) -> bool:
    """A Greek letter that can only stand for a parameter."""
    return is_letter(token) and not token.is_("metric", "change", "deviation")


def _with_entity_type(tokens: list[Token]) -> list[Token]:
    """conlleval starts each class's line with its name: `LOC: precision: …; FB1: …`."""
    if not has_key(tokens, "fb1"):
        return tokens
    colon = next((index for index, token in enumerate(tokens[:6]) if token.key == ":"), 0)
    if not colon or at(tokens, colon + 1).key != "precision":
        return tokens
    name = tokens[0].text + "".join(
        "_" * (token.start - before.end) + token.text for before, token in pairwise(tokens[:colon])
    )
    label = tokens[0].through(tokens[colon - 1], kind="label", value=name, tags=frozenset())
    return [label, *tokens[colon:]]


def with_tags(tokens: list[Token]) -> list[Token]:
    """`B-LOC` is a class of tokens, and not the type `LOC`."""
    kept: list[Token] = []
    for token in tokens:
        mark, sign = at(kept, len(kept) - 2), at(kept, len(kept) - 1)
        is_tag = token.kind == "label" and sign.key == "-" and not (token.gap or sign.gap)
        if is_tag and mark.text in _SPAN_MARKS:
            name = f"{mark.text}-{token.value}"
            kept[-2:] = [mark.through(token, kind="label", value=name, text=name, tags=token.tags)]
        else:
            kept.append(token)
    return kept


def _with_initials(tokens: list[Token]) -> list[Token]:
    """The letters of `P/R/F1` name metrics only together."""
    keys = [token.key for token in tokens]
    named = list(tokens)
    for index in (index for index, key in enumerate(keys) if key == "p"):
        if keys[index + 1 : index + 4] == ["/", "r", "/"] and keys[index + 4 :][:1] in _F:
            for place, metric in zip(range(index, index + 5, 2), _INITIALS, strict=True):
                named[place] = tokens[place]._replace(
                    kind="metric", value=Reading(metric), tags=frozenset()
                )
    return named


def _is_error_rate(tokens: list[Token], index: int) -> bool:
    """As in `top-5 error`, or a `test error` that is a percentage."""
    before = at(tokens, index - 1)
    if before.kind == "set":
        return before.sets("top")
    near = tokens[max(index - 2, 0) : index + 4]
    is_percent = any(token.key == "%" or token.is_percent for token in near)
    return before.kind == "split" and is_percent


def _means_averaged(tokens: list[Token], index: int) -> bool:
    """`average precision, recall and F1` are averages of three metrics."""
    near = tokens[index + 1 : index + 8]
    has_recall = any(token.kind == "metric" and token.value.metric == "recall" for token in near)
    return at(tokens, index - 1).kind == "variant" or (
        has_recall and at(tokens, index + 1).kind != "figure"
    )


def _is_another_sense(tokens: list[Token], index: int, metrics: set[str]) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if before.key in _QUOTES and at(tokens, index - 2).key in ("=", ":"):
        return True  # the value of an option, as in `scoring='f1'`
    is_name_before = before.is_unknown or before.kind == "quantity"
    if token.is_("label_only") and not token.gap and is_name_before:
        return True  # the end of a longer name, as in `volume_roc`
    if _is_function(tokens, index) or _is_inside_name(tokens, index):
        return True
    if is_letter(token):
        return any(map(is_symbol, tokens)) and len(metrics) == 1
    if token.key == "se" and before.key == "(" and at(tokens, index - 2).kind == "figure":
        return "specificity" not in metrics  # the standard error of `0.29 (SE: 0.11)`
    if token.is_("beside_value"):
        is_before = after.key == "(" and at(tokens, index + 2).kind == "figure"
        is_before |= after.kind == "figure" and at(tokens, index + 4).key == "time"
        is_compared = before.is_("comparative", "best", "worst") or before.key in ("most", "least")
        return not (is_before or is_compared) and before.kind != "figure"
    if token.key == "recall":
        is_verb = before.key in ("", "we", "to", "please", ",") and before.kind != "figure"
        return is_verb and (
            after.key == "that"
            or (after.key in ("from", "the") and at(tokens, index + 2).kind != "figure")
        )
    if token.key == "lift":
        return after.is_("determiner", "metric") or before.key in ("to", "can")
    if len(token.key) > 1 or not token.is_("label_only"):
        return False
    if after.key in (":", "="):
        return at(tokens, index + 2).is_whole or not metrics >= {"precision", "recall"}
    # A statistic carries its degrees of freedom, as in `F(2,31)`.
    return has(tokens[index + 1 : index + 3], "figure") and not after.gap


def _is_function(tokens: list[Token], index: int) -> bool:
    """Mathematics has its own `f1(x)`."""
    token, after, argument = (at(tokens, index + step) for step in range(3))
    is_call = after.key == "(" and not after.gap and len(argument.key) == 1 and argument.is_unknown
    return is_call and len(token.text) == 2 and token.text.islower()


def _is_inside_name(tokens: list[Token], index: int) -> bool:
    """Initials that run on into other letters, as in `swinMAE`, `EMDmax` and `SpMax`."""
    before, token, after = (at(tokens, index + step) for step in (-1, 0, 1))
    is_qualifier = before.is_("split", "variant", "mean", "best", "declared", "label")
    has_prefix = before.end == token.start and before.text.islower() and not is_qualifier
    has_suffix = token.end == after.start and after.kind == "word" and after.text[0].isupper()
    return (has_prefix and token.text.isupper() and len(before.text) < 5) or (
        has_suffix and len(token.text) == 2 and token.text.isalpha()
    )
