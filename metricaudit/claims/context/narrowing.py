"""Unknown words that stand where they could narrow a result to a subgroup or another set-up."""

from __future__ import annotations

from collections.abc import Iterable

from metricaudit.claims import doubts
from metricaudit.claims.context.qualifiers import is_other_setting
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.figures import is_year
from metricaudit.claims.lexing.tokens import Token, at, has
from metricaudit.core.phrasing import shortened

_LONGEST_PHRASE = 5
_ENDS_PHRASE = ("separator", "link", "metric", "subject", "split", "model", "mark", "reports")


def qualifier_doubt(words: Iterable[Token]) -> Doubt:
    text = " ".join(dict.fromkeys(token.text for token in words))
    return doubts.QUALIFIER.about(shortened(text)) if text else SURE


def modifiers(tokens: list[Token], noun: int) -> list[Token]:
    """The unknown words of a noun's own phrase, as in `the scaffold AUC`."""
    found: list[Token] = []
    for index in range(noun - 1, max(noun - _LONGEST_PHRASE - 1, -1), -1):
        token = tokens[index]
        if token.is_unknown and is_verb(tokens, index):
            break
        if _may_narrow(token):
            found.append(token)
        elif token.key != "-" and not token.is_(
            "variant", "split", "mean", "label", "slice", "setting"
        ):
            break
    return found[::-1]


def is_verb(tokens: list[Token], index: int) -> bool:
    """An unknown word is taken for a verb where it follows a subject, and is inflected as one."""
    token, before = tokens[index], at(tokens, index - 1)
    if before.is_("determiner", "preposition"):
        return False
    if token.key.endswith("s") and (before.is_("figure", "set", "new_clause")):
        return True
    is_inflected = token.key.endswith(("s", "ed", "ing"))
    return before.is_("author") or (is_inflected and before.is_("subject", "model"))


def aside(tokens: list[Token], name: int) -> list[Token]:
    """Unknown words in brackets, or joined by a sign, after a name."""
    sign, joined = at(tokens, name + 1), at(tokens, name + 2)
    if sign.key == "+" or (sign.key == "-" and not sign.gap):
        return [joined] if joined.is_unknown or joined.kind == "model" else []
    found: list[Token] = []
    for index in range(name + 2, min(name + 8, len(tokens))) if sign.key == "(" else ():
        token = tokens[index]
        if token.key in (")", "/") or token.is_("figure", "metric", "unit"):
            return found if token.key == ")" else []
        if token.is_unknown or is_other_setting(tokens, index):
            found.append(token)
    return found


def objects(words: list[Token], role: str = "preposition") -> list[Token]:
    """Unknown words after a preposition, as in `on the night shift` or `within 5 cycles`."""
    found: list[Token] = []
    for index, token in enumerate(words):
        is_rate = token.key == "per" and at(words, index - 1).is_("figure", "unit")
        is_own_work = at(words, index + 1).is_("here") or _states_purpose(words, index)
        if token.is_(role) and not (is_rate or is_own_work):
            phrase = _object(words, index + 1)
            found += [token, *phrase] if token.is_("excludes") else phrase
    return found


def _states_purpose(words: list[Token], index: int) -> bool:
    """`we built a model for house prices` says what the work is about."""
    is_of_model = words[index].key == "for" and at(words, index - 1).is_("subject")
    return is_of_model and has(words[max(index - 4, 0) : index], "indefinite")


def _object(words: list[Token], first: int) -> list[Token]:
    phrase: list[Token] = []
    for index in range(first, len(words)):
        token = words[index]
        if token.is_("determiner") or token.key == "-":
            continue
        if token.kind == "split" and phrase and not phrase[-1].text.islower():
            return []  # `on the MNIST test set` names the data, and does not narrow it
        if _narrows(words, index):
            phrase.append(token)
        elif token.is_(*_ENDS_PHRASE, "preposition") or (
            token.kind == "figure" and not at(words, index + 1).is_unknown
        ):
            break
    return phrase


def _narrows(words: list[Token], index: int) -> bool:
    token = words[index]
    if token.kind == "figure":
        return is_year(token.value.printed)
    if token.names_setting("label"):
        return not any(at(words, index + step).is_("label") for step in (-1, 1))
    return _may_narrow(token) and not token.is_("example")


def _may_narrow(token: Token) -> bool:
    is_quantity = token.kind == "quantity" and not token.is_("overall")
    return token.is_unknown or token.kind == "name" or is_quantity
