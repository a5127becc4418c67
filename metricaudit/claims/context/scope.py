"""What the words around a number say it is about, from the nearest scope outward."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, product
from typing import Any

from metricaudit.claims import doubts
from metricaudit.claims.context.ownership import weakened
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.lexing.parameters import with_k
from metricaudit.claims.lexing.tokens import Token
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.registry import metric_of

OURS, BASELINE, HELD_OUT = "ours", "baseline", "held-out"
RIVAL = "rival"  # a model that the author's own is compared with

READING_PARTS = ("evaluation", "model", "split", "threshold", "slice", "fold")
_PARAMS = ("top", "k", "beta", "bins", "iou", "max_dets", "area", "iou_type", "run")
_MOST_READINGS = 24


@dataclass
class Scope:
    parts: dict[str, list[Any]] = field(default_factory=dict)
    soft: set[str] = field(default_factory=set)  # parts that are only one possible reading
    variants: list[tuple[str | None, str]] = field(default_factory=list)  # metric, or None for any
    cues: set[str] = field(default_factory=set)
    context: set[str] = field(default_factory=set)
    doubt: Doubt = SURE
    is_title: bool = False  # a heading, caption or lead-in, which is only near the number
    unlikely: list[tuple[str, Any]] = field(default_factory=list)  # readings of last resort
    words: Sequence[Token] = ()  # all that it was read from

    def name(self, part: str, value: Any, is_soft: bool = False) -> None:
        values = self.parts.setdefault(part, [])
        if value not in values:
            values.append(value)
        if is_soft:
            self.soft.add(part)

    def soften(self) -> None:
        """Make all that it says only one possible reading."""
        self.soft |= {*self.parts, "variant"}
        self.rule_out_training()
        if "train" in self.parts.get("split", []):
            # A nearby mention of the training set is seldom about the result.
            self.parts["split"].remove("train")
            self.unlikely.append(("split", "train"))

    def drop_models(self) -> None:
        self.parts.pop("model", None)
        self.cues.discard("baseline")

    def rule_out_training(self) -> None:
        self.unlikely = [option for option in self.unlikely if option != ("split", "train")]

    def suspect(self, doubt: Doubt) -> None:
        self.doubt = gravest(self.doubt, doubt)


@dataclass(frozen=True)
class Resolved:
    readings: tuple[Reading, ...]
    cues: frozenset[str]
    context: frozenset[str]
    doubt: Doubt


def resolve(metric: Reading, scopes: Sequence[Scope]) -> Resolved:
    named = {part for scope in scopes for part in (*scope.parts, *dict(scope.unlikely))}
    options = {
        part: _options(part, scopes) if part in named else [None]
        for part in (*READING_PARTS, *_PARAMS)
    }
    options["average"] = _averages(metric.metric, scopes)
    choices = islice(product(*options.values()), _MOST_READINGS)
    readings = (_reading(metric, tuple(zip(options, values, strict=True))) for values in choices)
    cues = [scope.cues for scope in scopes[:3]]
    cues += [scope.cues - {"baseline"} for scope in scopes[3:]]
    context = {word for scope in scopes for word in scope.context}
    if "k" not in metric_of(metric).params:
        context |= {f"k={k}" for k in options["k"] if k}
    return Resolved(
        tuple(dict.fromkeys(readings)), frozenset().union(*cues), frozenset(context), _doubt(scopes)
    )


def _doubt(scopes: Sequence[Scope]) -> Doubt:
    """A model that is named nearer outweighs what a title says of whose numbers these are."""
    found, is_ours, is_declared = SURE, False, False
    for scope in scopes:
        is_ours = is_ours or OURS in scope.parts.get("model", [])
        doubt = scope.doubt
        if scope.is_title and doubt.id not in (doubts.QUALIFIER.id, doubts.TRAINING_LOG.id):
            if is_ours or (is_declared and doubt == doubts.TUNING):
                doubt = SURE
            elif is_declared:
                doubt = weakened(doubt)
        is_declared = is_declared or "declared" in scope.cues
        found = gravest(found, doubt)
    return found


@lru_cache(maxsize=2**10)
def _reading(metric: Reading, choices: tuple[tuple[str, Any], ...]) -> Reading:
    """The metric as its name gives it, with one choice for each part that the name leaves open."""
    chosen = dict(choices)
    variant, label = chosen["average"]
    reading = Reading(
        metric.metric, variant, label, **{part: chosen[part] for part in READING_PARTS}
    )
    # A bare `k` may be that of nearest neighbours, so it turns no metric into one at k.
    k = chosen["top"] or (chosen["k"] if "k" in metric_of(metric).params else None)
    reading = metric.over(with_k(reading, k).with_params(run=chosen["run"]))
    reading = reading.but(metric=with_k(metric, k).metric)
    names = [name for name in metric_of(reading).params if name != "k"]
    if "iou" in names:
        names.append("iou_type")
    return reading.with_params(
        **{name: chosen.get(name) for name in names if reading.param(name) is None}
    )


def _options(part: str, scopes: Sequence[Scope]) -> list[Any]:
    found: list[Any] = []
    has_subject = is_mean = False
    for scope in scopes:
        values = scope.parts.get(part, [])
        if part == "evaluation" and part in scope.soft and is_mean:
            continue  # an average is not of the data set that some earlier sentence named
        is_mean = is_mean or ("mean" in scope.cues and not scope.is_title)
        if part == "model" and part in scope.soft and has_subject:
            # `The model` is not the baseline of the sentence before.
            values = [model for model in values if model not in (BASELINE, *TRIVIAL_BASELINES)]
        has_subject = has_subject or "the_model" in scope.cues
        found += reversed(values)
        if part in scope.parts and part not in scope.soft:
            return found
    return [
        *found,
        None,
        *(value for scope in scopes for name, value in scope.unlikely if name == part),
    ]


def _averages(metric: str, scopes: Sequence[Scope]) -> list[tuple[str | None, str | None]]:
    """A variant and a class exclude each other, so the nearest of the two decides."""
    likely: list[tuple[str | None, str | None]] = []
    doubtful: list[tuple[str | None, str | None]] = []
    for scope in scopes:
        variants = [variant for name, variant in scope.variants if name in (None, metric)]
        labels = [(None, label) for label in scope.parts.get("label", [])]
        averages = [(variant, None) for variant in dict.fromkeys(variants)]
        if averages and "variant" not in scope.soft:
            return [*averages, *likely, *doubtful]
        if labels and "label" not in scope.soft:
            return [*labels, *likely, *doubtful]
        likely += averages
        doubtful += labels
        if "overall" in scope.cues:
            break
    return [*likely, (None, None), *doubtful]
