"""A metric's name may only describe another quantity: `the best threshold for F1 is 0.35`."""

from __future__ import annotations

from metricaudit.claims.lexing.tokens import Token, at, has, has_key
from metricaudit.claims.pairing.adjacent_names import governing_preposition

_SPREADS = ("deviation", "standard_error", "interval", "statistic")
_BEFORE_NAME = ("determiner", "best", "worst", "split", "variant", "mean", "selects")
_LINKS = ("(", "by", "for", "of", "with", "on", "which", "-")
_REACH = 8


def is_attribute(tokens: list[Token], metric: int, index: int) -> bool:
    """Whether the figure at `index` is the value of something that the metric only describes."""
    between = tokens[metric + 1 : index]
    if metric > index or has(between, "separator"):
        return False
    head = _head(tokens, metric)
    if head is None:
        return at(between, 0).is_(*_SPREADS) and _is_lone_spread(tokens, metric, index)
    links = tokens[head + 1 : metric]
    is_enclosed = sum(token.opens for token in tokens[head:index]) > 0
    is_stated = has_key(between, ":", "=", "is", "was", "to")
    if is_enclosed or not is_stated or governing_preposition(tokens, head) is not None:
        return False
    if tokens[head].is_(*_SPREADS):
        return _is_lone_spread(tokens, head, index)
    is_chosen = has(links, "best", "worst", "selects")
    if any(token.key == "with" or token.is_("reports") for token in links):
        # `best k with accuracy: 0.9` gives the accuracy.
        return is_chosen and has_key(between, "is", "was")
    return is_chosen or has_key(links, "(", "by", "for", "of")


def _head(tokens: list[Token], metric: int) -> int | None:
    for cursor in range(metric - 1, max(metric - _REACH, -1), -1):
        token = tokens[cursor]
        is_setting = token.names_setting("threshold", "k", "step")
        if token.is_(*_SPREADS, "tunable") or (is_setting and _is_chosen(tokens, cursor, metric)):
            return cursor
        if token.key not in _LINKS and not token.is_(*_BEFORE_NAME, "reports"):
            break
    return None


def _is_chosen(tokens: list[Token], setting: int, metric: int) -> bool:
    """`default threshold (F1): 0.7` labels a result, and `best threshold (F1): 0.3` a choice."""
    near = tokens[max(setting - 2, 0) : metric]
    return has(near, "best", "worst", "selects")


def _is_lone_spread(tokens: list[Token], first: int, index: int) -> bool:
    """In `mean and SD of F1: 0.8 ± 0.1`, the first number is still the F1."""
    figure = tokens[index].value
    has_mean = has_key(tokens[max(first - 1, 0) : index], "and", "±", "/")
    return not (figure.spread or figure.interval or has_mean)
