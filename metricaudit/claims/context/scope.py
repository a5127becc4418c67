"""What the words around a number say it is about, from the nearest scope outward."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

from metricaudit.claims import doubts
from metricaudit.claims.context.ownership import weakened
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.lexing.settings import with_k
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import TRIVIAL_BASELINES

OURS, BASELINE, HELD_OUT = "ours", "baseline", "held-out"
RIVAL = "rival"  # a model that the author's own is compared with

_READING_PARTS = ("evaluation", "model", "split", "threshold", "slice", "fold")
_PARAMS = ("top", "k", "beta", "bins", "iou", "max_dets", "area", "iou_type", "run")
_AT_K = ("precision_at_k", "recall_at_k", "top_k_accuracy", "ndcg", "mrr", "lift", "gain")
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

    def name(self, part: str, value: Any, is_soft: bool = False) -> None:
        values = self.parts.setdefault(part, [])
        values += [value] * (value not in values)
        self.soft |= {part} if is_soft else set()

    def soften(self) -> None:
        """Make all that it says only one possible reading."""
        self.soft |= {*self.parts, "variant"}
        self.unlikely = [own for own in self.unlikely if own != ("split", "train")]
        if "train" in self.parts.get("split", []):
            # A nearby mention of the training set is seldom about the result.
            self.parts["split"].remove("train")
            self.unlikely.append(("split", "train"))

    def suspect(self, doubt: Doubt) -> None:
        self.doubt = gravest(self.doubt, doubt)


@dataclass(frozen=True)
class Resolved:
    readings: tuple[Reading, ...]
    cues: frozenset[str]
    context: frozenset[str]
    doubt: Doubt


def resolve(metric: Reading, scopes: Sequence[Scope]) -> Resolved:
    options = {part: _options(part, scopes) for part in (*_READING_PARTS, *_PARAMS)}
    options["average"] = _averages(metric.metric, scopes)
    readings = []
    for values in islice(product(*options.values()), _MOST_READINGS):
        chosen = dict(zip(options, values, strict=True))
        variant, label = chosen["average"]
        parts = {part: chosen[part] for part in _READING_PARTS}
        reading = Reading(metric.metric, variant, label, **parts)
        # A bare `k` may be that of nearest neighbours, so it turns no metric into one at k.
        k = chosen["top"] or (chosen["k"] if metric.metric in _AT_K else None)
        reading = metric.over(with_k(reading, k).with_params(run=chosen["run"]))
        reading = reading.but(metric=with_k(metric, k).metric)
        readings.append(_with_own_params(reading, chosen))
    return Resolved(
        tuple(dict.fromkeys(readings)),
        frozenset(
            cue
            for index, scope in enumerate(scopes)
            for cue in scope.cues
            if cue != "baseline" or index < 3
        ),
        frozenset(word for scope in scopes for word in scope.context)
        | {f"k={k}" for k in options["k"] if k and metric.metric not in _AT_K},
        _doubt(scopes),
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
    return [*found, None, *(v for scope in scopes for own, v in scope.unlikely if own == part)]


def _averages(metric: str, scopes: Sequence[Scope]) -> list[tuple[str | None, str | None]]:
    """A variant and a class exclude each other, so the nearest of the two decides."""
    likely: list[tuple[str | None, str | None]] = []
    doubtful: list[tuple[str | None, str | None]] = []
    for scope in scopes:
        variants = [variant for own, variant in scope.variants if own in (None, metric)]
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
