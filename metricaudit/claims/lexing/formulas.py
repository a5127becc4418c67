"""Take out formulas, and the working between a metric's name and its value."""

from __future__ import annotations

from metricaudit.claims.lexing.tokens import Token, at, has

_EQUALS = ("=", "≈")
_LONGEST = 60


def without_formulas(tokens: list[Token]) -> list[Token]:
    """`recall = 40 / 50 = 0.8` becomes `recall = 0.8`, and `R² = 1 − …` keeps no number."""
    has_notation = any("notation" in token.tags for token in tokens)
    if not has_notation and not has(tokens, "metric"):
        return tokens
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        is_named = at(tokens, index - 1).kind == "metric"
        is_tally_next = token.is_("states") and _is_tally(tokens, index + 1)
        if is_named and (is_tally_next or _is_tally(tokens, index)):
            if is_tally_next:
                kept.append(token)
            index += 4 if is_tally_next else 3
            continue
        if is_named and token.key in _EQUALS:
            end = _formula_end(tokens, index + 1)
            if (result := _result(tokens, index + 1, end)) is not None:
                token, index = tokens[result - 1], result - 1
            elif end > index + 1:
                kept += [token, *map(_as_symbol, tokens[index + 1 : end])]
                index = end
                continue
        is_constant = has_notation and token.kind == "number" and token.value.is_whole
        kept.append(_as_symbol(token) if is_constant else token)
        index += 1
    return kept


def _is_tally(tokens: list[Token], first: int) -> bool:
    """As in `accuracy: 98/100 (98%)`, where the value comes after the counts."""
    hits, sign, total, opening, value = (at(tokens, first + step) for step in range(5))
    is_fraction = sign.key == "/" and all(
        token.kind == "number" and token.value.is_whole for token in (hits, total)
    )
    return is_fraction and opening.key in ("(", *_EQUALS) and value.kind == "number"


def _as_symbol(token: Token) -> Token:
    return token._replace(kind="name") if token.kind == "number" else token


def _formula_end(tokens: list[Token], first: int) -> int:
    """Where the formula that starts at `first` ends, which is `first` if none starts there."""
    if not _starts_formula(tokens, first):
        return first
    end = first
    while end < min(first + _LONGEST, len(tokens)):
        token = tokens[end]
        is_ended = token.is_("separator") and not token.is_("operator")
        if is_ended or (token.gap == "\n" and token.key not in _EQUALS and end > first):
            break
        end += 1
    return end


def _starts_formula(tokens: list[Token], first: int) -> bool:
    token, second, third = (at(tokens, first + step) for step in range(3))
    if token.kind != "number":
        is_term = token.is_("count", "metric") and second.is_("operator")
        return is_term or token.key == "(" or token.is_("operator")
    if _is_arithmetic(tokens, first):
        return True
    is_next_result = third.kind == "metric" and at(tokens, first + 3).is_("states")
    if token.key == "1" and second.key in ("-", "–") and third.kind == "metric":
        return True
    is_range = second.key in ("-", "–") and third.kind == "number"
    goes_on = second.is_("operator") or (second.key == "(" and third.is_("count", "metric", "mark"))
    return token.value.is_whole and goes_on and not is_next_result and not is_range


def _is_arithmetic(tokens: list[Token], first: int) -> bool:
    """Whether several numbers, with only signs between them, lead to another `=`."""
    numbers = 0
    for token in tokens[first : first + _LONGEST]:
        if token.key in _EQUALS:
            return numbers > 1
        if token.kind != "number" and not (
            token.is_("operator") or token.opens or token.key == "x"
        ):
            break
        numbers += token.kind == "number"
    return False


def _result(tokens: list[Token], first: int, end: int) -> int | None:
    for index in range(first + 1, end):
        token, following = tokens[index], at(tokens, index + 1)
        is_last = token.kind == "number" and not following.is_("operator", "number")
        if is_last and tokens[index - 1].key in _EQUALS and not token.value.is_whole:
            return index
    return None
