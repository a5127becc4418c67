"""Which of the words that can qualify a number do so where they stand."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import BASELINE, HELD_OUT, OURS, Scope
from metricaudit.claims.lexing.tokens import Token, at, has, places_of, preceding

METHODS = frozenset(
    {"mcnemar", "delong", "bootstrap", "welch_t", "corrected_t", "other_test", "adjusted"}
)
_SUMMARIES = {"best", "worst", "mean", "median", "overall", "each_class"}
_MODELS = {"baseline", "declared", "chosen"}
_SPREADS = {"deviation", "standard_error", "interval", "wilson", "clopper_pearson", "wald"}
_CUES = METHODS | _SUMMARIES | _MODELS | _SPREADS


def model_name(token: Token) -> str:
    return str(token.value or " ".join(token.text.split()).removesuffix("'s").removesuffix("’s"))


def named_in(
    tokens: list[Token], first: int = 0, last: int | None = None, is_label: bool = False
) -> Scope:
    """The qualifiers among `tokens[first:last]`. In a label, every word is meant as one."""
    scope = Scope(words=tokens[max(first, 0) : last])
    for index in range(max(first, 0), len(tokens) if last is None else last):
        scope.cues |= tokens[index].tags & _CUES
        if tokens[index].kind not in ("word", "mark", "figure"):
            _name(scope, tokens, index, is_label)
    if scope.cues >= {"mean", "each_class"} and not scope.variants:
        scope.variants.append((None, "macro"))
    models = scope.parts.get("model", [])
    if len(models) > 1 and (is_label or _are_adjacent(tokens[max(first, 0) : last])):
        models[:] = [model for model in models if model not in (OURS, BASELINE)] or models[:1]
    splits = scope.parts.get("split", [])
    if splits[1:] and "cv" in splits and is_label:
        splits[:] = ["cv"]
    elif HELD_OUT in splits and ("test" in splits or "validation" in splits):
        splits.remove(HELD_OUT)
    return scope


def is_rival(tokens: list[Token], index: int) -> bool:
    """Whether a model is the one that something is compared with."""
    for token in reversed(preceding(tokens, index, 5)):
        if token.is_("contrast", "beats", "trails", "above", "below") or token.key == "behind":
            return True
        is_adjective = token.is_unknown and tokens[index].is_("baseline")
        is_filler = token.is_("determiner", "model") or token.key in ("of", "-", "only")
        if not (is_adjective or is_filler):
            break
    return False


def is_other_setting(tokens: list[Token], index: int) -> bool:
    """A threshold with no value, unless it is `the default` or `the selected` one."""
    return tokens[index].names_setting("threshold") and not at(tokens, index - 1).is_("settled")


def _name(scope: Scope, tokens: list[Token], index: int, is_label: bool) -> None:
    token = tokens[index]
    if token.kind == "model":
        scope.name("model", model_name(token))
    elif token.kind == "slice" and token.is_("weak"):
        _name_subtask(scope, tokens, index, is_label)
    elif token.kind in ("slice", "evaluation", "iou_type", "area"):
        scope.name(token.kind, token.value)
    elif token.kind == "split" and (is_label or _names_split(tokens, index)):
        if not _is_for_fitting(tokens, index):
            scope.name("split", token.value)
    elif token.kind == "label":
        is_sure = is_label or _names_class(tokens, index)
        if is_sure or token.value not in ("positive", "negative"):
            scope.name("label", token.value, not is_sure)
    elif token.kind == "variant":
        metrics: list[str | None] = [*_metrics_beside(tokens, index)]
        # A bare `binary` is said of the task, and `samples` of the data.
        is_bare_variant = is_label and token.value not in ("binary", "samples")
        if metrics or "weak" not in token.tags or is_bare_variant:
            scope.variants += [(metric, token.value) for metric in metrics or [None]]
    elif token.sets("step"):
        scope.suspect(doubts.TRAINING_LOG)
        scope.cues.add("log")
    elif token.kind == "set":
        scope.name(*token.value)
    elif token.names_setting("label"):
        scope.cues.add("some_class")
    elif token.kind == "duration":
        scope.context.add(token.text)


def _name_subtask(scope: Scope, tokens: list[Token], index: int, is_label: bool) -> None:
    """Nobody declared it, and it may be a plain word, as MMLU's `other` and `marketing` are."""
    before, value = at(tokens, index - 1), tokens[index].value
    if is_label and not has(tokens, "word"):
        scope.name("slice", value)
    elif is_label or before.is_("measured_on", "evaluation"):
        scope.name("slice", value, is_soft=True)
    else:
        scope.unlikely.append(("slice", value))


def _are_adjacent(tokens: list[Token]) -> bool:
    """As in `the baseline logistic regression` or `our model, a random forest`."""
    places = places_of(tokens, "model")
    between = tokens[places[0] : places[-1]]
    links = ("(", ",", "the", ":", "-", "is")
    return all(token.key in links or token.is_("model", "indefinite") for token in between)


def _neighbour(tokens: list[Token], index: int, step: int) -> Token:
    token = at(tokens, index + step)
    while token.key in ("-", "(", "/", ":", "the", "score") or token.is_("variant", "mean"):
        index += step
        token = at(tokens, index + step)
    return token


def _names_split(tokens: list[Token], index: int) -> bool:
    following = at(tokens, index + 1)
    if "weak" not in tokens[index].tags or following.key in ("score", "scores"):
        return True
    before, after = _neighbour(tokens, index, -1), _neighbour(tokens, index, 1)
    is_listed = after.is_("conjunction", "contrast") and at(tokens, index + 2).kind == "split"
    if has(tokens[max(index - 4, 0) : index], "negation"):
        return after.kind == "metric"  # as in `never seen during training`
    if following.kind == "quantity" and not following.is_("overall", "example"):
        return before.kind == "metric"  # the `val` of `val_loss` is about the loss alone
    is_object = before.is_("measured_on") and not (after.is_unknown or after.kind == "quantity")
    return is_listed or is_object or bool({before.kind, after.kind} & {"metric", "figure"})


def _is_for_fitting(tokens: list[Token], index: int) -> bool:
    """`trained on the training set` and `tuned by cross-validation` name no result's split."""
    if _neighbour(tokens, index, 1).kind == "metric":
        return False
    if has(tokens[index + 1 : index + 5], "tuning", "tunable"):
        return bool(tokens[index].value != "test")  # `cross-validation for the grid search`
    has_preposition = False
    for cursor in range(index - 1, max(index - 7, -1), -1):
        token = tokens[cursor]
        if token.is_("fitting", "tuning"):
            return has_preposition or token.key.endswith("on")
        is_object = token.is_("model", "subject") and tokens[index].value != "cv"
        if is_object or token.is_("scoring", "reports", "metric", "separator"):
            break
        has_preposition = has_preposition or token.is_("preposition")
    return False


def _names_class(tokens: list[Token], index: int) -> bool:
    """`recall for fraud` names a class, and `the fraud detector` does not."""
    before, after = _neighbour(tokens, index, -1), at(tokens, index + 1)
    if after.kind == "metric" or after.key in ("class", ":") or before.key in ("class", "label"):
        return True
    is_ended = after.is_("mark", "edge", "figure", "link", "separator", "example", "preposition")
    is_bracketed = before.kind == "figure" and tokens[index - 1].key == "("
    return is_ended and (
        before.key in ("for", "on", "of") or before.kind == "metric" or is_bracketed
    )


def _metrics_beside(tokens: list[Token], index: int) -> list[str]:
    """The metrics that a variant qualifies: the list that follows it, or the one just before."""
    metrics: list[str] = []
    for cursor in range(index + 1, min(index + 12, len(tokens))):
        token = tokens[cursor]
        is_joined = token.is_("conjunction") and (
            metrics or at(tokens, cursor + 1).kind == "variant"
        )
        is_second_variant = token.kind == "variant" and not metrics and cursor == index + 2
        if token.kind == "metric":
            metrics.append(token.value.metric)
        elif not (
            is_joined or is_second_variant or token.is_("split", "mean") or token.key in ("-", "of")
        ):
            break
    before = _neighbour(tokens, index, -1)
    if before.key == "=" and at(tokens, index - 2).is_("mean"):
        before = _neighbour(tokens, index - 1, -1)  # `F1 (average=macro)`
    return [before.value.metric] if not metrics and before.kind == "metric" else metrics
