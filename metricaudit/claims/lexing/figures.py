"""Gather each number with what belongs to it: its relation, unit, spread and interval."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from metricaudit.claims.lexing.tokens import Token, at, has
from metricaudit.core.printed import Printed

_RELATIONS = {"approximate": "~", "above": ">", "below": "<"}
_OPPOSITE = {">": "<", "<": ">"}
_DASHES = ("-", "–", "—", "to")
_CLOSING = {"(": ")", "[": "]"}
_LEVELS = (80, 90, 95, 99)


@dataclass(eq=False)
class Figure:
    number: Token
    relation: str = "="
    unit: str | None = None
    is_money: bool = False
    spread: Token | None = None
    is_plus_minus: bool = False
    interval: tuple[Token, Token] | None = None
    level: float | None = None
    upper: Token | None = None  # of a range such as `72-75%`
    restated: Token | None = None  # as in `0.64 (64%)`
    cues: set[str] = field(default_factory=set)

    @property
    def printed(self) -> Printed:
        """The number, which in `72-75%` and `85 ± 2%` shares the later one's percent sign."""
        number: Printed = self.number.value
        has_sign = any(later.value.percent for later in (self.upper, self.spread) if later)
        is_shared = number.value > 1 and has_sign
        return replace(number, percent=True) if is_shared else number


def gather_figures(tokens: list[Token], text: str) -> list[Token]:
    """The tokens, with each number and its belongings merged into one of kind `figure`."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if _is_level(token) and at(tokens, index + 1).is_("interval"):
            token = token._replace(kind="level")
        elif token.kind == "number" and [one.key for one in kept[-2:]] == ["(", "±"]:
            token = token._replace(kind="name")  # the spread of a value that stands further off
        elif token.kind == "number":
            figure = Figure(token, is_money=_is_money(tokens, index, text))
            first = _take_lead(figure, kept)
            kind = "p_value" if _take_p(kept) else "figure"
            index = _extend(figure, tokens, index, at(kept, len(kept) - 1))
            token = first.through(tokens[index], kind=kind, key="", value=figure, tags=frozenset())
        kept.append(token)
        index += 1
    return kept


def is_year(number: Printed) -> bool:
    return number.is_whole and 1950 <= number.value <= 2050 and "," not in number.text


def _is_money(tokens: list[Token], index: int, text: str) -> bool:
    """A pair of dollar signs is mathematics."""
    token = tokens[index]
    is_dollars = text[token.start - 1 : token.start] == "$" != text[token.end : token.end + 1]
    return is_dollars or at(tokens, index - 1).is_("currency")


def _is_level(token: Token) -> bool:
    return token.kind == "number" and token.value.value in _LEVELS and token.value.percent


def _take_lead(figure: Figure, kept: list[Token]) -> Token:
    """Take the `not over €` before a number out of `kept`, and return the first token taken."""
    first = kept.pop() if kept and kept[-1].is_("currency") else figure.number
    if kept and (relation := _relation(kept[-1])):
        figure.relation, first = relation, kept.pop()
        if relation in _OPPOSITE and kept and kept[-1].is_("negation"):
            figure.relation, first = _OPPOSITE[relation], kept.pop()
    elif relation := _relation_before_name(kept):
        figure.relation = relation
    return first


def _relation(token: Token) -> str | None:
    return next((sign for tag, sign in _RELATIONS.items() if tag in token.tags), None)


def _relation_before_name(kept: list[Token]) -> str | None:
    """As in `below an F1 of 0.7`."""
    word, article, name, link = (at(kept, len(kept) - back) for back in (4, 3, 2, 1))
    is_phrase = article.is_("indefinite") and name.kind == "metric" and link.key == "of"
    return _relation(word) if is_phrase else None


def _take_p(kept: list[Token]) -> bool:
    signs = at(kept, len(kept) - 1).key in ("=", ":", "of")
    name = at(kept, len(kept) - 1 - signs)
    # `P=0.91, R=0.88` is precision, so a capital P needs the word `value`.
    if at(kept, len(kept) - 2 - signs).is_("below"):
        return False  # `0.05 < p < 0.8` bounds a probability
    if name.text == "p" or name.key == "pvalue":
        del kept[len(kept) - 1 - signs :]
        return True
    return False


def _extend(figure: Figure, tokens: list[Token], index: int, before: Token) -> int:
    """Add whatever follows the number at `index`, and return the last index taken."""
    sign, other = at(tokens, index + 1), at(tokens, index + 2)
    is_span = sign.key in _DASHES[:2] or (sign.key, before.key) == ("and", "between")
    is_span = is_span and (sign.key == "and" or bool(sign.gap) == bool(other.gap))
    if sign.key == "to" and other.kind == "number" and other.value.percent:
        is_span = figure.printed.is_whole and before.key != "from"
    if is_span and other.kind == "number" and other.value.value > figure.number.value.value:
        figure.upper = other
        index += 2
    elif _is_open_ended(sign, other):
        figure.relation = ">" if sign.is_("or_above") else "<"
        return index + 1
    for _ in range(3):
        taken = _unit(figure, tokens, index) or _spread(figure, tokens, index)
        taken = taken or _interval(figure, tokens, index)
        if not taken:
            break
        index = taken
    return index


def _is_open_ended(sign: Token, after: Token) -> bool:
    """As in `0.9 or more` and `90%+`."""
    if sign.kind == "mark":
        return sign.is_("or_above") and not sign.gap and (after.kind == "mark" or bool(after.gap))
    ends = after.is_("mark", "edge", "metric", "separator", "preposition")
    return sign.is_("or_above", "or_below") and ends


def _unit(figure: Figure, tokens: list[Token], index: int) -> int | None:
    token = at(tokens, index + 1)
    if figure.unit or figure.number.value.percent or token.gap == "\n":
        return None
    if token.key in ("x", "×", "times") and at(tokens, index + 2).kind != "number":
        figure.unit = "×"
        return index + 1
    is_rate = at(tokens, index + 2).key == "/" and at(tokens, index + 3).key.isalpha()
    if not token.is_("unit") and not (token.kind == "word" and (is_rate or not token.gap)):
        return None
    if token.kind == "metric" or at(tokens, index + 2).key in (":", "="):
        return None
    figure.unit = token.text
    return index + (3 if is_rate else 1)


def _spread(figure: Figure, tokens: list[Token], index: int) -> int | None:
    at_sign = index + 1 + (at(tokens, index + 1).key in ("(", ","))
    is_bracketed = at(tokens, at_sign - 1).key == "("
    sign = at(tokens, at_sign)
    is_named = sign.is_("deviation", "standard_error")
    last = at_sign + (sign.key == "±" or is_named)
    last += is_named and at(tokens, last).key in ("=", ":", "of", "±")
    number = at(tokens, last)
    if figure.spread or number.kind != "number":
        return None
    is_closed = is_bracketed and at(tokens, last + 1).key == ")"
    if last == at_sign:
        value, other = figure.number.value, number.value
        if not is_closed or figure.restated:
            return None
        if value.percent != other.percent and _is_restatement(figure.number, number):
            figure.restated = number
            return last + 1
        if other.is_whole or not 0 <= other.value < abs(value.value) / 3 or other.text[0] == "+":
            return None
    figure.spread, figure.is_plus_minus = number, sign.key == "±"
    figure.cues |= sign.tags & {"deviation", "standard_error"} | {"has_spread"}
    return last + is_closed


def _is_restatement(first: Token, second: Token) -> bool:
    fraction, percent = sorted((first.value, second.value), key=lambda number: number.percent)
    return bool(fraction.span().overlaps(percent.span(100)))


def _interval(figure: Figure, tokens: list[Token], index: int) -> int | None:
    if figure.interval:
        return None
    cursor, level, is_named, opened = index + 1, None, False, list[str]()
    cues = set[str]()
    while cursor < index + 12:
        token = at(tokens, cursor)
        if _is_level(token) and has(tokens[cursor + 1 : cursor + 3], "interval"):
            level = float(token.value.value) / 100
        elif token.key in _CLOSING:
            opened.append(_CLOSING[token.key])
        elif token.is_("interval", "wilson", "delong", "bootstrap", "wald", "clopper_pearson"):
            is_named, cues = True, cues | token.tags
        elif token.key not in (",", ";", ":", "=", "with", "a", "of", "from"):
            break
        cursor += 1
    low, sign, high = (at(tokens, cursor + step) for step in range(3))
    if low.kind != "number" or high.kind != "number" or sign.key not in (*_DASHES, ",", ";"):
        return None
    last = cursor + 2
    if not is_named:
        value, least, most = (token.value.value for token in (figure.number, low, high))
        is_enclosed = cursor == index + 2 and opened == [at(tokens, last + 1).key]
        if not (is_enclosed and least <= most and least / 2 <= value <= most * 2):
            return None
        cues.add("unnamed_interval")
    while opened and at(tokens, last + 1).key == opened.pop():
        last += 1
    figure.interval, figure.level = (low, high), level
    figure.cues |= cues
    return last
