"""Take out the numbers that are not results: parts of names, parameters, settings and citations."""

from __future__ import annotations

import re

from metricaudit.claims.lexing.tokens import Token, at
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
        elif token.is_unknown and (last := _class_after(tokens, index)):
            token, index = (
                token._replace(kind="label", value=token.text, tags=frozenset()),
                last - 1,
            )
        elif token.is_("several") and _is_fold_count(tokens, index):
            last = index + 1 + (tokens[index + 1].key == "-")
            token, index = token.through(tokens[last], kind="split", value="cv"), last
        elif token.key in ("(", "[") and (cited := _citation(tokens, index, text)):
            token, index = _through(tokens, index, cited.end(), kind="citation", tags=frozenset())
        kept.append(token)
        index += 1
    return kept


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
    if k is None or reading.metric not in _TAKES_K:
        return reading
    if k == 1 and reading.metric in ("accuracy", "top_k_accuracy", "error_rate"):
        return reading.but(metric=reading.metric.removeprefix("top_k_"))
    return reading.but(metric=_AT_K.get(reading.metric, reading.metric)).with_params(k=k)


def _class_after(tokens: list[Token], index: int) -> int | None:
    """In `the fraud class` and `fraud-class recall`, an unknown word is the name of a class."""
    is_joined = at(tokens, index + 1).key == "-"
    noun = index + (2 if is_joined else 1)
    is_phrase = is_joined or at(tokens, index - 1).key == "the"
    is_named = at(tokens, noun).key == "class" and at(tokens, noun + 1).kind != "number"
    return noun if is_phrase and is_named and not tokens[index].tags else None


def _is_fold_count(tokens: list[Token], index: int) -> bool:
    noun = at(tokens, index + 1 + (at(tokens, index + 1).key == "-"))
    return noun.key in ("fold", "folds")


def _citation(tokens: list[Token], index: int, text: str) -> re.Match[str] | None:
    """A bracket that touches a word cites only after a name or a full stop."""
    token, before = tokens[index], at(tokens, index - 1)
    is_after_name = before.key == "." or (before.is_unknown and before.text.istitle())
    return _CITATION.match(text, token.start) if token.gap or is_after_name else None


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
    number = at(tokens, index + 2)
    is_detection = reading.metric in ("map", "mar") or token.key == "ap"
    if is_detection and (found := _iou(text, token.end, False)):
        own = reading.but(metric="mar" if reading.metric == "mar" else "map")
        return _through(tokens, index, found[1], value=own.with_params(iou=found[0]))
    if following.key == "(" and (own_argument := _argument(tokens, index)):
        return token.through(tokens[index + 3], value=own_argument), index + 3
    if following.key in ("@", "at", "(") and number.key == "k":
        return _at_k(tokens, index)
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


def _argument(tokens: list[Token], index: int) -> Reading | None:
    """`Fbeta(0.5): 0.8` gives a beta, and `recall (3): 0.8` a class."""
    number, closing, sign = (at(tokens, index + step) for step in (2, 3, 4))
    reading: Reading = tokens[index].value
    if number.kind != "number" or closing.key != ")":
        return None
    if reading.metric == "fbeta" and reading.param("beta") is None:
        return reading.with_params(beta=float(number.value.value))
    is_label = sign.key in (":", "=") or sign.kind == "edge"
    if number.value.is_whole and is_label and reading.metric in ("precision", "recall", "f1"):
        return reading.but(label=number.text)
    return None


def _at_k(tokens: list[Token], index: int) -> tuple[Token, int]:
    """`recall@k`, `recall at k=10` or `recall (k=10)`."""
    token, sign, number = tokens[index], tokens[index + 1], at(tokens, index + 4)
    reading: Reading = token.value
    if at(tokens, index + 3).key != "=":
        own = reading.but(metric=_AT_K.get(reading.metric, reading.metric))
        return (
            (token, index)
            if sign.key == "("
            else (token.through(tokens[index + 2], value=own), index + 2)
        )
    k = setting_value("k", number.value) if number.kind == "number" else None
    # With accuracy, it is nearly always the k of nearest neighbours or of folds.
    if k is None or reading.metric not in _TAKES_K or reading.metric in ("accuracy", "error_rate"):
        return token, index
    last = index + 4 + (sign.key == "(" and at(tokens, index + 5).key == ")")
    return token.through(tokens[last], value=with_k(reading, k)), last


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
    while last - index <= most and at(tokens, last).is_("sets"):
        last += 1
    number = at(tokens, last)
    if token.key == "top" and number.key == "decile":
        return token.through(number, kind="set", value=("top", "10%")), last
    if number.kind != "number" or (value := setting_value(name, number.value)) is None:
        return None
    noun = at(tokens, last + 1)
    if name == "top" and (noun.is_unknown or noun.is_("kinds")) and not number.value.percent:
        # `the top 5 features` cuts no ranking of examples.
        return token.through(number, kind="name", tags=frozenset({"excerpt"})), last
    if name == "step" and token.key.endswith("s"):
        return token.through(number, kind="duration", text=f"{number.text} {token.text}"), last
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
    """As in `precision at the chosen threshold: 0.51`, but not in `F1 (threshold = 0.3)`."""
    link, is_bare = tokens[number - 1].key, at(tokens, index - 1).key in ("at", "@", "with", ",")
    if link not in (":", "=", "is", "was") or (link == "=" and is_bare):
        return False
    depth = 0
    for earlier in reversed(tokens[max(index - 6, 0) : index]):
        if earlier.kind == "metric":
            return not _has_value(tokens, number + 1 + (at(tokens, number + 1).key == ")"))
        depth += earlier.opens
        is_aside = depth > 0 and at(tokens, number + 1).opens < 0
        if is_aside or earlier.kind == "number" or earlier.is_("separator"):
            break
    return False


def _number(tokens: list[Token], index: int, kept: list[Token]) -> tuple[Token, int]:
    token, before, after = tokens[index], at(kept, len(kept) - 1), at(tokens, index + 1)
    number: Printed = token.value
    last = index + 1 + (after.key == "-" and not after.gap)
    noun = at(tokens, last)
    if before.is_("numbered") and not number.percent and token.gap != "\n" and number.value >= 1:
        return kept.pop().through(token), index
    if noun.key in ("fold", "folds") and number.is_whole:
        return token.through(noun, kind="split", value="cv"), last
    if (
        noun.kind == "setting"
        and noun.value in ("threshold", "bins")
        and before.key not in (":", "=")
    ):
        value = setting_value(noun.value, number)
        is_plausible = value is not None and (noun.value == "bins" or float(value) <= 1)
        if is_plausible and before.kind != "metric" and not _has_value(tokens, last + 1):
            return token.through(noun, kind="set", value=(noun.value, value, number)), last
    if noun.value == "step" and noun.key.endswith("s") and number.is_whole:
        # `after 10 epochs` tells how long the model was trained, and is no line of a log.
        return token.through(noun, kind="duration", text=f"{token.text} {noun.text}"), last
    if _is_in_ratio(tokens, index):
        return token._replace(kind="name", tags=frozenset({"ratio"})), index

    owner = at(kept, len(kept) - 2) if before.key == "-" and not before.gap else before
    is_attached = not token.gap and not owner.is_(
        "mark", "number", "edge", "set", "citation", "currency"
    )
    if is_attached and owner.kind == "model":
        del kept[kept.index(owner, max(len(kept) - 2, 0)) :]
        name = owner.text + "-" * (owner is not before) + token.text
        return owner.through(token, text=name, value=None, tags=frozenset()), index
    is_name = is_attached and not (
        owner.kind == "metric" and (owner is not before or not number.is_whole)
    )
    is_name = is_name and (number.is_whole or owner is before)
    is_compound = last > index + 1 and noun.key.isalpha() and not noun.gap and number.is_whole
    is_compound = is_compound and not at(tokens, last + 1).is_("split")  # `a 500-row test set`
    if is_name or is_compound or (not after.gap and after.key in _ORDINALS):
        return token._replace(kind="name"), index
    return token, index


def _is_in_ratio(tokens: list[Token], index: int) -> bool:
    """As in `an 80:20 split` or `a cost of 10:1`."""
    for step in (1, -1):
        sign, other = at(tokens, index + step), at(tokens, index + 2 * step)
        if sign.key == ":" and other.kind == "number" and other.value.is_whole:
            is_joined = not sign.gap and not (other if step == 1 else tokens[index]).gap
            first = min(index, index + 2 * step)
            is_free = bool(tokens[first].gap) and at(tokens, first - 1).kind != "setting"
            return is_joined and is_free and tokens[index].value.is_whole
    return False
