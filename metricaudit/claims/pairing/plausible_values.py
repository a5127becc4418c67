"""Whether a figure looks like a value of a metric: its size, its digits and its neighbours."""

from __future__ import annotations

from metricaudit.claims.lexing.ambiguous_names import is_letter, is_symbol
from metricaudit.claims.lexing.figures import Figure, is_year
from metricaudit.claims.lexing.tokens import Token, at, has, preceding
from metricaudit.core.printed import Printed
from metricaudit.metrics.registry import Metric


def in_range(number: Printed, traits: Metric) -> bool:
    if number.percent and not traits.is_share:
        return False
    scale = 100 if traits.is_share else 1
    return traits.low * scale <= number.value <= traits.high * scale


def could_be_loss(figure: Figure) -> bool:
    """Money, weight and shares are lost too, but training ends at a plain decimal."""
    number = figure.printed
    return not (figure.is_money or figure.unit or number.percent or number.is_whole)


def could_be(tokens: list[Token], index: int, traits: Metric, is_direct: bool) -> bool:
    """Whether a figure can be the value of the metric that is named just before it."""
    figure: Figure = tokens[index].value
    number, before, after = figure.printed, tokens[index - 1], at(tokens, index + 1)
    if figure.unit and traits.is_share and not number.percent:
        return False
    if number.percent and (not is_direct or before.key == "on") and _is_part_of_data(after):
        return False
    if not number.is_whole:
        return in_range(number, traits) or (
            is_direct and (number.percent or abs(number.value) < 10 or traits.is_out_of_100)
        )
    is_counted = after.is_("example", "split", "setting", "label") or after.key in ("of", "classes")
    if is_counted and after.gap != "\n":
        return False
    # In `1. MAE 2. MSE`, the digits number a list.
    is_stated = before.is_("states") or (before.kind == "metric" and number.value >= 10)
    if traits.is_share:
        low, high = (1, 999) if traits.is_out_of_100 else (10, 100)
        is_percent = low < number.value <= high and not after.is_unknown
        return is_direct and is_stated and (number.value in (0, 1) or is_percent)
    is_stated = (
        is_stated or bool(figure.unit) or (before.kind == "metric" and after.key not in (".", ")"))
    )
    return is_stated and in_range(number, traits) and not is_year(number)


def _is_part_of_data(after: Token) -> bool:
    """Whether the word after a percentage makes it one of the examples: `15% held out`."""
    return after.gap != "\n" and after.is_("partitive", "split", "label", "example")


def is_free(tokens: list[Token], index: int, traits: Metric) -> bool:
    """Whether nothing else lays claim to a figure."""
    figure: Figure = tokens[index].value
    number, before, after = figure.printed, at(tokens, index - 1), at(tokens, index + 1)
    is_counted = after.is_("partitive", "example", "quantity", "setting", "count")
    return (
        is_likely(number, traits)
        and not (is_counted and after.gap != "\n")
        and not (figure.unit and traits.is_share)
        and not (number.percent and after.key == "chance")
        and not _is_option(tokens, index)
        and not _is_interval_end(tokens, index)
        and not _is_of_symbol(tokens, index)
        and not _is_of_other_name(tokens, index)
        and before.key not in (".", "…")
    )


def _is_interval_end(tokens: list[Token], index: int) -> bool:
    """As in `CI: [0.7, 0.8]` or `(3-5% at 95% CI)`, where no value stands before it."""
    if tokens[index].value.upper and has(tokens[index + 1 : index + 4], "interval"):
        return True
    for token in preceding(tokens, index, 6)[::-1]:
        if token.kind not in ("mark", "figure") or token.opens < 0:
            return token.is_("interval")
    return False


def _is_of_other_name(tokens: list[Token], index: int) -> bool:
    """As in `a standard error of 0.04`, or `an MR of 15%`."""
    name = at(tokens, index - 2)
    is_initials = name.is_unknown and name.text.isupper() and len(name.text) > 1
    is_other = name.is_("deviation", "standard_error") or is_initials
    is_part_of_metric = has(preceding(tokens, index, 4), "metric")
    return at(tokens, index - 1).key == "of" and is_other and not is_part_of_metric


def _is_of_symbol(tokens: list[Token], index: int) -> bool:
    """Any figure of `α ∈ {0.1, 0.5}`, `ϵ: 0.2, 0.02`, `λ ≤ 0.3` or `ρ2 = 0.1`."""
    cursor = index - 1
    while at(tokens, cursor).kind in ("figure", "mark"):
        cursor -= 1
    signs = [token.key for token in tokens[cursor + 1 : index]]
    is_related = signs[0] in (":", "=", "∈") if signs else tokens[index].value.relation in "<>"
    is_closed = ")" in signs or "]" in signs
    name = at(tokens, cursor)
    is_subscript = name.kind == "name" and not name.gap and is_letter(at(tokens, cursor - 1))
    return (is_subscript or is_symbol(name)) and is_related and not is_closed


def _is_option(tokens: list[Token], index: int) -> bool:
    """As in `subsample=0.8`, `σ = 0.1` or `'eta': '0.3'`."""
    signs = [token.key for token in preceding(tokens, index, 3)]
    if signs[-2:] in (["'", ":"], [":", "'"], ['"', ":"], [":", '"']):
        return not has(tokens[max(index - 4, 0) : index], "model", "label", "split")
    key = at(tokens, index - 2)
    if signs[-1:] in (["is"], ["was"]):
        is_condition = signs[0] in ("when", "where", "if")
        return is_condition and key.kind == "word" and not key.is_("subject", "link")
    is_variable = key.kind == "word" and (len(key.key) == 1 or key.text.islower())
    is_summary = key.is_("mean", "median", "best", "worst", "link", "overall")
    return signs[-1:] == ["="] and is_variable and not is_summary


def could_be_first(tokens: list[Token], index: int, traits: Metric, metric: int | None) -> bool:
    figure: Figure = tokens[index].value
    number, before, after = figure.printed, at(tokens, index - 1), at(tokens, index + 1)
    if number.is_whole and (traits.is_share or not (figure.unit or before.key in ("to", "from"))):
        return False
    if number.percent and after.gap == " " and (after.is_unknown or _is_part_of_data(after)):
        return False
    if metric is None:
        return True
    follows_noun = before.is_unknown and not before.key.endswith(("ed", "s", "ing"))
    follows_noun = follows_noun and at(tokens, index - 2).key not in ("a", "an")
    # After `since`, the figure is the metric's only if the clause is about it or about a model.
    reasons = [cursor for cursor in range(metric, index) if tokens[cursor].is_("reason")]
    is_in_reason = reasons and not has(tokens[reasons[0] : index], "subject", "model")
    return not follows_noun and not is_in_reason


def could_be_next(
    tokens: list[Token], index: int, traits: Metric, sample: Printed, is_carried: bool
) -> bool:
    number: Printed = tokens[index].value.printed
    is_large = min(sample.value, number.value) >= 100
    if sample.percent != number.percent or (sample.is_whole != number.is_whole and not is_large):
        return False
    is_near = 0.1 < abs(number.value / (sample.value or 1)) < 10
    if not (is_near or sample.decimals == number.decimals > 1):
        return False
    if is_carried and sample.decimals != number.decimals and not number.percent:
        return False
    return not (number.is_whole and (at(tokens, index + 1).is_unknown or traits.is_share))


def is_called_score(tokens: list[Token], index: int) -> bool:
    for cursor in range(index - 1, max(index - 10, -1), -1):
        token = tokens[cursor]
        if token.key.endswith(("score", "scores", "scored")):
            return not at(tokens, cursor - 1).is_unknown
        if token.is_("declared") or (
            token.is_("reports") and at(tokens, cursor - 1).is_("model", "subject")
        ):
            return True
        if token.is_("separator", "figure", "quantity"):
            break
    return False


def is_likely(number: Printed, traits: Metric) -> bool:
    """A share such as `3.2` is far more often a section's number than a percentage."""
    is_odd_share = traits.is_share and not number.percent and 1 < number.value < 10
    is_odd_share = is_odd_share and not traits.is_out_of_100
    return in_range(number, traits) and not is_odd_share and not is_year(number)
