"""Find the name that stands next to a figure, before it or after it."""

from __future__ import annotations

from metricaudit.claims.lexing.tokens import CARRYING, Token, at, has

QUALIFIERS = (
    "model",
    "split",
    "variant",
    "label",
    "slice",
    "evaluation",
    "iou_type",
    "area",
    "set",
)
MEASURES = ("metric", "quantity", "count", "setting")

_LINKS = ("link", "preposition", "rating", "scoring", "by_class", "each_class", "mean", "citation")
_REACH = 14


def named_before(tokens: list[Token], index: int) -> int | None:
    """The measure whose name stands before a figure with only links and qualifiers between."""
    cursor = index - 1
    while cursor >= max(index - _REACH, 0):
        token = tokens[cursor]
        if token.kind in MEASURES and not is_aside(tokens, cursor, index):
            return cursor
        if token.key == "," and (opening := _opening_comma(tokens, cursor)) is not None:
            cursor = opening
        elif token.opens < 0:
            opened = [
                index for index in range(max(cursor - _REACH, 0), cursor) if tokens[index].opens > 0
            ]
            if opened and not has(tokens[opened[-1] : cursor], "metric"):
                cursor = opened[-1]
        elif (
            token.key in ("from", "to")
            or token.is_("separator", "contrast", "figure")
            or not token.is_(*_LINKS, "duration", *CARRYING, *QUALIFIERS, *MEASURES)
        ):
            return None
        cursor -= 1
    return None


def _opening_comma(tokens: list[Token], closing: int) -> int | None:
    """Where the aside starts in `R², computed as the squared correlation, is 0.7`."""
    if not at(tokens, closing + 1).is_("states", "reports"):
        return None
    for index in range(closing - 1, max(closing - _REACH, 0), -1):
        if tokens[index].key == ",":
            return index if tokens[index - 1].kind == "metric" else None
    return None


def named_after(tokens: list[Token], index: int) -> int | None:
    """The metric in `71% recall`, in `4.2 days (MAE)`, or for both of `65% to 71% accuracy`."""
    sign, other = at(tokens, index + 1), at(tokens, index + 2)
    if sign.key == "(" and other.kind == "metric" and at(tokens, index + 3).key == ")":
        return index + 2
    if sign.key == "," and (end := _end_of_list(tokens, index)):
        return _name_follows(tokens, end)
    last = index + sign.is_("set", "split", "variant")
    sign, other = at(tokens, last + 1), at(tokens, last + 2)
    if other.kind == "figure" and (sign.key in ("to", "and", "→") or sign.is_("contrast")):
        return _name_follows(tokens, last + 2) if _are_alike(tokens[index], other) else None
    return _name_follows(tokens, index)


def _end_of_list(tokens: list[Token], index: int) -> int | None:
    """The last figure of `83%, 92% and 91%`."""
    first = tokens[index]
    while at(tokens, index + 1).key == "," and _are_alike(first, at(tokens, index + 2)):
        index += 2
    join = index + 1 + (at(tokens, index + 1).key == ",")
    is_list = at(tokens, join).key == "and" and _are_alike(first, at(tokens, join + 1))
    return join + 1 if is_list else None


def _are_alike(first: Token, other: Token) -> bool:
    is_same_form = (first.is_percent, first.is_whole) == (other.is_percent, other.is_whole)
    return other.kind == "figure" and is_same_form


def is_aside(tokens: list[Token], measure: int, figure: int) -> bool:
    """In `accuracy with dropout is 0.9`, the figure is not the dropout."""
    between = tokens[measure + 1 : figure]
    if any(at(tokens, measure + step).kind == "label" for step in (-1, 1)):
        return bool(tokens[measure].value == "label")  # `the recall of class cat`
    if tokens[measure].kind == "metric" or all(token.key in ("of", "(", "to") for token in between):
        return False
    if any(token.is_("figure") or token.key in ("set", "being", "equal") for token in between):
        return False
    following = at(tokens, figure + 1)
    if following.is_("states") or following.key == ")":
        return False
    cursor = governing_preposition(tokens, measure)
    if cursor is None or tokens[cursor].key in ("when", "if"):
        return False
    is_opening = cursor == 0 and not has(between[:1], "states")
    return is_opening or _follows_metric(tokens, cursor)


def _follows_metric(tokens: list[Token], preposition: int) -> bool:
    """As in `the accuracy with`, or `the accuracy of the model with`."""
    cursor = preposition - 1
    while preposition - cursor < 5 and at(tokens, cursor).is_("subject", "model", "determiner"):
        cursor -= 1
    cursor -= cursor < preposition - 1 and at(tokens, cursor).key in ("of", "for")
    return at(tokens, cursor).kind == "metric"


def governing_preposition(tokens: list[Token], noun: int) -> int | None:
    """The `with` of `with a small dropout`."""
    cursor = noun - 1
    while noun - cursor < 4 and _is_adjective(at(tokens, cursor)):
        cursor -= 1
    return cursor if at(tokens, cursor).is_("preposition") else None


def _is_adjective(token: Token) -> bool:
    is_plain = token.is_(*CARRYING, "rating", "comparative") and not token.is_("preposition")
    return token.is_unknown or is_plain


def _name_follows(tokens: list[Token], index: int) -> int | None:
    for cursor in range(index + 1, min(index + 7, len(tokens))):
        token, following = tokens[cursor], at(tokens, cursor + 1)
        if token.kind == "metric":
            has_value_after = following.is_("states") and at(tokens, cursor + 2).kind == "figure"
            return None if has_value_after else cursor
        is_adjective = token.is_unknown or token.is_("best", "headline")
        is_adjective = is_adjective and cursor == index + 1 and following.kind == "metric"
        if not is_adjective and not token.is_(
            "lead", "split", "variant", "label", "set", "overall"
        ):
            break
    return None
