"""`loss` and `IoU` name a result in some places, and a part of the set-up in others."""

from __future__ import annotations

from metricaudit.claims.lexing.tokens import CARRYING, Token, at, has, preceding
from metricaudit.core.printed import Printed
from metricaudit.metrics.registry import metric_of

_NEAR = 5  # tokens


def with_set_up(tokens: list[Token]) -> list[Token]:
    """Runs before numbers become settings and figures."""
    settled = list(tokens)
    for index, token in enumerate(tokens):
        is_other_loss = names_loss(token) and _is_other_loss(tokens, index)
        if is_other_loss or (names_overlap(token) and _is_threshold(tokens, index)):
            settled[index] = as_set_up(token)
    return settled


def names_loss(token: Token) -> bool:
    return token.kind == "metric" and metric_of(token.value).is_objective


def names_overlap(token: Token) -> bool:
    return token.kind == "metric" and token.key in ("iou", "intersectionoverunion")


def names_boxes(metric: Token) -> bool:
    """Whether a metric may be one that takes an IoU threshold."""
    return "iou" in metric_of(metric.value).params or metric.key == "ap"


def as_set_up(token: Token) -> Token:
    if names_overlap(token):
        return token._replace(kind="setting", value="iou")
    if names_loss(token):
        return token._replace(kind="quantity", value=None, tags=frozenset({"suffix"}))
    return token


def is_usual_threshold(number: Printed) -> bool:
    hundredths = number.value * (1 if number.value > 1 else 100)
    return number.decimals < 3 and hundredths % 5 == 0


def _is_other_loss(tokens: list[Token], index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if after.key in ("-", "("):
        after = at(tokens, index + 2)
    is_suffix = before.kind == "metric" and token.key == "loss" and token.gap != "\n"
    if is_suffix or before.is_("before_other_loss") or after.is_("after_other_loss"):
        return True
    if token.key == "losses" and not has(tokens[index : index + 2 * _NEAR], "number"):
        return True
    if not has(tokens, "number"):
        return _is_means(tokens, index)
    # `a loss of accuracy` is a change in another metric.
    if after.key in ("of", "in") and at(tokens, index + 2).kind == "metric":
        return True
    has_value = after.kind == "number" or after.key in ("of", "=") or before.kind == "number"
    has_value |= after.is_("moves", "comparative") and not has(tokens[:index], "metric")
    is_named_option = after.key in (":", "=") and at(tokens, index + 2).is_unknown
    return is_named_option or (_is_means(tokens, index) and not has_value)


def _is_means(tokens: list[Token], index: int) -> bool:
    """As in `the accuracy with focal loss`, where it is what a model was trained by."""
    for token in reversed(preceding(tokens, index, _NEAR)):
        if token.is_("by_means"):
            return True
        is_adjective = token.is_unknown or token.is_("variant", "metric", "name", *CARRYING)
        if token.is_("split", "separator") or not (is_adjective or token.key == "-"):
            break
    return False


def _is_threshold(tokens: list[Token], index: int) -> bool:
    before, following = at(tokens, index - 1), tokens[index + 1 : index + 1 + _NEAR]
    if before.key in ("@", "at"):
        return True
    others = [token for token in tokens if token.kind == "metric" and not names_overlap(token)]
    is_beside_boxes = any(map(names_boxes, others))
    near = [before] if before.kind == "number" and not has(following[:2], "number") else following
    number = next((token.value for token in near if token.kind == "number"), None)
    if number is None:
        return is_beside_boxes
    is_result = has(preceding(tokens, index, 3), "split", "mean", "reports") or any(
        metric_of(other.value).needs is None for other in others
    )
    return is_usual_threshold(number) and (is_beside_boxes or not is_result)
