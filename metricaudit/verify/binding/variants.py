"""The variants, classes and parameters that a metric's name leaves open."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.lexicon import phrase_key
from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Evidence
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.predictions.labels.spelling import as_integer, label_key, polarity

_CLASS_RATES = {"accuracy": "recall", "error_rate": "fnr"}
_MOST_CLASSES = 200


def variants_of(
    stated: Reading, cues: frozenset[str], evidence: Evidence
) -> list[tuple[Reading, Doubt]]:
    """The likeliest comes first."""
    metric = METRICS.get(stated.metric)
    if evidence.traits.has_stored_scores:
        labels = class_named(stated.label, evidence) if stated.label else [(None, SURE)]
        return [(stated.but(label=label, variant=None), doubt) for label, doubt in labels]
    if stated.label is not None:
        return _for_class(stated, stated.label, evidence)
    if stated.metric == "pr_auc" and evidence.traits.has_queries and evidence.layout.has_groups:
        # "AP" may be of all the rows as one list, where they have scores, or the mean over queries.
        is_pooled = evidence.value_or_none(evidence.complete(Reading("pr_auc"))) is not None
        by_query = stated.but(metric="map_at_k"), SURE
        return [(stated, SURE), by_query] if is_pooled else [by_query]
    if metric and metric.has_variants and stated.variant is None:
        others = [stated.but(metric="pr_auc")] if "bare" in cues else []
        return [(reading, SURE) for reading in (*_variants(stated, evidence), *others)]
    if stated.metric == "kappa" and stated.variant == "weighted" and not stated.params:
        return [(stated.with_params(weights=name), SURE) for name in ("quadratic", "linear")]
    if stated.metric == "accuracy" and stated.variant == "macro":
        doubt = _ambiguous("macro accuracy")
        return [(stated.but(metric="balanced_accuracy"), doubt), (stated, doubt)]
    if stated.metric == "accuracy" and stated.variant == "weighted":
        doubt = _ambiguous("weighted accuracy")
        return [(stated, doubt), (stated.but(metric="balanced_accuracy"), doubt)]
    if stated.metric in _CLASS_RATES and evidence.traits.has_label_sets and "exact" not in cues:
        return [(stated, _ambiguous("multilabel accuracy"))]
    return [(reading, SURE) for reading in _with_ious(stated)]


def definition_doubt(stated: Reading, cues: frozenset[str], evidence: Evidence) -> Doubt:
    """Whether the number may follow another definition or set-up than ours."""
    declared, baseline = evidence.evaluation.iou_type, evidence.evaluation.baseline
    if (iou_type := stated.param("iou_type")) not in (None, declared):
        reason = f"it is a `{iou_type}` result, and the manifest declares `{declared}`"
        return doubts.NOT_HELD.about(reason)
    if stated.metric == "error_rate" and stated.param("k"):
        return doubts.NOT_HELD.about("a top-k error is not recomputed")
    if evidence.traits.has_boxes and "ultralytics" in (evidence.evaluation.protocol, *cues):
        return doubts.OTHER_DEFINITION.about("Ultralytics does not follow COCO's protocol")
    if difference := evidence.other_definition(stated):
        return doubts.OTHER_DEFINITION.about(difference)
    is_headline = "declared" in cues and stated.model == evidence.headline.model
    if "baseline" in cues and is_headline and (not baseline or baseline.name != stated.model):
        return doubts.MODEL_VARIANT.about("baseline")
    return SURE


def _ambiguous(name: str) -> Doubt:
    return doubts.OTHER_DEFINITION.about(f"{name} has several meanings")


def class_named(name: str, evidence: Evidence) -> list[tuple[str, Doubt]]:
    if (label := evidence.class_label(name)) is not None:
        return [(label, SURE)]
    singular = phrase_key(name).removesuffix("s")
    for label in evidence.classes[:_MOST_CLASSES]:
        spellings = (label, *evidence.evaluation.classes.get(label, ()))
        if any(phrase_key(spelling).removesuffix("s") == singular for spelling in spellings):
            return [(label, SURE)]
    meaning, number = polarity(label_key(name)), as_integer(label_key(name))
    is_binary, doubt = (
        evidence.traits.has_positive_class and evidence.models,
        doubts.UNDECLARED_CLASS.about(name),
    )
    if is_binary and meaning is not None:
        label = next(label for label in evidence.classes if (label == evidence.positive) == meaning)
        is_sure = number is None and not evidence.layout.positive_is_guessed
        return [(label, SURE if is_sure else doubt)]
    if number is not None and 0 <= number < len(evidence.classes):
        return [(evidence.classes[number], doubt)]
    return [(label, doubt) for label in evidence.classes] if is_binary else [(name, SURE)]


def _for_class(stated: Reading, name: str, evidence: Evidence) -> list[tuple[Reading, Doubt]]:
    metric = METRICS.get(stated.metric)
    named = [(stated.but(label=label), doubt) for label, doubt in class_named(name, evidence)]
    if rate := _CLASS_RATES.get(stated.metric):
        # The accuracy of a class is mostly its recall, and sometimes that of one against the rest.
        as_rates = [(shape.but(metric=rate), doubt) for shape, doubt in named]
        if evidence.traits.has_positive_class:
            named = [(stated.but(label=None), doubt) for _, doubt in named[:1]]
        return [*as_rates, *named] if evidence.traits.picks_top_class else [*named, *as_rates]
    if metric and not metric.has_variants and evidence.traits.has_positive_class:
        return [(stated.but(label=None), SURE)]
    return [(reading, doubt) for shape, doubt in named for reading in _with_ious(shape)]


def _variants(stated: Reading, evidence: Evidence) -> list[Reading]:
    names: list[str | None] = [*evidence.traits.averages] or [None]
    if evidence.traits.has_label_sets:
        names.append("samples")
    elif evidence.traits.has_one_score:
        # A binary micro average is the accuracy, which only F1 is ever passed off as.
        averages = names if stated.metric == "f1" else names[:2]
        names = ["binary", *(averages if METRICS[stated.metric].is_often_averaged else ())]
    readings = [stated.but(variant=name) for name in names]
    primary = evidence.evaluation.primary
    if primary and primary.reading.metric == stated.metric:
        readings.sort(key=lambda reading: reading.variant != primary.reading.variant)
        if primary.reading.label:
            readings.insert(0, stated.but(label=primary.reading.label))
    if evidence.layout.positive_is_guessed:
        readings += [stated.but(label=label) for label in evidence.classes]
    return readings


def _with_ious(stated: Reading) -> list[Reading]:
    if "iou" not in metric_of(stated).params or stated.param("iou") is not None:
        return [stated]
    return [stated.with_params(iou=ALL_IOUS), stated.with_params(iou=0.5)]
