"""Decide which metric, if any, each figure of a sentence is the value of."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from metricaudit.claims.figures import Figure
from metricaudit.claims.lexicon import MetricTraits
from metricaudit.claims.tokens import Token, at
from metricaudit.core.printed import Printed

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
_MEASURES = ("metric", "quantity", "count", "setting")
_STATES = (":", "=", "==", "is", "was", "of", "are", "were")
_REACH = 14


@dataclass
class Pair:
    index: int
    figure: Figure
    metric: Token | None
    metric_index: int | None = (
        None  # None when the metric is carried over from outside the sentence
    )
    kind: str = "metric"
    is_tight: bool = False
    listed: list[Token] = field(default_factory=list)  # its own items of `respectively` lists


@dataclass(frozen=True)
class Carried:
    """A metric named before this sentence, with a value that shows how its values look."""

    metric: Token
    sample: Printed | None = None


def in_range(number: Printed, traits: MetricTraits) -> bool:
    if number.percent and not traits.is_share:
        return False
    scale = 100 if traits.is_share else 1
    return traits.low * scale <= number.value <= traits.high * scale


def pair_figures(
    tokens: list[Token], traits: Mapping[str, MetricTraits], carried: Carried | None = None
) -> list[Pair]:
    lists = dict(_respectively(tokens))
    pairs: list[Pair] = []
    for index, token in enumerate(tokens):
        if token.kind != "figure":
            continue
        listed = lists.get(index, [])
        named = next((own for own in listed if tokens[own].kind == "metric"), None)
        pair: Pair | None = Pair(index, token.value, None, named, is_tight=True)
        if _is_difference(tokens, index):
            pair = Pair(index, token.value, None, _metric_near(tokens, index), "difference")
        elif named is None:
            pair = _pair(tokens, index, pairs, traits, carried)
        if pair:
            pair.metric = pair.metric if pair.metric_index is None else tokens[pair.metric_index]
            pair.listed = [tokens[own] for own in listed if own != named]
            pairs.append(pair)
    return pairs


def named_before(tokens: list[Token], index: int) -> int | None:
    """The measure whose name stands before a figure with only links and qualifiers between."""
    cursor = index - 1
    while cursor >= max(index - _REACH, 0):
        token = tokens[cursor]
        if token.kind in _MEASURES and not _is_aside(tokens, cursor, index):
            return cursor
        if token.key in (")", "]"):
            opened = [
                i for i in range(max(cursor - _REACH, 0), cursor) if tokens[i].key in ("(", "[")
            ]
            if opened and not any(t.kind == "metric" for t in tokens[opened[-1] : cursor]):
                cursor = opened[-1]
        elif (
            token.key in ("from", "to")
            or token.is_("separator", "contrast", "figure")
            or not token.is_(
                "link", "preposition", "neutral", "mean", "citation", *QUALIFIERS, *_MEASURES
            )
        ):
            return None
        cursor -= 1
    return None


def _is_aside(tokens: list[Token], cursor: int, figure: int) -> bool:
    """In `accuracy with dropout is 0.9`, the figure is not the dropout."""
    if tokens[cursor].kind == "metric" or at(tokens, figure - 1).key not in (":", "=", "is", "was"):
        return False
    if at(tokens, figure + 1).key in _STATES or at(tokens, figure + 1).key == ")":
        return False
    before = [token for token in tokens[max(cursor - 5, 0) : cursor] if not token.is_("neutral")]
    before = [token for token in before if token.key not in ("the", "a")]
    return len(before) > 1 and before[-1].is_("preposition") and before[-2].kind == "metric"


def _named_after(tokens: list[Token], index: int) -> int | None:
    for cursor in range(index + 1, min(index + 6, len(tokens))):
        token = tokens[cursor]
        if token.kind == "metric":
            has_own = (
                at(tokens, cursor + 1).key in _STATES and at(tokens, cursor + 2).kind == "figure"
            )
            return None if has_own else cursor
        is_adjective = (
            token.is_unknown and cursor == index + 1 and at(tokens, cursor + 1).kind == "metric"
        )
        if (
            not token.is_("lead", "split", "variant", "label", "set", "overall")
            and not is_adjective
        ):
            break
    return None


def _pair(
    tokens: list[Token],
    index: int,
    pairs: list[Pair],
    traits: Mapping[str, MetricTraits],
    carried: Carried | None,
) -> Pair | None:
    figure: Figure = tokens[index].value
    number: Printed = figure.number.value
    before, after = named_before(tokens, index), _named_after(tokens, index)
    is_spent = any(
        pair.metric_index == before and pair.index < (before or 0) for pair in pairs[-1:]
    )
    if before is not None and not (is_spent and after is not None):
        if tokens[before].kind != "metric":
            return None
        own = traits[tokens[before].value.metric]
        is_direct = index - before < 4 and not is_spent
        if _could_be(tokens, index, own, is_direct):
            return Pair(
                index, figure, None, before, is_tight=is_direct or tokens[index - 1].key in _STATES
            )
    if after is not None:
        own = traits[tokens[after].value.metric]
        is_plain = number.is_whole and not figure.unit and (own.is_share or number.value < 10)
        if in_range(number, own) and not is_plain:
            return Pair(index, figure, None, after, is_tight=True)
    return _loose_pair(tokens, index, pairs, traits, carried)


def _could_be(tokens: list[Token], index: int, traits: MetricTraits, is_direct: bool) -> bool:
    figure: Figure = tokens[index].value
    number, following = figure.number.value, at(tokens, index + 1)
    if figure.unit and traits.is_share and not figure.number.value.percent:
        return False
    if not number.is_whole:
        return in_range(number, traits) or (
            is_direct and (number.percent or abs(number.value) < 10)
        )
    if following.gap != "\n" and (
        following.is_("example", "split", "setting", "label") or following.key in ("of", "classes")
    ):
        return following.key in ("", ".") or False
    is_stated = tokens[index - 1].key in _STATES or tokens[index - 1].kind == "metric"
    if traits.is_share:
        is_percent = 10 < number.value <= 100 and not following.is_unknown
        return is_direct and is_stated and (number.value in (0, 1) or is_percent)
    return (is_stated or bool(figure.unit)) and in_range(number, traits) and not _is_year(number)


def _is_year(number: Printed) -> bool:
    return number.is_whole and 1950 <= number.value <= 2050 and "," not in number.text


def _loose_pair(
    tokens: list[Token],
    index: int,
    pairs: list[Pair],
    traits: Mapping[str, MetricTraits],
    carried: Carried | None,
) -> Pair | None:
    figure: Figure = tokens[index].value
    number: Printed = figure.number.value
    measures = [i for i in range(index) if tokens[i].kind in _MEASURES]
    # A quantity that has had its own number, or stands far off, no longer stands in the way.
    measures = [
        i
        for i in measures
        if tokens[i].kind == "metric" or index - i < 5 or _feeds(tokens, i, index, pairs)
    ]
    nearest = measures[-1] if measures else None
    metric = tokens[nearest] if nearest is not None else carried and carried.metric
    if (
        not metric
        or metric.kind != "metric"
        or not in_range(number, own := traits[metric.value.metric])
    ):
        return None
    siblings = [pair for pair in pairs if pair.kind == "metric" and pair.metric_index == nearest]
    sample = siblings[-1].figure.number.value if siblings else None
    if nearest is None and carried:
        sample = sample or carried.sample
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    is_counted = after.key == "of" or after.is_("example", "quantity", "setting", "count")
    if (
        (is_counted and after.gap != "\n")
        or (figure.unit and own.is_share)
        or number.value < 0 <= own.low
    ):
        return None
    if sample is None:
        is_bare = number.is_whole and (
            own.is_share or not (figure.unit or before.key in ("to", "from"))
        )
        follows_noun = before.is_unknown and not before.key.endswith(("ed", "s", "ing"))
        if is_bare or _is_year(number) or (nearest is not None and follows_noun):
            return None
        if (
            number.percent
            and after.gap == " "
            and (after.is_unknown or after.kind in ("split", "label"))
        ):
            return None
    else:
        is_alike = sample.percent == number.percent and sample.is_whole == number.is_whole
        is_alike = is_alike and (
            0.1 < abs(number.value / (sample.value or 1)) < 10
            or sample.decimals == number.decimals > 1
        )
        is_other_label = before.key in (":", "=") and at(tokens, index - 2).is_unknown
        if not is_alike or (is_other_label and (not siblings or siblings[0].is_tight)):
            return None
        if nearest is None and sample.decimals != number.decimals and not number.percent:
            return None
        if number.is_whole and (after.is_unknown or own.is_share):
            return None
    return Pair(index, figure, metric, nearest)


def _feeds(tokens: list[Token], measure: int, index: int, pairs: list[Pair]) -> bool:
    """Whether a quantity's own values run on up to the figure, as in `loss fell from 0.9 to 0.3`."""
    paired = {pair.index for pair in pairs}
    between = tokens[measure + 1 : index]
    has_values = any(
        t.kind == "figure" and measure + 1 + i not in paired for i, t in enumerate(between)
    )
    return (has_values and len(between) < 8) or not any(
        t.kind == "metric" for t in tokens[:measure]
    )


def _is_difference(tokens: list[Token], index: int) -> bool:
    figure: Figure = tokens[index].value
    if figure.number.text.startswith("+") or at(tokens, index - 1).key == "by":
        return True
    after = [
        t for t in tokens[index + 1 : index + 4] if t.kind not in ("metric", "variant", "split")
    ]
    if after and after[0].gap != "\n" and after[0].is_("points", "change", "comparative"):
        is_label = at(after, 1).key in (":", "=")
        return not is_label and not (
            after[0].is_("above", "below")
            and named_before(tokens, index) is not None
            and not figure.number.value.percent
        )
    if at(tokens, index - 1).key not in _STATES:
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


def _metric_near(tokens: list[Token], index: int) -> int | None:
    for cursor in range(index + 1, min(index + 7, len(tokens))):
        if tokens[cursor].kind == "metric":
            return cursor
        if tokens[cursor].is_("separator", "contrast", "figure", "quantity"):
            break
    earlier = [i for i in range(index) if tokens[i].kind in ("metric", "quantity")]
    return earlier[-1] if earlier and tokens[earlier[-1]].kind == "metric" else None


def _respectively(tokens: list[Token]) -> Iterator[tuple[int, list[int]]]:
    """Each figure in a run of several, with its items of the equally long lists around the run."""
    for run in _runs(tokens, "figure", ("conjunction", "contrast")):
        lists = []
        for kind in ("metric", *QUALIFIERS):
            between = (
                "conjunction",
                "contrast",
                "beats",
                "trails",
                "link",
                "neutral",
                "mean",
                "preposition",
            )
            others = tuple(other for other in QUALIFIERS if other != kind)
            candidates = [
                own for own in _runs(tokens, kind, between + others) if len(own) == len(run)
            ]
            before = [own for own in candidates if own[-1] < run[0]]
            after = [own for own in candidates if 0 < own[0] - run[-1] < 5]
            is_free = before and not any(t.kind == "figure" for t in tokens[before[-1][0] : run[0]])
            if (
                before
                and (is_free or kind != "metric")
                and not any(t.kind == kind for t in tokens[before[-1][-1] + 1 : run[0]])
            ):
                lists.append(before[-1])
            elif (
                after
                and at(tokens, after[0][-1] + 1).kind != "figure"
                and not tokens[run[-1] + 1].is_("separator")
            ):
                lists.append(after[0])
        for position, index in enumerate(run):
            yield index, [own[position] for own in lists]


def _runs(tokens: list[Token], kind: str, between: tuple[str, ...]) -> Iterator[list[int]]:
    run: list[int] = []
    is_joined = False
    for index, token in enumerate(tokens):
        if token.kind == kind:
            if run and not is_joined:
                yield from [run] * (len(run) > 1)
                run = []
            run.append(index)
            is_joined = False
        elif token.is_(*between) or (token.key == ")" and kind != "figure"):
            is_joined = is_joined or token.is_("conjunction", "contrast", "beats", "trails")
        elif run:
            yield from [run] * (len(run) > 1)
            run = []
    yield from [run] * (len(run) > 1)
