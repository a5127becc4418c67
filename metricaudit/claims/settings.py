"""Take out the numbers that are not results: parts of names, parameters, settings and citations."""

from __future__ import annotations

import re

from metricaudit.claims.tokens import Token, at
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Param, Reading

_ALL_IOUS = "0.5:0.95"
_IOU = re.compile(
    r"(?P<sign>[\s@_(\[{^$=]{0,5}(?:val|box|IoU)?[\s@_(\[{=]{0,4})"
    r"(?P<low>0?\.\d\d?|[2-9][05])(?!\d|\.\d)%?"
    r"(?P<high>\s?[-:–,_]{1,2}\s?(?:0?\.05:)?(?:0?\.)?95%?)?[\])}]{0,2}",
    re.IGNORECASE,
)
_CITATION = re.compile(
    r"\[\d{1,3}(?:\s?[,–-]\s?\d{1,3}){0,9}\]|\((?:[A-Z][^()\d]{2,60})?(?:19|20)\d\d[a-z]?\)"
)
_AT_K = {"precision": "precision_at_k", "recall": "recall_at_k", "accuracy": "top_k_accuracy"}
_TAKES_K = (*_AT_K, *_AT_K.values(), "ndcg", "mrr", "lift", "gain", "error_rate")
_SETTING_LINKS = (
    "=",
    ":",
    "(",
    "of",
    "at",
    "is",
    "was",
    "to",
    "set",
    "value",
    "≥",
    ">=",
    ">",
    "#",
    "-",
)
_ORDINALS = ("st", "nd", "rd", "th", "d")


def take_settings(tokens: list[Token], text: str) -> list[Token]:
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.kind == "metric":
            token, index = _with_parameters(tokens, index, text)
        elif token.kind == "setting" and (found := _setting(tokens, index, text)):
            token, index = found
        elif token.kind == "number":
            token, index = _number(tokens, index, kept)
        elif token.key in "[(" and token.gap and (cited := _CITATION.match(text, token.start)):
            token, index = _through(tokens, index, cited.end(), kind="citation", tags=frozenset())
        kept.append(token)
        index += 1
    return kept


def setting_value(name: str, number: Printed) -> Param | None:
    """What a number sets, or None if that setting cannot take it."""
    if name in ("threshold", "beta"):
        return float(number.value / (100 if number.percent else 1))
    if name == "k" and number.percent:
        return f"{number.value}%"
    if not number.is_whole or (name == "k" and number.value < 1):
        return None
    return int(number.value) if name in ("k", "bins", "max_dets") else str(number.value)


def with_k(reading: Reading, k: Param | None) -> Reading:
    if k is None or reading.metric not in _TAKES_K:
        return reading
    if k == 1 and reading.metric in ("accuracy", "top_k_accuracy", "error_rate"):
        return reading.but(metric=reading.metric.removeprefix("top_k_"))
    return reading.but(metric=_AT_K.get(reading.metric, reading.metric)).with_params(k=k)


def _through(tokens: list[Token], index: int, end: int, **changes: object) -> tuple[Token, int]:
    last = index
    while last + 1 < len(tokens) and tokens[last + 1].start < end:
        last += 1
    return tokens[index].through(tokens[last], **changes), last


def _iou(text: str, start: int, is_named: bool) -> tuple[Param, int] | None:
    found = _IOU.match(text, start)
    if found is None:
        return None
    low = float(found["low"]) if "." in found["low"] else int(found["low"]) / 100
    is_marked = (
        is_named
        or bool(re.search(r"(?i)@|iou", found["sign"]))
        or not re.search(r"[\s(=]", found["sign"])
    )
    goes_on = re.match(r"\s{0,3}(?:[:=]|of\b|is\b|\d|$)", text[found.end() : found.end() + 8])
    if found["high"] or is_marked or (found["low"] in ("50", "75") and goes_on):
        return (_ALL_IOUS if found["high"] else low), found.end()
    return None


def _with_parameters(tokens: list[Token], index: int, text: str) -> tuple[Token, int]:
    token, following = tokens[index], at(tokens, index + 1)
    reading: Reading = token.value
    if reading.metric in ("map", "mar") or token.key == "ap":
        if found := _iou(text, token.end, False):
            own = reading.but(metric="mar" if reading.metric == "mar" else "map")
            return _through(tokens, index, found[1], value=own.with_params(iou=found[0]))
    if following.key in ("@", "at") and at(tokens, index + 2).key == "k":
        if at(tokens, index + 3).key != "=":
            own = reading.but(metric=_AT_K.get(reading.metric, reading.metric))
            return token.through(tokens[index + 2], value=own), index + 2
    number = at(tokens, index + 2)
    if following.key not in ("@", "at") or number.kind != "number":
        return token, index
    after = at(tokens, index + 3)
    has_own_value = following.key == "@" or after.key in (":", "=", "is", "was", "of", "")
    if after.kind == "metric" and (
        following.key == "@" or not after.gap or _has_value(tokens, index + 4)
    ):
        # `recall at 90% precision` is measured at an operating point that we do not know.
        return token.through(after, tags=token.tags | {"conditional"}), index + 3
    if not has_own_value or (
        following.key == "at" and not _has_value(tokens, index + 3) and after.key
    ):
        return token, index
    k = setting_value("k", number.value)
    if (
        k is not None
        and reading.metric in _TAKES_K
        and (following.key == "@" or after.key or not number.value.percent)
    ):
        return token.through(number, value=with_k(reading, k)), index + 2
    if 0 < number.value.value < 1 and (following.key == "@" or after.key):
        return token.through(
            number, value=reading.but(threshold=float(number.value.value))
        ), index + 2
    return token, index


def _has_value(tokens: list[Token], index: int) -> bool:
    for token in tokens[index : index + 6]:
        if token.kind == "number":
            return True
        if not token.is_("link", "approximate"):
            break
    return False


def _setting(tokens: list[Token], index: int, text: str) -> tuple[Token, int] | None:
    token = tokens[index]
    name = token.value
    if name == "iou":
        found = _iou(text, token.end, True)
        return found and _through(tokens, index, found[1], kind="set", value=(name, found[0]))
    last = index + 1
    most = 3 if name == "threshold" else 1
    while last - index <= most and at(tokens, last).key in _SETTING_LINKS:
        last += 1
    number = at(tokens, last)
    if token.key == "top" and number.key == "decile":
        return token.through(number, kind="set", value=("k", "10%")), last
    if number.kind != "number" or (value := setting_value(name, number.value)) is None:
        return None
    if name == "threshold" and last > index + 1 and _is_the_metrics_value(tokens, index, last):
        return None
    if name in ("run", "label", "step") and tokens[last - 1].key in ("of", "at", "is", "was", "to"):
        return None
    while (
        name == "step" and at(tokens, last + 1).key == "/" and at(tokens, last + 2).kind == "number"
    ):
        last += 2
    return token.through(
        tokens[last], kind="set", value=(name, value, number), tags=frozenset()
    ), last


def _is_the_metrics_value(tokens: list[Token], index: int, number: int) -> bool:
    """As in `precision at the chosen threshold: 0.51`."""
    if tokens[number - 1].key not in (":", "=", "is", "was"):
        return False
    for earlier in reversed(tokens[max(index - 6, 0) : index]):
        if earlier.kind == "metric":
            return not _has_value(tokens, number + 1 + (at(tokens, number + 1).key == ")"))
        if earlier.kind == "number" or earlier.is_("separator"):
            break
    return False


def _number(tokens: list[Token], index: int, kept: list[Token]) -> tuple[Token, int]:
    token, before, after = tokens[index], at(kept, len(kept) - 1), at(tokens, index + 1)
    number: Printed = token.value
    last = index + 1 + (after.key == "-" and not after.gap)
    noun = at(tokens, last)
    if noun.key in ("fold", "folds") and number.is_whole:
        return token.through(noun, kind="split", value="cv"), last
    if (
        noun.kind == "setting"
        and noun.value in ("threshold", "bins")
        and before.key not in (":", "=")
    ):
        value = setting_value(noun.value, number)
        if value is not None and before.kind != "metric" and not _has_value(tokens, last + 1):
            return token.through(noun, kind="set", value=(noun.value, value, number)), last

    owner = at(kept, len(kept) - 2) if before.key == "-" and not before.gap else before
    is_attached = not token.gap and owner.kind not in ("mark", "number", "edge", "set", "citation")
    if is_attached and owner.kind == "model":
        del kept[kept.index(owner, max(len(kept) - 2, 0)) :]
        name = owner.text + "-" * (owner is not before) + token.text
        return owner.through(token, text=name, value=None, tags=frozenset()), index
    is_name = is_attached and not (
        owner.kind == "metric" and (owner is not before or not number.is_whole)
    )
    is_name = is_name and (number.is_whole or owner is before)
    is_compound = last > index + 1 and noun.key.isalpha() and not noun.gap and number.is_whole
    if is_name or is_compound or (not after.gap and after.key in _ORDINALS):
        return token._replace(kind="name"), index
    return token, index
