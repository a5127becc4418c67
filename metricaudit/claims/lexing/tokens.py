"""Text to words, numbers and marks. Later stages merge these into larger tokens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import Any, NamedTuple

from metricaudit.core.printed import Printed

_THIN = "\u00a0\u202f\u2009"
# Scripts that put no space around a number. Each of their characters is a word.
_UNSPACED = "\u3041-\u30fa\u30fc\u4e00-\u9fff\uac00-\ud7a3"
_SCRIPT_EDGE = rf"(?<=[{_UNSPACED}。，；])(?![{_UNSPACED}])|(?<![{_UNSPACED}])(?=[{_UNSPACED}])"
_NUMBER = rf"""
    (?: (?P<continental>[1-9]\d{{0,2}}(?:[.{_THIN}]\d{{3}}){{1,5}},\d{{1,2}}(?![.,]?\d))
      | [1-9]\d{{0,2}}(?:,\d{{2,3}}){{0,5}},\d{{3}}(?!\d)(?:\.\d{{1,30}})?
      | [1-9]\d{{0,2}}(?:[{_THIN}]\d{{3}}){{1,5}}(?!\d)(?:\.\d{{1,30}})?
      | (?<![\d.,])[1-9]\d{{0,2}}(?:\ \d{{3}}){{1,5}}(?=\ ?[€£])
      | \A[1-9]\d{{0,2}}(?:\ \d{{3}}){{1,5}}(?:\.\d{{1,30}})?\Z
      | (?<![\w.])0\.\ \d{{3,8}}(?![.\d])
      | (?<!\d,)\d{{1,9}},\d{{1,20}}(?![.,]?\d)
      | \d{{1,30}}(?:[.．]\d{{1,30}})?
      | (?<![\w.)])\.\d{{1,30}} )
    (?:[eE][+-]?\d{{1,2}}(?!\w))?"""
_SIGN = r"(?:(?<![^\s(\[{=:~≈$|;])[-−–+](?=\.?\d))?"
# Digits and letters that are neither numbers nor words.
_NAME = r"""
      https?://\S{1,2000}
    | \d{1,4}(?:\.\d{1,4}){2,6}                                              # a version
    | \d{1,3}%\|(?=[\ █-▏\#\d]{0,80}\|\s{1,3}\d{1,12}/)                     # a progress bar
    | \d{4}-\d\d-\d\d | \d{1,2}:\d\d(?::\d\d|\s?[ap]m\b)                      # a date or a time
    | (?<![\w+/])(?=[+/\d]{0,9}+(?:[A-Za-z+/]{1,24}+\d{1,9}+){4})[A-Za-z\d+/]{28,200}=?  # a hash
    | (?:\d{1,3}\.\d/){3}\d{1,3}\.\d\s\(BP\s?=[^()]{1,120}\)                  # BLEU's working
    | (?<![\w/.-])[\w/.-]{1,120}\.(?:png|jpe?g|svg|pdf|csv|json|txt|md|py|ipynb)\b"""
_TOKEN = re.compile(
    rf"""(?=\S)(?:(?P<name>{_NAME})
    | (?P<sacrebleu>(?:\|\w{{1,9}}:[\w.+-]{{1,30}}|\+[a-z]{{1,9}}\.[\w.-]{{1,30}}){{3,12}})
    | (?P<dollar>\b(?:[ACRS]|US|AU|CA|SG|HK|NZ|NT)\$(?=\d))
    | (?P<number>{_SIGN}{_NUMBER})
      (?P<power>\s?(?:[×x*·]|\\times)\s?10(?:\^\{{?[-−]?\d{{1,2}}\}}?|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{{1,2}}))?
      (?P<percent>\$?[ {_THIN}]?\\?[%％]|\s(?:percent|per\ cent)\b)?
    | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉]{{1,4}})
    | (?P<command>\\[A-Za-z]{{1,30}})
    | (?P<word>[{_UNSPACED}]|[A-Za-zÀ-ÖØ-öø-ɏͰ-ϿЀ-ӿﬀ-ﬆ]{{1,60}}|[^\W\d_A-Za-z{_UNSPACED}]{{1,60}})
    | (?P<mark>\+/?-|[<>=]=|[-=]>|--|[^\s$\\{{}}^*`~_\u200b\ufeff\u00ad\ufffe]|~))""",
    re.VERBOSE,
)
# A subscript that has lost its markup, as in `RMSEtest`, starts a word of its own.
_SUBSCRIPT = "(?:test|train|val|cv|macro|micro|weighted|box|mask|avg)$"
_HUMP = re.compile(
    rf"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!{_SUBSCRIPT})[a-z]{{2}})|(?<=[A-Z]{{2}})(?={_SUBSCRIPT})"
)
_COMMANDS = {"pm": "±", "sim": "~", "approx": "≈", "geq": "≥", "ge": "≥", "leq": "≤", "le": "≤"}
_COMMANDS |= {"times": "×", "kappa": "κ", "beta": "β", "tau": "τ", "Delta": "Δ", "to": "→"}
_COMMANDS |= {"frac": "÷", "dfrac": "÷", "sum": "∑", "prod": "∏", "sqrt": "√", "cdot": "·"}
_COMMANDS |= {"sigma": "σ", "rightarrow": "→"}
_SAME_MARK = {"+/-": "±", "+-": "±", "--": "–", "’": "'", "‐": "-", "‑": "-", "−": "-", "：": ":"}
_SAME_MARK |= {"（": "(", "）": ")", "，": ",", "。": ".", "；": ";", "、": ","}


# The roles of words that only carry a sentence along.
CARRYING = ("grammar", "determiner", "reports", "moves", "results", "data", "headline", "subject")


class Token(NamedTuple):
    kind: str  # word, number, name or mark; later also what a phrase names, such as metric or model
    start: int
    end: int
    key: str
    text: str
    gap: str = ""  # before it: nothing, " " or "\n"
    value: Any = None
    tags: frozenset[str] = frozenset()

    def is_(self, *roles: str) -> bool:
        return self.kind in roles or not self.tags.isdisjoint(roles)

    def names_setting(self, *names: str) -> bool:
        """As the word `threshold` does, when it is given no value."""
        return self.kind == "setting" and self.value in names

    def sets(self, name: str) -> bool:
        """As `threshold 0.3` does."""
        return self.kind == "set" and self.value[0] == name

    @property
    def is_whole(self) -> bool:
        return self.kind == "figure" and self.value.printed.is_whole

    @property
    def is_percent(self) -> bool:
        return self.kind == "figure" and self.value.printed.percent

    @property
    def is_unknown(self) -> bool:
        return self.kind == "word" and (not self.tags or "unknown" in self.tags)

    @property
    def opens(self) -> int:
        """1 for an opening bracket, -1 for a closing one."""
        return (self.key in ("(", "[")) - (self.key in (")", "]"))

    def as_word(self) -> Token:
        return self._replace(kind="word", value=None, tags=frozenset())

    def through(self, last: Token, **changes: Any) -> Token:
        return self._replace(end=last.end, **changes)


EDGE = Token("edge", 0, 0, "", "", " ")


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def has(tokens: Iterable[Token], *roles: str) -> bool:
    # Spelt out, since nothing is called more often.
    for token in tokens:  # noqa: SIM110
        if token.kind in roles or not token.tags.isdisjoint(roles):
            return True
    return False


def has_key(tokens: Iterable[Token], *keys: str) -> bool:
    return any(token.key in keys for token in tokens)


def places_of(tokens: list[Token], *roles: str) -> list[int]:
    return [
        place
        for place, token in enumerate(tokens)
        if token.kind in roles or not token.tags.isdisjoint(roles)
    ]


def preceding(tokens: list[Token], index: int, count: int) -> list[Token]:
    return tokens[max(index - count, 0) : index]


def clause_at(tokens: list[Token], index: int) -> list[Token]:
    breaks = places_of(tokens, "new_clause")
    start = max((place for place in breaks if place < index), default=0)
    return tokens[start : min((place for place in breaks if place > index), default=len(tokens))]


def tokenize(text: str) -> list[Token]:
    return list(_tokens(text))


def _tokens(text: str) -> Iterator[Token]:
    previous, gap = 0, ""
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        between, previous = text[previous:start], end
        gap = " " if between == " " and not gap else _widened(gap, between)
        if not gap and start and not text.isascii() and re.compile(_SCRIPT_EDGE).match(text, start):
            gap = " "
        typed = found[0]
        if found["word"]:
            for piece, key in _pieces(typed):
                yield Token("word", start, start + len(piece), key, piece, gap)
                start, gap = start + len(piece), ""
        elif found["number"]:
            yield _number(found, gap)
        elif found["mark"]:
            yield Token("mark", start, end, _SAME_MARK.get(typed, typed), typed, gap)
        elif found["command"]:
            if (sign := _COMMANDS.get(typed[1:])) is None:
                continue
            yield Token("word" if sign.isalpha() else "mark", start, end, _key(sign), sign, gap)
        elif found["sacrebleu"]:
            yield Token("signature", start, end, typed, typed, gap)
        elif found["dollar"] or (found["raised"] and not text[start - 1 : start].isalpha()):
            continue  # the second is a footnote mark
        else:
            yield Token("name", start, end, _key(typed) if found["raised"] else typed, typed, gap)
        gap = ""


def _widened(gap: str, between: str) -> str:
    if gap == "\n" or "\n" in between or "\r" in between:
        return "\n"
    return " " if gap or " " in between or between.isspace() else ""


def _number(found: re.Match[str], gap: str) -> Token:
    number = _printed(*found.group(0, "number", "power", "percent", "continental"))
    return Token(
        "number" if number else "name", *found.span(), found["number"], found[0], gap, number
    )


@lru_cache(maxsize=2**14)
def _printed(
    typed: str, digits: str, power: str | None, sign: str | None, continental: str | None
) -> Printed | None:
    power = unicodedata.normalize("NFKC", power or "")
    exponent = "e" + re.sub(r"[^\d−-]", "", power.partition("10")[2]) if power else ""
    digits = unicodedata.normalize("NFKC", digits)
    digits = digits.replace(".", "") if continental else digits
    parsed = Printed.parse(digits + exponent + ("%" if sign else ""))
    # A sign that is spelt out, or parted from its number by markup, is not part of the typed
    # number.
    typed = typed if not sign or sign.strip() == "%" else typed.removesuffix(sign)
    return parsed and Printed(typed, parsed.value, parsed.percent)


@lru_cache(maxsize=2**16)
def _pieces(word: str) -> list[tuple[str, str]]:
    return [(piece, _key(piece)) for piece in _HUMP.split(word)]


def _key(word: str) -> str:
    if word.isascii():
        return word.lower()
    plain = filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", word))
    return "".join(plain).casefold()
