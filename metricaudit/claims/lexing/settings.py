"""Take out the numbers that are not results: parts of names, settings and citations."""

from __future__ import annotations

import re

from metricaudit.claims.lexing.parameters import (
    has_value,
    iou_at,
    merged_up_to,
    setting_value,
    with_parameters,
)
from metricaudit.claims.lexing.tokens import Token, at, preceding
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Param

_CITATION = re.compile(
    r"\[\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,9}\]|\((?:[A-Z][^()\d]{2,60})?(?:19|20)\d\d[a-z]?\)"
)
_ORDINALS = ("st", "nd", "rd", "th", "d")


def take_settings(tokens: list[Token], text: str) -> list[Token]:
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.kind == "metric":
            token, index = with_parameters(tokens, index, text)
        elif token.kind == "setting" and (found := _setting(tokens, index, text)):
            token, index = found
        elif token.kind == "number":
            token, index = _number(tokens, index, kept)
        elif token.is_unknown and (last := _class_after(tokens, index)):
            token, index = (
                token._replace(kind="label", value=token.text, tags=frozenset()),
                last - 1,
            )
        elif token.is_("several") and (last := _folds_after(tokens, index)):
            token, index = token.through(tokens[last], kind="split", value="cv"), last
        elif token.key in ("(", "[") and (cited := _citation(tokens, index, text)):
            token, index = merged_up_to(
                tokens, index, cited.end(), kind="citation", tags=frozenset()
            )
        kept.append(token)
        index += 1
    return kept


def _class_after(tokens: list[Token], index: int) -> int | None:
    """In `the fraud class` and `fraud-class recall`, an unknown word is the name of a class."""
    is_joined = at(tokens, index + 1).key == "-"
    noun = index + (2 if is_joined else 1)
    is_phrase = is_joined or at(tokens, index - 1).key == "the"
    is_named = at(tokens, noun).key == "class" and at(tokens, noun + 1).kind != "number"
    return noun if is_phrase and is_named and not tokens[index].tags else None


def _folds_after(tokens: list[Token], index: int) -> int | None:
    noun = index + 1 + (at(tokens, index + 1).key == "-")
    return noun if at(tokens, noun).is_("folds") else None


def _citation(tokens: list[Token], index: int, text: str) -> re.Match[str] | None:
    """A bracket that touches a word cites only after a name or a full stop."""
    token, before = tokens[index], at(tokens, index - 1)
    is_after_name = before.key == "." or (before.is_unknown and before.text.istitle())
    return _CITATION.match(text, token.start) if token.gap or is_after_name else None


def _setting(tokens: list[Token], index: int, text: str) -> tuple[Token, int] | None:
    token = tokens[index]
    name = token.value
    if name == "iou":
        found = iou_at(text, token.end, True)
        return found and merged_up_to(tokens, index, found[1], kind="set", value=(name, found[0]))
    last = index + 1
    most = 3 if name == "threshold" else 1
    while last - index <= most and at(tokens, last).is_("sets"):
        last += 1
    number = at(tokens, last)
    if token.key == "top" and number.key == "decile":
        return token.through(number, kind="set", value=("top", "10%")), last
    if number.kind != "number" or (value := setting_value(name, number.value)) is None:
        return None
    return _with_value(tokens, index, last, value)


def _with_value(
    tokens: list[Token], index: int, last: int, value: Param
) -> tuple[Token, int] | None:
    """The setting at `index` with the number at `last`, unless that number is something else."""
    token, number, noun = tokens[index], tokens[last], at(tokens, last + 1)
    name = token.value
    if name == "top" and (noun.is_unknown or noun.is_("kinds")) and not number.value.percent:
        # `the top 5 features` cuts no ranking of examples.
        return token.through(number, kind="name", tags=frozenset({"excerpt"})), last
    if name == "step" and token.key.endswith("s"):
        return token.through(number, kind="duration", text=f"{number.text} {token.text}"), last
    if name == "threshold" and last > index + 1 and _is_the_metrics_value(tokens, index, last):
        return None
    if name in ("run", "label", "step") and tokens[last - 1].is_("gives_value"):
        return None
    while name == "step" and noun.key == "/" and at(tokens, last + 2).kind == "number":
        last, noun = last + 2, at(tokens, last + 3)
    return token.through(tokens[last], kind="set", value=(name, value), tags=frozenset()), last


def _is_the_metrics_value(tokens: list[Token], index: int, number: int) -> bool:
    """As in `precision at the chosen threshold: 0.51`, but not in `F1 (threshold = 0.3)`."""
    link, is_bare = tokens[number - 1].key, at(tokens, index - 1).key in ("at", "@", "with", ",")
    if link not in (":", "=", "is", "was") or (link == "=" and is_bare):
        return False
    depth = 0
    for earlier in reversed(preceding(tokens, index, 6)):
        if earlier.kind == "metric":
            return not has_value(tokens, number + 1 + (at(tokens, number + 1).key == ")"))
        depth += earlier.opens
        is_aside = depth > 0 and at(tokens, number + 1).opens < 0
        if is_aside or earlier.kind == "number" or earlier.is_("separator"):
            break
    return False


def _number(tokens: list[Token], index: int, kept: list[Token]) -> tuple[Token, int]:
    token, before, after = tokens[index], at(kept, len(kept) - 1), at(tokens, index + 1)
    number: Printed = token.value
    if before.is_("numbered") and not number.percent and token.gap != "\n" and number.value >= 1:
        return kept.pop().through(token), index
    noun = index + 1 + (after.key == "-" and not after.gap)
    if merged := _with_noun(tokens, index, noun, before):
        return merged, noun
    if _is_in_ratio(tokens, index):
        return token._replace(kind="name", tags=frozenset({"ratio"})), index
    return _in_name(tokens, index, noun, kept), index


def _with_noun(tokens: list[Token], index: int, last: int, before: Token) -> Token | None:
    """As in `5-fold`, `a 0.3 threshold` or `10 epochs`."""
    token, noun = tokens[index], at(tokens, last)
    if noun.is_("folds") and token.value.is_whole:
        return token.through(noun, kind="split", value="cv")
    if noun.names_setting("threshold", "bins") and before.key not in (":", "="):
        value = setting_value(noun.value, token.value)
        is_plausible = value is not None and (noun.value == "bins" or float(value) <= 1)
        if is_plausible and before.kind != "metric" and not has_value(tokens, last + 1):
            return token.through(noun, kind="set", value=(noun.value, value))
    if noun.value == "step" and noun.key.endswith("s") and token.value.is_whole:
        # It tells how long the model was trained, and is no line of a log.
        return token.through(noun, kind="duration", text=f"{token.text} {noun.text}")
    return None


def _in_name(tokens: list[Token], index: int, last: int, kept: list[Token]) -> Token:
    """A number is part of a name in `ResNet-50`, `3-layer` and `2nd`. Any other stays as it is."""
    token, after, noun = tokens[index], at(tokens, index + 1), at(tokens, last)
    before, is_whole = at(kept, len(kept) - 1), token.value.is_whole
    hyphen = "-" if before.key == "-" and not before.gap else ""
    owner = at(kept, len(kept) - 2) if hyphen else before
    if not token.gap and not owner.is_("mark", "number", "edge", "set", "citation", "currency"):
        if owner.kind == "model":
            del kept[len(kept) - 1 - len(hyphen) :]
            name = owner.text + hyphen + token.text
            return owner.through(token, text=name, value=None, tags=frozenset())
        if (is_whole and not hyphen) if owner.kind == "metric" else (is_whole or not hyphen):
            return token._replace(kind="name")
    is_compound = last > index + 1 and noun.key.isalpha() and not noun.gap and is_whole
    if noun.is_("example") and at(tokens, last + 1).is_("split"):  # `a 500-row test set`
        is_compound = False
    is_ordinal = not after.gap and after.key in _ORDINALS
    return token._replace(kind="name") if is_compound or is_ordinal else token


def _is_in_ratio(tokens: list[Token], index: int) -> bool:
    """As in `an 80:20 split` or `a cost of 10:1`."""
    for step in (1, -1):
        sign, other = at(tokens, index + step), at(tokens, index + 2 * step)
        if sign.key == ":" and other.kind == "number" and other.value.is_whole:
            is_joined = not sign.gap and not (other if step == 1 else tokens[index]).gap
            first = min(index, index + 2 * step)
            is_free = bool(tokens[first].gap) and at(tokens, first - 1).kind != "setting"
            return is_joined and is_free and tokens[index].value.is_whole
    return False
