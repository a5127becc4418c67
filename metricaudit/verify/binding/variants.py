"""The variants, classes and parameters that a metric's name leaves open."""

from __future__ import annotations

import re

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.lexicon import phrase_key
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.predictions.labels.spelling import as_integer, label_key, polarity

_AVERAGED_WHEN_BINARY = ("precision", "recall", "f1", "fbeta")
_CLASS_RATES = {"accuracy": "recall", "error_rate": "fnr"}
_MOST_CLASSES = 200
_SPAN_TAG = re.compile(r"O|[BIESLU](?:[-_].+)?")
_FEWEST_ANSWERS = 20


def variants_of(
    stated: Reading, cues: frozenset[str], results: Results
) -> list[tuple[Reading, Doubt]]:
    """The likeliest comes first."""
    metric = METRICS.get(stated.metric)
    if stated.label is not None:
        return _for_class(stated, stated.label, results)
    if metric and metric.has_variants and stated.variant is None:
        others = [stated.but(metric="pr_auc")] if "bare" in cues else []
        return [(own, SURE) for own in (*_variants(stated, results), *others)]
    if stated.metric == "accuracy" and stated.variant == "macro":
        doubt = _ambiguous("macro accuracy")
        return [(stated.but(metric="balanced_accuracy"), doubt), (stated, doubt)]
    if stated.metric == "accuracy" and stated.variant == "weighted":
        doubt = _ambiguous("weighted accuracy")
        return [(stated, doubt), (stated.but(metric="balanced_accuracy"), doubt)]
    if stated.metric in _CLASS_RATES and results.task == "multilabel" and "exact" not in cues:
        return [(stated, _ambiguous("multilabel accuracy"))]
    return [(own, SURE) for own in _with_ious(stated)]


def definition_doubt(stated: Reading, cues: frozenset[str], results: Results) -> Doubt:
    """Whether the number may follow another definition or set-up than ours."""
    declared, baseline = results.evaluation.iou_type, results.evaluation.baseline
    if (iou_type := stated.param("iou_type")) not in (None, declared):
        reason = f"it is a `{iou_type}` result, and the manifest declares `{declared}`"
        return doubts.NOT_HELD.about(reason)
    if stated.metric == "error_rate" and stated.param("k"):
        return doubts.NOT_HELD.about("a top-k error is not recomputed")
    if stated.model == "majority" and stated.metric in ("log_loss", "brier", "ece"):
        return doubts.OTHER_DEFINITION.about("the baseline's probabilities are not known")
    if results.task == "detection" and "ultralytics" in (results.evaluation.protocol, *cues):
        return doubts.OTHER_DEFINITION.about("Ultralytics does not follow COCO's protocol")
    if stated.metric in _AVERAGED_WHEN_BINARY and (unit := _scored_unit(results)):
        return doubts.OTHER_DEFINITION.about(f"it may be scored by {unit}, not by rows")
    is_headline = "declared" in cues and stated.model == results.headline.model
    if "baseline" in cues and is_headline and (not baseline or baseline.name != stated.model):
        return doubts.MODEL_VARIANT.about("baseline")
    return SURE


def _scored_unit(results: Results) -> str | None:
    """Tags that mark spans, and answers in free text, have an F1 of their own."""
    classes = results.classes[:_MOST_CLASSES]
    if classes[2:] and all(map(_SPAN_TAG.fullmatch, classes)) and "O" in classes:
        return "entities"
    is_text = results.sets and 2 * len(results.classes) > max(results.sets[0].size, _FEWEST_ANSWERS)
    return "shared words" if is_text else None


def _ambiguous(name: str) -> Doubt:
    return doubts.OTHER_DEFINITION.about(f"{name} has several meanings")


def class_named(name: str, results: Results) -> list[tuple[str, Doubt]]:
    if (label := results.class_label(name)) is not None:
        return [(label, SURE)]
    singular = phrase_key(name).removesuffix("s")
    for label in results.classes[:_MOST_CLASSES]:
        spellings = (label, *results.evaluation.classes.get(label, ()))
        if any(phrase_key(own).removesuffix("s") == singular for own in spellings):
            return [(label, SURE)]
    meaning, number = polarity(label_key(name)), as_integer(label_key(name))
    is_binary, doubt = (
        results.task == "binary" and results.sets,
        doubts.UNDECLARED_CLASS.about(name),
    )
    if is_binary and meaning is not None:
        label = next(own for own in results.classes if (own == results.positive) == meaning)
        is_sure = number is None and not results.sets[0].positive_is_guessed
        return [(label, SURE if is_sure else doubt)]
    if number is not None and 0 <= number < len(results.classes):
        return [(results.classes[number], doubt)]
    return [(own, doubt) for own in results.classes] if is_binary else [(name, SURE)]


def _for_class(stated: Reading, name: str, results: Results) -> list[tuple[Reading, Doubt]]:
    metric = METRICS.get(stated.metric)
    named = [(stated.but(label=label), doubt) for label, doubt in class_named(name, results)]
    if rate := _CLASS_RATES.get(stated.metric):
        # The accuracy of a class is mostly its recall, and sometimes that of one against the rest.
        as_rates = [(shape.but(metric=rate), doubt) for shape, doubt in named]
        if results.task == "binary":
            named = [(stated.but(label=None), doubt) for _, doubt in named[:1]]
        return [*as_rates, *named] if results.task == "multiclass" else [*named, *as_rates]
    if metric and not metric.has_variants and results.task == "binary":
        return [(stated.but(label=None), SURE)]
    return [(own, doubt) for shape, doubt in named for own in _with_ious(shape)]


def _variants(stated: Reading, results: Results) -> list[Reading]:
    names = ["macro", "weighted", "micro"]
    if results.task == "multilabel":
        names.append("samples")
    elif results.task in ("binary", "ranking"):
        # A binary micro average is the accuracy, which only F1 is ever passed off as.
        averages = names if stated.metric == "f1" else names[:2]
        names = ["binary", *(averages if stated.metric in _AVERAGED_WHEN_BINARY else ())]
    readings = [stated.but(variant=name) for name in names]
    primary = results.evaluation.primary
    if primary and primary.reading.metric == stated.metric:
        readings.sort(key=lambda own: own.variant != primary.reading.variant)
        readings[:0] = [stated.but(label=primary.reading.label)] if primary.reading.label else []
    if results.task == "binary" and results.sets and results.sets[0].positive_is_guessed:
        readings += [stated.but(label=label) for label in results.classes]
    return readings


def _with_ious(stated: Reading) -> list[Reading]:
    if stated.metric not in ("map", "mar") or stated.param("iou") is not None:
        return [stated]
    return [stated.with_params(iou=ALL_IOUS), stated.with_params(iou=0.5)]
