"""The variants, classes and parameters that a metric's name leaves open."""

from __future__ import annotations

from metricaudit.claims.lexing.lexicon import phrase_key
from metricaudit.claims.statements import Doubt, Grade
from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.predictions.labels.spelling import as_integer, label_key, polarity

SURE = Doubt()

_AVERAGED_WHEN_BINARY = ("precision", "recall", "f1", "fbeta")
_CLASS_RATES = {"accuracy": "recall", "error_rate": "fnr"}
_MOST_CLASSES = 200


def shapes(stated: Reading, cues: frozenset[str], results: Results) -> list[tuple[Reading, Doubt]]:
    """The likeliest comes first."""
    metric = METRICS.get(stated.metric)
    if stated.label is not None:
        return _for_class(stated, stated.label, results)
    if metric and metric.has_variants and stated.variant is None:
        others = [stated.but(metric="pr_auc")] if "bare" in cues else []
        return [(own, SURE) for own in (*_variants(stated, results), *others)]
    if stated.metric == "accuracy" and stated.variant == "macro":
        doubt = Doubt(Grade.OPEN, "macro accuracy has several meanings")
        return [(stated.but(metric="balanced_accuracy"), doubt), (stated, doubt)]
    if stated.metric == "accuracy" and stated.variant == "weighted":
        doubt = Doubt(Grade.OPEN, "weighted accuracy has several meanings")
        return [(stated, doubt), (stated.but(metric="balanced_accuracy"), doubt)]
    if stated.metric in _CLASS_RATES and results.task == "multilabel":
        return [(stated, Doubt(Grade.OPEN, "multilabel accuracy has several meanings"))]
    return [(own, SURE) for own in _with_ious(stated)]


def class_named(name: str, results: Results) -> list[tuple[str, Doubt]]:
    if (label := results.class_label(name)) is not None:
        return [(label, SURE)]
    singular = phrase_key(name).removesuffix("s")
    for label in results.classes[:_MOST_CLASSES]:
        spellings = (label, *results.evaluation.classes.get(label, ()))
        if any(phrase_key(own).removesuffix("s") == singular for own in spellings):
            return [(label, SURE)]
    meaning, number = polarity(label_key(name)), as_integer(label_key(name))
    is_binary, reason = results.task == "binary" and results.sets, f"class `{name}` is not declared"
    if is_binary and meaning is not None:
        label = next(own for own in results.classes if (own == results.positive) == meaning)
        is_sure = number is None and not results.sets[0].positive_is_guessed
        return [(label, SURE if is_sure else Doubt(Grade.OPEN, reason))]
    doubt = Doubt(Grade.UNSURE, reason)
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
