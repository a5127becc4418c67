"""Decide which metric, if any, each figure of a sentence is the value of."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.set_up_names import names_loss
from metricaudit.claims.lexing.tokens import EDGE, Token, at, has, has_key
from metricaudit.claims.pairing.adjacent_names import (
    MEASURES,
    governing_preposition,
    is_aside,
    named_after,
    named_before,
)
from metricaudit.claims.pairing.attributes import is_attribute
from metricaudit.claims.pairing.differences import (
    is_change_in,
    is_difference,
    is_margin,
    may_hold_difference,
    metric_near,
)
from metricaudit.claims.pairing.parallel_lists import Listed, listed_figures
from metricaudit.claims.pairing.paraphrases import PARAPHRASE_CUES, paraphrase_at
from metricaudit.claims.pairing.plausible_values import (
    could_be,
    could_be_first,
    could_be_loss,
    could_be_next,
    in_range,
    is_called_score,
    is_free,
    is_likely,
)
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import Metric, metric_of

_LOSS_REACH = 9  # tokens


@dataclass
class Pair:
    index: int
    figure: Figure
    metric: Token | None
    metric_index: int | None = None  # None when the metric is named outside the sentence
    kind: str = "metric"
    is_tight: bool = False
    is_guessed: bool = False  # the words allow another of the sentence's metrics
    listed: list[Token] = field(default_factory=list)  # its own items of `respectively` lists
    wording: list[Token] = field(default_factory=list)  # words that stand in for the metric's name
    is_in_sentence: bool = False  # and not in a line such as `Kappa: 0.7`

    @property
    def reading(self) -> Reading | None:
        return self.metric.value if self.metric else None


@dataclass(frozen=True)
class Carried:
    """A metric named before this sentence, with a value that shows how its values look."""

    metric: Token
    sample: Printed | None = None
    needs_score: bool = False  # it was only mentioned, so its values must be called scores


def pair_figures(tokens: list[Token], carried: Carried | None = None) -> list[Pair]:
    pairing = _Pairing(tokens, carried)
    for index, token in enumerate(tokens):
        if token.kind == "figure":
            pairing.take(index)
    return pairing.pairs


def _is_near(tokens: list[Token], name: int | None, figure: int) -> bool:
    """A loss is spoken of far more often than it is given, so its value must follow closely."""
    return name is None or (
        figure - name < _LOSS_REACH and tokens[figure - 1].key not in (":", "=")
    )


class _Pairing:
    def __init__(self, tokens: list[Token], carried: Carried | None) -> None:
        self.tokens, self.carried = tokens, carried
        self.pairs: list[Pair] = []
        self.has_metric = carried is not None or has(tokens, "metric")

    @cached_property
    def lists(self) -> dict[int, Listed]:
        return listed_figures(self.tokens)

    @cached_property
    def may_paraphrase(self) -> bool:
        return has(self.tokens, *PARAPHRASE_CUES)

    @cached_property
    def may_differ(self) -> bool:
        return may_hold_difference(self.tokens)

    def take(self, index: int) -> None:
        if not (self.has_metric or self.may_differ or self.may_paraphrase):
            return
        tokens = self.tokens
        is_factor = tokens[index].value.unit == "×" and at(tokens, index + 1).kind == "metric"
        if is_factor and self._traits(index + 1).is_share:
            return  # a weight in a formula
        pair = self._in_list(index) if self.has_metric else None
        if self.may_differ and is_difference(tokens, index):
            if tokens[index].value.unit == "×":
                return  # a ratio
            pair = self._in_words(index) or self._difference(index)
        elif pair is None:
            pair = self._beside(index) or self._in_words(index) or self._loose(index)
        if pair is None or (names_loss(pair.metric or EDGE) and not could_be_loss(pair.figure)):
            return
        pair.is_in_sentence = tokens[-1].key == "." and tokens[index - 1].key not in (":", "=")
        if pair.metric_index is not None and not pair.wording:
            if is_attribute(tokens, pair.metric_index, index):
                return
            is_share = self._traits(pair.metric_index).is_share
            if is_change_in(tokens, pair.metric_index, index, is_share):
                pair.kind = "difference"
        items = self.lists[index].items if index in self.lists else []
        pair.listed += [tokens[item] for item in items if tokens[item].kind != "metric"]
        self.pairs.append(pair)

    def _pair(
        self, index: int, metric: int | None, kind: str = "metric", is_tight: bool = False
    ) -> Pair:
        named = None if metric is None else self.tokens[metric]
        return Pair(index, self.tokens[index].value, named, metric, kind, is_tight)

    def _difference(self, index: int) -> Pair:
        return self._pair(index, metric_near(self.tokens, index), kind="difference")

    def _in_words(self, index: int) -> Pair | None:
        found = paraphrase_at(self.tokens, index) if self.may_paraphrase else None
        if found is None:
            return None
        tags = frozenset({"in_words", "loosely_named"} if found.is_loose else {"in_words"})
        metric = found.cue._replace(kind="metric", value=Reading(found.metric), tags=tags)
        pair = Pair(index, self.tokens[index].value, metric, index, is_tight=True)
        pair.wording = [found.cue, *(word for word in found.wording if word.kind == "word")]
        pair.listed = [found.label] if found.label else []
        return pair

    def _traits(self, metric: int) -> Metric:
        return metric_of(self.tokens[metric].value)

    def _in_list(self, index: int) -> Pair | None:
        run, items = self.lists.get(index, ([], []))
        metric = next((item for item in items if self.tokens[item].kind == "metric"), None)
        if metric is None:
            return None
        number, last = (self.tokens[place].value.printed for place in (index, run[-1]))
        if number.is_whole and not last.percent and not at(self.tokens, run[0] - 1).is_("states"):
            return None
        if last.percent and at(self.tokens, run[-1] + 1).is_("partitive"):
            return None  # `the FPR and FNR bounds held 96% and 77% of the time`
        is_possible = in_range(number, self._traits(metric)) or not number.is_whole
        return self._pair(index, metric, is_tight=True) if is_possible else None

    def _beside(self, index: int) -> Pair | None:
        tokens = self.tokens
        before, after = named_before(tokens, index), named_after(tokens, index)
        # In `71% recall 58% precision`, the first name already has its value.
        is_spent = before is not None and any(
            pair.metric_index == before and pair.index < before for pair in self.pairs[-1:]
        )
        # In `High accuracy - 94% R²`, the name before is only a label.
        sign = tokens[index - 1]
        is_label = after == index + 1 and sign.key in ("-", "–", "—") and bool(sign.gap)
        is_label = is_label and not at(tokens, index + 2).is_("figure", "states")
        if before is not None and not ((is_spent or is_label) and after is not None):
            if tokens[before].kind != "metric":
                return None
            is_negative = tokens[index].value.printed.value < 0 and sign.is_("states")
            is_direct = (index - before < 4 or is_negative) and not is_spent
            if could_be(tokens, index, self._traits(before), is_direct):
                return self._pair(index, before, is_tight=is_direct or sign.is_("states"))
        return None if after is None else self._named_after(index, after)

    def _named_after(self, index: int, after: int) -> Pair | None:
        figure, traits = self.tokens[index].value, self._traits(after)
        number = figure.printed
        is_plain = number.is_whole and not figure.unit and (traits.is_share or number.value < 10)
        is_plain |= number.is_whole and self.tokens[after].text.endswith("s")  # `1000 RMSEs`
        is_possible = is_likely(number, traits) and not is_plain
        return self._pair(index, after, is_tight=True) if is_possible else None

    def _loose(self, index: int) -> Pair | None:
        """A figure with no name next to it belongs to the last metric, if it looks the part."""
        tokens, carried = self.tokens, self.carried
        if not self.has_metric:
            return None
        before = named_before(tokens, index)
        if before is not None and tokens[before].kind != "metric":
            return None
        nearest = self._last_measure(index)
        if nearest is not None and tokens[nearest].kind != "metric":
            return None
        pair = self._elliptical(index, nearest) if nearest is not None else self._pair(index, None)
        pair.metric = pair.metric or (carried.metric if carried else None)
        if pair.reading and self._looks_the_part(pair, metric_of(pair.reading), nearest):
            return pair
        return None

    def _looks_the_part(self, pair: Pair, traits: Metric, nearest: int | None) -> bool:
        tokens, carried, index = self.tokens, self.carried, pair.index
        results = [other for other in self.pairs if other.kind == "metric"]
        siblings = [other for other in results if other.metric_index == pair.metric_index]
        sample = siblings[-1].figure.printed if siblings else None
        if nearest is None and carried:
            sample = sample or carried.sample
            is_listed = index in self.lists and self.lists[index].items
            if carried.needs_score and not (
                siblings or is_listed or is_called_score(tokens, index)
            ):
                return False
        if not is_free(tokens, index, traits) or (traits.is_share and is_margin(tokens, index)):
            return False
        if siblings and siblings[-1].wording:
            return False
        if traits.is_objective and sample is None and not _is_near(tokens, nearest, index):
            return False
        if sample is None:
            return could_be_first(tokens, index, traits, nearest)
        is_other_label = tokens[index - 1].key in (":", "=") and at(tokens, index - 2).is_unknown
        if index and is_other_label and (not siblings or siblings[0].is_tight):
            return False
        return could_be_next(tokens, index, traits, sample, nearest is None)

    def _last_measure(self, index: int) -> int | None:
        """A quantity that has had its own number, or stands far off, is passed over."""
        tokens = self.tokens
        paired = {pair.index for pair in self.pairs}
        has_metric = [token.kind == "metric" for token in tokens[:index]]
        first_metric = has_metric.index(True) if any(has_metric) else index
        first_figure = index
        for cursor in range(index - 1, -1, -1):
            if has_metric[cursor] and (
                not names_loss(tokens[cursor]) or could_be_loss(tokens[index].value)
            ):
                return cursor
            first_figure = cursor if tokens[cursor].kind == "figure" else first_figure
            if tokens[cursor].kind not in MEASURES or is_aside(tokens, cursor, first_figure):
                continue
            if first_figure < index and self._is_settled(cursor, index):
                continue
            # Its own values may run on, as in `loss fell from 0.9 to 0.3`.
            runs_on = index - cursor < 9 and any(
                tokens[place].kind == "figure" and place not in paired
                for place in range(cursor, index)
            )
            if index - cursor < 5 or runs_on or cursor < first_metric:
                return cursor
        return None

    def _is_settled(self, measure: int, index: int) -> bool:
        """As in `a depth of 10 is 0.87`, or `0.4 for alpha = 1 and 0.5 for alpha = 2`."""
        tokens = self.tokens
        if tokens[index - 1].is_("copula") and tokens[index - 2].kind == "figure":
            return True
        preposition = governing_preposition(tokens, measure)
        return preposition is not None and at(tokens, index + 1).key == tokens[preposition].key

    def _elliptical(self, index: int, nearest: int) -> Pair:
        """After `precision 0.9 and recall 0.8`, the figures `0.7 and 0.6` follow the same order."""
        tokens, tight = self.tokens, [pair for pair in self.pairs if pair.is_tight]
        places = dict.fromkeys(pair.metric_index for pair in tight)
        named = [place for place in places if place is not None and tokens[place].kind == "metric"]
        if len(named) < 2 or named[-1] != nearest:
            return self._pair(index, nearest)
        run = self.lists[index].run if index in self.lists else [index]
        if len(run) == len(named) and not any(pair.index in run for pair in tight):
            return self._pair(index, named[run.index(index)])
        # After `85% accuracy and a recall of 0.80`, a percentage is an accuracy again.
        is_percent = tokens[index].is_percent
        alike = [
            pair for pair in self.pairs if pair.metric and pair.figure.printed.percent == is_percent
        ]
        if len({pair.reading for pair in alike}) == 1 and alike[-1].metric_index in named:
            return self._pair(index, alike[-1].metric_index)
        # Outside `(F1 0.4, AUC 0.7)`, no one of the two is nearer.
        bracket = max((place for place in range(nearest) if tokens[place].opens), default=-1)
        inside = [place for place in named if place > bracket and at(tokens, bracket).opens > 0]
        if len(inside) < 2 or not has_key(tokens[nearest:index], ")", "]"):
            return self._pair(index, nearest)
        return replace(self._pair(index, inside[0]), is_guessed=True)
