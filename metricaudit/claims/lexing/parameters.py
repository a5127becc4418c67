"""What a metric's name carries with it: `recall@10`, `mAP@0.5`, `Fbeta(0.5)`."""

from __future__ import annotations

import re

from metricaudit.claims.lexing.tokens import Token, at
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Param, Reading
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.registry import Needs, metric_of

_IOU = re.compile(
    r"(?P<sign>[\s@_(\[{^$=]{0,5}(?:val|box|IoU)?[\s@_(\[{=]{0,4})"
    r"(?P<low>0?\.\d\d?|[2-9][05])(?!\d|\.\d)%?"
    r"(?P<high>\s?[-:–,_]{1,2}\s?(?:0?\.05:)?(?:0?\.)?95%?)?[\])}]{0,2}",
    re.IGNORECASE,
)
JOINED_K = re.compile(r"(?:_at)?_([1-9]\d{0,4})(?![\d.]?\d)")  # as in `P_10` and `ndcg_cut_10`


def setting_value(name: str, number: Printed) -> Param | None:
    """What a number sets, or None if that setting cannot take it."""
    if name in ("threshold", "beta"):
        return float(number.value / (100 if number.percent else 1))
    if name in ("k", "top") and number.percent:
        return f"{number.value}%"
    if not number.is_whole or (name in ("k", "top") and number.value < 1):
        return None
    return int(number.value) if name in ("k", "top", "bins", "max_dets") else str(number.value)


def with_k(reading: Reading, k: Param | None) -> Reading:
    if k is None or not _takes_k(reading):
        return reading
    metric = metric_of(reading)
    if k == 1 and (metric.is_accuracy or metric.needs is Needs.RANKED_CLASSES):
        return reading.but(metric=reading.metric.removeprefix("top_k_"))
    return _as_at_k(reading).with_params(k=k)


def with_parameters(tokens: list[Token], index: int, text: str) -> tuple[Token, int]:
    """The metric at `index` with its parameters, and the last index that they take."""
    token, sign, number = (at(tokens, index + step) for step in range(3))
    reading: Reading = token.value
    is_of_boxes = "iou" in metric_of(reading).params
    if (is_of_boxes or token.key == "ap") and (found := iou_at(text, token.end, False)):
        reading = reading if is_of_boxes else reading.but(metric="map")
        return merged_up_to(tokens, index, found[1], value=reading.with_params(iou=found[0]))
    is_at_k = metric_of(reading).is_at_k and "k" in metric_of(reading).params
    if (is_at_k or "before_at" in token.tags) and (joined := JOINED_K.match(text, token.end)):
        return merged_up_to(tokens, index, joined.end(), value=with_k(reading, int(joined[1])))
    if sign.key == "(" and (with_argument := _argument(tokens, index)):
        return token.through(tokens[index + 3], value=with_argument), index + 3
    if sign.key in ("@", "at", "(") and number.key == "k":
        return _at_k(tokens, index)
    if sign.key in ("@", "at") and number.kind == "number":
        return _at_number(tokens, index)
    return token, index


def _at_number(tokens: list[Token], index: int) -> tuple[Token, int]:
    """`recall@10`, `recall at 0.5 is`, or `recall at 90% precision`, an unknown operating point."""
    token, sign, number, after = (at(tokens, index + step) for step in range(4))
    is_sign = sign.key == "@"
    if after.kind == "metric" and (is_sign or not after.gap or has_value(tokens, index + 4)):
        return token.through(after, tags=token.tags | {"conditional"}), index + 3
    is_stated = after.key in (":", "=", "is", "was", "of") and has_value(tokens, index + 3)
    if not is_sign and after.key and not is_stated:
        return token, index
    is_parameter = is_sign or is_stated
    k = setting_value("k", number.value)
    if k is not None and _takes_k(token.value) and (is_parameter or not number.value.percent):
        return token.through(number, value=with_k(token.value, k)), index + 2
    if is_parameter and 0 < number.value.value < 1:
        reading = token.value.but(threshold=float(number.value.value))
        return token.through(number, value=reading), index + 2
    return token, index


def _at_k(tokens: list[Token], index: int) -> tuple[Token, int]:
    """`recall@k`, `recall at k=10` or `recall (k=10)`."""
    token, sign, letter, equals, number = (at(tokens, index + step) for step in range(5))
    reading: Reading = token.value
    if equals.key != "=":
        if sign.key == "(":
            return token, index
        return token.through(letter, value=_as_at_k(reading)), index + 2
    k = setting_value("k", number.value) if number.kind == "number" else None
    # With accuracy, it is nearly always the k of nearest neighbours or of folds.
    if k is None or not _takes_k(reading) or metric_of(reading).is_accuracy:
        return token, index
    last = index + 4 + (sign.key == "(" and at(tokens, index + 5).key == ")")
    return token.through(tokens[last], value=with_k(reading, k)), last


def _takes_k(reading: Reading) -> bool:
    metric = metric_of(reading)
    return bool(metric.at_k) or metric.is_accuracy or "k" in metric.params


def _as_at_k(reading: Reading) -> Reading:
    return reading.but(metric=metric_of(reading).at_k or reading.metric)


def _argument(tokens: list[Token], index: int) -> Reading | None:
    """`Fbeta(0.5): 0.8` gives a beta, and `recall (3): 0.8` a class."""
    number, closing, sign = (at(tokens, index + step) for step in (2, 3, 4))
    reading: Reading = tokens[index].value
    if number.kind != "number" or closing.key != ")":
        return None
    metric = metric_of(reading)
    if "beta" in metric.params and reading.param("beta") is None:
        return reading.with_params(beta=float(number.value.value))
    is_label = sign.key in (":", "=") or sign.kind == "edge"
    if number.value.is_whole and is_label and metric.is_often_averaged and not metric.params:
        return reading.but(label=number.text)
    return None


def iou_at(text: str, start: int, is_named: bool) -> tuple[Param, int] | None:
    found = _IOU.match(text, start)
    if found is None:
        return None
    low = float(found["low"]) if "." in found["low"] else int(found["low"]) / 100
    is_spaced = re.search(r"[\s(=]", found["sign"])
    is_marked = is_named or not is_spaced or re.search(r"(?i)@|iou", found["sign"])
    goes_on = re.match(r"\s{0,3}(?:[:=]|of\b|is\b|\d|$)", text[found.end() : found.end() + 8])
    if found["high"] or is_marked or (found["low"] in ("50", "75") and goes_on):
        return (ALL_IOUS if found["high"] else low), found.end()
    return None


def has_value(tokens: list[Token], index: int) -> bool:
    for token in tokens[index : index + 6]:
        if token.kind == "number":
            return True
        if not token.is_("link", "approximate"):
            break
    return False


def merged_up_to(tokens: list[Token], index: int, end: int, **changes: object) -> tuple[Token, int]:
    last = index
    while last + 1 < len(tokens) and tokens[last + 1].start < end:
        last += 1
    return tokens[index].through(tokens[last], **changes), last
