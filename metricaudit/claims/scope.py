"""What the words around a number say it is about, from the nearest scope outward."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

from metricaudit.claims.settings import with_k
from metricaudit.claims.statements import Doubt, Grade, gravest
from metricaudit.claims.tokens import Token, at
from metricaudit.core.phrasing import shortened
from metricaudit.core.reading import Reading

OURS, BASELINE, HELD_OUT = "ours", "baseline", "held-out"

_READING_PARTS = ("evaluation", "model", "split", "threshold", "slice", "fold")
_PARAMS = ("k", "beta", "bins", "iou", "max_dets", "area", "iou_type", "run")
_CUES = frozenset(
    [
        "best",
        "worst",
        "mean",
        "median",
        "deviation",
        "standard_error",
        "interval",
        "baseline",
        "overall",
        "adjusted",
        "other_test",
        "mcnemar",
        "delong",
        "wilson",
        "clopper_pearson",
        "wald",
        "bootstrap",
        "welch_t",
        "corrected_t",
    ]
)
_OTHERS = {
    "cited": Doubt(Grade.FOREIGN, "it is cited from other work"),
    "earlier": Doubt(Grade.UNSURE, "it seems to be from an earlier run"),
    "supposed": Doubt(Grade.UNSURE, "it is expected or supposed, not measured"),
    "tuning": Doubt(Grade.UNSURE, "it is from tuning or an ablation"),
    "target": Doubt(Grade.UNSURE, "it may be a target"),
}
LOG = Doubt(Grade.UNSURE, "it is from a training log")
_MOST_READINGS = 24


@dataclass
class Scope:
    parts: dict[str, list[Any]] = field(default_factory=dict)
    soft: set[str] = field(default_factory=set)  # parts that are only one possible reading
    variants: list[tuple[str | None, str]] = field(default_factory=list)  # metric, or None for any
    cues: set[str] = field(default_factory=set)
    context: set[str] = field(default_factory=set)
    doubt: Doubt = Doubt()

    def name(self, part: str, value: Any, is_soft: bool = False) -> None:
        values = self.parts.setdefault(part, [])
        values += [value] * (value not in values)
        self.soft |= {part} if is_soft else set()

    def suspect(self, doubt: Doubt) -> None:
        self.doubt = gravest(self.doubt, doubt)


@dataclass(frozen=True)
class Resolved:
    readings: tuple[Reading, ...]
    cues: frozenset[str]
    context: frozenset[str]
    doubt: Doubt


def unknown_qualifier(words: Iterable[str]) -> Doubt:
    return Doubt(Grade.UNSURE, f"`{shortened(' '.join(words))}` is a qualifier that we don't know")


def others_doubt(tokens: Iterable[Token], roles: Iterable[str] = tuple(_OTHERS)) -> Doubt:
    tags = {tag for token in tokens for tag in token.tags}
    return gravest(*(_OTHERS[role] for role in roles if role in tags))


def model_name(token: Token) -> str:
    return str(token.value or " ".join(token.text.split()))


def named_in(
    tokens: list[Token], first: int = 0, last: int | None = None, is_label: bool = False
) -> Scope:
    """The qualifiers among `tokens[first:last]`. In a label, every word is meant as one."""
    scope = Scope()
    for index in range(max(first, 0), len(tokens) if last is None else last):
        token = tokens[index]
        scope.cues |= token.tags & _CUES
        if token.kind == "model":
            scope.name("model", model_name(token))
        elif token.kind in ("slice", "evaluation", "iou_type", "area"):
            scope.name(token.kind, token.value)
        elif token.kind == "split" and (is_label or _names_split(tokens, index)):
            scope.name("split", token.value)
        elif token.kind == "label":
            is_sure = is_label or _names_class(tokens, index)
            if is_sure or token.value not in ("positive", "negative"):
                scope.name("label", token.value, not is_sure)
        elif token.kind == "variant":
            metrics = _metrics_beside(tokens, index)
            if metrics or is_label or "weak" not in token.tags:
                scope.variants += [(metric, token.value) for metric in metrics] or [
                    (None, token.value)
                ]
        elif token.kind == "set" and token.value[0] == "step":
            scope.suspect(LOG)
            scope.cues.add("log")
        elif token.kind == "set":
            scope.name(*token.value[:2])
    models = scope.parts.get("model", [])
    if len(models) > 1 and (is_label or _are_adjacent(tokens[max(first, 0) : last])):
        models[:] = [model for model in models if model not in (OURS, BASELINE)] or models[:1]
    if scope.parts.get("split", [])[1:] and "cv" in scope.parts["split"] and is_label:
        scope.parts["split"] = ["cv"]
    return scope


def label_scope(tokens: list[Token], is_error: bool = False) -> Scope:
    """A table's header or row label. `is_error` is for metrics that have a unit."""
    scope = named_in(tokens, is_label=True)
    outside, inside = _by_brackets(tokens)
    is_declared = [token.is_("declared", "trivial", "slice", "label", "ours") for token in tokens]
    if len(inside) == 1 and inside[0].is_("declared", "ours"):
        outside = [token for token in outside if token.kind == "model" and token.is_("declared")]
        scope.parts["model"] = [model_name((outside or inside)[0])]
    if len(scope.parts.get("model", [])) > 1:
        scope.parts["model"] = [label_words(tokens)]
    strange = _strange(outside)
    if (
        is_error
        and inside
        and not any(token.kind in ("split", "model", "slice") for token in inside)
    ):
        is_unit = any(token.is_("unit") or token.key in ("/", "$") for token in inside)
        scope.cues |= {"unit"} if is_unit else set()
        inside = [] if is_unit else inside
    if any(is_declared) and not any(token.kind == "metric" for token in tokens):
        scope.context |= {word.lower() for word in _strange(inside)}
    else:
        strange += _strange(inside)
    if strange:
        scope.suspect(unknown_qualifier(strange))
    scope.context |= {word.lower() for word in strange}
    scope.suspect(others_doubt(tokens))
    if any(token.kind == "citation" for token in tokens) and OURS not in scope.parts.get(
        "model", []
    ):
        scope.suspect(
            Doubt(Grade.UNSURE, _OTHERS["cited"].reason) if any(is_declared) else _OTHERS["cited"]
        )
    return scope


def title_scope(tokens: list[Token], is_soft: bool = False) -> Scope:
    """A heading, caption or lead-in. Its unknown words only tell its numbers apart from others."""
    words = [
        token
        for token in tokens
        if token.kind != "mark" and not token.is_("neutral", "link", "figure")
    ]
    scope = named_in(tokens, is_label=len(words) == 1 or all(t.kind != "word" for t in words))
    scope.context = {token.text.lower() for token in tokens if token.is_unknown}
    numbered = [i for i, token in enumerate(tokens) if token.kind in ("figure", "name") and i]
    scope.context |= {
        f"{tokens[i - 1].key} {tokens[i].text}"
        for i in numbered
        if tokens[i - 1].key in ("model", "experiment", "version", "approach")
    }
    doubt = others_doubt(tokens, ("cited", "earlier", "tuning", "target"))
    is_ours = any(token.is_("ours") or token.key in ("our", "my") for token in tokens)
    if doubt.grade and (len(words) > 6 or is_ours or is_soft):
        scope.context.add(doubt.reason)
    else:
        scope.suspect(doubt)
    if "log" in scope.cues and (len(words) > 3 or is_soft):
        scope.cues.discard("log")
        scope.doubt = Doubt()
        scope.context.add(LOG.reason)
    scope.soft |= set(scope.parts) if is_soft else set()
    return scope


def label_words(tokens: Sequence[Token]) -> str:
    return "".join(" " * bool(token.gap) + token.text for token in tokens).strip()


def resolve(metric: Reading, scopes: Sequence[Scope]) -> Resolved:
    options = {part: _options(part, scopes) for part in (*_READING_PARTS, *_PARAMS)}
    options["average"] = _averages(metric.metric, scopes)
    readings = []
    for values in islice(product(*options.values()), _MOST_READINGS):
        chosen = dict(zip(options, values, strict=True))
        variant, label = chosen["average"]
        parts = {part: chosen[part] for part in _READING_PARTS}
        reading = Reading(metric.metric, variant, label, **parts)
        reading = metric.over(with_k(reading, chosen["k"]).with_params(run=chosen["run"])).but(
            metric=with_k(metric, chosen["k"]).metric
        )
        readings.append(_with_own_params(reading, chosen))
    # Doubt about whose number it is ends where a nearer scope names the author's own model.
    reach = next(
        (i for i, scope in enumerate(scopes) if OURS in scope.parts.get("model", [])), len(scopes)
    )
    return Resolved(
        tuple(dict.fromkeys(readings)),
        frozenset(
            cue
            for index, scope in enumerate(scopes)
            for cue in scope.cues
            if cue != "baseline" or index < 3
        ),
        frozenset(word for scope in scopes for word in scope.context),
        gravest(*(scope.doubt for scope in scopes[: max(reach + 1, 3)])),
    )


def _with_own_params(reading: Reading, chosen: dict[str, Any]) -> Reading:
    if reading.metric == "pr_auc" and chosen["iou"]:
        reading = reading.but(metric="map")
    boxes = ("iou", "area", "max_dets", "iou_type")
    own = {"map": boxes, "mar": boxes, "fbeta": ("beta",), "ece": ("bins",)}
    stated = {
        name: chosen[name] for name in own.get(reading.metric, ()) if reading.param(name) is None
    }
    return reading.with_params(**stated)


def _options(part: str, scopes: Sequence[Scope]) -> list[Any]:
    found: list[Any] = []
    for scope in scopes:
        found += reversed(scope.parts.get(part, []))
        if part in scope.parts and part not in scope.soft:
            return found
    return [*found, None]


def _averages(metric: str, scopes: Sequence[Scope]) -> list[tuple[str | None, str | None]]:
    """A variant and a class exclude each other, so the nearest of the two decides."""
    doubtful: list[tuple[str | None, str | None]] = []
    for scope in scopes:
        variants = [variant for own, variant in scope.variants if own in (None, metric)]
        labels = [(None, label) for label in scope.parts.get("label", [])]
        if variants:
            return [*((variant, None) for variant in dict.fromkeys(variants)), *doubtful]
        if labels and "label" not in scope.soft:
            return [*labels, *doubtful]
        doubtful += labels
        if "overall" in scope.cues:
            break
    return [(None, None), *doubtful]


def _strange(tokens: list[Token]) -> list[str]:
    odd = [
        t
        for t in tokens
        if t.is_unknown
        or t.kind in ("name", "figure")
        or (t.kind == "quantity" and not t.is_("overall", "suffix"))
    ]
    return [token.text for token in odd] + [
        t.text for t in tokens if t.key in ("+", "without", "no", "w")
    ]


def _by_brackets(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    parts: tuple[list[Token], list[Token]] = ([], [])
    depth = 0
    for token in tokens:
        step = (token.key in ("(", "[")) - (token.key in (")", "]"))
        depth += step
        if not step:
            parts[depth > 0].append(token)
    return parts


def _are_adjacent(tokens: list[Token]) -> bool:
    """As in `the baseline logistic regression` or `our model, a random forest`."""
    places = [index for index, token in enumerate(tokens) if token.kind == "model"]
    return all(
        t.key in ("(", ",", "a", "an", "the", ":", "-", "is") or t.kind == "model"
        for t in tokens[places[0] : places[-1]]
    )


def _neighbour(tokens: list[Token], index: int, step: int) -> Token:
    index += step
    while at(tokens, index).key in ("-", "(", "/", ":", "the", "score") or at(tokens, index).is_(
        "variant", "mean"
    ):
        index += step
    return at(tokens, index)


def _names_split(tokens: list[Token], index: int) -> bool:
    if "weak" not in tokens[index].tags:
        return True
    before, after = _neighbour(tokens, index, -1), _neighbour(tokens, index, 1)
    is_listed = after.is_("conjunction", "contrast") and at(tokens, index + 2).kind == "split"
    is_after_word = (
        before.key in ("on", "during", "in", "for", "at")
        and not after.is_unknown
        and after.kind != "quantity"
    )
    return is_listed or is_after_word or bool({before.kind, after.kind} & {"metric", "figure"})


def _names_class(tokens: list[Token], index: int) -> bool:
    """`recall for fraud` names a class, and `the fraud detector` does not."""
    before, after = _neighbour(tokens, index, -1), at(tokens, index + 1)
    if after.kind == "metric" or after.key in ("class", ":") or before.key in ("class", "label"):
        return True
    is_ended = after.kind in ("mark", "edge", "figure") or after.is_(
        "link", "separator", "example", "preposition"
    )
    return is_ended and (before.key in ("for", "on", "of") or before.kind in ("metric", "figure"))


def _metrics_beside(tokens: list[Token], index: int) -> list[str]:
    """The metrics that a variant qualifies: the list that follows it, or the one just before."""
    metrics = []
    for offset, token in enumerate(tokens[index + 1 : index + 12]):
        if token.kind == "metric":
            metrics.append(token.value.metric)
        elif token.kind == "variant" and not metrics and offset == 1:
            continue
        elif not (
            token.is_("split", "mean")
            or token.key in ("-", "of")
            or (
                token.is_("conjunction")
                and (metrics or at(tokens, index + offset + 2).kind == "variant")
            )
        ):
            break
    before = _neighbour(tokens, index, -1)
    return [before.value.metric] if not metrics and before.kind == "metric" else metrics
