"""Tell a difference between two values from a value: `3 points better`, `a gap of 0.08`."""

from __future__ import annotations

from metricaudit.claims.lexing.tokens import Token, at, has, has_key, places_of
from metricaudit.claims.pairing.adjacent_names import named_before

_OF_METRIC = ("variant", "split", "mean", "best", "determiner")
_LARGEST_CHANGE = 0.25
_LONGEST_RUN = 12
_LONGEST_ITEM = 8  # tokens


def may_hold_difference(tokens: list[Token]) -> bool:
    """Most sentences have no cue of one, which spares a look at each of their figures."""
    return has(tokens, "moves", "points", "change", "comparative") or any(
        token.key == "by" or (token.kind == "figure" and _is_signed(token)) for token in tokens
    )


def is_difference(tokens: list[Token], index: int) -> bool:
    """The words before or after a list, as in `by 4% and 7%`, hold for each of its figures."""
    first, last = (_end_of_run(tokens, index, step) for step in (-1, 1))
    is_long_or_small = last - first > 3 or (
        _is_small(tokens[index]) and named_before(tokens, first) is None
    )
    return (
        _is_difference(tokens, index)
        or (first < index and _is_difference(tokens, first) and not _is_signed(tokens[first]))
        or (last > index and is_long_or_small and _change_follows(tokens, last))
        or _continues_gains(tokens, index)
        or _is_size_of_change(tokens, index)
    )


def _continues_gains(tokens: list[Token], index: int) -> bool:
    """The second figure of `by 3.2% in AUROC and 7.5% in AUPR`."""
    for _ in range(_LONGEST_RUN):
        head = tokens[max(index - _LONGEST_ITEM, 0) : index]
        earlier = places_of(head, "figure")
        if not earlier or head[-1].key not in (",", "and"):
            return False
        between = head[earlier[-1] + 1 :]
        figure, after, index = tokens[index], at(tokens, index + 1), index - len(between) - 1
        is_parallel = after.key == between[0].key or after.kind == between[0].kind == "metric"
        is_alike = figure.is_percent == tokens[index].is_percent and _is_small(figure)
        if not (is_parallel and is_alike) or has(between, "reports") or has_key(between, "to"):
            return False
        if _is_difference(tokens, index):
            return True
    return False


def _is_size_of_change(tokens: list[Token], index: int) -> bool:
    """As in `the improvement on hard data sets is up to 17% in accuracy`."""
    is_in_metric = at(tokens, index + 1).key == "in" and at(tokens, index + 2).kind == "metric"
    if not (is_in_metric and _is_small(tokens[index]) and tokens[index].is_percent):
        return False
    earlier = places_of(tokens[:index], "change", "figure", "separator")
    return bool(earlier) and tokens[earlier[-1]].is_("change")


def _end_of_run(tokens: list[Token], index: int, step: int) -> int:
    for _ in range(_LONGEST_RUN):
        following = index + step
        while at(tokens, following).key in (",", "and"):
            following += step
        is_joined = following != index + step
        following = _before_aside(tokens, following) if step < 0 else following
        other = at(tokens, following)
        is_alike = other.kind == "figure" and other.is_percent == tokens[index].is_percent
        if not (is_alike and is_joined):
            break
        index = following
    return index


def _before_aside(tokens: list[Token], last: int) -> int:
    """In `by 4% (CI 3-5%) and 7%`, a bracket stands between two figures of one list."""
    if at(tokens, last).key != ")":
        return last
    places = range(last, max(last - _LONGEST_ITEM, 0), -1)
    return next((place - 1 for place in places if tokens[place].key == "("), last)


def _is_signed(figure: Token) -> bool:
    return bool(figure.value.printed.text.startswith("+"))


def _is_difference(tokens: list[Token], index: int) -> bool:
    number = tokens[index].value.printed
    cursor = index - 1
    while at(tokens, cursor).is_("softens"):
        cursor -= 1
    before = at(tokens, cursor)
    if _is_signed(tokens[index]) or before.key == "by":
        return True
    is_counted = number.is_whole and at(tokens, index + 1).is_("count", "example")
    if before.is_("moves") and not is_counted and tokens[index].value.relation in "=~":
        return at(tokens, index + 1).key not in ("to", "→")
    return _change_follows(tokens, index) or _change_precedes(tokens, index)


def is_change_in(tokens: list[Token], metric: int, index: int, is_share: bool) -> bool:
    """Whether a figure that follows `the gain in recall` or `F1 differences` is that change."""
    cursor = metric - 1
    while at(tokens, cursor).is_(*_OF_METRIC) or at(tokens, cursor).key == "-":
        cursor -= 1
    is_object = at(tokens, cursor).key in ("in", "of") and at(tokens, cursor - 1).is_("change")
    if metric > index or not (is_object or at(tokens, metric + 1).is_("change")):
        return False
    between = tokens[metric:index]
    if is_share:
        # `an improvement in accuracy (92%)` gives the accuracy.
        is_span = has_key(between, "ranging", "ranged", "between")
        is_end = has_key([*between[-1:], at(tokens, index + 1)], "to", "→")
        return _is_small(tokens[index]) and (is_span or not is_end)
    is_end = at(tokens, index + 1).key in ("to", "→", "vs") or has_key(between, "to", "from", "→")
    return not is_end and len(between) < 4


def metric_near(tokens: list[Token], index: int) -> int | None:
    """The metric that a difference is in."""
    for cursor in range(index + 1, min(index + 7, len(tokens))):
        if tokens[cursor].kind == "metric":
            return cursor
        if tokens[cursor].is_("separator", "contrast", "figure", "quantity"):
            break
    earlier = places_of(tokens[:index], "metric", "quantity")
    return earlier[-1] if earlier and tokens[earlier[-1]].kind == "metric" else None


def _change_follows(tokens: list[Token], index: int) -> bool:
    near = tokens[index + 1 : index + 4]
    after = [token for token in near if token.kind not in ("metric", "variant", "split")]
    if at(near, 0).kind == "metric" and at(after, 0).key == "score":
        del after[0]
    word = at(after, 0)
    if word.gap == "\n" or not word.is_("points", "change", "comparative"):
        return False
    if at(after, 1).key in (":", "="):
        return False
    if word.key.endswith("than"):
        # `an accuracy of 85% higher than the baseline's` has only lost its comma.
        return word is near[0] and at(tokens, index - 1).key not in ("of", ":", "=")
    is_value = named_before(tokens, index) is not None and not tokens[index].value.printed.percent
    return not (word.is_("above", "below") and is_value)


def _change_precedes(tokens: list[Token], index: int) -> bool:
    if not at(tokens, index - 1).is_("states"):
        return False
    for token in reversed(tokens[max(index - 7, 0) : index - 1]):
        if token.is_("change"):
            return True
        if not token.is_("metric", "variant", "split", "mean") and token.key not in (
            "in",
            "of",
            "only",
        ):
            break
    return False


def is_margin(tokens: list[Token], index: int) -> bool:
    """Whether a small figure comes somewhere after `the margin` or `the gap`."""
    for token in tokens[:index][::-1] if _is_small(tokens[index]) else []:
        if token.is_("margin", "metric"):
            return token.kind != "metric"
    return False


def _is_small(figure: Token) -> bool:
    size = abs(figure.value.printed.value)
    return bool(size < _LARGEST_CHANGE * (100 if figure.is_percent else 1))
