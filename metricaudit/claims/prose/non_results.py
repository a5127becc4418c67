"""Figures that report nothing: what is wished or required, and what explains a metric's scale."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metricaudit.claims.lexing.tokens import Token, at, has, has_key
from metricaudit.claims.pairing.pairs import Pair

_REACH = 9
_LANDMARKS = (-1, 0, 0.5, 1)


def unreported(tokens: list[Token], pairs: Sequence[Pair], starts: Sequence[int]) -> Iterator[bool]:
    """For each pair, whether it is no result. Its own words begin at its entry in `starts`."""
    is_target = has_target = False
    explains = has(tokens, "explains") and not has(tokens, "author", "reports", "split")
    for pair, start in zip(pairs, starts, strict=False):
        head = tokens[max(start, pair.index - _REACH) : pair.index]
        is_continued = at(head, 0).is_("conjunction") and len(head) < 5
        is_continued = is_continued and not has(head, "subject", "reports")
        after = at(tokens, max(pair.index, pair.metric_index or 0) + 1)
        is_next_bound = has_target and _is_band(pair)
        is_wished = after.is_("wished") or _wishes(head)
        is_target = is_wished or (is_target and is_continued) or is_next_bound
        has_target = has_target or is_target
        is_expected = [token.key for token in head[-2:]] == ["expected", "("]
        is_scale = explains and (_is_landmark(tokens, pair) or _is_any_band(tokens, pair))
        is_other = is_scale or _is_legend(tokens, pair) or _is_cut_off(tokens, pair, start)
        yield is_target or is_expected or is_other


def _wishes(head: list[Token]) -> bool:
    is_reported = False
    for index, token in reversed(list(enumerate(head))):
        if token.is_("separator", "contrast"):
            break
        if token.is_("target"):
            if has_key(head[index + 1 : index + 2], "with", "by", "at"):
                return False  # `met the goal with an accuracy of`
            colon = next(
                (place for place in range(index, len(head)) if head[place].key == ":"), None
            )
            is_met = any(
                word.is_("reports", "above") or word.key.endswith("ed")
                for word in head[: colon or 0]
                if word is not token
            )
            if is_met:
                return False  # `The goal is met: recall is`
            # `the required recall` is a noun phrase, which a later verb leaves behind.
            return not is_reported or token.is_("supposes")
        before = at(head, index - 1)
        is_finite = not (token.key.endswith("ing") or before.is_("target") or before.key == "to")
        is_reported = is_reported or (token.is_("reports") and is_finite)
    return False


def _is_landmark(tokens: list[Token], pair: Pair) -> bool:
    """The ends and the middle of a scale, unless they are `the model's` value."""
    number = pair.figure.printed
    if number.value / (100 if number.percent else 1) not in _LANDMARKS:
        return False
    if pair.metric_index is None or not pair.is_tight or pair.figure.upper:
        return number.decimals < 2
    article = at(tokens, pair.metric_index - 1)
    is_definite = article.key in ("the", "s", "its", "perfect") or article.kind == "model"
    is_label = at(tokens, pair.index - 1).key == ":"
    return number.decimals < 2 and not is_definite and not is_label


def _is_any_band(tokens: list[Token], pair: Pair) -> bool:
    """As in `An AUC above 0.8 is considered good`."""
    is_general = pair.metric_index == 1 and tokens[0].key in ("a", "an", "any")
    return is_general and _is_band(pair)


def _is_cut_off(tokens: list[Token], pair: Pair, start: int) -> bool:
    """As in `3 classes have an F1 below 0.7`, which counts classes and gives no F1."""
    subject = tokens[start : min(pair.index, pair.metric_index or pair.index)]
    is_of_classes = any(
        token.is_("kinds") or token.names_setting("label", "fold", "run") for token in subject
    )
    return _is_band(pair) and is_of_classes and not has(subject, "label")


def _is_legend(tokens: list[Token], pair: Pair) -> bool:
    """As in `AUC 0.7-0.8: fair`, or `AUC = 0.5: random guessing`."""
    sign, grade = at(tokens, pair.index + 1), at(tokens, pair.index + 2)
    is_chance = grade.kind == "model" and pair.figure.printed.text == "0.5"
    is_rated = sign.is_("points_to") and (grade.is_("rating") or is_chance)
    return pair.metric_index == 0 and is_rated and (_is_band(pair) or is_chance)


def _is_band(pair: Pair) -> bool:
    return pair.figure.relation in "<>" or pair.figure.upper is not None
