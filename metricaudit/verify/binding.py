"""The readings that a claim's words leave open, as readings of predictions that we hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from metricaudit.claims.lexicon import bare_model_key, phrase_key
from metricaudit.claims.scope import BASELINE, HELD_OUT, OURS
from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.detection import ALL_IOUS
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.predictions.spelling import as_integer, label_key, polarity

T = TypeVar("T")
Options = list[tuple[T, Doubt]]

_SURE = Doubt()
_AVERAGED = ("precision", "recall", "f1", "fbeta", "roc_auc", "pr_auc")


@dataclass(frozen=True)
class Candidate:
    results: Results
    reading: Reading
    doubt: Doubt = _SURE
    is_extra: bool = False  # a match may use it, and its absence casts no doubt


def candidates(claim: Claim, evaluations: Sequence[Results]) -> list[Candidate]:
    return bind(claim.readings, claim.cues, evaluations)


def bind(
    readings: Sequence[Reading], cues: frozenset[str], evaluations: Sequence[Results]
) -> list[Candidate]:
    found: dict[Reading, Candidate] = {}
    for stated in readings:
        for results in _evaluations(stated, evaluations):
            for candidate in _bound(stated, cues, results):
                found.setdefault(candidate.reading, candidate)
    return list(found.values())


def displayed(stated: Reading, results: Results | None) -> Reading:
    """A reading that could not be bound, with the defaults that are still true of it."""
    split = results.headline.split if results else "test"
    model = stated.model
    if model in (None, OURS):
        model = results.headline.model if results else None
    reading = stated.but(
        model=model, split="test" if stated.split == HELD_OUT else stated.split or split
    )
    metric = METRICS.get(stated.metric)
    is_class = stated.label is not None and metric is not None and metric.has_variants
    return reading.but(
        variant="binary" if is_class else stated.variant if metric and metric.has_variants else None
    )


def models_named(name: str | None, results: Results) -> Options[str]:
    baseline = results.evaluation.baseline
    if name in results.models:
        return [(str(name), _SURE)]
    if name in (None, OURS):
        own = [
            model
            for model in results.models
            if name is None or not baseline or model != baseline.name
        ]
        return [(model, _SURE) for model in own or results.models or [""]]
    if name == BASELINE:
        if baseline is None or (
            baseline.name not in (*results.models, *TRIVIAL_BASELINES) and not baseline.published
        ):
            doubt = Doubt(Grade.OPEN, "no baseline with predictions is declared")
            return [
                (results.trivial_baseline, doubt),
                *((model, doubt) for model in results.models[1:]),
            ]
        name = baseline.name
    if name in TRIVIAL_BASELINES:
        if name != "majority" and results.training_values is None:
            return [(name, Doubt(Grade.OPEN, f"the training {name} is not known"))]
        return [(name, _SURE), *[(ALWAYS_POSITIVE, _SURE)] * (results.task == "binary")]
    assert name is not None
    key = bare_model_key(name)
    if same := [model for model in results.models if bare_model_key(model) == key]:
        return [(same[0], _SURE)]
    doubt = Doubt(Grade.UNSURE, f"`{name}` is not a declared model")
    return [(model, doubt) for model in results.models if _may_be(key, model, results)] or [
        (name, _SURE)
    ]


def class_named(name: str, results: Results) -> Options[str]:
    if (label := results.class_label(name)) is not None:
        return [(label, _SURE)]
    key = phrase_key(name)
    for label in results.classes[:200]:
        if key.removesuffix("s") in (
            phrase_key(own).removesuffix("s")
            for own in (label, *results.evaluation.classes.get(label, ()))
        ):
            return [(label, _SURE)]
    meaning, number = polarity(label_key(name)), as_integer(label_key(name))
    if results.task == "binary" and meaning is not None and results.sets:
        label = (
            results.positive
            if meaning
            else next(own for own in results.classes if own != results.positive)
        )
        is_sure = number is None and not results.sets[0].positive_is_guessed
        return [
            (str(label), _SURE if is_sure else Doubt(Grade.OPEN, f"class `{name}` is not declared"))
        ]
    doubt = Doubt(Grade.UNSURE, f"class `{name}` is not declared")
    if number is not None and 0 <= number < len(results.classes):
        return [(results.classes[number], doubt)]
    return (
        [(own, doubt) for own in results.classes]
        if results.task == "binary" and results.classes
        else [(name, _SURE)]
    )


def _evaluations(stated: Reading, evaluations: Sequence[Results]) -> Sequence[Results]:
    named = [own for own in evaluations if stated.evaluation in (None, own.evaluation.name)]
    metric = METRICS.get(stated.metric)
    fitting = [own for own in named if metric is None or own.task in metric.tasks]
    modelled = [own for own in fitting if stated.model in own.models]
    return modelled or fitting or named[:1]


def _bound(stated: Reading, cues: frozenset[str], results: Results) -> Iterator[Candidate]:
    if stated.metric == "pr_auc" and results.task == "detection":
        stated = stated.but(metric="map")
    own = _SURE
    if (iou_type := stated.param("iou_type")) not in (None, results.evaluation.iou_type):
        own = Doubt(
            Grade.FOREIGN,
            f"it is a `{iou_type}` result, and the manifest declares "
            f"`{results.evaluation.iou_type}`",
        )
    if stated.metric == "error_rate" and stated.param("k"):
        own = Doubt(Grade.FOREIGN, "a top-k error is not recomputed")
    baseline = results.evaluation.baseline
    if (
        "baseline" in cues
        and stated.model in results.models
        and (not baseline or baseline.name != stated.model)
    ):
        own = gravest(own, Doubt(Grade.OPEN, f"it may be a baseline version of {stated.model}"))
    stated = stated.with_params(iou_type=None)
    options = (
        models_named(stated.model, results),
        _splits(stated.split, results),
        _shapes(stated, cues, results),
    )
    for (model, by_model), (split, by_split), (shape, by_shape) in product(*options):
        reading = shape.but(model=model, split=split, evaluation=results.evaluation.name)
        doubt = gravest(own, by_model, by_split, by_shape)
        is_extra = (
            shape.metric != stated.metric
            or model == ALWAYS_POSITIVE
            or (stated.model in (None, OURS) and model != results.headline.model)
        )
        yield Candidate(results, results.complete(reading), doubt, is_extra)
        for extra in _near_readings(reading, results):
            yield Candidate(results, results.complete(extra), doubt, is_extra=True)


def _may_be(key: str, model: str, results: Results) -> bool:
    own = bare_model_key(model)
    if own and (own in key or key in own):
        return True
    families = vocabulary("models")
    known = (
        phrase_key(name)
        for family in (*families["families"], families["others"])
        for name in family
        if len(name) > 2
    )
    return model == results.headline.model and not any(name in own for name in known)


def _splits(split: str | None, results: Results) -> Options[str]:
    held, headline = results.splits(), str(results.headline.split)
    if split is None or (split == HELD_OUT and "test" not in held and headline != "train"):
        return [(headline, _SURE)]
    if split == HELD_OUT:
        return [("test", _SURE), *[("validation", _SURE)] * ("validation" in held)]
    has_folds = any(data.fold is not None for data in results.sets if data.split == headline)
    is_official = results.evaluation.split.method == "official"
    if (
        split not in held
        and split != "train"
        and (headline == "cv" or (split == "cv" and has_folds) or is_official)
    ):
        return [
            (
                headline,
                _SURE
                if has_folds and split == "cv"
                else Doubt(Grade.OPEN, f"there are no {split} predictions"),
            )
        ]
    return [(split, _SURE)]


def _shapes(stated: Reading, cues: frozenset[str], results: Results) -> Options[Reading]:
    """The metric with each variant, class or parameter that the words allow, the likeliest first."""
    metric, task = METRICS.get(stated.metric), results.task
    if stated.label is not None:
        shapes = [
            (stated.but(label=label), doubt) for label, doubt in class_named(stated.label, results)
        ]
        if stated.metric in ("accuracy", "error_rate"):
            other = "recall" if stated.metric == "accuracy" else "fnr"
            return [*shapes, *((shape.but(metric=other), doubt) for shape, doubt in shapes)]
        if metric and not metric.has_variants and task != "detection":
            doubt = (
                _SURE
                if task == "binary"
                else Doubt(Grade.FOREIGN, f"{metric.title} is not recomputed per class")
            )
            return [(stated.but(label=None), doubt)]
        return [(own, doubt) for shape, doubt in shapes for own in _with_ious(shape)]
    if metric is None or not metric.has_variants or stated.variant is not None:
        if stated.metric == "accuracy" and stated.variant == "macro":
            return [
                (
                    stated.but(metric="balanced_accuracy"),
                    Doubt(Grade.OPEN, "macro accuracy has several meanings"),
                )
            ]
        is_per_label = stated.metric in ("accuracy", "error_rate") and task == "multilabel"
        doubt = (
            Doubt(Grade.LOOSE, "multilabel accuracy has several meanings")
            if is_per_label
            else _SURE
        )
        return [(own, doubt) for own in _with_ious(stated)]
    variants: list[str | None] = [
        "macro",
        "weighted",
        "micro",
        *["samples"] * (task == "multilabel" and metric.uses_threshold),
    ]
    if task in ("binary", "ranking"):
        variants = [
            "binary",
            *(variants[: 2 + (stated.metric == "f1")] if stated.metric in _AVERAGED[:4] else []),
        ]
    primary = results.evaluation.primary
    if primary and primary.reading.metric == stated.metric:
        variants.sort(key=lambda variant: variant != primary.reading.variant)
    shapes = [(stated.but(variant=variant), _SURE) for variant in variants]
    if primary and primary.reading.metric == stated.metric and primary.reading.label:
        shapes.insert(0, (stated.but(label=primary.reading.label), _SURE))
    if task == "binary" and results.sets and results.sets[0].positive_is_guessed:
        shapes += [(stated.but(label=label), _SURE) for label in results.classes]
    return shapes + [(stated.but(metric="pr_auc"), _SURE)] * ("bare" in cues)


def _with_ious(stated: Reading) -> list[Reading]:
    if stated.metric not in ("map", "mar") or stated.param("iou") is not None:
        return [stated]
    return [stated.with_params(iou=ALL_IOUS), stated.with_params(iou=0.5)]


def _near_readings(reading: Reading, results: Results) -> Iterator[Reading]:
    """What the same words may also mean: a rounded threshold, or folds counted from 1."""
    declared = results.threshold(reading)
    if reading.threshold is not None:
        printed = Printed.parse(
            f"{reading.threshold:.2f}"
            if round(reading.threshold, 2) == reading.threshold
            else repr(reading.threshold)
        )
        if declared is None or (printed and printed.rounds_from(declared)):
            yield reading.but(threshold=None)
    elif (
        declared is None
        and results.task in ("binary", "multilabel")
        and all(data.prediction is None and data.threshold is None for data in results.sets)
    ):
        yield reading.but(threshold=0.5)
    if reading.fold is not None and reading.fold.isdigit():
        if any(data.fold is not None and "0" in data.fold.names for data in results.sets):
            yield reading.but(fold=str(int(reading.fold) - 1))
